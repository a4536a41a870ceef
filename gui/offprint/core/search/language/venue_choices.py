"""The venues that a half-typed name may mean."""

from functools import reduce

import numpy as np

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import outlet_name, venue_alias
from offprint.core.catalog.storage.tables import distinct
from offprint.core.records.text import words
from offprint.core.records.venues import SERIALS, acronym
from offprint.core.search.language.completion import Choice

_LOOKED_AT = 40  # Of the names and of the keys that fit, the largest this many.


class VenueChoices:
    """Completes `venue:` from every name that a venue has had, its acronym and its key."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._venues = index.venues

    def beginning(self, typed: str, limit: int) -> list[Choice]:
        """First the venue of just that name, then those whose name begins so, then others, each by size.

        Workshops come last, under their own names.
        """
        venues, alias = self._venues, venue_alias(typed)
        exact = venues.named(typed).tolist()
        names_found = {number: [acronym(venues.key(number))] for number in [*exact, *self._by_key(typed)]}
        side_events = []
        for name in self._outlet_names(typed):
            numbers = venues.named(name).tolist()
            for number in numbers:
                names_found.setdefault(number, []).append(name)
            if not any(self._index.event_sizes[numbers]):
                side_events.append(name)

        def rank(number: int) -> tuple[bool, bool, int, int]:
            begins = any(venue_alias(name).startswith(alias) for name in names_found[number])
            return number not in exact, not begins, -self._index.event_sizes[number], number

        listed = [number for number in names_found if self._index.event_sizes[number] and venues.label(number)]
        choices = [self._venue(number) for number in sorted(listed, key=rank)[:limit]]
        choices += [self._side_event(name) for name in side_events[: limit - len(choices)]]
        return choices

    def _venue(self, number: int) -> Choice:
        venues = self._venues
        key = venues.key(number)
        detail = key if key.startswith(SERIALS) else ""
        return Choice(
            self._index.events.search_value(number), venues.label(number), int(self._index.event_sizes[number]), detail
        )

    def _side_event(self, name: str) -> Choice:
        outlets = self._index.events.outlets(name)
        host = self._venues.label(int(self._venues.of_outlet[outlets[0]]))
        return Choice(name, name, int(self._index.outlet_sizes[outlets].sum()), f"filed with {host}" if host else "")

    def _by_key(self, typed: str) -> list[int]:
        """The largest venues whose key or acronym begins with the text."""
        prefixes = [typed] if "/" in typed else [kind + typed.lower() for kind in SERIALS]
        numbers = np.concatenate([self._venues.with_key_beginning(prefix) for prefix in prefixes])
        return list(map(int, numbers[np.argsort(-self._index.event_sizes[numbers], kind="stable")[:_LOOKED_AT]]))

    def _outlet_names(self, typed: str) -> list[str]:
        """The names in which each typed word begins a word, those of the largest outlets first."""
        typed_words = words(typed)
        if not typed_words:
            return []
        sized = []
        for segment, start in zip(self._index.segments, self._index.outlet_starts, strict=False):
            names = segment.words["venue"]
            outlets = reduce(np.intersect1d, [distinct(names.holding(names.span(word))) for word in typed_words])
            sizes = self._index.outlet_sizes[start:][outlets]
            for place in np.argsort(-sizes, kind="stable")[:_LOOKED_AT].tolist():
                if sizes[place]:
                    sized.append((-sizes[place], outlet_name(segment, int(outlets[place]))[0]))
        return list(dict.fromkeys(name for _, name in sorted(sized)))
