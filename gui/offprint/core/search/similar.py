"""Find the papers that are most like some others, the seeds: by their titles, their people and their years."""

import math
from collections.abc import Sequence

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet, complement, intersection
from offprint.core.catalog.index.importance import STEPS
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import title_hash
from offprint.core.catalog.index.people import People
from offprint.core.catalog.index.word_index import Span
from offprint.core.catalog.storage.arrays import Array, Bitmap, RowIds
from offprint.core.catalog.storage.tables import distinct, firsts, is_among, largest
from offprint.core.records.text import FUNCTION_WORDS
from offprint.core.search.ranking.lexicon import Lexicon

MOST_SIMILAR = 200

_RARITY = 0.75  # The power of a stem's idf. The rarest are names of systems, which say less than their idf claims.
_PEOPLE = 0.6  # Beside the title. People stay with a topic, though not with one only.
_YEARS_TO_HALVE = 8  # A topic has its time.
_IMPORTANCE = 0.1  # The power of a paper's citations: of two that are alike, the well known one is missed more.
_NEAREST_SEEDS = 3  # A paper is compared with only so many, since a bibliography has many topics and no useful mean.
_CROWDING = 0.3  # Among more seeds, the nth paper beside one is divided by this power of n, to leave the others room.
_SHORTEST_TITLE = 4  # Words. A shorter title is not the more alike for saying so little.

_MOST_SEEDS = 120  # Of more, an even sample stands for all.
_POSTINGS = 500_000  # Read in one segment, the rarest stems first.
_SCORED, _NOTABLE_SCORED = 2_000, 1_000


class Seeds:
    """Some rows, with the stems and the people that other rows are compared with them by."""

    def __init__(self, index: Index, lexicon: Lexicon, people: People, seeds: Sequence[int]) -> None:
        """There must be at least one seed, and they ascend."""
        self._index = index
        self._people = people
        given = np.array(seeds, np.int64)
        by_title = dict(zip(_titles(index, given), seeds, strict=True))  # A work that is given twice counts once.
        # A preprint has its paper's title, and so has an entry of the user's that could not be linked to it.
        versions = index.by_hash("titles", list(map(title_hash, by_title)))
        self._others = complement(index.row_set(np.concatenate([given, versions])))
        self._rows = np.sort(list(by_title.values()))[:: math.ceil(len(by_title) / _MOST_SEEDS)]
        self._weigh_stems(lexicon)
        self._weigh_people(lexicon)
        self._gains = np.ceil(self._rarity * np.sqrt(np.minimum(self._seeds_with, _NEAREST_SEEDS))).astype(np.uint8)
        self._rough_sums = [self._sum_gains(number) for number in range(len(index.segments))]

    def _weigh_stems(self, lexicon: Lexicon) -> None:
        seeds_by_stem: dict[tuple[bytes, bool], set[int]] = {}  # A word that has no stem is taken whole.
        for place, title in enumerate(_titles(self._index, self._rows)):
            for word in set(title.split()) - FUNCTION_WORDS:
                beginning = lexicon.stem(word)
                seeds_by_stem.setdefault((beginning or word, not beginning), set()).add(place)
        stems = sorted(seeds_by_stem)
        self._spans = [[segment.words["title"].span(*stem) for stem in stems] for segment in self._index.segments]
        self._seeds_with = np.array([len(seeds_by_stem[stem]) for stem in stems])
        idfs = [lexicon.weight(lexicon.frequency(text, "title", is_whole)) for text, is_whole in stems]
        self._rarity = np.array(idfs, np.float32) ** _RARITY
        weights = np.zeros((len(stems), len(self._rows)), np.float32)
        for number, stem in enumerate(stems):
            weights[number, list(seeds_by_stem[stem])] = self._rarity[number] ** 2
        # A row's own words are not looked up, but taken to be as rare as the seeds' are on average.
        usual = self._rarity.mean() if stems else 1
        self._stem_weights = weights / np.sqrt(np.maximum(weights.sum(axis=0), 1)) / usual

    def _weigh_people(self, lexicon: Lexicon) -> None:
        """A name with many papers says less: it has many topics, or is that of several people."""
        places, signers = self._people.signers(self._rows)
        self._signers = distinct(signers)
        self._coauthored = self._index.row_set(self._people.papers(self._signers))
        papers = self._people.papers_among(self._signers, self._index.live)
        rarity = np.array(list(map(lexicon.weight, papers.tolist()))) / lexicon.weight(1)
        numbers = self._signers.searchsorted(signers)
        self._signer_weights = np.zeros((len(self._signers), len(self._rows)), np.float32)
        self._signer_weights[numbers, places] = rarity[numbers] / np.sqrt(np.bincount(places)[places])

    def _sum_gains(self, number: int) -> list[tuple[RowIds, Array, int]]:
        """Rows of a segment, a rough score of each, and how many to take. The notable rows are scored by all stems."""
        titles, notable = self._index.segments[number].words["title"], self._index.importance[number].notable
        spans, gains = self._spans[number], self._gains
        notable_sums = np.zeros(len(notable.rows), np.int32)
        for span, gain in zip(spans, gains, strict=True):
            notable_sums[notable.holding("title", span)] += gain
        costs = np.array(list(map(titles.frequency, spans)))
        budget = max(_POSTINGS, min(costs[costs > 0], default=0))
        found = [bitmaps.ids(self._coauthored[number]) << 8 | gains.max(initial=1)]  # Each row with its gain.
        for stem in np.argsort(costs / self._seeds_with).tolist():
            if costs[stem] <= budget:
                budget -= costs[stem]
                found.append(titles.holding(spans[stem]).astype(np.int64) << 8 | gains[stem])
        postings = np.sort(np.concatenate(found))
        starts = np.flatnonzero(firsts(postings >> 8))
        sums = np.add.reduceat(postings.astype(np.uint8), starts, dtype=np.int32)
        return [(postings[starts] >> 8, sums, _SCORED), (notable.rows, notable_sums, _NOTABLE_SCORED)]

    def most_similar(self, allowed: RowSet) -> RowIds:
        """The allowed rows that are most like the seeds, the most first. No seed is among them, and no work twice."""
        index, allowed = self._index, intersection([allowed, self._others])
        rows = index.join([self._shortlist(number, bits) for number, bits in enumerate(allowed)])
        preprints, papers = index.preprints
        rows = rows[~np.isin(rows, preprints[index.holds(index.row_set(rows), papers)])]
        likeness = (self._by_title(rows) + _PEOPLE * self._by_people(rows)) * self._by_year(rows)
        scores = np.sort(likeness, axis=1)[:, -_NEAREST_SEEDS:].sum(axis=1)
        for number, places, ids in index.split(rows):
            scores[places] *= np.exp(_IMPORTANCE / STEPS * index.importance[number].of_row[ids])
        if len(self._rows) > _NEAREST_SEEDS:
            scores /= (1 + _places_in_groups(likeness.argmax(axis=1), scores)) ** _CROWDING
        best = np.argsort(-scores, kind="stable")[:MOST_SIMILAR]
        return np.asarray(rows[best[scores[best] > 0]])

    def _shortlist(self, number: int, allowed: Bitmap) -> RowIds:
        """A segment's allowed rows that are worth scoring."""
        if bitmaps.count(allowed) <= _SCORED:
            return bitmaps.ids(allowed)
        best = []
        for ids, sums, most in self._rough_sums[number]:
            is_allowed = bitmaps.holds(allowed, ids)
            best.append(ids[is_allowed][largest(sums[is_allowed], most)])
        return distinct(np.concatenate(best))

    def _by_title(self, rows: RowIds) -> Array:
        """For each row and seed, about the cosine of their titles."""
        likeness = np.zeros((len(rows), len(self._rows)), np.float32)
        for number, places, ids in self._index.split(rows):
            titles = self._index.segments[number].words["title"]
            tokens, holders = titles.texts.gather(ids), np.repeat(np.arange(len(ids)), titles.texts.lengths(ids))
            lengths = np.bincount(holders[~is_among(tokens, titles.small_tokens)], minlength=len(ids))
            stems = _span_numbers(self._spans[number], len(titles.vocabulary))[tokens]
            sums = _summed(holders[stems >= 0], stems[stems >= 0], self._stem_weights, len(ids))
            likeness[places] = sums / np.sqrt(np.maximum(lengths, _SHORTEST_TITLE), dtype=np.float32)[:, None]
        return likeness

    def _by_people(self, rows: RowIds) -> Array:
        """For each row and seed, about the cosine of their people."""
        places, signers = self._people.signers(rows)
        is_shared = is_among(signers, self._signers)
        shared = self._signers.searchsorted(signers[is_shared])
        sums = _summed(places[is_shared], shared, self._signer_weights, len(rows))
        sums /= np.sqrt(np.maximum(np.bincount(places, minlength=len(rows)), 1), dtype=np.float32)[:, None]
        return sums

    def _by_year(self, rows: RowIds) -> Array:
        """For each row and seed, 1 in the same year and ever less further apart. An unknown year is near to all."""
        years, seed_years = (self._index.columns(each)[0].astype(np.float32) for each in (rows, self._rows))
        apart = np.abs(years[:, None] - seed_years) * np.outer(years > 0, seed_years > 0)
        return np.asarray(1 / (1 + apart / _YEARS_TO_HALVE))


def _titles(index: Index, rows: RowIds) -> list[bytes]:
    """The folded titles of some ascending rows."""
    titles: list[bytes] = []
    for number, _, ids in index.split(rows):
        titles += map(index.segments[number].words["title"].text, ids.tolist())
    return titles


def _span_numbers(spans: list[Span], words: int) -> Array:
    """For each word of a vocabulary, the last of the spans that holds it, or -1."""
    numbers = np.full(words, -1, np.int32)
    for number, (first, end) in enumerate(spans):
        numbers[first:end] = number
    return numbers


def _summed(holders: Array, terms: Array, weights: Array, count: int) -> Array:
    """For each of `count` holders, the sum of `weights[term]` over the different terms that stand beside it."""
    sums = np.zeros((count, weights.shape[1]), np.float32)
    holders, terms = np.divmod(distinct(holders << 32 | terms), 1 << 32)
    while len(holders):  # One term of each holder at a time, which is far quicker than `np.add.at`.
        is_first = firsts(holders)
        sums[holders[is_first]] += weights[terms[is_first]]
        holders, terms = holders[~is_first], terms[~is_first]
    return sums


def _places_in_groups(groups: Array, scores: Array) -> Array:
    """For each item, how many of its group come before it by score."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return places
