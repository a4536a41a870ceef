"""Tell whether a key such as `he2016deep` is so rare that a paper which fits it is nearly certainly the one meant.

The paper that is meant may be one that the library lacks. So what counts is how often the key's name and word occur
among papers at large: their shares of the library, which do not shrink with it as their counts do.
"""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from offprint import bundled
from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import WORD_LETTERS, within
from offprint.core.records.text import SMALL_WORDS

# What a key may pass over at the start of a title.
SKIPPED_WORDS = SMALL_WORDS.union(
    b"can do does how what when why you not it its".split(), (bytes([letter]) for letter in WORD_LETTERS)
)
_PAPERS = 150_000  # The counts below are among this many papers, and of a larger library about as many are looked at.
_MOST_BY_CHANCE = 0.12  # Papers that have both the name and the word, if those are independent.
_COMMON_FROM = 100  # Papers. The bundled list has the names and first words that are this frequent in dblp's venues.
_LONGEST_COMMON_OPENING = 2  # Words, as in "deep learning".


@cache
def _common_words() -> frozenset[bytes]:
    return frozenset((bundled.RESOURCES / "common-key-words.txt").read_bytes().split())


class _Sample:
    """The first authors, and the openings of the titles, of evenly spaced rows of a segment."""

    def __init__(self, segment: Segment, step: int) -> None:
        self._segment = segment
        rows = np.arange(0, segment.size, step)
        self.size = len(rows)
        self._first_authors = segment.signers.values[segment.signers.offsets[rows[segment.signers.lengths(rows) > 0]]]

        titles = segment.words["title"]
        is_skipped = np.zeros(len(titles.vocabulary), bool)
        for word in SKIPPED_WORDS:
            is_skipped[slice(*titles.span(word, whole=True))] = True
        places, ends = titles.texts.offsets[rows], titles.texts.offsets[rows + 1]
        openings = [places[:0]]
        while len(places):
            places, ends = places[places < ends], ends[places < ends]
            openings.append(places)
            goes_on = is_skipped[titles.texts.values[places]]
            places, ends = places[goes_on] + 1, ends[goes_on]
        self._openings = np.concatenate(openings)  # The places, among all titles' words, where a key's word may begin.

    def first_authored(self, name: bytes) -> int:
        """How many papers have this word in their first author's name."""
        segment, names = self._segment, self._segment.words["author"]
        people = segment.bearers.gather(names.holding(names.span(name, whole=True)))
        return int(bitmaps.holds(bitmaps.from_ids(people, len(segment.people)), self._first_authors).sum())

    def opening_with(self, phrase: Sequence[bytes]) -> int:
        """How many titles begin with these words."""
        titles, places = self._segment.words["title"], self._openings
        for word in phrase:
            places = places[within(titles.texts.values.take(places, mode="clip"), titles.span(word, whole=True))] + 1
        return len(places)


class KeyRarity:
    """Judges keys by one index."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def _samples(self) -> list[_Sample]:
        step = max(1, self._index.size // _PAPERS)
        return [_Sample(segment, step) for segment in self._index.segments if segment.size]

    def is_rare(self, name: bytes, opening: Sequence[bytes]) -> bool:
        """Whether few papers at large have both this first author's name and a title that begins with these words."""
        by_name = self._scaled(sum(sample.first_authored(name) for sample in self._samples), [name])
        by_word = self._scaled(sum(sample.opening_with(opening) for sample in self._samples), opening)
        return by_name * by_word / _PAPERS <= _MOST_BY_CHANCE

    def _scaled(self, count: int, words: Sequence[bytes]) -> float:
        """A count in this library, as one among `_PAPERS` papers.

        In a small library even one paper is a large share. There the bundled list tells which words are common.
        """
        scaled = max(count, 1) * _PAPERS / sum(sample.size for sample in self._samples)
        telling = [word for word in words if word not in SKIPPED_WORDS] or words
        is_common = len(telling) <= _LONGEST_COMMON_OPENING and _common_words().issuperset(telling)
        return scaled if is_common else min(scaled, max(count, _COMMON_FROM))
