"""Read the stores of a library's sources together, by the hashes of keys."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import compress

import numpy as np

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.manifest import Source
from offprint.core.catalog.opened_files import opened
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.store import Kind, Store
from offprint.core.catalog.storage.tables import HashIndex, distinct, firsts, hashes_of, is_among
from offprint.core.errors import DamagedError
from offprint.core.records.merge import merge
from offprint.core.records.model import Claim, Publication

NO_HASHES = hashes_of(())


def merged_records(wanted: Iterable[tuple[Store, Array]]) -> list[Publication]:
    """One record for each key among these items of these stores, unless it has no title."""
    claims: dict[str, list[Publication]] = {}
    for store, items in wanted:
        for claim in store.records(np.sort(items).tolist()):
            claims.setdefault(claim.key, []).append(claim)
    return [record for record in map(merge, claims.values()) if record.title]


def _under(store: Store, hashes: Array) -> HashIndex:
    """A store's items under some sorted hashes. It costs as much as the shorter of the two is long."""
    keys = store.keys
    if len(keys.hashes) < len(hashes):
        is_wanted = is_among(keys.hashes, hashes)
        return HashIndex(keys.hashes[is_wanted], keys.ids[is_wanted])
    places, items = keys.join(hashes)
    return HashIndex(hashes[places], items)


class SourceStores:
    """The stores of some sources. Hashes that are passed in or returned are sorted, and without repeats."""

    def __init__(self, folder: Folder, sources: Iterable[Source]) -> None:
        """A store that cannot be read is left out."""
        self.by_name: dict[str, Store] = {}
        self.small: set[str] = set()  # The names of those that are not in the base.
        for source in sources:
            with suppress(DamagedError, FileNotFoundError):
                self.by_name[source.store] = opened(Store, folder / source.store)
                if not source.large:
                    self.small.add(source.store)

    def hashes_in(self, names: Iterable[str]) -> Array:
        """Of the keys of all the publications that these stores speak of."""
        found = [self.by_name[name].of_kind(Kind.RECORD, Kind.SUPPLEMENT).hashes for name in names]
        return distinct(np.concatenate([NO_HASHES, *found]))

    def items_under(self, hashes: Array) -> dict[str, HashIndex]:
        """What each store holds under these hashes, if anything."""
        found = {name: _under(store, hashes) for name, store in self.by_name.items()} if len(hashes) else {}
        return {name: items for name, items in found.items() if len(items.ids)}

    def records(self, hashes: Array) -> list[Publication]:
        """The records under these hashes, each merged from all that the sources say of it."""
        return merged_records((self.by_name[name], items.ids) for name, items in self.items_under(hashes).items())

    def held(self, hashes: Array) -> Array:
        """Those of the hashes under which some source has a record."""
        found = [NO_HASHES]
        for name, items in self.items_under(hashes).items():
            found.append(items.hashes[self.by_name[name].kinds[items.ids] == Kind.RECORD])
        return distinct(np.concatenate(found))

    def holding(self, keys: Iterable[str]) -> set[str]:
        """Those of the keys under which some source has a record."""
        listed = list(keys)
        hashes = hashes_of(listed)
        return set(compress(listed, is_among(hashes, self.held(distinct(hashes)))))

    def lacking_in(self, others: "SourceStores") -> Array:
        """The hashes of the records that these stores have and the others do not."""
        found = [NO_HASHES]
        for name in self.by_name.keys() - others.by_name.keys():
            hashes = self.by_name[name].of_kind(Kind.RECORD).hashes
            hashes = hashes[firsts(hashes)]
            found.append(hashes[~is_among(hashes, others.held(hashes))])
        return distinct(np.concatenate(found))

    def people(self, names: Iterable[str]) -> list[Claim]:
        """What these stores say of people."""
        people: list[Claim] = []
        for name in names:
            store = self.by_name[name]
            people += store.claims(store.items(Kind.PERSON).tolist())
        return people
