"""Work out which rows a search's clauses match, as bitmaps. Their order is the engine's job."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from offprint.core import limits
from offprint.core.catalog.index.bitmaps import RowSet, complement, intersection, union
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import venue_alias
from offprint.core.catalog.index.new_rows import Arrivals
from offprint.core.catalog.index.people import People
from offprint.core.catalog.index.segment import TEXT_FIELDS
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct, hash_of
from offprint.core.errors import OffprintError
from offprint.core.matching.key_shapes import is_short_dblp_key
from offprint.core.records.model import TYPE_NAMES
from offprint.core.search import compounds
from offprint.core.search.facets import CellSet
from offprint.core.search.language import query, syntax
from offprint.core.search.language.query import FACETS, Clause, Term
from offprint.core.search.note_matches import NoteMatcher
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.similar import Seeds
from offprint.core.search.venues.areas import AreaOutlets, OwnAreas, all_areas

IS_TAGS = ("corrected", "derived", "dropped", "guessed", "new", "open", "withdrawn")  # What may follow `is:`.
_PIECE = 256  # Keys.

KeysByList = Mapping[str, Sequence[str]]
_Filter = tuple[tuple[Term, ...], bool]  # A facet's terms, and whether they are negated.


class UserData(NamedTuple):
    """What a search can ask for that the index does not hold."""

    lists: KeysByList  # The keys behind `list:NAME`.
    notes: Mapping[str, str]  # The texts behind `note:`, by key.
    areas: OwnAreas


_NOTHING = UserData({}, {}, {})


class Matches(NamedTuple):
    """The rows that a search matches, and what counting its facets needs."""

    rows: RowSet
    before_facets: RowSet  # The matches if there were no filter on venue, year, type or area.
    facet_cells: Mapping[str, CellSet]  # For each facet that has a filter, the cells that pass it.
    by_likeness: RowIds = NO_IDS  # Under `like:`, at least the matches, the most similar first.

    def within(self, kept: RowSet) -> "Matches":
        """Only those of the matches that are in `kept`."""
        return self._replace(
            rows=intersection([self.rows, kept]), before_facets=intersection([self.before_facets, kept])
        )

    def and_also(self, rows: RowSet) -> "Matches":
        """With some more rows, which pass the facets' filters."""
        return Matches(union([self.rows, rows]), union([self.before_facets, rows]), self.facet_cells)


class Matcher:
    """Evaluates clauses against one index, and remembers the latest words and filters."""

    def __init__(
        self, index: Index, lexicon: Lexicon, people: People, arrivals: Arrivals, source_ids: Mapping[str, str]
    ) -> None:
        """`source_ids` gives each source's id by its name."""
        self._index = index
        self._people = people
        self._arrivals = arrivals
        self._source_ids = source_ids
        # While one word is being typed, the others stay the same.
        self.phrase_rows = lru_cache(maxsize=24)(self._find_phrase)
        self._other_hyphenation = lru_cache(maxsize=24)(partial(compounds.other_hyphenation, index))
        self._filters = lru_cache(maxsize=4)(self._apply_filters)
        self._listed = lru_cache(maxsize=12)(self._find_keys)
        self.known = lru_cache(maxsize=1)(self._find_known)
        self._listed_piece = lru_cache(maxsize=256)(index.by_keys)
        self._notes = NoteMatcher(index, {})
        self.areas = AreaOutlets(index)
        self._seeds = lru_cache(maxsize=2)(partial(Seeds, index, lexicon, people))

    def matches(self, clauses: Sequence[Clause], user: UserData = _NOTHING) -> Matches:
        """The live rows that match every clause."""
        before_facets = list(self._index.live)
        filters = []
        liked: list[Term] = []
        for clause in clauses:
            if clause.field in FACETS:
                filters.append((clause.terms, clause.negated))
            elif clause.field == "like" and not clause.negated:
                liked += clause.terms
            else:
                before_facets = intersection([before_facets, self._clause_rows(clause, user)])
        facet_cells, passing = self._filters(tuple(filters), tuple(user.areas.items()))
        rows = intersection([before_facets, passing]) if filters else before_facets
        if not liked:
            return Matches(rows, before_facets, facet_cells)
        similar = self._similar(liked, user, rows)
        unfiltered = self._similar(liked, user, before_facets) if filters else NO_IDS
        before_facets = self._index.row_set(np.concatenate([similar, unfiltered[~self._index.holds(rows, unfiltered)]]))
        return Matches(self._index.row_set(similar), before_facets, facet_cells, similar)

    def _similar(self, terms: Sequence[Term], user: UserData, allowed: RowSet) -> RowIds:
        """The allowed rows that are most like those that the terms name. There are none if a term names nothing."""
        named = [self._seed_rows(term, user) for term in terms]
        if not all(map(len, named)):
            return NO_IDS
        return self._seeds(tuple(distinct(np.concatenate(named)).tolist())).most_similar(allowed)

    def _seed_rows(self, term: Term, user: UserData) -> RowIds:
        if term.list_name:
            return self._index.rows_in(self._term_rows(Term("list", term.list_name), user))
        typed_so = self._index.by_hash("cite_keys", [hash_of(term.value)])
        return typed_so if len(typed_so) else self._index.identified(term.value)

    def why_none_alike(self, clauses: Sequence[Clause], user: UserData) -> str:
        """A sentence on why a `like:` has nothing to go by; else empty."""
        for term in query.sought_terms(clauses):
            if term.field == "like" and not len(self._seed_rows(term, user)):
                if term.list_name:
                    return f"The list “{term.list_name}” has no papers to compare others with."
                return f"No record has the key “{term.value}”."
        return ""

    def _clause_rows(self, clause: Clause, user: UserData) -> RowSet:
        """The rows that match one clause, masked ones included."""
        alternatives = [self._term_rows(term, user) for term in clause.terms]
        for group in clause.groups:
            alternatives.append(intersection([self._clause_rows(member, user) for member in group]))
        found = union(alternatives)
        return complement(found) if clause.negated else found

    def _apply_filters(
        self, filters: tuple[_Filter, ...], own_areas: tuple[tuple[str, tuple[str, ...]], ...]
    ) -> tuple[dict[str, CellSet], RowSet]:
        """The cells that pass each facet's filter, and the rows that pass them all."""
        if not filters:
            return {}, self._index.live
        facet_cells: dict[str, CellSet] = {}
        for terms, negated in filters:
            facet = terms[0].field
            cells = union([self._term_cells(term, dict(own_areas)) for term in terms])
            if negated:
                cells = complement(cells)
            facet_cells[facet] = intersection([cells, facet_cells[facet]]) if facet in facet_cells else cells
        return facet_cells, self._rows_in(intersection(list(facet_cells.values())))

    def _term_cells(self, term: Term, own_areas: OwnAreas) -> CellSet:
        """The cells that pass a term on year, type, area or venue."""
        index = self._index
        if term.field == "year":
            first, last = query.year_range(term.value)
            return [(segment.cell_year >= first) & (segment.cell_year <= last) for segment in index.segments]
        if term.field == "type":
            wanted_types = np.isin(TYPE_NAMES, list(query.type_names(term.value)))
            return [wanted_types.take(segment.cell_type_wide) for segment in index.segments]
        if term.field == "area":
            return index.cells_in(self.areas.of(all_areas(own_areas).get(term.value.casefold())))
        if term.whole and not term.phrase:
            return index.cells_in(index.venues.outlets_by_name.find(venue_alias(term.value)))
        return index.cells_in(index.events.outlets(term.value))

    def _rows_in(self, cells: CellSet) -> RowSet:
        return [segment.in_cells(chosen) for segment, chosen in zip(self._index.segments, cells, strict=True)]

    def _term_rows(self, term: Term, user: UserData) -> RowSet:
        index = self._index
        wanted = term.value.casefold()
        match term.field:
            case "venue" | "year" | "type" | "area":
                return self._rows_in(self._term_cells(term, user.areas))
            case syntax.TOO_DEEP:
                raise OffprintError(f"A search may nest brackets at most {limits.QUERY_NESTING} deep.")
            case "key" if is_short_dblp_key(term.value):
                return union([index.row_set(rows(term.value)) for rows in (index.identified, index.by_short_key)])
            case "key":
                return index.row_set(index.identified(term.value))
            case "person":
                return index.row_set(self._people.papers(self._people.find(term.value)))
            case "list":
                named = [tuple(keys) for name, keys in user.lists.items() if name.casefold() == wanted]
                return union([index.no_rows(), *map(self._listed, named)])
            case "like":
                return index.row_set(self._similar([term], user, index.live))
            case "cited":
                least, most = query.count_range(term.value)
                return index.row_set(index.join([importance.cited(least, most) for importance in index.importance]))
            case "note":
                return self._note_matcher(user.notes).rows(term)
            case "source":
                return self._tagged([f"source {self._source_ids[name]}" for name in self._sources_named(term.value)])
            case "is":
                tags = [tag for tag in IS_TAGS if tag.startswith(wanted)]
                return self._arrivals.rows() if tags == ["new"] else self._tagged(tags)
        if term.phrase:
            return self.phrase_rows(term.field, tuple(term.words))
        found = intersection([self.phrase_rows(term.field, (word,)) for word in term.words])
        if term.field == "author" or term.whole:
            return found
        return union([found, *self._other_hyphenation(term.value)])

    def _find_keys(self, keys: tuple[str, ...]) -> RowSet:
        """A list is looked up in pieces, since filing a paper changes only the last."""
        pieces = [self._listed_piece(keys[start : start + _PIECE]) for start in range(0, len(keys), _PIECE)]
        return self._index.row_set(np.concatenate([NO_IDS, *pieces]))

    def _find_known(self, keys: tuple[str, ...]) -> RowIds:
        """The rows with these keys, and those of the user's own entries, ascending."""
        return self._index.rows_in(union([self._find_keys(keys), self._index.rows_tagged("own")]))

    def noted(self, word: bytes, notes: Mapping[str, str]) -> RowSet:
        """The rows whose note has a word that begins so."""
        return self._note_matcher(notes).rows(Term("note", word.decode()))

    def _note_matcher(self, notes: Mapping[str, str]) -> NoteMatcher:
        matcher = self._notes
        if notes is not matcher.notes:
            matcher = self._notes = NoteMatcher(self._index, notes, matcher)
        return matcher

    def _sources_named(self, text: str) -> list[str]:
        """The source with exactly this name, or else those whose name holds the text, with either kind of slash."""
        if text in self._source_ids:
            return [text]
        wanted = text.casefold().replace("\\", "/")
        return [name for name in self._source_ids if wanted in name.casefold().replace("\\", "/")]

    def _tagged(self, tags: list[str]) -> RowSet:
        """The rows with any of these tags."""
        return union([self._index.no_rows(), *map(self._index.rows_tagged, tags)])

    def _find_phrase(self, field: str, phrase: tuple[tuple[bytes, bool], ...]) -> RowSet:
        """The rows with these words in a row, in one text field or, if `field` is empty, in any."""
        return [segment.matching((field,) if field else TEXT_FIELDS, phrase) for segment in self._index.segments]
