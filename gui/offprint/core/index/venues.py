"""The venues of a whole library, by number."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from offprint.core.index.names import venue_alias
from offprint.core.records.model import LOCAL
from offprint.core.storage.arrays import Array, ArrayFile, Marks
from offprint.core.storage.tables import HashIndex, Lists, Strings, distinct

_SEARCHED_CHARACTERS = 120  # Of a label; the longest one sets the width of them all.


def _look_up(aliases: HashIndex, text: str) -> Array:
    """The numbers that are filed under a venue's key as it is, or else under the text as an alias."""
    if "/" in text and len(by_key := aliases.find(text)):
        return by_key
    return aliases.find(venue_alias(text))


class Venues:
    """The key, label and other names of each venue. Venues are numbered in the order of their keys."""

    def __init__(self, joins: ArrayFile) -> None:
        self._keys = Strings(Lists.load(joins, "venue_keys"))
        self._labels = Strings(Lists.load(joins, "venue_labels"))
        self._outlet_aliases = HashIndex.load(joins, "outlet_aliases")
        self._venue_aliases = HashIndex.load(joins, "venue_aliases")
        self._joint_outlets, self._joint_venues = joins["joint_outlets"].reshape(-1, 2).T
        self.of_outlet = joins["outlet_venue"]  # Outlets are numbered through the segments.

    def __len__(self) -> int:
        return len(self._keys)

    def key(self, number: int) -> str:
        return self._keys[number].decode()

    def label(self, number: int) -> str:
        """The name that the venue is shown by; empty for the records that have no venue."""
        return self._labels[number].decode()

    def number(self, key: str) -> int | None:
        """The number of the venue with this key."""
        place = bisect_left(self._keys, key.encode())
        return place if place < len(self) and self.key(place) == key else None

    def with_key_beginning(self, prefix: str) -> Array:
        """The numbers of the venues whose key begins so."""
        start = prefix.encode(errors="replace")
        return np.arange(bisect_left(self._keys, start), bisect_left(self._keys, start + b"\xff"))

    def outlets(self, text: str) -> Array:
        """The numbers of the outlets that `venue:text` stands for."""
        return distinct(_look_up(self._outlet_aliases, text))

    def named(self, text: str) -> Array:
        """The numbers of the venues that have this name, acronym or key."""
        return distinct(_look_up(self._venue_aliases, text))

    def totals(self, by_outlet: Array) -> Array:
        """Each venue's count, given each outlet's. A joint event counts for all of its venues."""
        by_venue = np.zeros(len(self), np.int64)
        np.add.at(by_venue, self.of_outlet, by_outlet)
        np.add.at(by_venue, self._joint_venues, by_outlet[self._joint_outlets])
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
        return np.equal(np.diff(self._labels.lists.offsets), 0)
