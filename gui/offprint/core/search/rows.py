"""The matches of a search, in order, read a page at a time."""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import isqrt

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.orders import SortKey, sort_key
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Array, Bitmap, RowIds
from offprint.core.records.model import Publication

_ROWS_A_RANK = 8  # So many rows of the stored order are looked through in the time that one match's rank is fetched.
_MANY = 32  # For one row in this many, comparing all ranks with a bound is quicker than fetching each.
_SCREEN = 128
_HEAD = 2_000  # This many rows at either end of a run are ordered without ordering the rest.
_PAGE = 1_000


class _Run:
    """One segment's matches in order. Its items are their sort keys, so it can be bisected."""

    def __init__(self, segment: Segment, bits: Bitmap, order: str, reverse: bool) -> None:
        self.segment = segment
        self.bits = bits
        self._order = order
        self._reverse = reverse
        self._size = bitmaps.count(bits)
        self._head: RowIds = np.zeros(0, np.intp)
        self._keys: dict[int, SortKey] = {}

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, place: int) -> SortKey:
        if place not in self._keys:
            self._keys[place] = sort_key(self._order, self.segment.record(self.between(place, place + 1)[0]))
        return self._keys[place]

    def between(self, start: int, stop: int) -> RowIds:
        """The ids at these places, of which there must be some. Neither end of a run needs the whole of it ordered."""
        if not self._order and not self._reverse:
            return self._ascending(start, stop)
        in_tail = len(self._head) < stop and max(self._size - _HEAD, _HEAD) <= start
        if not self._order or in_tail:
            return self._backwards.between(self._size - stop, self._size - start)[::-1]
        return self._first(stop)[start:stop]

    @cached_property
    def _backwards(self) -> "_Run":
        return _Run(self.segment, self.bits, self._order, not self._reverse)

    @cached_property
    def _through_word(self) -> Array:
        """How many matches there are up to the end of each word of the bitmap."""
        return np.cumsum(np.bitwise_count(self.bits), dtype=np.int32)

    def _ascending(self, start: int, stop: int) -> RowIds:
        first, last = self._through_word.searchsorted(np.array([start, stop - 1], np.int32), "right").tolist()
        before = int(self._through_word[first - 1]) if first else 0
        return np.asarray(bitmaps.ids(self.bits[first : last + 1])[start - before : stop - before] + 64 * first)

    def _first(self, stop: int) -> RowIds:
        """At least the first `stop` ids."""
        if len(self._head) < min(stop, self._size):
            self._head = self._find(next(size for size in (_SCREEN, _HEAD, self._size, stop) if stop <= size))
        return self._head

    def places(self, ids: RowIds) -> tuple[Array, RowIds]:
        """Where these matches stand, and the ids in the same order."""
        if not self._order:
            ids = np.sort(ids)
            before = np.cumsum(bitmaps.RunCounter(np.concatenate([[0], ids]))(self.bits))
            return self._size - 1 - before if self._reverse else before, ids
        places = np.flatnonzero(np.isin(self._first(_HEAD)[:_HEAD], ids))
        if len(places) < len(ids):
            places = np.flatnonzero(bitmaps.holds(bitmaps.from_ids(ids, self.segment.size), self._first(len(self))))
        return places, self._head[places]

    def _find(self, wanted: int) -> RowIds:
        """At least the first `wanted` ids: picked from the stored order if they come soon there, or else by rank."""
        step = -1 if self._reverse else 1
        order = self.segment.file[f"order.{self._order}"][::step]
        if self._size == self.segment.size:
            return order
        needed_if_spread_evenly = wanted * len(order) // self._size
        reach = min(self._size * _ROWS_A_RANK, max(4 * needed_if_spread_evenly, len(order) // _MANY))
        if needed_if_spread_evenly <= reach:
            found = bitmaps.first_held(self.bits, order[:reach], wanted)
            if len(found) >= min(wanted, self._size):
                return found
        ranks = self.segment.file[f"rank.{self._order}"]
        candidates = self._leading(ranks, wanted) if self._size > len(order) // _MANY else self.bits
        return order[::step].take(np.sort(ranks.take(bitmaps.ids(candidates)))[::step][:wanted])

    def _leading(self, ranks: Array, wanted: int) -> Bitmap:
        """The matches that come no later than the `wanted`th of a sample. The first `wanted` of all are among them."""
        stride = isqrt(self._size // wanted) + 1  # This makes the sample about as large as the answer.
        sample = np.zeros_like(self.bits)
        sample[::stride] = self.bits[::stride]
        sampled = np.sort(ranks.take(bitmaps.ids(sample)))
        if len(sampled) < wanted:
            return self.bits
        is_early = ranks >= sampled[-wanted] if self._reverse else ranks <= sampled[wanted - 1]
        return self.bits & bitmaps.from_marks(is_early)


class _Merged:
    """The runs of all segments, interleaved by comparing records only where a page needs it."""

    def __init__(self, index: Index, runs: list[_Run], order: str, reverse: bool) -> None:
        self._index = index
        self.runs = runs
        self._order = order
        self._reverse = reverse
        self._filled = [run for run in runs if len(run)]

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    @property
    def bits(self) -> RowSet:
        return [run.bits for run in self.runs]

    def _precedes(self, first: SortKey, second: SortKey) -> bool:
        return first > second if self._reverse else first < second

    def _taken(self, count: int) -> list[int]:
        """How many of the first `count` rows each filled run gives."""
        taken = [max(count - (len(self) - len(run)), 0) for run in self._filled]  # What the others cannot give.
        first_of = max if self._reverse else min
        while left := count - sum(taken):
            unfinished = [number for number, run in enumerate(self._filled) if taken[number] < len(run)]
            # If each run took a step, the one that would end earliest has taken only rows among the first `count`.
            step = max(left // len(unfinished), 1)
            ends = {number: min(taken[number] + step, len(self._filled[number])) for number in unfinished}
            earliest = unfinished[0]
            if len(unfinished) > 1:
                _, earliest = first_of((self._filled[number][end - 1], number) for number, end in ends.items())
            taken[earliest] = ends[earliest]
        return taken

    def page(self, start: int, stop: int) -> list[Publication]:
        pieces = [
            self._index.records_in(self.runs.index(run), run.between(first, end))
            for run, first, end in zip(self._filled, self._taken(start), self._taken(stop), strict=True)
            if first < end
        ]
        if len(pieces) == 1:
            return pieces[0]
        return list(heapq.merge(*pieces, key=lambda record: sort_key(self._order, record), reverse=self._reverse))

    def places(self, segment: int, ids: RowIds) -> list[int]:
        """Where those of a segment's ids that match stand among the merged rows."""
        run = self.runs[segment]
        ids = ids[bitmaps.holds(run.bits, ids)]
        if not len(ids):
            return []
        places, ids = run.places(ids)
        for other in self._filled:
            if other is not run:
                places += [self._before(other, sort_key(self._order, record)) for record in run.segment.records(ids)]
        return list(map(int, places))

    def _before(self, run: _Run, key: SortKey) -> int:
        """How many of a run's rows come before this sort key."""

        def after(place: int) -> bool:
            return self._precedes(key, run[place])

        near = len(run) > _HEAD and after(_HEAD - 1)  # Spares ordering all of a large run.
        return bisect_left(range(_HEAD if near else len(run)), True, key=after)


class _Listed:
    """Some rows in an order that was worked out for them."""

    def __init__(self, index: Index, rows: RowIds) -> None:
        self._index = index
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def bits(self) -> RowSet:
        return self._index.row_set(self._rows)

    def page(self, start: int, stop: int) -> list[Publication]:
        return self._index.records(self._rows[start:stop])

    def places(self, segment: int, ids: RowIds) -> list[int]:
        """Where those of a segment's ids that are listed stand."""
        return list(map(int, np.flatnonzero(np.isin(self._rows, ids + self._index.starts[segment]))))


class Rows:
    """A search's records in order. They are made of groups that follow one another.

    A group is a set of rows, which is sorted by `order`, or an array of rows, which stands as it is.
    """

    def __init__(self, index: Index, groups: Sequence[RowSet | RowIds], order: str = "", reverse: bool = False) -> None:
        self._index = index
        self._groups: list[_Merged | _Listed] = []
        for group in reversed(groups) if reverse else groups:
            if isinstance(group, list):
                runs = [_Run(part, bits, order, reverse) for part, bits in zip(index.segments, group, strict=True)]
                self._groups.append(_Merged(index, runs, order, reverse))
            else:
                self._groups.append(_Listed(index, group[::-1] if reverse else group))
        self._size = sum(map(len, self._groups))

    def followed_by(self, rows: RowIds) -> "Rows":
        """These records, and then some other rows in the order given."""
        longer = Rows(self._index, [rows])
        longer._groups[:0] = self._groups
        longer._size += self._size
        return longer

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Publication]:
        return self.between(0, len(self))

    @cached_property
    def bits(self) -> RowSet:
        """All the matches, one bitmap a segment."""
        return bitmaps.union([group.bits for group in self._groups])

    def page(self, start: int, stop: int) -> list[Publication]:
        found: list[Publication] = []
        for group in self._groups:
            if max(start, 0) < min(stop, len(group)):
                found += group.page(max(start, 0), min(stop, len(group)))
            start, stop = start - len(group), stop - len(group)
        return found

    def between(self, start: int, stop: int) -> Iterator[Publication]:
        for first in range(start, min(stop, len(self)), _PAGE):
            yield from self.page(first, min(first + _PAGE, stop))

    def places(self, keys: Sequence[str]) -> list[int]:
        """Where those of these records that match stand, ascending."""
        wanted = list(self._index.split(self._index.by_keys(keys)))
        found: list[int] = []
        above = 0
        for group in self._groups:
            for segment, _, ids in wanted:
                found += [above + place for place in group.places(segment, ids)]
            above += len(group)
        return sorted(found)


class Ranges:
    """Some of the rows, given as (start, stop) pairs."""

    def __init__(self, rows: Rows, ranges: Sequence[tuple[int, int]]) -> None:
        self._rows = rows
        self.ranges = ranges

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.ranges)

    def __iter__(self) -> Iterator[Publication]:
        for start, stop in self.ranges:
            yield from self._rows.between(start, stop)
