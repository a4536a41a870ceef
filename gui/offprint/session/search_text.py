"""Read and edit the text of a search. None of it needs a library."""

from offprint.core.matching.splitting import is_reference_list, split_references
from offprint.core.search.language import query
from offprint.core.search.language.loose_text import asks_for_nothing, is_pasted_reference
from offprint.core.search.language.query import (
    lists_asked,
    parse,
    quoted,
    sole_value,
    values_of,
    with_clause,
    year_range,
)

__all__ = [
    "asks_for_nothing", "is_pasted_reference", "is_reference_list", "lists_asked", "parse", "query", "quoted",
    "sole_value", "split_references", "values_of", "with_clause", "year_range",
]  # fmt: skip
