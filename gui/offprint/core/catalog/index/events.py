"""What `venue:` finds and the facet counts: each venue by itself, and the side events that dblp files with it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from offprint.core.catalog.index.names import label_with_key, outlet_name, venue_alias
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.venues import Venues
from offprint.core.catalog.storage.arrays import Array, Marks
from offprint.core.catalog.storage.tables import distinct
from offprint.core.records.model import LOCAL
from offprint.core.records.side_events import has_side_mark, is_side_event
from offprint.core.records.venues import WITH_SIDE_EVENTS, acronym

_SEARCHED_CHARACTERS = 120  # Of a label; the longest one sets the width of them all.


class _Outlet(NamedTuple):
    number: int  # In its segment.
    name: str
    years: int  # A bit for each.


class _Conference(NamedTuple):
    """What one segment has under a conference's key."""

    outlets: list[_Outlet]
    is_plain: bool  # All have one name, which is no side event's.


class _Table(NamedTuple):
    of_outlet: Array
    joint_outlets: Array  # Those that are also the main event of another venue,
    joint_venues: Array  # and that venue.
    side_names: list[str]
    hosts: Array  # Of each side event.


# A base segment outlasts many snapshots, and has most of the outlets.
_CONFERENCES: WeakKeyDictionary[Segment, dict[str, _Conference]] = WeakKeyDictionary()


class Events:
    """A venue's main event has the venue's number. The side events of conferences are numbered after those."""

    def __init__(self, venues: Venues, segments: Sequence[Segment]) -> None:
        self._venues = venues
        self._segments = segments
        self._starts = np.cumsum([0, *(len(segment.outlets) for segment in segments)]).tolist()

    def __len__(self) -> int:
        return len(self._venues) + len(self._table.hosts)

    @property
    def of_outlet(self) -> Array:
        return self._table.of_outlet

    def host(self, number: int) -> int:
        """The venue that an event is filed with; for a main event, the same number."""
        return number if number < len(self._venues) else int(self._table.hosts[number - len(self._venues)])

    def beside(self, venue: int) -> Array:
        """A venue's side events."""
        return np.add(np.flatnonzero(self._table.hosts == venue), len(self._venues))

    def key(self, number: int) -> str:
        """The key of the venue that an event is filed with."""
        return self._venues.key(self.host(number))

    def label(self, number: int) -> str:
        """The name that an event is shown by; empty for the records that have no venue."""
        venues = self._venues
        return venues.label(number) if number < len(venues) else self._table.side_names[number - len(venues)]

    def named(self, text: str) -> Array:
        """The events that `venue:text` finds whole. A key, or a name with a plus, takes in the side events."""
        venues, alias = self._venues.named(text).tolist(), venue_alias(text)
        found = [*venues, *self._side_events_by_alias.get(alias, ())]
        for venue in venues:
            if text.endswith(WITH_SIDE_EVENTS) or alias == venue_alias(self._venues.key(venue)):
                found += self.beside(venue).tolist()
            elif any(self.host(event) == venue for event in self._side_events_by_alias.get(alias, ())):
                found.remove(venue)  # The library has only side events of it, and it goes by the name of one.
        return distinct(np.array(found, np.intp))

    def outlets(self, text: str) -> Array:
        """The numbers of the outlets that `venue:text` stands for."""
        if text.endswith(WITH_SIDE_EVENTS) or ("/" in text and len(self._venues.by_alias.find(text))):
            return self._venues.outlets(text.removesuffix(WITH_SIDE_EVENTS))
        by_name = self._venues.outlets_by_name.find(venue_alias(text))
        return distinct(np.concatenate([self.outlets_of(self.named(text)), by_name]))

    def outlets_of(self, events: Array | Sequence[int]) -> Array:
        """The numbers of these events' outlets, ascending. A joint edition is an outlet of all its venues."""
        table, is_wanted = self._table, np.zeros(len(self), bool)
        is_wanted[np.asarray(events, np.intp)] = True
        is_outlet = is_wanted.take(table.of_outlet)
        is_outlet[table.joint_outlets[is_wanted[table.joint_venues]]] = True
        return np.flatnonzero(is_outlet)

    def totals(self, by_outlet: Array) -> Array:
        """Each event's count, given each outlet's. A joint edition counts for all of its venues."""
        table, by_event = self._table, np.zeros(len(self), np.int64)
        np.add.at(by_event, table.of_outlet, by_outlet)
        np.add.at(by_event, table.joint_venues, by_outlet[table.joint_outlets])
        return by_event

    def search_value(self, number: int) -> str:
        """The plainest text after `venue:` that finds this event and no other."""
        key, label, outlets = self.key(number), self.label(number), self.outlets_of([number])
        if number >= len(self._venues):
            candidates = [label, label_with_key(label, key)]
        elif key.startswith("conf/"):
            candidates = [label, acronym(key), label_with_key(self._venues.names[number].decode(), key) or key]
        else:
            candidates = [label, key] if key.startswith(LOCAL) or label.isalnum() else [key]
        return next((text for text in candidates if np.array_equal(self.outlets(text), outlets)), candidates[-1])

    def containing(self, text: str) -> Marks:
        """For each event, whether its label or its venue's acronym holds every word of `text`."""
        found = np.ones(len(self), bool)
        for word in venue_alias(text).split():
            found &= np.strings.find(self._folded, word.encode()) >= 0
        return found

    @cached_property
    def unnamed(self) -> Marks:
        """For each event, whether it is the stand-in for records that have no venue."""
        is_unnamed = np.diff(self._venues.names.lists.offsets) == 0
        return np.concatenate([is_unnamed, np.zeros(len(self._table.hosts), bool)])

    @cached_property
    def _folded(self) -> Array:
        texts = [f"{self.label(number)} {acronym(self.key(number))}" for number in range(len(self))]
        return np.array([venue_alias(text)[:_SEARCHED_CHARACTERS].encode() for text in texts], "S")

    @cached_property
    def _side_events_by_alias(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number in range(len(self._venues), len(self)):
            for name in (self.label(number), label_with_key(self.label(number), self.key(number))):
                found[venue_alias(name)].append(number)
        return dict(found)

    @cached_property
    def _table(self) -> _Table:
        venues, outlets_by_key, mixed = self._venues, defaultdict(list), set()
        for segment, start in zip(self._segments, self._starts, strict=False):
            for key, conference in _conferences(segment).items():
                if key in outlets_by_key or not conference.is_plain:
                    mixed.add(key)
                outlets_by_key[key].append((start, conference.outlets))
        of_outlet = venues.of_outlet.astype(np.intp)
        numbers: dict[tuple[int, str], int] = {}
        side_names: list[str] = []
        for key in sorted(mixed):
            outlets = [(start + each.number, each) for start, some in outlets_by_key[key] for each in some]
            venue = int(of_outlet[outlets[0][0]])
            side = self._side_names(venue, key, [outlet for _, outlet in outlets])
            for place, outlet in outlets:
                if outlet.name in side:
                    if (event := (venue, venue_alias(outlet.name))) not in numbers:
                        numbers[event] = len(venues) + len(side_names)
                        side_names.append(outlet.name)
                    of_outlet[place] = numbers[event]
        is_main = np.array(list(map(self._is_joint_edition, venues.joint_outlets, venues.joint_venues)), bool)
        hosts = np.array([venue for venue, _ in numbers], np.intp)
        return _Table(of_outlet, venues.joint_outlets[is_main], venues.joint_venues[is_main], side_names, hosts)

    def _side_names(self, venue: int, key: str, outlets: Sequence[_Outlet]) -> frozenset[str]:
        """Those of the names under a conference's key that are not the conference."""
        years: defaultdict[str, int] = defaultdict(int)
        for outlet in outlets:
            years[outlet.name] |= outlet.years
        own = [name for name in years if venue in self._venues.by_alias.find(venue_alias(name)).tolist()]
        return _side_names(key, tuple(years.items()), tuple(own))

    def _is_joint_edition(self, outlet: int, venue: int) -> bool:
        """Whether an outlet that is filed with one venue is the main event of another too."""
        segment = int(np.searchsorted(self._starts, outlet, "right")) - 1
        name, key = outlet_name(self._segments[segment], outlet - self._starts[segment])[0], self._venues.key(venue)
        return not has_side_mark(name, key) or not is_side_event(name, key, [acronym(key)], is_held_beside=False)


@lru_cache(maxsize=20_000)
def _side_names(key: str, years_by_name: tuple[tuple[str, int], ...], aliases: tuple[str, ...]) -> frozenset[str]:
    own_names = [acronym(key), *(name for name in aliases if not has_side_mark(name, key))]
    own_years = 0
    for name, years in years_by_name:
        own_years |= years if name in own_names else 0
    return frozenset(
        name for name, years in years_by_name if is_side_event(name, key, own_names, years & own_years > 0)
    )


def _conferences(segment: Segment) -> dict[str, _Conference]:
    """A segment's outlets, by their conference's key."""
    if segment not in _CONFERENCES:
        years = [0] * len(segment.outlets)
        for outlet, year in zip(segment.cell_outlet.tolist(), segment.cell_year.tolist(), strict=True):
            years[outlet] |= 1 << year % 256
        by_key = defaultdict(list)
        for number in range(len(segment.outlets)):
            name, (key, *_) = outlet_name(segment, number)
            if key.startswith("conf/"):
                by_key[key].append(_Outlet(number, name, years[number]))
        _CONFERENCES[segment] = {
            key: _Conference(
                outlets, len({each.name for each in outlets}) == 1 and not has_side_mark(outlets[0].name, key)
            )
            for key, outlets in by_key.items()
        }
    return _CONFERENCES[segment]
