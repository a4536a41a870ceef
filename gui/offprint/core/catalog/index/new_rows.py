"""The records that each source brought when it took the place of another. They are what `is:new` finds."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

import numpy as np

from offprint.core.catalog.index.bitmaps import RowSet, union
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import hash_of, hashes_of


class Arrivals:
    """The new records of one index, in batches: one for each source that has some."""

    def __init__(self, index: Index, batches: Mapping[str, Array], renamed: Iterable[str]) -> None:
        """`batches` holds sorted hashes of keys. `renamed` are keys of records that only carry on from earlier ones."""
        self._index = index
        renamed_hashes = hashes_of(renamed)
        self._batches = dict(batches)
        if len(renamed_hashes):
            self._batches = {name: hashes[~np.isin(hashes, renamed_hashes)] for name, hashes in batches.items()}

    @property
    def batches(self) -> tuple[str, ...]:
        """A name for each batch, which no later batch will have."""
        return tuple(self._batches)

    @cached_property
    def _rows(self) -> dict[str, RowSet]:
        index = self._index
        return {name: index.row_set(index.by_hash("keys", hashes)) for name, hashes in self._batches.items()}

    def rows(self, besides: Collection[str] = ()) -> RowSet:
        """The rows of all batches but those named."""
        return union([self._index.no_rows(), *(rows for name, rows in self._rows.items() if name not in besides)])

    def __contains__(self, key: str) -> bool:
        wanted = np.uint64(hash_of(key))
        for hashes in self._batches.values():
            place = hashes.searchsorted(wanted)
            if place < len(hashes) and hashes[place] == wanted:
                return True
        return False
