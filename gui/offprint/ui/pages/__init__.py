"""Pages: a head above the table, when the search is for one person or one venue."""
