"""What is made of a check: a report, a new .bib file, or a fixed copy."""
