"""How much each row of a segment matters: by its citations where those are known, and else by an estimate."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from offprint.core.catalog.index.notable import MOST_NOTABLE, Notable, write_notable
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import WordIndex
from offprint.core.catalog.storage.arrays import Array, ArrayFile, ArrayWriter, RowIds
from offprint.core.catalog.storage.store import Store
from offprint.core.catalog.storage.tables import NO_IDS, HashIndex, Lists, Strings, is_among, largest
from offprint.core.records.model import Publication

STEPS = 16  # Importance is the logarithm of one more than the citations, held in a byte in steps of one over this.
MOST_RANKED = 200_000
UNKNOWN = -1


class CountStore:
    """The citation counts of one source, as numbered works."""

    def __init__(self, store: Store) -> None:
        file = store.file
        self._store = store  # It is shared for as long as it is held.
        self.citations = file["counts.citations"]
        self.by_key, self.by_identifier = (
            HashIndex.load(file, "counts.keys"),
            HashIndex.load(file, "counts.identifiers"),
        )
        self.abstract_of_work = file["counts.abstract"]  # Its number, or `UNKNOWN`.
        self.abstracts = Strings(Lists.load(file, "abstracts"))
        self.abstract_words = WordIndex.load(file, "abstracts")


class Importance:
    """The importance, the citation counts and the abstracts of one segment's rows."""

    def __init__(self, joins: ArrayFile, counts: ArrayFile | None, stores: Sequence[CountStore]) -> None:
        file = counts or joins
        self._file = file  # It is shared for as long as it is held.
        self.stores = stores
        self.of_row = file["importance"]
        self.ranked: RowIds = file["by_importance"]  # The most important rows, descending.
        self.notable = Notable(file)
        self.citations = counts["citations"] if counts else None  # Of each row, or `UNKNOWN`.
        self._store_of_row = counts["store"] if counts else NO_IDS
        self.by_citations: RowIds = counts["by_citations"] if counts else NO_IDS  # The rows that have any, descending.
        # The rows that have an abstract, ascending. Beside each, the store that has it and its number there.
        abstracts: Array = counts["abstracts"].reshape(3, -1) if counts else np.zeros((3, 0), np.uint32)
        self.abstract_rows, self.abstract_stores, self.abstract_numbers = abstracts

    def with_citations(self, records: list[Publication], ids: RowIds) -> list[Publication]:
        """The records of these rows, each with its count."""
        if self.citations is None:
            return records
        counted = zip(records, self.citations[ids].tolist(), strict=True)
        return [record if count == UNKNOWN else replace(record, citations=count) for record, count in counted]

    def cited(self, least: int, most: int) -> RowIds:
        """The rows with this many citations."""
        if self.citations is None:
            return NO_IDS
        counts = self.citations[self.by_citations]
        return self.by_citations[(counts >= least) & (counts <= most)]

    def store_of(self, row: int) -> int | None:
        """The number of the store that a row's count is from."""
        return None if self.citations is None or self.citations[row] == UNKNOWN else int(self._store_of_row[row])

    def abstracts_of(self, ids: RowIds) -> list[tuple[WordIndex, Array, Array]]:
        """For each store with abstracts of these rows: its words, the places of those rows, and their texts."""
        with_one = np.flatnonzero(is_among(ids.astype(np.uint32), self.abstract_rows))
        places = self.abstract_rows.searchsorted(ids[with_one].astype(np.uint32))
        found = []
        for number, store in enumerate(self.stores):
            if (chosen := self.abstract_stores[places] == number).any():
                found.append((store.abstract_words, with_one[chosen], self.abstract_numbers[places[chosen]]))
        return found

    @cached_property
    def notable_abstracts(self) -> list[tuple[WordIndex, Array, Array]]:
        return self.abstracts_of(self.notable.rows)

    def abstract(self, row: int) -> tuple[str, int] | None:
        """A row's abstract, and the number of the store that it is from."""
        place = int(self.abstract_rows.searchsorted(np.uint32(row)))
        if place == len(self.abstract_rows) or self.abstract_rows[place] != row:
            return None
        store = int(self.abstract_stores[place])
        return self.stores[store].abstracts[int(self.abstract_numbers[place])].decode(), store


def write_importance(writer: ArrayWriter, segment: Segment, importance: Array) -> None:
    """Write each row's importance, the most important rows in their order, and the index of the notable ones."""
    ranked = np.sort(largest(importance, MOST_RANKED))
    ranked = ranked[np.argsort(~importance[ranked], kind="stable")]
    writer.add("importance", importance)
    writer.add("by_importance", ranked.astype(np.uint32))
    write_notable(writer, segment, np.sort(ranked[:MOST_NOTABLE]))
