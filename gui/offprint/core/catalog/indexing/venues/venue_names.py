"""Choose the name of each venue, and list the others that find it.

A name that a venue as a whole has had, as NeurIPS had NIPS, finds all its editions and ticks its facet.
Any other name, such as a workshop's, finds only the records that bear it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index.names import label_with_key, venue_alias
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import firsts
from offprint.core.records.model import TYPE_NAMES
from offprint.core.records.side_events import has_side_mark
from offprint.core.records.venues import SERIALS, SHELVES, acronym, stand_in_name

_JOURNAL_TYPES = [TYPE_NAMES.index(kind) for kind in ("article", "preprint")]
_FEW_ROWS = 30
_DOMINANT_SHARE = 2 / 3  # Of a year's rows. The larger of a spring and a fall meeting stays below it.


class Outlet(NamedTuple):
    name: str
    venue_keys: list[str]  # Its main venue, then the others of a joint event.
    number: int  # Counted through the segments.


class Cells(NamedTuple):
    """Columns over some cells that have live rows."""

    outlets: Array
    years: Array
    types: Array
    sizes: Array


class _Reign(NamedTuple):
    """The first and last year in which a name dominates its venue, and its rows in all such years."""

    name: str
    first: int
    last: int
    rows: int


class NamedVenue(NamedTuple):
    """A venue's main name, and every text after `venue:` that finds it."""

    name: str
    aliases: set[str]


def name_venues(outlets: Sequence[Outlet], cells: Cells, keys: set[str]) -> dict[str, NamedVenue]:
    """The venues with these keys, whose outlets and cells must all be given."""
    uses = _name_uses(outlets, cells)
    past_names = _names_of_whole_venues(outlets, cells)
    named = {}
    for key in keys:
        name = _main_name(key, uses[key])
        spellings = {key, acronym(key), name, label_with_key(name, key), *past_names[key]}
        named[key] = NamedVenue(name, {key, *map(venue_alias, spellings)} if uses[key].total() else set())
    return named


def _name_uses(outlets: Sequence[Outlet], cells: Cells) -> dict[str, Counter[str]]:
    """For each venue's key, how many rows call it by each name."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sizes = np.bincount(cells.outlets, cells.sizes, len(outlets))
    for outlet, size in zip(outlets, sizes.tolist(), strict=True):
        uses[outlet.venue_keys[0]][outlet.name] += int(size)
    for outlet in compress(outlets, sizes):
        for key in outlet.venue_keys[1:]:
            if not uses[key].total():  # The library knows this venue only from joint events.
                uses[key][stand_in_name(key)] = 1
    return uses


def _names_of_whole_venues(outlets: Sequence[Outlet], cells: Cells) -> defaultdict[str, set[str]]:
    """For each conference or journal, the names that it has had as a whole.

    A few records in between years of another name are a workshop's, in a year whose other papers the library lacks.
    """
    names = defaultdict(set)
    for key, reigns in _reigns(outlets, cells).items():
        for reign in reigns:
            is_interlude = any(other.first < reign.first and reign.last < other.last for other in reigns)
            if reign.rows >= _FEW_ROWS or not is_interlude:
                names[key].add(reign.name)
    return names


def _reigns(outlets: Sequence[Outlet], cells: Cells) -> dict[str, list[_Reign]]:
    """For each venue, the names that have most of their rows in years that they dominate.

    Side events, and proceedings that a journal printed, do not count.
    """
    serial_names = {(keys[0], name) for name, keys, _ in outlets if keys[0].startswith(SERIALS)}
    names = sorted((key, name) for key, name in serial_names if _may_name_venue(name, key))
    numbers = {name: number for number, name in enumerate(names)}
    cell_names = np.array([numbers.get((keys[0], name), -1) for name, keys, _ in outlets], np.int64)[cells.outlets]
    in_journal = np.array([outlet.venue_keys[0].startswith("journals/") for outlet in outlets], bool)[cells.outlets]
    counted = (cell_names >= 0) & (~in_journal | np.isin(cells.types, _JOURNAL_TYPES))

    # A name or a venue and a year make one number, by which rows are summed.
    name_years, groups = np.unique(cell_names[counted] << 16 | cells.years[counted], return_inverse=True)
    rows = np.bincount(groups, cells.sizes[counted])
    used, years = name_years >> 16, name_years & 0xFFFF
    venue_of_name = np.cumsum(firsts(np.array([key for key, _ in names], object)))
    _, groups = np.unique(venue_of_name[used] << 16 | years, return_inverse=True)
    dominant = rows >= _DOMINANT_SHARE * np.bincount(groups, rows)[groups]
    dominant &= (2 * np.bincount(used, rows * dominant) > np.bincount(used, rows))[used]
    used, years, rows = used[dominant], years[dominant], rows[dominant]

    reigns = defaultdict(list)
    for start, end in pairwise([*np.flatnonzero(firsts(used)).tolist(), len(used)]):
        key, name = names[used[start]]
        reigns[key].append(_Reign(name, int(years[start]), int(years[end - 1]), int(rows[start:end].sum())))
    return reigns


def _may_name_venue(name: str, key: str) -> bool:
    """Whether a name is neither a side event's nor that of one part of a conference, as `ICLR (Poster)` is."""
    return not has_side_mark(name, key) and not (key.startswith("conf/") and name.endswith(")"))


def _main_name(key: str, uses: Counter[str]) -> str:
    """The name with most rows, and a side event's only if there is no other; empty if none will do."""
    counts = {name: count for name, count in uses.items() if count}
    if key.startswith(SHELVES) and len(counts) > 1:
        return ""  # Such as the theses of one country, which are no venue.
    stand_in = stand_in_name(key)
    if spellings := [name for name in counts if name != stand_in and name.upper() == stand_in]:
        counts[min(spellings)] += counts.pop(stand_in, 0)  # RECSYS yields to RecSys.
    return min(counts, key=lambda name: (not _may_name_venue(name, key), -counts[name], name), default="")
