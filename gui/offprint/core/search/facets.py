"""Count a search's matches by year, type, venue and area. Each count ignores its own facet's filter."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Array, Bitmap, Marks
from offprint.core.catalog.storage.tables import firsts
from offprint.core.records.model import TYPE_NAMES

_YEARS = 3000

CellSet = list[Marks]  # For each segment, which of its cells are in the set.


class Counts(NamedTuple):
    """How many matches each year, type, venue and area has."""

    years: dict[int, int]
    types: dict[str, int]
    venues: Array  # By the number of the event: a venue by itself, or a side event.
    areas: dict[str, int]  # The largest first.


def count(
    index: Index, matches: RowSet, facet_cells: Mapping[str, CellSet], by_area: Callable[[Array], dict[str, int]]
) -> Counts:
    """Count `matches`, which no facet has filtered yet. `facet_cells` holds the cells that pass each facet's filter.

    `by_area` sums the counts of outlets by area.
    """
    by_year = np.zeros(_YEARS, np.int64)
    by_type = np.zeros(len(TYPE_NAMES), np.int64)
    # Without a filter on either, areas are summed from the counts for venues.
    summed = ("venue", "area") if facet_cells.keys() & {"venue", "area"} else ("venue",)
    by_outlet = np.zeros((len(summed), index.outlet_starts[-1]), np.int64)
    for number, segment in enumerate(index.segments):
        cells, counts = _count_by_cell(segment, matches[number])
        if not len(counts):
            continue
        passing = {facet: chosen[number][cells] for facet, chosen in facet_cells.items()}
        cell_years = segment.cell_year[cells]
        year_starts = np.flatnonzero(firsts(cell_years))  # Cells are in order of year.
        by_year[cell_years[year_starts]] += np.add.reduceat(_filtered(counts, passing, but="year"), year_starts)
        np.add.at(by_type, segment.cell_type_wide[cells], _filtered(counts, passing, but="type"))
        for facet, segment_outlets in zip(summed, by_outlet[:, index.outlet_starts[number] :], strict=True):
            np.add.at(segment_outlets, segment.cell_outlet_wide[cells], _filtered(counts, passing, but=facet))
    by_venue = index.events.totals(by_outlet[0])
    by_venue[index.events.unnamed] = 0
    return Counts(
        {year: int(by_year[year]) for year in np.flatnonzero(by_year).tolist() if year},
        {kind: int(total) for kind, total in zip(TYPE_NAMES, by_type, strict=True) if total},
        by_venue,
        by_area(by_outlet[-1]),
    )


def _count_by_cell(segment: Segment, matches: Bitmap) -> tuple[Array | slice, Array]:
    """Which cells are counted, and their matches. Few matches are looked up; many are counted through all cells."""
    total = bitmaps.count(matches)
    if total == segment.size:
        return slice(None), segment.cell_sizes
    if total > len(segment.cell_year) // 6:
        return slice(None), segment.count_cells(matches)
    cells = segment.cells_of(bitmaps.ids(matches))
    starts = np.flatnonzero(firsts(cells))
    return cells[starts], np.diff(starts, append=len(cells))


def _filtered(counts: Array, passing: Mapping[str, Marks], but: str) -> Array:
    """The cells' counts, with zero for each cell that fails the filter of any facet but one."""
    for facet, passes in passing.items():
        if facet != but:
            counts = counts * passes  # Faster than a masked copy.
    return counts.astype(np.int64, copy=False)
