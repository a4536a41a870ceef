"""Lists of lists, of strings and of hashes, each held in two flat arrays."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from offprint.core.catalog.storage.arrays import Array, ArrayFile, ArrayWriter, Marks

NO_IDS: Array = np.zeros(0, np.uint32)
_STEP = 1 << 20  # Rows at a time, which keeps temporary arrays small.
_LISTS_STEP = 1 << 15  # Lists at a time, whose positions then fit in the processor's cache.


def hash_of(text: str) -> int:
    """A 64-bit hash of the text. Libraries store it, so it must never change."""
    return xxh3_64_intdigest(text.encode(errors="replace"))


def hashes_of(texts: Iterable[str]) -> Array:
    """`hash_of` each text."""
    return np.fromiter(map(xxh3_64_intdigest, [text.encode("utf-8", "replace") for text in texts]), np.uint64)


def spans(starts: Array, lengths: Array) -> Array:
    """Every position in each of the spans, in order."""
    lengths = lengths.astype(np.int64)
    ends = np.cumsum(lengths)
    positions = np.repeat(starts - (ends - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def firsts(ordered: Array) -> Array:
    """Marks the first of each run of equal values."""
    marks = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=marks[1:])
    return marks


def distinct(values: Array) -> Array:
    """Like `np.unique`, which hashes and is several times slower on integers."""
    ordered = np.sort(values)
    return ordered[firsts(ordered)]


def in_order(hashes: Array) -> tuple[Array, Array]:
    """The hashes, ascending, and where each stood. Equal ones keep their order.

    Sorting plain numbers is vectorised, and several times faster than `argsort`. So each hash's place is put in its
    lowest bits, and the few that differ only there are sorted again.
    """
    place_bits = np.uint64((1 << len(hashes).bit_length()) - 1)
    ordered = hashes & ~place_bits
    ordered |= np.arange(len(hashes), dtype=np.uint32)
    ordered.sort()
    places = ordered.astype(np.uint32)
    places &= np.uint32(place_bits)
    for start in range(0, len(places), _STEP):
        ordered[start : start + _STEP] = hashes.take(places[start : start + _STEP])
    misplaced = distinct(ordered[np.flatnonzero(ordered[1:] < ordered[:-1])] & ~place_bits)
    starts = ordered.searchsorted(misplaced)
    unsettled = spans(starts, ordered.searchsorted(misplaced | place_bits, "right") - starts)
    settled = unsettled[np.argsort(ordered[unsettled], kind="stable")]
    ordered[unsettled], places[unsettled] = ordered[settled], places[settled]
    return ordered, places


def sorted_hashes(texts: Iterable[str]) -> Array:
    """The hashes of the texts, ascending and without repeats."""
    return distinct(hashes_of(texts))


def places_in(ordered: Array, values: Array) -> Array:
    """Like `ordered.searchsorted(values)`, which is several times slower on millions of hashes in no order."""
    ascending, origins = in_order(values)
    places = np.empty(len(values), np.uint32)
    places[origins] = ordered.searchsorted(ascending)
    return places


def is_among(values: Array, ordered: Array) -> Marks:
    """Like `np.isin(values, ordered)`, which would sort them both again."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    return np.asarray(ordered.take(ordered.searchsorted(values), mode="clip") == values)


def largest(values: Array, most: int) -> Array:
    """The places of the largest values, in no order. Of equal ones, the first are taken."""
    if len(values) <= most:
        return np.arange(len(values))
    threshold = np.sort(values)[-most]  # Sorting is vectorised; `argpartition` is slow where most values tie.
    above = np.flatnonzero(values > threshold)
    return np.concatenate([above, np.flatnonzero(values == threshold)[: most - len(above)]])


def offsets_of(lengths: Array) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


class Lists(Struct, frozen=True):
    """Many lists of numbers in two arrays: list `n` is `values[offsets[n]:offsets[n + 1]]`."""

    offsets: Array
    values: Array

    @classmethod
    def load(cls, file: ArrayFile, name: str) -> Self:
        return cls(file[f"{name}.offsets"], file[f"{name}.values"])

    @classmethod
    def of(cls, lists: Sequence[Array]) -> Self:
        lengths = np.array([len(values) for values in lists], np.uint32)
        return cls(offsets_of(lengths), np.concatenate([NO_IDS, *lists]).astype(np.uint32))

    @classmethod
    def from_pairs(cls, owners: Array, values: Array, count: int) -> Self:
        """`count` lists, sorted and without repeats, in which list `owners[n]` holds `values[n]`."""
        return cls._from_packed(owners.astype(np.uint64) << np.uint64(32) | values.astype(np.uint64), count)

    @classmethod
    def _from_packed(cls, pairs: Array, count: int) -> Self:
        """Lists from 64-bit numbers whose upper half is a list's number and whose lower half is a value."""
        pairs.sort()
        keep = firsts(pairs)
        starts = np.searchsorted(pairs, np.arange(count + 1, dtype=np.uint64) << np.uint64(32))
        repeats_before = np.searchsorted(np.flatnonzero(~keep), starts)
        return cls((starts - repeats_before).astype(np.uint32), pairs.view("<u4")[::2][keep])

    def save(self, writer: ArrayWriter, name: str) -> None:
        writer.add(f"{name}.offsets", self.offsets)
        writer.add(f"{name}.values", self.values)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> Array:
        return self.between(number, number + 1)

    def between(self, first: int, end: int) -> Array:
        """The values of lists `first` to `end - 1`, joined."""
        return self.values[self.offsets[first] : self.offsets[end]]

    def part(self, first: int, end: int) -> "Lists":
        """A copy of those of lists `first` to `end - 1` that there are, numbered anew."""
        offsets = self.offsets[first : end + 1]
        return Lists(offsets - offsets[0], self.values[offsets[0] : offsets[-1]].copy())

    def lengths(self, numbers: Array) -> Array:
        return np.subtract(self.offsets[1:].take(numbers), self.offsets.take(numbers))

    def gather(self, numbers: Array) -> Array:
        """The values of these lists, joined."""
        starts = self.offsets.take(numbers)
        lengths = self.offsets[1:].take(numbers) - starts
        if len(numbers) <= _LISTS_STEP:
            return self.values.take(spans(starts, lengths))
        gathered = np.empty(int(lengths.sum()), self.values.dtype)
        filled = 0
        for start in range(0, len(numbers), _LISTS_STEP):
            positions = spans(starts[start : start + _LISTS_STEP], lengths[start : start + _LISTS_STEP])
            gathered[filled : filled + len(positions)] = self.values.take(positions)
            filled += len(positions)
        return gathered

    def select(self, numbers: Array) -> "Lists":
        """Only these lists, numbered anew."""
        return Lists(offsets_of(self.lengths(numbers)), self.gather(numbers))

    def inverted(self, count: int) -> "Lists":
        """For each of `count` values, the lists that hold it."""
        pairs = np.empty(len(self.values), np.uint64)
        halves = pairs.view("<u4")
        halves[1::2] = self.values
        for start in range(0, len(self), _STEP):
            edges = self.offsets[start : start + _STEP + 1]
            owners = np.arange(start, start + len(edges) - 1, dtype=np.uint32)
            halves[2 * int(edges[0]) : 2 * int(edges[-1]) : 2] = np.repeat(owners, np.diff(edges))
        return Lists._from_packed(pairs, count)


class Strings:
    """A sequence of byte strings; a sorted one can be bisected."""

    def __init__(self, lists: Lists) -> None:
        self.lists = lists
        self._offsets = lists.offsets.data.cast("B").cast("I")  # A memoryview is indexed far faster than an array.
        self._text = lists.values.data

    @classmethod
    def of(cls, strings: Sequence[bytes]) -> Self:
        lengths = np.fromiter(map(len, strings), np.uint32, len(strings))
        text = b"".join([b"".join(strings[start : start + _STEP]) for start in range(0, len(strings), _STEP)])
        return cls(Lists(offsets_of(lengths), np.frombuffer(text, np.uint8)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def decoded(self) -> list[str]:
        """All the strings."""
        text = bytes(self._text)
        return [text[start:end].decode() for start, end in pairwise(self._offsets)]

    def __getitem__(self, number: int) -> bytes:
        return bytes(self._text[self._offsets[number] : self._offsets[number + 1]])


class HashIndex(Struct, frozen=True):
    """Ids by the hash of some text. A hash may have several."""

    hashes: Array
    ids: Array

    @classmethod
    def load(cls, file: ArrayFile, name: str) -> Self:
        return cls(file[f"{name}.hashes"], file[f"{name}.ids"])

    @classmethod
    def of(cls, hashes: Array, ids: Array | None = None) -> Self:
        """An index of the ids beside `hashes`, or else of their positions. A hash of 0, for no text, is left out."""
        ordered, places = in_order(hashes)
        first = ordered.searchsorted(np.uint64(0), "right")
        return cls(ordered[first:], places[first:] if ids is None else ids[places[first:]].astype(np.uint32))

    def save(self, writer: ArrayWriter, name: str) -> None:
        writer.add(f"{name}.hashes", self.hashes)
        writer.add(f"{name}.ids", self.ids)

    def merged(self, other: "HashIndex") -> "HashIndex":
        """The entries of both. It is fastest if `other` is the larger."""
        places = other.hashes.searchsorted(self.hashes)
        return HashIndex(np.insert(other.hashes, places, self.hashes), np.insert(other.ids, places, self.ids))

    def find(self, text: str) -> Array:
        return self.find_hash(hash_of(text))

    def find_hash(self, code: int) -> Array:
        wanted = np.uint64(code)
        return np.sort(self.ids[self.hashes.searchsorted(wanted) : self.hashes.searchsorted(wanted, "right")])

    def paired_with(self, other: "HashIndex") -> tuple[Array, Array]:
        """Ids, and beside each an id of `other` under the same hash. It costs as much as the shorter is long."""
        if len(other.hashes) < len(self.hashes):
            theirs, ours = other.paired_with(self)
            return ours, theirs
        places, theirs = other.join(self.hashes)
        return self.ids[places], theirs

    def ids_under(self, hashes: Array) -> Array:
        """The ids under any of these hashes."""
        return self.join(hashes)[1]

    def join(self, hashes: Array) -> tuple[Array, Array]:
        """Every match, as positions in `hashes` and their ids."""
        starts = self.hashes.searchsorted(hashes)
        lengths = self.hashes.searchsorted(hashes, "right") - starts
        return np.repeat(np.arange(len(hashes)), lengths), self.ids[spans(starts, lengths)]
