"""The RDF behind the records: browsing, provenance, serialising and SPARQL."""
