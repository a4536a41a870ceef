"""Offprint's part of a .bib file, for a manuscript or a tied list."""
