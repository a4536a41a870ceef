"""Areas: named sets of main venues. Some ship with Offprint, and the user can add to those and make others."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from offprint import bundled
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import NO_IDS, distinct
from offprint.core.errors import OffprintError
from offprint.core.records.text import clean

OwnAreas = Mapping[str, tuple[str, ...]]  # By name, what would follow `venue:` for each of its venues.


class Area(NamedTuple):
    """A named set of venues."""

    name: str  # What follows `area:`.
    label: str
    keys: tuple[str, ...] = ()  # Of the venues that it ships with, each without its side events.
    own: tuple[str, ...] = ()  # The venues that the user put in it, as they would follow `venue:`.


@cache
def _shipped() -> dict[str, Area]:
    areas = {}
    for line in (bundled.RESOURCES / "areas.txt").read_text("utf-8").replace("\n ", " ").splitlines():
        if not line.startswith("#"):
            name, label, keys = line.split(" | ")
            areas[name] = Area(name, label, tuple(keys.split()))
    return areas


def all_areas(own: OwnAreas) -> dict[str, Area]:
    """Every area by its name, case-folded."""
    areas = dict(_shipped())
    for name, venues in own.items():
        areas[name.casefold()] = areas.get(name.casefold(), Area(name, name))._replace(own=venues)
    return areas


def fitting(typed: str, own: OwnAreas) -> list[Area]:
    """The areas in whose name or label some word begins as what is typed."""
    return [
        area for area in all_areas(own).values() if f" {typed}".casefold() in f" {area.name} {area.label}".casefold()
    ]


def no_such_area(names: Sequence[str], own: OwnAreas) -> str:
    known = sorted((area.name for area in all_areas(own).values()), key=str.casefold)
    return f"There is no area named {' or '.join(f'“{name}”' for name in names)}. The areas are {', '.join(known)}."


def with_area(own: OwnAreas, name: str, venues: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The user's areas, with just these venues of their own in one. With none, an area that they made is deleted."""
    name = clean(name)
    if not name:
        raise OffprintError("An area needs a name.")
    name = all_areas(own).get(name.casefold(), Area(name, name)).name
    areas = {**own, name: tuple({clean(venue).casefold(): clean(venue) for venue in venues if clean(venue)}.values())}
    return {name: kept for name, kept in areas.items() if kept}


class AreaOutlets:
    """Finds the outlets of areas in one index, and remembers them."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.of = lru_cache(maxsize=256)(self._outlets)

    def _outlets(self, area: Area | None) -> Array:
        if not area:
            return NO_IDS
        venues = [number for number in map(self._index.venues.number, area.keys) if number is not None]
        events = self._index.events
        return distinct(np.concatenate([events.outlets_of(venues), *map(events.outlets, area.own)]))

    def totals(self, own: OwnAreas, by_outlet: Array) -> dict[str, int]:
        """The count of each area that has any, the largest first, given each outlet's."""
        counts = [(area.name, int(by_outlet[self.of(area)].sum())) for area in all_areas(own).values()]
        return {name: count for name, count in sorted(counts, key=lambda pair: -pair[1]) if count}
