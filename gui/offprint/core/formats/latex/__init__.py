"""The LaTeX in a field: what it prints, and how to write it."""
