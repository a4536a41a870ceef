"""Sets of row ids as arrays of 64-bit words. A set over `size` ids has `size // 64 + 1` words."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from offprint.core.catalog.storage.arrays import Array, Bitmap, Marks, RowIds
from offprint.core.catalog.storage.tables import distinct

RowSet = list[Bitmap]  # A set of the whole index's rows: one bitmap a segment.

_ALL = np.uint64(0xFFFF_FFFF_FFFF_FFFF)
_ONE = np.uint64(1)
_FIRST_STEP, _LONGEST_STEP = 1 << 12, 1 << 17


def empty(size: int) -> Bitmap:
    return np.zeros(size // 64 + 1, np.uint64)


def full(size: int) -> Bitmap:
    bits = ~empty(size)
    bits[-1] = (1 << size % 64) - 1
    return bits


def from_ids(ids: RowIds, size: int) -> Bitmap:
    """The set of these ids, which may repeat and be in any order."""
    if len(ids) < size // 8:
        # Without repeats, adding bits sets them. Sorting and `add.at` take half the time of `bitwise_or.at`.
        bits, different = empty(size), distinct(ids.astype(np.uint32, copy=False))
        np.add.at(bits.view(np.uint32), different >> 5, np.uint32(1) << (different & 31))
        return bits
    is_held = np.zeros(size, bool)
    is_held[ids.astype(np.intp)] = True
    return from_marks(is_held)


def from_marks(is_held: Marks) -> Bitmap:
    """The set that has one boolean for each id."""
    bits, packed = empty(len(is_held)), np.packbits(is_held, bitorder="little")
    bits.view(np.uint8)[: len(packed)] = packed
    return bits


def without(bits: Bitmap, dropped: RowIds) -> Bitmap:
    """The set less a few ids."""
    if len(dropped):
        bits = bits.copy()
        np.bitwise_and.at(bits, dropped >> 6, ~(_ONE << (dropped & 63).astype(np.uint64)))
    return bits


def from_runs(edges: Array, chosen: Marks, size: int) -> Bitmap:
    """The ids of the chosen runs, where run `n` is `edges[n]` to `edges[n + 1] - 1`."""
    flips = edges[np.flatnonzero(np.diff(chosen, prepend=False, append=False))].astype(np.intp)
    bits = empty(size)
    np.bitwise_xor.at(bits, flips >> 6, _ALL << (flips & 63).astype(np.uint64))
    flipping = np.flatnonzero(bits.view(np.int64) < 0) + 1  # The words after those in which a run opens or closes.
    lengths = np.diff(flipping, prepend=0, append=len(bits))
    bits ^= np.repeat(np.arange(len(lengths), dtype=np.uint64) % 2 * _ALL, lengths)
    return bits


def marks(bits: Bitmap) -> Marks:
    """One boolean an id."""
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool)


def ids(bits: Bitmap) -> RowIds:
    """The ids in the set, ascending."""
    used = np.flatnonzero(bits != 0)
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
    return np.asarray(bits.view(np.uint8).take(wanted >> 3) >> (wanted.astype(np.uint8) & 7) & 1).view(bool)


def first_held(bits: Bitmap, ordered: RowIds, most: int) -> RowIds:
    """The first of these ids that are in the set, and at most this many. No more are looked up than that takes."""
    found, start = [ordered[:0]], 0
    while start < len(ordered) and sum(map(len, found)) < most:
        piece = ordered[start : start + min(max(start, _FIRST_STEP), _LONGEST_STEP)]
        found.append(piece[holds(bits, piece)])
        start += len(piece)
    return np.concatenate(found)[:most]


def count(bits: Bitmap) -> int:
    return int(np.bitwise_count(bits).sum(dtype=np.uint32))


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
