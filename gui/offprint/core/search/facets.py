"""Count a search's matches by year, type and venue. Each count ignores its own facet's filter."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.index import Index
from offprint.core.index.segment import Segment
from offprint.core.records.model import TYPE_NAMES
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import firsts

_YEARS = 3000


class Counts(NamedTuple):
    years: dict[int, int]
    types: dict[str, int]
    venues: Array  # By venue number.


def _by_cell(segment: Segment, matches: Array) -> tuple[Array | slice, Array]:
    """Which cells are counted, and their matches. Few matches are looked up; many are counted through all cells."""
    total = bitmaps.count(matches)
    if total == segment.size:
        return slice(None), segment.cell_sizes
    if total > len(segment.cell_year) // 6:
        return slice(None), segment.count_cells(matches)
    cells = segment.cells_of(bitmaps.ids(matches))
    starts = np.flatnonzero(firsts(cells))
    return cells[starts], np.diff(starts, append=len(cells))


def count(index: Index, matches: Sequence[Array], chosen: Mapping[str, Sequence[Array]]) -> Counts:
    """`chosen` marks, for each facet that has a filter, the cells of each segment that pass it."""
    years, types, outlets = (np.zeros(size, np.int64) for size in (_YEARS, len(TYPE_NAMES), index.outlet_starts[-1]))
    for number, segment in enumerate(index.segments):
        used, counts = _by_cell(segment, matches[number])
        if not len(counts):
            continue
        passing = {facet: own[number][used] for facet, own in chosen.items()}
        but = {
            facet: reduce(np.multiply, (own for other, own in passing.items() if other != facet), counts)
            for facet in ("year", "type", "venue")
        }
        cell_years = segment.cell_year[used]
        runs = np.flatnonzero(firsts(cell_years))  # Cells are in order of year.
        years[cell_years[runs]] += np.add.reduceat(but["year"], runs)
        np.add.at(types, segment.cell_kind[used], but["type"].astype(np.int64, copy=False))
        own_outlets = outlets[index.outlet_starts[number] :]
        np.add.at(own_outlets, segment.cell_outlet_wide[used], but["venue"].astype(np.int64, copy=False))
    return Counts(
        {year: int(years[year]) for year in np.flatnonzero(years).tolist() if year},
        {kind: int(count) for kind, count in zip(TYPE_NAMES, types, strict=True) if count},
        index.venues.totals(outlets) * ~index.venues.unnamed,
    )
