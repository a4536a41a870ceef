"""Answer a search: its rows in order, and the counts for each facet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet, complement, intersection, union
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import signed_words
from offprint.core.catalog.index.new_rows import Arrivals
from offprint.core.catalog.index.people import People
from offprint.core.catalog.storage.arrays import Array, RowIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct, hash_of
from offprint.core.records.text import SMALL_WORDS, fold, words
from offprint.core.search import facets
from offprint.core.search.language import loose_text, query
from offprint.core.search.language.loose_text import Typed
from offprint.core.search.matches import Matcher, Matches
from offprint.core.search.ranking.best_matches import best_matches, titles_beginning
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.ranking.scoring import Known, Scores
from offprint.core.search.requests import CITATIONS, RELEVANCE, MatchedBy, Request, Result, no_such_list
from offprint.core.search.resolving.close_matches import LONG_TEXT, CloseMatcher
from offprint.core.search.rows import Rows
from offprint.core.search.venues.page import missing_edition

if TYPE_CHECKING:  # They are slow to import, and most searches need neither.
    from offprint.core.search.resolving.citation_keys import KeyResolver
    from offprint.core.search.resolving.resolver import Resolver

FEW_MATCHES = 10  # Fewer exact matches than this are followed by close ones.
_MOST_EXPLAINED = 12
_SHORTEST_RANKED, _MANY_MATCHES = 3, 50_000
_TRIED_FIRST = 3
_MOST_VAGUE_WORDS = 4  # A record that has all of more words than these is hardly there by chance.


class Engine:
    """Searches one index: finds the matches of a request, and puts them in order."""

    def __init__(self, index: Index, people: People, arrivals: Arrivals, source_ids: Mapping[str, str]) -> None:
        """`source_ids` gives each source's id by its name."""
        self._index = index
        self.lexicon = Lexicon(index)
        self._matcher = Matcher(index, self.lexicon, people, arrivals, source_ids)
        self._close_matcher = CloseMatcher(index, self.lexicon)

    @cached_property
    def resolver(self) -> "Resolver":
        from offprint.core.search.resolving.resolver import Resolver

        return Resolver(self._index, self.lexicon)

    @cached_property
    def key_resolver(self) -> "KeyResolver":
        from offprint.core.search.resolving.citation_keys import KeyResolver

        return KeyResolver(self._index, self.lexicon)

    def search(self, request: Request) -> Result:
        """The records that match the request exactly, in its order."""
        if request.order in ("", RELEVANCE) and query.values_of(request.text, "like"):
            return self._most_similar_first(request)
        if request.order == RELEVANCE:
            return self._ranked(request)
        if request.order == CITATIONS:
            matches = self._matches(request, request.text)
            counted = self._index.most_cited_first(matches.rows)
            uncounted = intersection([matches.rows, complement(self._index.row_set(counted))])
            rows = Rows(self._index, [counted[::-1] if request.reverse else counted, uncounted])
        else:
            matches = self._matches(request, request.text)
            groups = [matches.rows] if request.order else self._likeliest_first(matches.rows, request.text)
            rows = Rows(self._index, groups, request.order, request.reverse)
        return Result(request, rows, self._counter(request, matches), len(rows))

    def with_close_matches(self, result: Result) -> Result:
        """The result itself if its exact matches are not few; else one in which close matches follow them."""
        request = result.request
        if len(result.rows) >= FEW_MATCHES or len(result.rows) > result.exact or request.is_queue:
            return result
        text = loose_text.read(request.text, self.lexicon)
        if not text.loose_words or (not result.exact and missing_edition(self._index, request.text)):
            return result
        allowed = self._allowed(request, text)
        resolved = NO_IDS
        if text.reference or len(text.loose_words) > LONG_TEXT:
            resolved = self._resolved(text.reference or " ".join(text.loose), allowed.rows)
        known = self._known(request, text)
        close, scores, corrected = self._close_matcher.find(text, allowed.rows, known, is_copied=len(resolved) > 0)
        matched_by = self._reasons(close, scores, None)
        close = np.concatenate([resolved, close[~np.isin(close, resolved)]])
        close = close[~self._index.holds(result.rows.bits, close)]
        if request.fold_preprints:
            close = close[~self._index.holds(self._superseded_preprints(result.rows.bits, close), close)]
        if not len(close):
            return result
        count = result.count if result.exact else self._counter(request, allowed.within(self._index.row_set(close)))
        return Result(
            request,
            result.rows.followed_by(close),
            count,
            result.exact,
            corrected,
            matched_by | dict(result.matched_by),
        )

    def _resolved(self, reference: str, allowed: RowSet) -> RowIds:
        """The row of the record that a reference most likely means, if there is one."""
        resolution = self.resolver.resolve(reference)
        if resolution.verdict == "none":
            return NO_IDS
        rows = self._index.by_keys([resolution.candidates[0].key])
        return rows[self._index.holds(allowed, rows)]

    def _matches(self, request: Request, text: str) -> Matches:
        matches = self._matcher.matches(query.parse(text), request.user_data)
        if request.fold_preprints:
            return matches.within(complement(self._superseded_preprints(matches.rows)))
        return matches

    def _most_similar_first(self, request: Request) -> Result:
        is_literal = request.literal or not request.order
        text = request.text if is_literal else self._search_meant(loose_text.read(request.text, self.lexicon))
        matches = self._matches(request, text)
        similar = matches.by_likeness[self._index.holds(matches.rows, matches.by_likeness)]
        return Result(
            request,
            Rows(self._index, [similar], reverse=request.reverse),
            self._counter(request, matches),
            len(similar),
        )

    def _counter(self, request: Request, matches: Matches) -> Callable[[], facets.Counts]:
        by_area = partial(self._matcher.areas.totals, request.areas)
        return partial(facets.count, self._index, matches.before_facets, matches.facet_cells, by_area)

    def search_meant(self, text: str) -> str:
        """The text as a literal search, with what its bare years and venues may stand for spelled out."""
        return self._search_meant(loose_text.read(text, self.lexicon))

    def _search_meant(self, text: Typed) -> str:
        """The search that a person means by the text. A long one is cut to its rarest words if those match nothing."""
        if len(text.loose) > 2 * _TRIED_FIRST:
            rarest = sorted(text.loose, key=self._rarity)[:_TRIED_FIRST]
            shorter = loose_text.widened(Typed(tuple(rarest), ""), self._index.venues)
            if not any(bits.any() for bits in self._matcher.matches(query.parse(shorter)).rows):
                return shorter
        return loose_text.widened(text, self._index.venues)

    def _rarity(self, piece: str) -> int:
        return min((self.lexicon.frequency(word, "", False) for word in words(piece)), default=self._index.size)

    def _ranked(self, request: Request) -> Result:
        """The best matches in order, and the rest newest first. Unless the request is literal, more may match."""
        index, text = self._index, loose_text.read(request.text, self.lexicon)
        matches = self._matches(request, request.text if request.literal else self._search_meant(text))
        keyed = NO_IDS if request.literal else self._cited_as(request)
        groups: list[RowSet | RowIds] = [keyed]
        matched_by = {record.key: MatchedBy.CITE_KEY for record in index.records(keyed)}
        parts = self._signed_first(matches.rows, request.text)
        is_precise = request.literal or text.family_names or len(parts) > 1 or len(text.loose) > _MOST_VAGUE_WORDS
        takes_others = bool(text.loose) and not is_precise and not request.is_queue
        for part in parts:
            best = lacking = NO_IDS
            if _is_worth_ranking(text, part):
                best, lacking, reasons = self._best(request, text, part, takes_others=takes_others)
                matched_by = reasons | matched_by
            placed = np.concatenate([keyed, best])
            groups += [best[~np.isin(best, keyed)], index.without(part, placed)]
            also_counted = placed[~index.holds(part, placed) & ~np.isin(placed, lacking)]
            if len(also_counted):
                matches = matches.and_also(index.row_set(also_counted))
        rows = Rows(index, groups, reverse=request.reverse)
        return Result(request, rows, self._counter(request, matches), len(rows), matched_by=matched_by)

    def _best(
        self, request: Request, text: Typed, matches: RowSet, takes_others: bool
    ) -> tuple[RowIds, RowIds, dict[str, MatchedBy]]:
        """The best matches in order, perhaps with other rows; those that lack a word; and why each other is there."""
        index = self._index
        sought = loose_text.weighed(text.ranked_words, self.lexicon, index.venues, prefixes=True, typos=False)
        sought = [replace(word, may_be_prefix=False) if word.text in text.family_names else word for word in sought]
        others = None
        if takes_others:
            others = self._allowed(request, text).rows if text.strict else index.live
            sought = loose_text.recalled(sought, self.lexicon)
        best, scores = best_matches(index, matches, sought, self._known(request, text), others)
        is_other = ~index.holds(matches, best)
        reasons = self._reasons(best[is_other], scores.of(is_other), MatchedBy.SOME_WORDS)
        lacking = best[is_other & (scores.missing > 0)]
        if request.fold_preprints:
            best = best[~(is_other & index.holds(self._superseded_preprints(matches, best), best))]
        return best, lacking, reasons

    def _allowed(self, request: Request, text: Typed) -> Matches:
        """The rows that satisfy all of a search but its bare words."""
        return self._matcher.matches(query.parse(text.strict), request.user_data)

    def _known(self, request: Request, text: Typed) -> Known:
        words_in_notes = set(text.loose_words) - SMALL_WORDS if request.notes and not text.reference else ()
        noted = {
            word: self._matcher.noted(word, request.notes) for word in words_in_notes if len(word) >= _SHORTEST_RANKED
        }
        return Known(self._matcher.known(request.marked), noted)

    def _cited_as(self, request: Request) -> RowIds:
        """The rows whose citation key the text is: that of one of the user's entries, or one that was handed out."""
        key = request.text.strip()
        handed_out = self._index.by_keys([request.cite_keys[key]] if key in request.cite_keys else [])
        return distinct(np.concatenate([handed_out, self._index.by_hash("cite_keys", [hash_of(key)])]))

    def _reasons(self, rows: RowIds, scores: Scores, if_lacking: MatchedBy | None) -> dict[str, MatchedBy]:
        """What to say of each row that has a typed word where it does not show."""
        reasons: list[tuple[MatchedBy | None, Array]] = [
            (if_lacking, scores.missing),
            (MatchedBy.ABSTRACT, scores.by_abstract),
            (MatchedBy.NOTE, scores.by_note),
            (MatchedBy.INITIALS, scores.by_initials),
        ]
        by_row = {row: reason for reason, counts in reasons if reason for row in rows[counts > 0].tolist()}
        records = self._index.records(np.array(list(by_row), np.int64))
        return {record.key: reason for record, reason in zip(records, by_row.values(), strict=True)}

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
        if cause := request.unknown_areas() or missing_edition(self._index, request.text):
            return cause
        asks_for_counts = any(term.field == "cited" for term in query.sought_terms(query.parse(request.text), False))
        if asks_for_counts and all(importance.citations is None for importance in self._index.importance):
            return "The library has no citation counts yet. Get them from the File menu, or by `offprint get counts`."
        if cause := self._matcher.why_none_alike(query.parse(request.text), request.user_data):
            return cause
        if loose_text.is_pasted_reference(request.text):
            return "No record has all the words of this reference."
        parts = [request.text[clause.start : clause.end] for clause in query.parse(request.text)][:_MOST_EXPLAINED]
        unmatched = [part for part in parts if not len(self.search(replace(request, text=part)).rows)]
        if unmatched:
            *others, last = (f"“{part}”" for part in unmatched)
            return f"No record has {', '.join(others)} or {last}." if others else f"No record has {last}."
        return "Each part of the search finds something, but no record fits them all."

    def _superseded_preprints(self, rows: RowSet, more: RowIds = NO_IDS) -> RowSet:
        """The preprints that have a published version among `rows` and `more`."""
        rows = union([rows, self._index.row_set(more)])
        preprints, papers = self._index.preprints
        return self._index.row_set(preprints[self._index.holds(rows, papers)])


def _is_worth_ranking(text: Typed, matches: RowSet) -> bool:
    """Whether there are matches, and words to rank them by. A letter or two that very many have tell nothing."""
    count = sum(map(bitmaps.count, matches))
    longest = max(map(len, text.ranked_words), default=0)
    return count > 0 and longest >= (_SHORTEST_RANKED if count > _MANY_MATCHES else 1)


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
