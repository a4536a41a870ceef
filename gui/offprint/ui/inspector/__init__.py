"""The triples behind a record, and the SPARQL console."""
