"""How large input may be. Each limit is far above real use; docs/library.md states them."""

MEGABYTE = 1 << 20

FIELD_CHARACTERS = 100_000
NOTE_CHARACTERS = 100_000
RECORD_BYTES = 32 * MEGABYTE
RECORD_TRIPLES = 250_000
AUTHORS = 20_000
NESTING = 100
ENTITY_CHARACTERS = 200
WHOLE_FILE_BYTES = 256 * MEGABYTE  # For the formats that cannot be streamed.
MANUSCRIPT_BYTES = 32 * MEGABYTE  # With all that it includes, but not its .bib files.
YAML_BIBLIOGRAPHY_BYTES = 32 * MEGABYTE
STYLE_BYTES = 4 * MEGABYTE
QUERY_CHARACTERS = 2_000
QUERY_NESTING = 20  # Brackets within brackets.
REFERENCE_CHARACTERS = 10_000
RESOLVED_REFERENCES = 10_000  # Resolved at once.
REFERENCE_LIST_BYTES = 8 * MEGABYTE
PDF_BYTES = 100 * MEGABYTE
PDF_PAGES = 1_000
PDF_MEMORY_BYTES = 1_024 * MEGABYTE  # Of the process that reads one.
PDF_SECONDS = 60
SPARQL_CHARACTERS = 1_000_000
SPARQL_RECORDS = 100_000
LOOSE_SPARQL_RECORDS = 10_000  # For a query that only rdflib accepts.
COPIED_RECORDS = 50_000  # On the clipboard; an export has no limit.
LISTED_REFERENCES = 5_000  # Sorted as one reference list.
LISTED_RECORDS = 10_000  # Put in a list at once.
SPARQL_ROWS = 200_000
REPLY_BYTES = 64 * MEGABYTE
FETCHED_HITS = 10_000  # Of one search or venue.
FETCHED_LINKS = 20_000  # The references and citing papers of one paper.
FETCHED_RECORDS = 200  # Completed at once.
