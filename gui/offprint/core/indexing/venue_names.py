"""Number a library's venues, choose the label of each, and list the names that find it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.names import outlet_name, venue_alias
from offprint.core.index.segment import Segment
from offprint.core.records.model import LOCAL
from offprint.core.storage.arrays import ArrayWriter, RowIds
from offprint.core.storage.tables import HashIndex, Strings, hashes_of


class _Outlet(NamedTuple):
    name: str
    venue_keys: list[str]  # Its main venue, then the others of a joint event.
    live_rows: int


def write_venues(writer: ArrayWriter, segments: Sequence[Segment], masked: RowIds) -> None:
    """Write the arrays that `index.Venues` reads. `masked` are the base's rows that the overlay replaces."""
    outlets = _outlets(segments, masked)
    uses = _name_uses(outlets)
    keys = sorted(uses)
    numbers = {key: number for number, key in enumerate(keys)}
    names = {key: _commonest_name(key, uses[key]) for key in keys}
    labels = _labels(names)

    aliases, alias_outlets, alias_venues = [], [], []
    joint_outlets = []
    for number, outlet in enumerate(outlets):
        for place, key in enumerate(outlet.venue_keys):
            spellings = {key, _acronym(key), names[key], labels[key]}
            if place == 0:
                spellings.add(outlet.name)
            else:
                joint_outlets.append((number, numbers[key]))
            for alias in {key, *map(venue_alias, spellings)} - {""}:
                aliases.append(alias)
                alias_outlets.append(number)
                alias_venues.append(numbers[key])

    Strings.of([key.encode() for key in keys]).lists.save(writer, "venue_keys")
    Strings.of([labels[key].encode() for key in keys]).lists.save(writer, "venue_labels")
    writer.add("outlet_venue", np.array([numbers[outlet.venue_keys[0]] for outlet in outlets], np.uint32))
    writer.add("joint_outlets", np.array(joint_outlets, np.uint32))
    hashes = hashes_of(aliases)
    HashIndex.of(hashes, np.array(alias_outlets)).save(writer, "outlet_aliases")
    HashIndex.of(hashes, np.array(alias_venues)).save(writer, "venue_aliases")


def _acronym(venue_key: str) -> str:
    return venue_key.rpartition("/")[2]


def _outlets(segments: Sequence[Segment], masked: RowIds) -> list[_Outlet]:
    """Every outlet, numbered through the segments."""
    outlets = []
    for segment in segments:
        live = bitmaps.full(segment.size)
        if segment is not segments[-1]:
            live &= ~bitmaps.from_ids(masked, segment.size)
        sizes = np.bincount(segment.cell_outlet, segment.count_cells(live), len(segment.outlets))
        for number, size in enumerate(sizes.tolist()):
            outlets.append(_Outlet(*outlet_name(segment, number), int(size)))
    return outlets


def _name_uses(outlets: Sequence[_Outlet]) -> dict[str, Counter[str]]:
    """For each venue's key, how many rows call it by each name."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for outlet in outlets:
        uses[outlet.venue_keys[0]][outlet.name] += outlet.live_rows
    for outlet in outlets:
        for key in outlet.venue_keys[1:]:
            if not uses[key].total():  # The library knows this venue only from joint events.
                uses[key][_acronym(key).upper()] = 1
    return uses


def _commonest_name(key: str, uses: Counter[str]) -> str:
    """The name with most rows. One that only repeats the key in capitals yields to a stated one, such as RecSys."""
    counts = {name: count for name, count in uses.items() if count}
    stand_in = _acronym(key).upper()
    stated = [name for name in counts if name != stand_in and name.upper() == stand_in]
    if stated:
        counts[min(stated)] += counts.pop(stand_in, 0)
    return min(counts, key=lambda name: (-counts[name], name), default="")


def _labels(names: dict[str, str]) -> dict[str, str]:
    """Each venue's name by its key, followed by the key where several venues share the name."""
    bearers = Counter(names.values())
    labels = dict(names)
    for key, name in names.items():
        if name and bearers[name] > 1:
            labels[key] = f"{name} ({'no dblp key' if key.startswith(LOCAL) else key})"
    return labels
