"""Collect texts as numbered words, batch by batch, and turn them into a word index."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from offprint.core.catalog.index.word_index import WordIndex, heads_of
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import Lists, Strings, offsets_of

_STEP = 1 << 22


class Numbering:
    """Numbers strings in the order that they first appear."""

    def __init__(self) -> None:
        self._numbers: defaultdict[bytes, int] = defaultdict(count().__next__)

    def __call__(self, strings: Iterable[bytes]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.uint32)

    def release(self) -> list[bytes]:
        """The strings by number. The numbering forgets them."""
        strings = list(self._numbers)
        self._numbers.clear()
        return strings


@dataclass(frozen=True)
class Texts:
    """Sequences of strings, as numbers into their own vocabulary."""

    vocabulary: list[bytes]
    lengths: Array
    tokens: Array
    tallies: Array | None = None  # Two numbers for each word of the vocabulary, which are summed over batches.

    @classmethod
    def of(cls, folded: Sequence[bytes]) -> Self:
        """Texts whose words have one space between them, as `fold` leaves them."""
        number = Numbering()
        tokens = number(b" ".join(folded).split())
        lengths = [text.count(b" ") + 1 if text else 0 for text in folded]
        return cls(number.release(), np.array(lengths, np.uint32), tokens)


class TextCollector:
    """Joins batches of texts under one vocabulary."""

    def __init__(self) -> None:
        self._number = Numbering()
        self._lengths = bytearray()
        self._tokens = bytearray()
        self.tallies: Array = np.zeros((0, 2), np.uint32)  # Once the index is made, they are in the order of its words.

    def add(self, texts: Texts) -> None:
        numbers = self._number(texts.vocabulary)
        self._lengths += texts.lengths.tobytes()
        self._tokens += numbers.take(texts.tokens).tobytes()
        if texts.tallies is not None and len(numbers):
            if len(self.tallies) <= numbers.max():
                self.tallies = np.pad(self.tallies, ((0, int(numbers.max()) + 1), (0, 0)))
            self.tallies.view(np.uint64)[numbers] += texts.tallies.view(np.uint64)  # Both at once.

    def _release(self) -> tuple[list[bytes], Lists]:
        lists = Lists(offsets_of(np.frombuffer(self._lengths, np.uint32)), np.frombuffer(self._tokens, np.uint32))
        self._lengths, self._tokens = bytearray(), bytearray()
        return self._number.release(), lists

    def index(self, order: Array | None = None) -> WordIndex:
        """Text `n` of the index is the `order[n]`th that was added."""
        vocabulary, texts = self._release()
        by_word = sorted(range(len(vocabulary)), key=vocabulary.__getitem__)
        renumber = np.empty(len(vocabulary), np.uint32)
        renumber[by_word] = np.arange(len(vocabulary))
        words = Strings.of([vocabulary[number] for number in by_word])
        if len(self.tallies):
            self.tallies = self.tallies[by_word]
        del vocabulary, by_word
        if order is not None:
            texts = texts.select(order)
        for start in range(0, len(texts.values), _STEP):
            piece = texts.values[start : start + _STEP]
            piece[:] = renumber[piece]
        return WordIndex(words, heads_of(words), texts, texts.inverted(len(words)))
