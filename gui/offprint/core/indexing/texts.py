"""Collect texts as numbered words, batch by batch, and turn them into a word index."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Generic, Self, TypeVar

import numpy as np

from offprint.core.index.word_index import WordIndex
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import Lists, Strings, offsets_of

_STEP = 1 << 22


Text = TypeVar("Text", str, bytes)


class Numbering(Generic[Text]):
    """Numbers strings in the order that they first appear."""

    def __init__(self) -> None:
        self._numbers: defaultdict[Text, int] = defaultdict(count().__next__)

    def __call__(self, strings: Iterable[Text]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.uint32)

    def release(self) -> list[Text]:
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

    @classmethod
    def of(cls, texts: Sequence[Sequence[bytes]]) -> Self:
        number = Numbering[bytes]()
        tokens = number(chain.from_iterable(texts))
        return cls(number.release(), np.fromiter(map(len, texts), np.uint32, len(texts)), tokens)

    @classmethod
    def of_names(cls, names: Sequence[str], lengths: Iterable[int]) -> Self:
        """Texts whose words are whole names. `lengths` says how many of the names each text takes."""
        number = Numbering[str]()
        tokens = number(names)
        return cls(list(map(str.encode, number.release())), np.fromiter(lengths, np.uint32), tokens)


class TextCollector:
    """Joins batches of texts under one vocabulary."""

    def __init__(self) -> None:
        self.number = Numbering[bytes]()
        self._lengths = bytearray()
        self._tokens = bytearray()

    def add(self, texts: Texts) -> None:
        self._lengths += texts.lengths.tobytes()
        self._tokens += self.number(texts.vocabulary)[texts.tokens].tobytes()

    def release(self) -> tuple[list[bytes], Lists]:
        lists = Lists(offsets_of(np.frombuffer(self._lengths, np.uint32)), np.frombuffer(self._tokens, np.uint32))
        self._lengths, self._tokens = bytearray(), bytearray()
        return self.number.release(), lists

    def index(self, order: Array | None = None) -> WordIndex:
        """Text `n` of the index is the `order[n]`th that was added."""
        vocabulary, texts = self.release()
        by_word = sorted(range(len(vocabulary)), key=vocabulary.__getitem__)
        renumber = np.empty(len(vocabulary), np.uint32)
        renumber[by_word] = np.arange(len(vocabulary))
        words = Strings.of([vocabulary[number] for number in by_word])
        del vocabulary, by_word
        if order is not None:
            texts = texts.select(order)
        for start in range(0, len(texts.values), _STEP):
            piece = texts.values[start : start + _STEP]
            piece[:] = renumber[piece]
        return WordIndex(words, texts, texts.inverted(len(words)))
