"""Read and edit the text of a search. None of it needs a library."""

from offprint.core import limits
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
    "asks_for_nothing", "is_pasted_reference", "lists_asked", "parse", "query", "quoted",
    "search_for_pasted", "sole_value", "values_of", "with_clause", "year_range",
]  # fmt: skip


def search_for_pasted(text: str) -> str | None:
    """The search for a pasted text, on one line and without its number or bullet; None if it is a list to check."""
    from offprint.core.matching.splitting import is_reference_list, split_references

    if len(text) > limits.QUERY_CHARACTERS or is_reference_list(text):
        return None
    references = split_references(text)
    return " ".join((references[0] if references else text).split())
