"""Answer a search: its rows, and the counts for each facet."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial, reduce

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.index import Index
from offprint.core.index.names import outlet_name, venue_alias
from offprint.core.index.orders import TEXT_ORDERS
from offprint.core.index.people import People
from offprint.core.index.segment import TEXT_FIELDS, Segment
from offprint.core.records.model import TYPE_NAMES
from offprint.core.records.text import fold
from offprint.core.search import facets, query
from offprint.core.search.query import FACETS, Term
from offprint.core.search.rows import Rows
from offprint.core.storage.arrays import Array

Bits = list[Array]  # One bitmap a segment.
_MOST_EXPLAINED = 12
_MARKS = ("corrected", "derived", "guessed", "open", "withdrawn")  # What may follow `is:`.


@dataclass(frozen=True)
class Request:
    text: str = ""
    order: str = ""  # One of `orders.ORDERS`, or empty for the default.
    reverse: bool = False
    fold_preprints: bool = False  # Leave out a preprint whose published version also matches.
    lists: Mapping[str, Sequence[str]] = field(default_factory=dict)  # The keys behind `list:NAME`.


@dataclass(frozen=True)
class Result:
    request: Request
    rows: Rows
    count: Callable[[], facets.Counts]  # Not every caller needs these, and they can be made beside the first page.


class Engine:
    def __init__(self, index: Index, persons: People, sources: Mapping[str, str]) -> None:
        """`sources` gives each source's id by its name."""
        self._index = index
        self._persons = persons
        self._sources = sources
        # While one word is being typed, the others stay the same.
        self._phrase = lru_cache(maxsize=24)(self._find_phrase)
        self._filters = lru_cache(maxsize=4)(self._find_filters)

    def search(self, request: Request) -> Result:
        index = self._index
        clauses = query.parse(request.text)
        matches = list(index.live)
        for clause in clauses:
            if clause.field not in FACETS:
                found = _any([self._term(term, request) for term in clause.terms])
                matches = _all([matches, [~own for own in found] if clause.negated else found])
        cells, passing = self._filters(tuple((own.terms, own.negated) for own in clauses if own.field in FACETS))
        rows = _all([matches, passing])
        if request.fold_preprints:
            drafts, papers = index.preprints
            kept = [~own for own in index.bits(drafts[index.holds(rows, papers)])]
            matches, rows = _all([matches, kept]), _all([rows, kept])

        groups = [rows]
        typed = fold(
            " ".join(
                c.terms[0].value for c in clauses if c.field in ("", "title") and not c.negated and len(c.terms) == 1
            )
        )
        if typed and not request.order:
            leading = [_beginning(segment, typed, own) for segment, own in zip(index.segments, rows, strict=True)]
            groups = [leading, [own & ~first for own, first in zip(rows, leading, strict=True)]]
        ordered = Rows(index, groups, request.order, request.reverse)
        return Result(request, ordered, partial(facets.count, index, matches, cells))

    def why_nothing(self, request: Request) -> str:
        """A sentence on a search with no match."""
        if not self._index.size:
            return "The library is empty."
        parts = [request.text[clause.start : clause.end] for clause in query.parse(request.text)][:_MOST_EXPLAINED]
        barren = [part for part in parts if not len(self.search(replace(request, text=part)).rows)]
        return (
            f"Nothing matches {' or '.join(barren)}" if barren else "Each part matches some records, but none has all."
        )

    def _find_filters(self, clauses: tuple[tuple[tuple[Term, ...], bool], ...]) -> tuple[dict[str, list[Array]], Bits]:
        """The cells that pass each facet's filter, and the rows that pass them all."""
        cells: dict[str, list[Array]] = {}
        for terms, negated in clauses:
            chosen = [own ^ negated for own in _any([self._cells(term) for term in terms])]
            cells[terms[0].field] = _all([chosen, cells.get(terms[0].field, chosen)])
        return cells, self._in_cells(_all(list(cells.values()))) if cells else self._index.live

    def _cells(self, term: Term) -> list[Array]:
        index = self._index
        if term.field == "year":
            first, last = query.year_range(term.value)
            return [(segment.cell_year >= first) & (segment.cell_year <= last) for segment in index.segments]
        if term.field == "type":
            chosen = np.isin(TYPE_NAMES, list(query.type_names(term.value)))
            return [chosen.take(segment.cell_kind) for segment in index.segments]
        outlets, starts = index.venues.outlets(term.value), index.outlet_starts
        chosen_cells = []
        for n, segment in enumerate(index.segments):
            own = outlets[(outlets >= starts[n]) & (outlets < starts[n + 1])] - starts[n]
            if term.whole and not term.phrase:  # Only under this very name, so without its workshops.
                own = own[[venue_alias(outlet_name(segment, one)[0]) == venue_alias(term.value) for one in own]]
            chosen_cells.append(segment.cells_in(own))
        return chosen_cells

    def _in_cells(self, chosen: list[Array]) -> Bits:
        return [segment.in_cells(own) for segment, own in zip(self._index.segments, chosen, strict=True)]

    def _term(self, term: Term, request: Request) -> Bits:
        index = self._index
        wanted = term.value.casefold()
        match term.field:
            case "venue" | "year" | "type":
                return self._in_cells(self._cells(term))
            case "key":
                return index.bits(index.identified(term.value))
            case "person":
                return index.bits(self._persons.papers(self._persons.find(term.value)))
            case "list":
                return index.bits(
                    index.by_keys(
                        [k for name, keys in request.lists.items() if name.casefold() == wanted for k in keys]
                    )
                )
            case "source":
                names = (
                    [term.value]
                    if term.value in self._sources
                    else [name for name in self._sources if wanted in name.casefold()]
                )
                return self._tagged([f"source {self._sources[name]}" for name in names])
            case "is":
                return self._tagged([tag for tag in _MARKS if tag.startswith(wanted)])
        phrases = [tuple(term.words)] if term.phrase else [(word,) for word in term.words]
        return _all([self._phrase(term.field, phrase) for phrase in phrases])

    def _tagged(self, tags: list[str]) -> Bits:
        return _any([[segment.tagged(tag) for segment in self._index.segments] for tag in ("", *tags)])

    def _find_phrase(self, name: str, phrase: tuple[tuple[bytes, bool], ...]) -> Bits:
        fields = (name,) if name else TEXT_FIELDS
        return _any([[segment.matching(own, phrase) for segment in self._index.segments] for own in fields])


def _any(sets: list[Bits]) -> Bits:
    return [reduce(np.bitwise_or, own) for own in zip(*sets, strict=True)]


def _all(sets: list[Bits]) -> Bits:
    return [reduce(np.bitwise_and, own) for own in zip(*sets, strict=True)]


def _beginning(segment: Segment, typed: bytes, matches: Array) -> Array:
    """The matches whose title begins with the typed words."""
    typed = typed[: TEXT_ORDERS["title"][0]]
    order, titles = segment.file["order.title"], segment.words["title"]
    first, end = (bisect_left(order, edge, key=titles.text) for edge in (typed, typed + b"\xff"))
    return np.bitwise_and(bitmaps.from_ids(order[first:end], segment.size), matches)
