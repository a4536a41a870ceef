"""The steps of a search, and what goes with its result: counts, suggestions and explanations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from offprint.core.catalog.index.events import Events
from offprint.core.catalog.index.orders import ORDERS
from offprint.core.errors import OffprintError
from offprint.core.library.neighbours import NOT_COVERED, Neighbours, neighbours, origin_of_abstract, origin_of_links
from offprint.core.records.model import Publication
from offprint.core.search.author_counts import AuthorCount
from offprint.core.search.engine import FEW_MATCHES
from offprint.core.search.facets import Counts
from offprint.core.search.language import query
from offprint.core.search.language.completion import Slot, Suggestion
from offprint.core.search.requests import CITATIONS, RELEVANCE, MatchedBy, Request, Result, no_such_list
from offprint.core.search.rows import Ranges
from offprint.core.user.fetched import Abstract, Links, list_name
from offprint.core.user.work import UserWork
from offprint.session.part import SessionPart

__all__ = [
    "CITATIONS", "FEW_MATCHES", "NOT_COVERED", "RELEVANCE", "Abstract", "AuthorCount", "Counts", "Events", "MatchedBy",
    "Neighbours", "Ranges", "Request", "Result", "Searches", "Slot", "Suggestion", "list_name", "no_such_list",
    "origin_of_abstract", "origin_of_links", "request_on",
]  # fmt: skip


def request_on(
    work: UserWork,
    text: str,
    order: str = "",
    reverse: bool = False,
    fold_preprints: bool = False,
    more_lists: Mapping[str, tuple[str, ...]] | None = None,
) -> Request:
    """A search that can ask for the user's lists and notes, and for any lists that a client works out itself."""
    lists = {**more_lists, **work.searchable_lists} if more_lists else work.searchable_lists
    marked = (*work.known_keys, *chain.from_iterable(more_lists.values())) if more_lists else work.known_keys
    return Request(
        text,
        order,
        reverse,
        fold_preprints,
        lists,
        False,
        work.current_notes,
        marked,
        work.keys_by_cite_key,
        work.areas,
    )


class Searches(SessionPart):
    """`session.searches`"""

    def request(self, text: str, order: str = "", reverse: bool = False, literal: bool = True) -> Request:
        """A search on the user's work as it is now. An unknown area is an error, as is ruling out an unknown list."""
        if order not in ("", RELEVANCE, CITATIONS, *ORDERS):
            raise OffprintError(
                f"{order}: no such order. Choose from {', '.join(ORDERS)}, {CITATIONS} and {RELEVANCE}."
            )
        request = replace(request_on(self._folder.user.read(), text, order, reverse), literal=literal)
        if unknown := request.unknown_lists(ruled_out=True):
            raise OffprintError(no_such_list(unknown))
        if cause := request.unknown_areas():
            raise OffprintError(cause)
        return request

    def find_for_others(self, text: str) -> Result:
        """`Session.find` for another party: no note, list, key, area or file name of the user's bears on the result."""
        clauses = query.parse(text)
        for term in (*query.sought_terms(clauses), *query.sought_terms(clauses, negated=True)):
            asks_for_marked = term.field == "is" and "dropped".startswith(term.value.casefold())
            if term.list_name or term.field in ("note", "source") or asks_for_marked:
                raise OffprintError("list:, note:, source: and is:dropped are private. Search without them.")
        request = Request(text, RELEVANCE)
        if cause := request.unknown_areas():
            raise OffprintError(cause)
        return self._library.find(request)

    def answer(self, request: Request) -> Result:
        """The exact matches."""
        return self._library.search(request)

    def with_close_matches(self, result: Result) -> Result:
        """The result with close matches after its exact ones, if those are few. Slower than the search."""
        return self._library.with_close_matches(result)

    def why_nothing(self, request: Request) -> str:
        """A sentence on why a search has no match."""
        return self._library.why_nothing(request)

    def suggest(self, text: str, cursor: int, limit: int) -> list[Suggestion]:
        """Ways to complete the filter whose value the cursor is in."""
        return self._library.suggest(text, cursor, limit)

    def top_authors(self, result: Result, limit: int) -> list[AuthorCount]:
        """The people with most papers in a result, the most first."""
        return self._library.top_authors(result, limit)

    def facets(self, result: Result) -> dict[str, dict[str, int] | dict[int, int]]:
        """How many matches each venue, year, type and area has."""
        counts, table = result.count(), self.venues
        used = np.flatnonzero(counts.venues)
        used = used[np.argsort(-counts.venues[used], kind="stable")]
        venues: dict[str, int] = {}
        for number in used.tolist():  # The side events of two venues may have one name.
            name = table.label(number)
            venues[table.search_value(number) if name in venues else name] = int(counts.venues[number])
        return {"venue": venues, "year": counts.years, "type": counts.types, "area": counts.areas}

    @property
    def venues(self) -> Events:
        """Venues and side events by number, as a result's counts have them. The numbers hold in one snapshot only."""
        return self._library.events

    def is_new(self, key: str) -> bool:
        """Whether a record came when its source was last replaced."""
        return key in self._library.arrivals

    def abstract_with_counts(self, record: Publication) -> tuple[str, str]:
        """The abstract that came with a record's citation count, if any, and its source and date."""
        origin = self._library.count_origin(record)
        return origin.abstract, origin.of_abstract

    def neighbours(self, links: Links, citing: bool) -> Neighbours:
        """A paper's fetched references, or the papers that cite it, set against the library."""
        return neighbours(self._library, links, citing)

    def records(self, keys: Sequence[str]) -> list[Publication]:
        """Those of the records with these keys that the library has, the newest first."""
        return sorted(self._library.get_all(keys), key=lambda paper: (-(paper.year or 0), paper.key))
