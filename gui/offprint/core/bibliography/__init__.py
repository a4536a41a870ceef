"""Check a user's .bib file against the library, and write a fixed copy."""
