"""Find the rows that have most of some words, though perhaps not all."""

from collections.abc import Sequence

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.notable import LONGEST_ACRONYM
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import Span, WordIndex
from offprint.core.catalog.storage.arrays import Array, Bitmap, RowIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct, largest
from offprint.core.records.text import SMALL_WORDS
from offprint.core.search.ranking.overlaps import heaviest_rows
from offprint.core.search.ranking.scoring import IN_ABSTRACT, Known, Scores, rough_scores, score
from offprint.core.search.ranking.typed_words import SHORTEST_BEGINNING, Word

_ROWS_A_NAME = 5  # About how many rows a name has signed.
_WEIGHT_STEPS = 2  # Weights are summed as whole numbers, in steps of one over this.
_LEAST_SHARE = 0.4  # Of the best sum, for a row to be looked at.
_LEAST_NOTABLE_SHARE = 0.25
_NOTABLE_SCORED = 50
_LONG_LIST = 20_000
_LONGEST_COMPLETION = 200_000  # A word that begins words in more rows than this is taken only whole.


def nearest(
    index: Index, words: Sequence[Word], allowed: RowSet, postings: int, scored: int, known: Known | None = None
) -> tuple[RowIds, Scores]:
    """The allowed rows that fit the words best, best first, and their scores.

    The rarest words are looked up until `postings` rows are read, and the best `scored` of each segment are scored.
    """
    shortlists = []
    for number, segment in enumerate(index.segments):
        allowed_count = bitmaps.count(allowed[number])
        if allowed_count <= scored:
            shortlists.append(bitmaps.ids(allowed[number]))
            continue
        ids, sums = _long_list(segment, words, allowed[number], postings, allowed_count < segment.size // 2)
        sums = sums + _year_and_venue_sums(index, number, ids, words)
        lengths = segment.words["title"].texts.lengths(ids)
        best = ids[largest(sums - lengths / 100, scored)]
        noted = (
            [bitmaps.first_ids(allowed[number] & rows[number], scored) for rows in known.noted.values()]
            if known
            else []
        )
        shortlists.append(distinct(np.concatenate([best, notable_near(index, number, words, allowed[number]), *noted])))
    rows = index.join(shortlists)
    scores = score(index, words, rows, known)
    order = np.argsort(-scores.total, kind="stable")
    return rows[order], scores.of(order)


def notable_near(index: Index, number: int, words: Sequence[Word], allowed: Bitmap) -> RowIds:
    """The allowed notable rows of a segment that have most of the words in any form, and are most important."""
    if not any(word.is_recalled for word in words):
        return NO_IDS
    segment, importance = index.segments[number], index.importance[number]
    notable, titles, names = importance.notable, segment.words["title"], segment.words["author"]
    sums, has_all = np.zeros(len(notable.rows), np.float32), np.ones(len(notable.rows), bool)

    def abbreviated_as(half: bytes) -> Array:
        begun = notable.holding("title", titles.span(half)) if len(half) >= SHORTEST_BEGINNING else NO_IDS
        return np.concatenate([begun, notable.spelling(half)]) if len(half) <= LONGEST_ACRONYM else begun

    for word in words:
        if len(word.text) < 2 or word.text in SMALL_WORDS:
            continue
        credit = np.zeros(len(notable.rows), np.float32)
        for vocabulary, places, numbers in importance.notable_abstracts:
            has_word = np.zeros(len(vocabulary.texts), bool)
            for span in word.spans_in(vocabulary):
                has_word[vocabulary.holding(span)] = True
            credit[places[has_word[numbers]]] = IN_ABSTRACT
        for head, tail in word.blends:
            heads = abbreviated_as(head)
            if len(head) >= SHORTEST_BEGINNING:  # The tail may be in the abstract.
                credit[heads] = np.maximum(credit[heads], IN_ABSTRACT / 2)
            credit[np.intersect1d(heads, abbreviated_as(tail))] = IN_ABSTRACT
        for acronym in word.acronyms:
            credit[notable.spelling(acronym)] = 1
        for span in (*word.spans_in(titles), *_spans(titles, word)):
            credit[notable.holding("title", span)] = 1
        for span in _spans(names, word):
            credit[notable.holding("author", span)] = 1
        sums += word.weight * credit
        if not word.year and not word.venues:
            has_all &= credit > 0
    places = np.flatnonzero(sums > _LEAST_NOTABLE_SHARE * sums.max(initial=0))
    places = places[bitmaps.holds(allowed, notable.rows[places])]
    ids = notable.rows[places]
    sums = sums[places] + _year_and_venue_sums(index, number, ids, words)
    return ids[largest(rough_scores(words, sums, has_all[places], importance.of_row[ids]), _NOTABLE_SCORED)]


class _Holders:
    """The rows of a segment that have one word, in some form, in their title or among their names."""

    def __init__(self, segment: Segment, word: Word) -> None:
        self.word = word
        self._segment = segment
        self._titles, self._names = segment.words["title"], segment.words["author"]
        self._title_spans, self._name_spans = _spans(self._titles, word), _spans(self._names, word)
        if word.stem and self._titles.frequency(forms := self._titles.span(word.stem)) < _LONGEST_COMPLETION:
            self._title_spans[0] = forms
        self.cost = sum(map(self._titles.frequency, self._title_spans))
        self.cost += _ROWS_A_NAME * sum(map(self._names.frequency, self._name_spans))

    def ids(self) -> RowIds:
        found = [NO_IDS, *map(self._titles.holding, self._title_spans)]
        found += [self._segment.signed.gather(self._names.holding(span)) for span in self._name_spans]
        return np.concatenate(found)


def _spans(vocabulary: WordIndex, word: Word) -> list[Span]:
    """The words to look up for a typed one. If it is two run together, the rarer of these stands for both."""
    spans = [vocabulary.span(form, whole=True) for form in (word.text, *word.variants, *word.corrections)]
    if word.may_be_prefix and vocabulary.frequency(completions := vocabulary.span(word.text)) < _LONGEST_COMPLETION:
        spans[0] = completions
    if word.halves and not any(map(vocabulary.frequency, spans)):
        for halves in word.halves:
            spans.append(min((vocabulary.span(half, whole=True) for half in halves), key=vocabulary.frequency))
    return spans


def _long_list(
    segment: Segment, words: Sequence[Word], allowed: Bitmap, postings: int, is_narrow: bool
) -> tuple[RowIds, Array]:
    """Some allowed rows that have much of the words' weight, and how much each has.

    `is_narrow` says that most rows are not allowed. They are then dropped first, or they would crowd out the others.
    """
    different = {word.text: word for word in words if len(word.text) > 1 or len(words) == 1}
    holders = sorted((_Holders(segment, word) for word in different.values()), key=lambda found: found.cost)
    read, lists, weights = 0, [], []
    for found in holders:
        if read and read + found.cost > postings:
            break
        read += found.cost
        ids = found.ids()
        lists.append(ids[bitmaps.holds(allowed, ids)] if is_narrow else ids)
        weights.append(round(_WEIGHT_STEPS * found.word.weight))
    ids, sums = heaviest_rows(lists, weights, segment.size, _LEAST_SHARE)
    kept = np.flatnonzero(bitmaps.holds(allowed, ids))
    kept = kept[largest(sums[kept], _LONG_LIST)]
    return ids[kept], sums[kept] / _WEIGHT_STEPS


def _year_and_venue_sums(index: Index, number: int, ids: RowIds, words: Sequence[Word]) -> Array:
    """For each of a segment's rows, the weight of the words that are its year, or nearly, or name its venue."""
    segment = index.segments[number]
    sums = np.zeros(len(ids))
    filters = [word for word in words if word.year or word.venues]
    if filters:
        cells = segment.cells_of(ids)
        years, venues = segment.cell_year[cells], index.cell_venue[number][cells]
        for word in filters:
            if word.year:
                sums[np.abs(years - word.year) <= 1] += word.weight
            else:
                sums[np.isin(venues, word.venues)] += word.weight
    return sums
