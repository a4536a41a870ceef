"""The venues of a whole library, by number."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from offprint.core.catalog.index.names import label_with_key, venue_alias
from offprint.core.catalog.storage.arrays import Array, ArrayFile, Marks
from offprint.core.catalog.storage.tables import HashIndex, Lists, Strings, distinct
from offprint.core.records.model import LOCAL

_SEARCHED_CHARACTERS = 120  # Of a label; the longest one sets the width of them all.


class Venues:
    """The key, label and other names of each venue. Venues are numbered in the order of their keys."""

    def __init__(self, joins: ArrayFile) -> None:
        self.keys = Strings(Lists.load(joins, "venue_keys"))
        self.names = Strings(Lists.load(joins, "venue_names"))
        self._shares_name = joins["venue_shares_name"]
        self.by_alias = HashIndex.load(joins, "venue_aliases")
        self.outlets_by_name = HashIndex.load(joins, "outlet_names")
        self.joint_outlets, self.joint_venues = joins["joint_outlets"].reshape(-1, 2).T
        self.of_outlet = joins["outlet_venue"]  # Outlets are numbered through the segments.

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, number: int) -> str:
        return self.keys[number].decode()

    def label(self, number: int) -> str:
        """The name that the venue is shown by; empty for the records that have no venue."""
        name = self.names[number].decode()
        return label_with_key(name, self.key(number)) if self._shares_name[number] else name

    def number(self, key: str) -> int | None:
        """The number of the venue with this key."""
        place = bisect_left(self.keys, key.encode())
        return place if place < len(self) and self.key(place) == key else None

    def with_key_beginning(self, prefix: str) -> Array:
        """The numbers of the venues whose key begins so."""
        start = prefix.encode(errors="replace")
        return np.arange(bisect_left(self.keys, start), bisect_left(self.keys, start + b"\xff"))

    def outlets(self, text: str) -> Array:
        """The numbers of the outlets that `venue:text` stands for."""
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

    def totals(self, by_outlet: Array) -> Array:
        """Each venue's count, given each outlet's. A joint event counts for all of its venues."""
        by_venue = np.zeros(len(self), np.int64)
        np.add.at(by_venue, self.of_outlet, by_outlet)
        np.add.at(by_venue, self.joint_venues, by_outlet[self.joint_outlets])
        return by_venue

    def search_value(self, number: int) -> str:
        """The shortest text after `venue:` that finds this venue and no other."""
        key, label = self.key(number), self.label(number)
        label_is_better = key.startswith(LOCAL) or label.isalnum()
        if label_is_better and np.array_equal(self.outlets(label), self.outlets(key)):
            return label
        return key

    def containing(self, text: str) -> Marks:
        """For each venue, whether its label or acronym holds every word of `text`."""
        found = np.ones(len(self), bool)
        for word in venue_alias(text).split():
            found &= np.strings.find(self._folded, word.encode()) >= 0
        return found

    @cached_property
    def _folded(self) -> Array:
        """Each venue's label and acronym, as `containing` compares them."""
        texts = []
        for number in range(len(self)):
            acronym = self.key(number).rpartition("/")[2]
            texts.append(venue_alias(f"{self.label(number)} {acronym}")[:_SEARCHED_CHARACTERS].encode())
        return np.array(texts, "S")

    @cached_property
    def unnamed(self) -> Marks:
        """For each venue, whether it is the stand-in for records that have none."""
        return np.equal(np.diff(self.names.lists.offsets), 0)
