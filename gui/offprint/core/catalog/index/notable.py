"""The most important rows of a segment, with a small index of their own.

People ask for well-known papers by initials, or by words that the title lacks. These few can all be tried for that.
"""

from typing import Self

import numpy as np

from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import Span, WordIndex
from offprint.core.catalog.storage.arrays import Array, ArrayFile, ArrayWriter, RowIds
from offprint.core.catalog.storage.tables import NO_IDS, is_among

MOST_NOTABLE = 40_000  # Fewer than fit in `_PLACE_BITS`.
LONGEST_ACRONYM = 6
_PLACE_BITS = 16


class Initials:
    """The first letters of the words of some titles, which tell the titles that spell an acronym."""

    def __init__(self, letters: Array, places: Array) -> None:
        """`letters` has a space after each title. Beside each letter is the place of its word among all."""
        self.letters = letters
        self.places = places

    @classmethod
    def of(cls, titles: WordIndex, tokens: Array, lengths: Array) -> Self:
        """Each title is spelled twice: with its small words, as in BoW, and without them, as in DQN."""
        ends = np.cumsum(lengths, dtype=np.intp)
        letters = np.insert(titles.initials(tokens), ends, ord(" "))
        places = np.insert(np.arange(len(tokens), dtype=np.uint32), ends, 0)
        is_kept = np.insert(~is_among(tokens, titles.small_tokens), ends, True)
        return cls(np.concatenate([letters, letters[is_kept]]), np.concatenate([places, places[is_kept]]))

    def spelling(self, acronym: bytes) -> Array:
        """For each run of words with these initials, the places of its words."""
        if len(acronym) < 2 or not acronym.isalpha():
            return np.zeros((0, len(acronym)), np.uint32)
        starts = np.flatnonzero(self.letters[: max(len(self.letters) - len(acronym), 0)] == acronym[0])
        for offset, letter in enumerate(acronym[1:], 1):
            starts = starts[self.letters[starts + offset] == letter]
        return np.asarray(self.places[starts[:, None] + np.arange(len(acronym))])


class Notable:
    """Finds notable rows by a word. It gives their places in `rows`, perhaps more than once."""

    def __init__(self, file: ArrayFile) -> None:
        self.rows: RowIds = file["notable.rows"]
        self._tokens = {field: file[f"notable.{field}.tokens"] for field in ("title", "author")}
        self._holders = {field: file[f"notable.{field}.holders"] for field in ("title", "author")}
        self._runs = file["notable.runs"]

    def holding(self, field: str, span: Span) -> Array:
        """Those whose title, or one of whose authors' names, has a word of the span."""
        first, end = self._tokens[field].searchsorted(np.array(span, np.uint32))
        return self._holders[field][first:end]

    def spelling(self, acronym: bytes) -> Array:
        """Those in whose title a run of words has these initials, of which there are at most `LONGEST_ACRONYM`."""
        if len(acronym) < 2 or not acronym.isalpha():
            return NO_IDS
        bounds = [int.from_bytes(acronym.ljust(8, filler)) for filler in (b"\0", b"\xff")]
        first, end = self._runs.searchsorted(np.array(bounds, np.uint64))
        return self._runs[first:end].astype(np.uint16)


def _runs(initials: Initials, holders: Array) -> Array:
    """For each word, one number: the initials from there on in its upper bytes, and its holder's place below."""
    letters = np.concatenate([initials.letters, np.zeros(8, np.uint8)])
    runs = np.ndarray(len(initials.letters), ">u8", letters, strides=(1,)).astype(np.uint64)
    return np.sort(runs >> _PLACE_BITS << _PLACE_BITS | (holders[initials.places] if len(holders) else initials.places))


def write_notable(writer: ArrayWriter, segment: Segment, rows: RowIds) -> None:
    """Write what `Notable` reads. `rows` are ascending."""
    titles, names = segment.words["title"], segment.words["author"]
    numbers = np.arange(len(rows), dtype=np.uint32)
    title_tokens, title_holders = titles.texts.gather(rows), np.repeat(numbers, titles.texts.lengths(rows))
    name_ids = segment.main_name[segment.signers.gather(rows)]
    name_holders = np.repeat(np.repeat(numbers, segment.signers.lengths(rows)), names.texts.lengths(name_ids))
    writer.add("notable.rows", rows.astype(np.uint32))
    for field, tokens, holders in (
        ("title", title_tokens, title_holders),
        ("author", names.texts.gather(name_ids), name_holders),
    ):
        order = np.argsort(tokens)
        writer.add(f"notable.{field}.tokens", tokens[order])
        writer.add(f"notable.{field}.holders", holders[order])
    initials = Initials.of(titles, title_tokens, titles.texts.lengths(rows))
    writer.add("notable.runs", _runs(initials, title_holders))
