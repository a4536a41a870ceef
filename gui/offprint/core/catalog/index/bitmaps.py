"""Sets of row ids as arrays of 64-bit words. A set over `size` ids has `size // 64 + 1` words."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from offprint.core.catalog.storage.arrays import Array, Bitmap, Marks, RowIds

RowSet = list[Bitmap]  # A set of the whole index's rows: one bitmap a segment.

_ALL = np.uint64(0xFFFF_FFFF_FFFF_FFFF)
_ONE = np.uint64(1)


def empty(size: int) -> Bitmap:
    return np.zeros(size // 64 + 1, np.uint64)


def full(size: int) -> Bitmap:
    bits = ~empty(size)
    bits[-1] = (1 << size % 64) - 1
    return bits


def from_ids(ids: RowIds, size: int) -> Bitmap:
    """The set of these ids, which may repeat and be in any order."""
    if len(ids) < size // 48:
        bits = empty(size)
        np.bitwise_or.at(bits, ids >> 6, _ONE << (ids & 63).astype(np.uint64))
        return bits
    marks = np.zeros((size // 64 + 1) * 64, bool)
    marks[ids.astype(np.intp)] = True
    return np.packbits(marks, bitorder="little").view(np.uint64)


def without(bits: Bitmap, dropped: RowIds) -> Bitmap:
    """The set less a few ids."""
    if len(dropped):
        bits = bits.copy()
        np.bitwise_and.at(bits, dropped >> 6, ~(_ONE << (dropped & 63).astype(np.uint64)))
    return bits


def from_runs(edges: Array, chosen: Marks, size: int) -> Bitmap:
    """The ids of the chosen runs, where run `n` is `edges[n]` to `edges[n + 1] - 1`."""
    flips = edges[np.flatnonzero(np.diff(chosen, prepend=False, append=False))]
    bits = empty(size)
    np.bitwise_xor.at(bits, flips >> 6, _ALL << (flips & 63).astype(np.uint64))
    inside = np.bitwise_xor.accumulate(bits >> np.uint64(63))  # Whether a run is open at the end of each word.
    bits[1:] ^= inside[:-1] * _ALL
    return bits


def marks(bits: Bitmap) -> Marks:
    """One boolean an id."""
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool)


def ids(bits: Bitmap) -> RowIds:
    """The ids in the set, ascending."""
    used = np.flatnonzero(bits)
    if len(used) > len(bits) // 2:
        return np.flatnonzero(marks(bits))
    places = np.flatnonzero(marks(bits[used]))
    return np.asarray(used[places >> 6] << 6 | places & 63)


def first_ids(bits: Bitmap, most: int) -> RowIds:
    """The smallest ids in the set, ascending, and at most this many."""
    used = np.flatnonzero(bits != 0)[:most]
    used = used[: np.cumsum(np.bitwise_count(bits[used])).searchsorted(most) + 1]
    places = np.flatnonzero(marks(bits[used]))[:most]
    return np.asarray(used[places >> 6] << 6 | places & 63)


def holds(bits: Bitmap, wanted: RowIds) -> Marks:
    """For each wanted id, whether it is in the set."""
    return np.asarray(bits.view(np.uint8)[wanted >> 3] >> (wanted & 7).astype(np.uint8) & 1, bool)


def count(bits: Bitmap) -> int:
    return int(np.bitwise_count(bits).sum())


def union(sets: Sequence[Sequence[Array]]) -> list[Array]:
    """What is in any of some sets. Each is one array a segment: bitmaps of rows, or marks of cells."""
    return [reduce(np.bitwise_or, parts) for parts in zip(*sets, strict=True)]


def intersection(sets: Sequence[Sequence[Array]]) -> list[Array]:
    """What is in all of some sets, each given as one array a segment."""
    return [reduce(np.bitwise_and, parts) for parts in zip(*sets, strict=True)]


def complement(parts: Sequence[Array]) -> list[Array]:
    """What is not in a set. That includes a bitmap's spare bits, so intersect it with real rows."""
    return [~part for part in parts]


class RunCounter:
    """Counts a set's ids in each of a fixed series of runs."""

    def __init__(self, edges: Array) -> None:
        self._words = (edges >> 6).astype(np.intp)
        self._from_edge = _ALL << (edges & 63).astype(np.uint64)

    def __call__(self, bits: Bitmap) -> Array:
        through_word = np.cumsum(np.bitwise_count(bits), dtype=np.int32)
        before: Array = through_word.take(self._words) - np.bitwise_count(bits.take(self._words) & self._from_edge)
        return np.diff(before)
