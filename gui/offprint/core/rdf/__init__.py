"""Triples as plain text terms, and the mappings between them and records."""
