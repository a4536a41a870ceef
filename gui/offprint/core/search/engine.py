"""Answer a search: its rows in order, and the counts for each facet."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from offprint.core.index import bitmaps
from offprint.core.index.bitmaps import RowSet, complement, intersection
from offprint.core.index.index import Index
from offprint.core.index.orders import TEXT_ORDERS
from offprint.core.index.people import People
from offprint.core.index.segment import Segment
from offprint.core.records.text import fold
from offprint.core.search import facets, query
from offprint.core.search.matches import KeysByList, Matcher
from offprint.core.search.rows import Rows
from offprint.core.storage.arrays import Bitmap

_MOST_EXPLAINED = 12


@dataclass(frozen=True)
class Request:
    """A search as typed, and how to list its matches."""

    text: str = ""
    order: str = ""  # One of `orders.ORDERS`, or empty for the default.
    reverse: bool = False
    fold_preprints: bool = False  # Leave out a preprint whose published version also matches.
    lists: KeysByList = field(default_factory=dict)  # The keys behind `list:NAME`.


@dataclass(frozen=True)
class Result:
    """The answer to a request."""

    request: Request
    rows: Rows
    count: Callable[[], facets.Counts]  # Not every caller needs these, and they can be made beside the first page.


class Engine:
    """Searches one index: finds the matches of a request, and puts them in order."""

    def __init__(self, index: Index, people: People, source_ids: Mapping[str, str]) -> None:
        """`source_ids` gives each source's id by its name."""
        self._index = index
        self._matcher = Matcher(index, people, source_ids)

    def search(self, request: Request) -> Result:
        """The records that match the request, in its order."""
        clauses = query.parse(request.text)
        matches = self._matcher.matches(clauses, request.lists)
        if request.fold_preprints:
            matches = matches.within(complement(self._superseded_preprints(matches.rows)))

        groups = [matches.rows]
        if not request.order and (typed := _typed_title(clauses)):
            beginning = [_titles_beginning(segment, typed) for segment in self._index.segments]
            leading = intersection([matches.rows, beginning])
            groups = [leading, intersection([matches.rows, complement(leading)])]
        rows = Rows(self._index, groups, request.order, request.reverse)
        return Result(request, rows, partial(facets.count, self._index, matches.before_facets, matches.facet_cells))

    def why_nothing(self, request: Request) -> str:
        """A sentence on why a search has no match."""
        if not self._index.size:
            return "The library is empty."
        parts = [request.text[clause.start : clause.end] for clause in query.parse(request.text)][:_MOST_EXPLAINED]
        unmatched = [part for part in parts if not len(self.search(replace(request, text=part)).rows)]
        if unmatched:
            return f"Nothing matches {' or '.join(unmatched)}"
        return "Each part matches some records, but none has all."

    def _superseded_preprints(self, rows: RowSet) -> RowSet:
        """The preprints that have a published version among `rows`."""
        preprints, papers = self._index.preprints
        return self._index.row_set(preprints[self._index.holds(rows, papers)])


def _typed_title(clauses: Sequence[query.Clause]) -> bytes:
    """The words of a search that could be the beginning of a title, folded."""
    values = []
    for clause in clauses:
        if clause.field in ("", "title") and not clause.negated and len(clause.terms) == 1:
            values.append(clause.terms[0].value)
    return fold(" ".join(values))


def _titles_beginning(segment: Segment, typed: bytes) -> Bitmap:
    """The rows whose title begins with the typed words."""
    sorted_width, _ = TEXT_ORDERS["title"]
    typed = typed[:sorted_width]
    order, titles = segment.file["order.title"], segment.words["title"]
    first = bisect_left(order, typed, key=titles.text)
    end = bisect_left(order, typed + b"\xff", first, key=titles.text)
    return bitmaps.from_ids(order[first:end], segment.size)
