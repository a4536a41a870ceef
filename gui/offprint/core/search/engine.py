"""Answer a search: its rows in order, and the counts for each facet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import overload

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet, complement, intersection, union
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import signed_words
from offprint.core.catalog.index.new_rows import Arrivals
from offprint.core.catalog.index.people import People
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.records.model import Publication
from offprint.core.records.text import fold, words
from offprint.core.search import facets
from offprint.core.search.language import loose_text, query
from offprint.core.search.language.loose_text import Typed
from offprint.core.search.matches import KeysByList, Matcher, Matches, UserData
from offprint.core.search.ranking.best_matches import best_matches, titles_beginning
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.resolving.citation_keys import KeyResolver
from offprint.core.search.resolving.close_matches import CloseMatcher
from offprint.core.search.resolving.resolver import Resolver
from offprint.core.search.rows import Ranges, Rows

RELEVANCE, CITATIONS = "relevance", "citations"
FEW_MATCHES = 10  # Fewer exact matches than this are followed by close ones.
_MOST_EXPLAINED = 12
_SHORTEST_RANKED, _MANY_MATCHES = 3, 50_000
_TRIED_FIRST = 3


@dataclass(frozen=True)
class Request:
    """A search as typed, and how to list its matches."""

    text: str = ""
    order: str = ""  # One of `orders.ORDERS`, `RELEVANCE`, `CITATIONS`, or empty for the default.
    reverse: bool = False
    fold_preprints: bool = False  # Leave out a preprint whose published version also matches.
    lists: KeysByList = field(default_factory=dict)  # The keys behind `list:NAME`.
    literal: bool = False  # Under `RELEVANCE`, still take a bare year, venue name or citation key only as a word.
    notes: Mapping[str, str] = field(default_factory=dict)  # The texts behind `note:`, by key. Never changed in place.

    def unknown_lists(self, ruled_out: bool = False) -> list[str]:
        """The names that the text seeks, or else rules out, after `list:` and that no list has."""
        terms = query.sought_terms(query.parse(self.text), ruled_out) if "list:" in self.text.lower() else ()
        names = dict.fromkeys(term.value for term in terms if term.field == "list")
        known = {name.casefold() for name in self.lists} if names else ()
        return [name for name in names if name.casefold() not in known]

    @property
    def user_data(self) -> UserData:
        return UserData(self.lists, self.notes)


@dataclass(frozen=True)
class Result:
    """The answer to a request. It can be read like a list of records, which are loaded as they are asked for."""

    request: Request
    rows: Rows  # The exact matches, and then any close ones.
    count: Callable[[], facets.Counts]  # Not every caller needs these, and they can be made beside the first page.
    exact: int  # How many of the rows are exact matches.
    corrected: tuple[str, ...] = ()  # The words that close matches have in place of typos.

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Publication]:
        return iter(self.rows)

    @overload
    def __getitem__(self, place: int) -> Publication: ...
    @overload
    def __getitem__(self, place: slice) -> list[Publication]: ...
    def __getitem__(self, place: int | slice) -> Publication | list[Publication]:
        places = range(len(self))[place]
        if isinstance(places, int):
            return self.rows.page(places, places + 1)[0]
        return self.rows.page(places.start, places.stop) if places.step == 1 else [self[each] for each in places]

    def first(self, most: int) -> Ranges:
        """The first records, without loading them."""
        return Ranges(self.rows, [(0, min(most, len(self)))])


def no_such_list(names: Sequence[str]) -> str:
    return f"There is no list named {' or '.join(f'“{name}”' for name in names)}."


class Engine:
    """Searches one index: finds the matches of a request, and puts them in order."""

    def __init__(self, index: Index, people: People, arrivals: Arrivals, source_ids: Mapping[str, str]) -> None:
        """`source_ids` gives each source's id by its name."""
        self._index = index
        self._matcher = Matcher(index, people, arrivals, source_ids)
        self._lexicon = Lexicon(index)
        self.resolver = Resolver(index, self._lexicon)
        self.key_resolver = KeyResolver(index, self._lexicon)
        self._close_matcher = CloseMatcher(index, self._lexicon, self.resolver)

    def search(self, request: Request) -> Result:
        """The records that match the request exactly, in its order."""
        if request.order == RELEVANCE:
            text = loose_text.read(request.text, self._lexicon)
            matches = self._matches(request, request.text if request.literal else self._search_meant(text))
            rows = Rows(self._index, self._best_first(matches.rows, text, request.text), reverse=request.reverse)
        elif request.order == CITATIONS:
            matches = self._matches(request, request.text)
            counted = self._index.most_cited_first(matches.rows)
            uncounted = intersection([matches.rows, complement(self._index.row_set(counted))])
            rows = Rows(self._index, [counted[::-1] if request.reverse else counted, uncounted])
        else:
            matches = self._matches(request, request.text)
            groups = [matches.rows] if request.order else self._likeliest_first(matches.rows, request.text)
            rows = Rows(self._index, groups, request.order, request.reverse)
        return Result(request, rows, self._counter(matches), len(rows))

    def with_close_matches(self, result: Result) -> Result:
        """The result itself if its exact matches are not few; else one in which close matches follow them."""
        request = result.request
        if len(result.rows) >= FEW_MATCHES or len(result.rows) > result.exact:
            return result
        text = loose_text.read(request.text, self._lexicon)
        if not text.loose_words:
            return result
        allowed = self._matcher.matches(query.parse(text.strict), request.user_data)
        close, corrected = self._close_matcher.find(text, allowed.rows)
        close = close[~self._index.holds(result.rows.bits, close)]
        if request.fold_preprints:
            listed = union([result.rows.bits, self._index.row_set(close)])
            close = close[~self._index.holds(self._superseded_preprints(listed), close)]
        if not len(close):
            return result
        count = result.count if result.exact else self._counter(allowed.within(self._index.row_set(close)))
        return Result(request, result.rows.followed_by(close), count, result.exact, corrected)

    def _matches(self, request: Request, text: str) -> Matches:
        matches = self._matcher.matches(query.parse(text), request.user_data)
        if request.fold_preprints:
            return matches.within(complement(self._superseded_preprints(matches.rows)))
        return matches

    def _counter(self, matches: Matches) -> Callable[[], facets.Counts]:
        return partial(facets.count, self._index, matches.before_facets, matches.facet_cells)

    def _search_meant(self, text: Typed) -> str:
        """The search that a person means by the text. A long one is cut to its rarest words if those match nothing."""
        if len(text.loose) > 2 * _TRIED_FIRST:
            rarest = sorted(text.loose, key=self._rarity)[:_TRIED_FIRST]
            shorter = loose_text.widened(Typed(tuple(rarest), ""), self._index.venues)
            if not any(bits.any() for bits in self._matcher.matches(query.parse(shorter)).rows):
                return shorter
        return loose_text.widened(text, self._index.venues)

    def _rarity(self, piece: str) -> int:
        return min((self._lexicon.frequency(word, "", False) for word in words(piece)), default=self._index.size)

    def _best_first(self, matches: RowSet, text: Typed, as_typed: str) -> list[RowSet | RowIds]:
        """The matches as groups of rows: the best in order, and the rest newest first."""
        if not text.ranked_words or not any(bits.any() for bits in matches):
            return [matches]
        if max(map(len, text.ranked_words)) < _SHORTEST_RANKED and sum(map(bitmaps.count, matches)) > _MANY_MATCHES:
            return [*self._signed_first(matches, as_typed)]  # A letter or two that so many begin with tell nothing.
        sought = loose_text.weighed(text.ranked_words, self._lexicon, self._index.venues, prefixes=True, typos=False)
        sought = [replace(word, may_be_prefix=False) if word.text in text.family_names else word for word in sought]
        groups: list[RowSet | RowIds] = []
        for part in self._signed_first(matches, as_typed):
            best = best_matches(self._index, part, sought)
            groups += [best, intersection([part, complement(self._index.row_set(best))])]
        return groups

    def _likeliest_first(self, matches: RowSet, text: str) -> list[RowSet]:
        """The groups of the default order: titles that begin with the typed words come first."""
        groups = self._signed_first(matches, text)
        if typed_title := _typed_title(query.parse(text)):
            beginning = [
                bitmaps.from_ids(titles_beginning(segment, typed_title), segment.size)
                for segment in self._index.segments
            ]
            groups = [part for group in groups for part in _divided(group, beginning)]
        return groups

    def _signed_first(self, matches: RowSet, text: str) -> list[RowSet]:
        """The matches, divided if the text has a sign as in C++: those with the sign after that word come first."""
        signed = signed_words(text)[:_MOST_EXPLAINED]
        if not signed:
            return [matches]
        having = [self._index.rows_tagged(tag) for _, tag in signed]
        having += [self._matcher.phrase_rows("title", ((word, True),)) for word, _ in signed]
        return _divided(matches, intersection(having))

    def why_nothing(self, request: Request) -> str:
        """A sentence on why a search has no match."""
        if not self._index.size:
            return "The library is empty."
        if unknown := request.unknown_lists():
            return no_such_list(unknown)
        if loose_text.is_pasted_reference(request.text):
            return "No record has all the words of this reference."
        parts = [request.text[clause.start : clause.end] for clause in query.parse(request.text)][:_MOST_EXPLAINED]
        unmatched = [part for part in parts if not len(self.search(replace(request, text=part)).rows)]
        if unmatched:
            *others, last = (f"“{part}”" for part in unmatched)
            return f"No record has {', '.join(others)} or {last}." if others else f"No record has {last}."
        return "Each part of the search finds something, but no record fits them all."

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


def _divided(rows: RowSet, leading: RowSet) -> list[RowSet]:
    """Those of the rows that are in `leading`, and the others."""
    return [intersection([rows, leading]), intersection([rows, complement(leading)])]
