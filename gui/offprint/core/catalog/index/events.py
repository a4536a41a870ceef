"""What `venue:` finds and the facet counts: each venue by itself, and the side events that dblp files with it."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index.names import label_with_key, outlet_name, venue_alias
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.venues import Venues
from offprint.core.catalog.storage.arrays import Array, Marks
from offprint.core.catalog.storage.tables import distinct, firsts
from offprint.core.records.model import LOCAL
from offprint.core.records.venues import WITH_SIDE_EVENTS, acronym

_SEARCHED_CHARACTERS = 120  # Of a label; the longest one sets the width of them all.


class _SideEvents(NamedTuple):
    of_outlet: Array  # The number of every outlet's event.
    first_outlets: Array  # Of each side event. It goes by that one's name.
    hosts: Array  # Likewise.


class Events:
    """A venue's main event has the venue's number. The side events of conferences are numbered after those."""

    def __init__(self, venues: Venues, segments: Sequence[Segment]) -> None:
        self._venues = venues
        self._segments = segments
        self._starts = np.cumsum([0, *(len(segment.outlets) for segment in segments)]).tolist()
        self._joint_outlets = venues.joint_outlets[venues.is_joint_edition]
        self._joint_venues = venues.joint_venues[venues.is_joint_edition]

    @cached_property
    def _table(self) -> _SideEvents:
        venues, side = self._venues, self._venues.side_outlets
        starts = np.flatnonzero(firsts(side.hashes))
        first_outlets, numbers = np.unique(np.minimum.reduceat(side.ids, starts), return_inverse=True)
        of_outlet = venues.of_outlet.astype(np.intp)
        of_outlet[side.ids] = len(venues) + np.repeat(numbers, np.diff(starts, append=len(side.ids)))
        return _SideEvents(of_outlet, first_outlets, venues.of_outlet[first_outlets].astype(np.intp))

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
        if number < len(self._venues):
            return self._venues.label(number)
        outlet = int(self._table.first_outlets[number - len(self._venues)])
        segment = bisect_right(self._starts, outlet) - 1
        return outlet_name(self._segments[segment], outlet - self._starts[segment])[0]

    def named(self, text: str) -> Array:
        """The events that `venue:text` finds whole. A key, or a name with a plus, takes in the side events."""
        venues, alias = self._venues.named(text).tolist(), venue_alias(text)
        bearers = np.concatenate([self._venues.outlets_by_name.find(alias), self._venues.side_outlets.find(alias)])
        side_events = [event for event in self.of_outlet[bearers].tolist() if event >= len(self._venues)]
        found = [*venues, *side_events]
        for venue in venues:
            if text.endswith(WITH_SIDE_EVENTS) or alias == venue_alias(self._venues.key(venue)):
                found += self.beside(venue).tolist()
            elif any(self.host(event) == venue for event in side_events):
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
        is_outlet[self._joint_outlets[is_wanted[self._joint_venues]]] = True
        return np.flatnonzero(is_outlet)

    def totals(self, by_outlet: Array) -> Array:
        """Each event's count, given each outlet's. A joint edition counts for all of its venues."""
        table, by_event = self._table, np.zeros(len(self), np.int64)
        np.add.at(by_event, table.of_outlet, by_outlet)
        np.add.at(by_event, self._joint_venues, by_outlet[self._joint_outlets])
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
