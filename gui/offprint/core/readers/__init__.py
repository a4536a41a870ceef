"""One module a file format; each turns text into records and their triples."""
