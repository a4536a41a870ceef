"""Which texts hold which words, and in what order."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from offprint.core.storage.arrays import Array, ArrayFile, ArrayWriter
from offprint.core.storage.tables import NO_IDS, Lists, Strings

Span = tuple[int, int]  # Of word numbers. The vocabulary is sorted, so a prefix is one span.
_PHRASE_STEP = 1 << 22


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
