"""Number a library's venues, choose the label of each, and list the names that find it.

A name that a venue as a whole has had, as NeurIPS had NIPS, finds all its records and ticks its facet.
Any other name, such as a workshop's, finds only the records that bear it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.names import outlet_name, venue_alias
from offprint.core.index.segment import Segment
from offprint.core.records.model import LOCAL, TYPE_NAMES
from offprint.core.records.venues import SERIALS, SHELVES, acronym, stand_in_name
from offprint.core.storage.arrays import Array, ArrayWriter, RowIds
from offprint.core.storage.tables import HashIndex, Strings, firsts, hashes_of

_JOURNAL_TYPES = [TYPE_NAMES.index(kind) for kind in ("article", "preprint")]
_FEW_ROWS = 30
_DOMINANT_SHARE = 2 / 3  # Of a year's rows. The larger of a spring and a fall meeting stays below it.
# A name such as `CoCo@NIPS`, `ICSE (SEIP)` or `CVPR Workshops`.
_SIDE_EVENT = re.compile(
    r"(?i)@|\)$|\b(?:workshops?|companion|adjunct|findings|posters?|demos?|demonstrations?|tutorials?|doctoral|student"
    r"|abstracts|short papers|tiny papers|track|challenges?|addendum|supplement)\b"
)


class _Outlet(NamedTuple):
    name: str
    venue_keys: list[str]  # Its main venue, then the others of a joint event.


class _Cells(NamedTuple):
    """Columns over the cells of all segments that have live rows."""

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


def write_venues(writer: ArrayWriter, segments: Sequence[Segment], masked: RowIds) -> None:
    """Write the arrays that `index.Venues` reads. `masked` are the base's rows that the overlay replaces."""
    outlets = []
    for segment in segments:
        outlets += [_Outlet(*outlet_name(segment, number)) for number in range(len(segment.outlets))]
    cells = _live_cells(segments, masked)
    uses = _name_uses(outlets, cells)
    keys = sorted(uses)
    numbers = {key: number for number, key in enumerate(keys)}
    past_names = _names_of_whole_venues(outlets, cells)
    names = {key: _main_name(key, uses[key]) for key in keys}
    labels = _labels(names)

    aliases_by_key = {}
    for key in keys:
        spellings = {key, acronym(key), names[key], labels[key], *past_names[key]}
        aliases_by_key[key] = {key, *map(venue_alias, spellings)}
    outlet_aliases, joint_outlets = [], []
    for number, outlet in enumerate(outlets):
        aliases = {venue_alias(outlet.name)}.union(*(aliases_by_key[key] for key in outlet.venue_keys))
        outlet_aliases.append(aliases)
        joint_outlets += [(number, numbers[key]) for key in outlet.venue_keys[1:]]

    Strings.of([key.encode() for key in keys]).lists.save(writer, "venue_keys")
    Strings.of([labels[key].encode() for key in keys]).lists.save(writer, "venue_labels")
    writer.add("outlet_venue", np.array([numbers[outlet.venue_keys[0]] for outlet in outlets], np.uint32))
    writer.add("joint_outlets", np.array(joint_outlets, np.uint32))
    _by_alias(outlet_aliases).save(writer, "outlet_aliases")
    _by_alias([aliases_by_key[key] for key in keys]).save(writer, "venue_aliases")


def _by_alias(alias_sets: Sequence[set[str]]) -> HashIndex:
    """The place of each set, under each of its aliases."""
    aliases, places = [], []
    for place, alias_set in enumerate(alias_sets):
        for alias in alias_set - {""}:
            aliases.append(alias)
            places.append(place)
    return HashIndex.of(hashes_of(aliases), np.array(places))


def _live_cells(segments: Sequence[Segment], masked: RowIds) -> _Cells:
    columns = []
    first_outlet = 0
    for segment in segments:
        live = bitmaps.full(segment.size)
        if segment is not segments[-1]:
            live &= ~bitmaps.from_ids(masked, segment.size)
        sizes = segment.count_cells(live)
        outlets = segment.cell_outlet_wide + first_outlet
        columns.append(np.array([outlets, segment.cell_year, segment.cell_type, sizes])[:, sizes > 0])
        first_outlet += len(segment.outlets)
    return _Cells(*np.concatenate(columns, axis=1))


def _name_uses(outlets: Sequence[_Outlet], cells: _Cells) -> dict[str, Counter[str]]:
    """For each venue's key, how many rows call it by each name."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sizes = np.bincount(cells.outlets, cells.sizes, len(outlets))
    for outlet, size in zip(outlets, sizes.tolist(), strict=True):
        uses[outlet.venue_keys[0]][outlet.name] += int(size)
    for outlet in outlets:
        for key in outlet.venue_keys[1:]:
            if not uses[key].total():  # The library knows this venue only from joint events.
                uses[key][stand_in_name(key)] = 1
    return uses


def _names_of_whole_venues(outlets: Sequence[_Outlet], cells: _Cells) -> defaultdict[str, set[str]]:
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


def _reigns(outlets: Sequence[_Outlet], cells: _Cells) -> dict[str, list[_Reign]]:
    """For each venue, the names that have most of their rows in years that they dominate.

    Side events, and proceedings that a journal printed, do not count.
    """
    serial_names = {(keys[0], name) for name, keys in outlets if keys[0].startswith(SERIALS)}
    names = sorted((key, name) for key, name in serial_names if not _is_side_event(key, name))
    numbers = {name: number for number, name in enumerate(names)}
    cell_names = np.array([numbers.get((keys[0], name), -1) for name, keys in outlets], np.int64)[cells.outlets]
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


def _is_side_event(key: str, name: str) -> bool:
    """Whether a name is that of a conference's workshop, track or the like."""
    return key.startswith("conf/") and (bool(_SIDE_EVENT.search(name)) or name == stand_in_name(key) + "W")


def _main_name(key: str, uses: Counter[str]) -> str:
    """The name with most rows, and a side event's only if there is no other; empty if none will do."""
    counts = {name: count for name, count in uses.items() if count}
    if key.startswith(SHELVES) and len(counts) > 1:
        return ""  # Such as the theses of one country, which are no venue.
    stand_in = stand_in_name(key)
    if spellings := [name for name in counts if name != stand_in and name.upper() == stand_in]:
        counts[min(spellings)] += counts.pop(stand_in, 0)  # RECSYS yields to RecSys.
    return min(counts, key=lambda name: (_is_side_event(key, name), -counts[name], name), default="")


def _labels(names: dict[str, str]) -> dict[str, str]:
    """Each venue's name by its key, followed by the key where several venues share the name."""
    bearers = Counter(names.values())
    labels = dict(names)
    for key, name in names.items():
        if name and bearers[name] > 1:
            labels[key] = f"{name} ({'no dblp key' if key.startswith(LOCAL) else key})"
    return labels
