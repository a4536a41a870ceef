"""The venues of a whole library, by number."""

from bisect import bisect_left

import numpy as np

from offprint.core.catalog.index.names import label_with_key, venue_alias
from offprint.core.catalog.storage.arrays import Array, ArrayFile
from offprint.core.catalog.storage.tables import HashIndex, Lists, Strings, distinct


class Venues:
    """The key, label and other names of each venue. Venues are numbered in the order of their keys."""

    def __init__(self, joins: ArrayFile) -> None:
        self.keys = Strings(Lists.load(joins, "venue_keys"))
        self.names = Strings(Lists.load(joins, "venue_names"))
        self.shares_name = joins["venue_shares_name"]
        self.by_alias = HashIndex.load(joins, "venue_aliases")
        self.outlets_by_name = HashIndex.load(joins, "outlet_names")
        self.side_outlets = HashIndex.load(joins, "side_outlets")  # By the alias of their name with their venue's key.
        self.joint_outlets, self.joint_venues, editions = joins["joint_outlets"].reshape(-1, 3).T
        self.is_joint_edition = editions > 0  # Whether each joint outlet is the main event of that other venue.
        self.of_outlet = joins["outlet_venue"]  # Outlets are numbered through the segments.

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, number: int) -> str:
        return self.keys[number].decode()

    def label(self, number: int) -> str:
        """The name that the venue is shown by; empty for the records that have no venue."""
        name = self.names[number].decode()
        return label_with_key(name, self.key(number)) if self.shares_name[number] else name

    def number(self, key: str) -> int | None:
        """The number of the venue with this key."""
        place = bisect_left(self.keys, key.encode())
        return place if place < len(self) and self.key(place) == key else None

    def with_key_beginning(self, prefix: str) -> Array:
        """The numbers of the venues whose key begins so."""
        start = prefix.encode(errors="replace")
        return np.arange(bisect_left(self.keys, start), bisect_left(self.keys, start + b"\xff"))

    def outlets(self, text: str) -> Array:
        """The numbers of the outlets that have this name, or are filed with a venue that has it."""
        if "/" in text and len(by_key := self.by_alias.find(text)):
            return self.outlets_of(by_key)
        return distinct(
            np.concatenate([self.outlets_of(self.named(text)), self.outlets_by_name.find(venue_alias(text))])
        )

    def outlets_of(self, venues: Array) -> Array:
        """The numbers of these venues' outlets, ascending. A joint event is an outlet of all its venues."""
        is_wanted = np.zeros(len(self), bool)
        is_wanted[venues] = True
        is_outlet = is_wanted.take(self.of_outlet)
        is_outlet[self.joint_outlets[is_wanted[self.joint_venues]]] = True
        return np.flatnonzero(is_outlet)

    def named(self, text: str) -> Array:
        """The numbers of the venues that have this name, acronym or key."""
        if "/" in text and len(by_key := self.by_alias.find(text)):
            return by_key
        return distinct(self.by_alias.find(venue_alias(text)))
