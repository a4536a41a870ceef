"""Which texts hold which words, and in what order."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Self

import numpy as np

from offprint.core.storage.arrays import Array, ArrayFile, ArrayWriter
from offprint.core.storage.tables import NO_IDS, Lists, Strings, offsets_of

Span = tuple[int, int]  # Of word numbers. The vocabulary is sorted, so a prefix is one span.
_PHRASE_STEP = 1 << 22


class Numbering:
    """Numbers byte strings in the order that they first appear."""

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

    @classmethod
    def of(cls, texts: Sequence[Sequence[bytes]]) -> Self:
        number = Numbering()
        tokens = number(chain.from_iterable(texts))
        return cls(number.release(), np.fromiter(map(len, texts), np.uint32, len(texts)), tokens)


class TextCollector:
    """Joins batches of texts under one vocabulary."""

    def __init__(self) -> None:
        self.number = Numbering()
        self._lengths = bytearray()
        self._tokens = bytearray()

    def add(self, texts: Texts) -> None:
        self._lengths += texts.lengths.tobytes()
        self._tokens += self.number(texts.vocabulary)[texts.tokens].tobytes()

    def release(self) -> tuple[list[bytes], Lists]:
        lists = Lists(offsets_of(np.frombuffer(self._lengths, np.uint32)), np.frombuffer(self._tokens, np.uint32))
        self._lengths, self._tokens = bytearray(), bytearray()
        return self.number.release(), lists

    def index(self, order: Array | None = None) -> "WordIndex":
        """Text `n` of the index is the `order[n]`th that was added."""
        vocabulary, texts = self.release()
        by_word = sorted(range(len(vocabulary)), key=vocabulary.__getitem__)
        renumber = np.empty(len(vocabulary), np.uint32)
        renumber[by_word] = np.arange(len(vocabulary))
        words = Strings.of([vocabulary[number] for number in by_word])
        del vocabulary, by_word
        if order is not None:
            texts = texts.select(order)
        for start in range(0, len(texts.values), _PHRASE_STEP):
            piece = texts.values[start : start + _PHRASE_STEP]
            piece[:] = renumber[piece]
        return WordIndex(words, texts, texts.inverted(len(words)))


@dataclass(frozen=True)
class WordIndex:
    vocabulary: Strings
    texts: Lists
    postings: Lists

    @classmethod
    def load(cls, file: ArrayFile, name: str) -> Self:
        words, texts, postings = (Lists.load(file, f"{name}.{part}") for part in ("words", "texts", "postings"))
        return cls(Strings(words), texts, postings)

    def save(self, writer: ArrayWriter, name: str) -> None:
        self.vocabulary.lists.save(writer, f"{name}.words")
        self.texts.save(writer, f"{name}.texts")
        self.postings.save(writer, f"{name}.postings")

    def span(self, word: bytes, whole: bool = False) -> Span:
        first = bisect_left(self.vocabulary, word)
        return first, bisect_left(self.vocabulary, word + (b"\0" if whole else b"\xff"), first)

    def holding(self, span: Span) -> Array:
        """The texts with a word in the span; one may be listed more than once."""
        return self.postings.between(*span)

    def text(self, number: int) -> bytes:
        return b" ".join(map(self.vocabulary.__getitem__, self.texts[number].tolist()))

    def with_phrase(self, phrase: Sequence[Span]) -> Array:
        """The texts in which words of these spans follow one another."""
        rarest = min(range(len(phrase)), key=lambda place: len(self.holding(phrase[place])))
        candidates = self.holding(phrase[rarest])
        if len(candidates) > len(self.texts) // 16:  # Scanning everything is then faster than gathering.
            return _scan(self.texts, phrase, rarest)
        return candidates[_scan(self.texts.select(candidates), phrase, rarest)]

    def common_spans(self, weights: Array, least: int) -> list[Span]:
        """The spans of all prefixes and whole words that weigh over `least`; `weights` is cumulative by word."""
        found: dict[Span, None] = {}
        prefixes = [b""]
        while prefixes:
            prefix = prefixes.pop()
            for letter in b"\00123456789abcdefghijklmnopqrstuvwxyz":
                first, end = span = self.span(prefix + bytes([letter])) if letter else self.span(prefix, whole=True)
                if weights[end] - weights[first] > least:
                    found[span] = None
                    prefixes += [prefix + bytes([letter])] if letter else []
        return list(found)


def _scan(texts: Lists, phrase: Sequence[Span], anchor: int) -> Array:
    def within(tokens: Array, span: Span) -> Array:
        return np.less(tokens - np.uint32(span[0]), span[1] - span[0])  # Smaller numbers wrap around.

    found = [NO_IDS.astype(np.intp)]
    for offset in range(0, len(texts.values), _PHRASE_STEP):
        starts = np.flatnonzero(within(texts.values[offset : offset + _PHRASE_STEP], phrase[anchor])) + offset - anchor
        starts = starts[(starts >= 0) & (starts + len(phrase) <= len(texts.values))]
        for place, span in enumerate(phrase):
            starts = starts[within(texts.values[starts + place], span)]
        owners = texts.offsets.searchsorted(starts.astype(np.uint32), "right") - 1
        found.append(owners[starts + len(phrase) <= texts.offsets[owners + 1]])
    return np.concatenate(found)
