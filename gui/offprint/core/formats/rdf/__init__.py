"""RDF in every syntax, and dblp's vocabulary."""
