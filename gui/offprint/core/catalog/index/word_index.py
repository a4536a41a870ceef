"""Which texts hold which words, and in what order."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from offprint.core.catalog.storage.arrays import Array, ArrayFile, ArrayWriter, Marks
from offprint.core.catalog.storage.tables import NO_IDS, Lists, Strings, is_among
from offprint.core.records.text import SMALL_WORDS

Span = tuple[int, int]  # Of word numbers. The vocabulary is sorted, so a prefix is one span.
WORD_LETTERS = b"0123456789abcdefghijklmnopqrstuvwxyz"
_ALPHABET = [bytes([letter]) for letter in WORD_LETTERS if chr(letter).isalpha()]
_HEAD = 8
_PHRASE_STEP = 1 << 22  # Tokens scanned at a time, which keeps temporary arrays small.


@dataclass(frozen=True)
class WordIndex:
    """The words of some numbered texts: titles, names or outlets."""

    vocabulary: Strings  # Every word, sorted. A token is a word's place here.
    heads: Array  # Each word's first eight bytes as one number. These sort as the words do, and are bisected faster.
    texts: Lists  # The tokens of each text.
    postings: Lists  # The texts that hold each word, ascending.

    @classmethod
    def load(cls, file: ArrayFile, name: str) -> Self:
        words, texts, postings = (Lists.load(file, f"{name}.{part}") for part in ("words", "texts", "postings"))
        return cls(Strings(words), file[f"{name}.heads"], texts, postings)

    def save(self, writer: ArrayWriter, name: str) -> None:
        self.vocabulary.lists.save(writer, f"{name}.words")
        writer.add(f"{name}.heads", self.heads)
        self.texts.save(writer, f"{name}.texts")
        self.postings.save(writer, f"{name}.postings")

    @cached_property
    def _heads(self) -> Sequence[int]:
        return self.heads.data.cast("B").cast("Q") if len(self.heads) else ()

    def _place(self, word: bytes) -> int:
        """How many words of the vocabulary sort before this one."""
        head = int.from_bytes(word[:_HEAD].ljust(_HEAD, b"\0"))
        first = bisect_left(self._heads, head)
        if len(word) <= _HEAD:
            return first
        return bisect_left(self.vocabulary, word, first, bisect_right(self._heads, head, first))

    def span(self, word: bytes, whole: bool = False) -> Span:
        """The words that begin with `word`, or if `whole`, just that one. Empty if there is none."""
        first = self._place(word)
        if not whole:
            return first, self._place(word + b"\xff")
        is_known = first < len(self._heads) and self.vocabulary[first] == word
        return first, first + 1 if is_known else first

    def frequency(self, span: Span) -> int:
        """How many texts hold a word of the span, counting a text once for each such word."""
        first, end = span
        return self.postings.offsets.item(end) - self.postings.offsets.item(first) if first < end else 0

    def one_edit_away(self, word: bytes) -> list[bytes]:
        """The words that differ from `word` by one letter added, dropped or changed, or by two neighbours swapped."""
        from rapidfuzz.distance import OSA

        edits: set[bytes] = set()
        for place in range(len(word) + 1):
            head, tail = word[:place], word[place:]
            first, end = self.span(head)
            if end - first <= len(_ALPHABET):  # So few words begin as this one does that they are simply compared.
                edits.update(self.vocabulary[token] for token in range(first, end))
                break
            endings = [tail[1:], tail[1:2] + tail[:1] + tail[2:]]
            for letter in _ALPHABET:
                endings += [letter + tail, letter + tail[1:]]
            edits.update(head + ending for ending in endings if self.frequency(self.span(head + ending, whole=True)))
        return sorted(edit for edit in edits if OSA.distance(edit, word) == 1)

    def holding(self, span: Span) -> Array:
        """The texts with a word in the span; one may be listed more than once."""
        return self.postings.between(*span)

    @cached_property
    def small_tokens(self) -> Array:
        """The tokens of those of `SMALL_WORDS` that there are."""
        spans = [self.span(word, whole=True) for word in SMALL_WORDS]
        return np.sort(np.array([first for first, end in spans if first < end], np.uint32))

    def initials(self, tokens: Array) -> Array:
        """The first letter of each token's word."""
        return np.asarray(self.vocabulary.lists.values[self.vocabulary.lists.offsets[tokens]])

    def text(self, number: int, most_words: int | None = None) -> bytes:
        """A text's words, or its first few, with spaces between them."""
        return b" ".join(map(self.vocabulary.__getitem__, self.texts[number][:most_words].tolist()))

    def with_phrase(self, phrase: Sequence[Span]) -> Array:
        """The texts in which words of these spans follow one another."""
        rarest = min(range(len(phrase)), key=lambda place: len(self.holding(phrase[place])))
        candidates = self.holding(phrase[rarest])
        if len(candidates) > len(self.texts) // 16:  # Scanning everything is then faster than gathering.
            return _scan(self.texts, phrase, rarest)
        for span in phrase:
            if span != phrase[rarest] and span[1] - span[0] == 1:  # One word's postings are sorted.
                candidates = candidates[is_among(candidates, self.holding(span))]
        return candidates[_scan(self.texts.select(candidates), phrase, rarest)]

    def common_spans(self, weights: Array, least: int) -> list[Span]:
        """The spans of all prefixes and whole words that weigh over `least`; `weights` is cumulative by word."""

        def is_common(span: Span) -> bool:
            return bool(weights[span[1]] - weights[span[0]] > least)

        found: list[Span] = []
        prefixes = [bytes([letter]) for letter in WORD_LETTERS]
        while prefixes:
            prefix = prefixes.pop()
            if is_common(self.span(prefix)):
                found += filter(is_common, (self.span(prefix), self.span(prefix, whole=True)))
                prefixes += [prefix + bytes([letter]) for letter in WORD_LETTERS]
        return list(dict.fromkeys(found))


def heads_of(vocabulary: Strings) -> Array:
    """The `heads` of a `WordIndex` with these words."""
    text, offsets = np.concatenate([vocabulary.lists.values, np.zeros(_HEAD, np.uint8)]), vocabulary.lists.offsets
    from_each_byte = np.ndarray(len(text) - _HEAD + 1, ">u8", text, strides=(1,))
    spare_bits = (_HEAD - np.minimum(np.diff(offsets), _HEAD)).astype(np.uint8) * 8
    return np.asarray(from_each_byte[offsets[:-1]].astype(np.uint64) >> spare_bits << spare_bits)


def within(tokens: Array, span: Span) -> Marks:
    """For each token, whether it is in the span."""
    return np.less(tokens - np.uint32(span[0]), span[1] - span[0])  # Smaller numbers wrap around.


def _scan(texts: Lists, phrase: Sequence[Span], anchor: int) -> Array:
    """The numbers of the texts that hold the phrase. Its word at `anchor` is looked for first."""
    found = [NO_IDS.astype(np.intp)]
    for offset in range(0, len(texts.values), _PHRASE_STEP):
        anchors = offset + np.flatnonzero(within(texts.values[offset : offset + _PHRASE_STEP], phrase[anchor]))
        starts = anchors - anchor
        starts = starts[(starts >= 0) & (starts + len(phrase) <= len(texts.values))]
        for place, span in enumerate(phrase):
            starts = starts[within(texts.values[starts + place], span)]
        holders = texts.offsets.searchsorted(starts.astype(np.uint32), "right") - 1
        ends_inside = starts + len(phrase) <= texts.offsets[holders + 1]
        found.append(holders[ends_inside])
    return np.concatenate(found)
