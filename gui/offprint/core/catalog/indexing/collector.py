"""Gather the columns that a segment is built from: while a dump is read, or later from the stores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from offprint.core.catalog.indexing import extract
from offprint.core.catalog.indexing.columns import Columns
from offprint.core.catalog.indexing.extract import PersonColumns, RecordColumns
from offprint.core.catalog.indexing.name_lists import NameCollector
from offprint.core.catalog.indexing.texts import TextCollector
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import NO_IDS, is_among
from offprint.core.progress import Progress, Report
from offprint.core.system.workers import Workers

_BATCH = 4_000
_PARALLEL_FROM = 50_000

Items = tuple[Path, Array]  # A store, and the numbers of some of its items, ascending.


@dataclass(frozen=True)
class Selection:
    """The items of one store that a segment takes, ascending."""

    store: Path
    records: Array
    people: Array


class Collector:
    """The columns of records and people, in the order that they were added."""

    def __init__(self, scratch: Path) -> None:
        self.columns = Columns(scratch)
        self.titles = TextCollector()
        self.names, self.aliases, self.outlets = (
            NameCollector(self.columns, label) for label in ("names", "aliases", "outlets")
        )
        self.records: list[Items] = []
        self._people: list[Items] = []

    def add_records(self, batch: Items, drawn: RecordColumns) -> None:
        self.records.append(batch)
        self.titles.add(drawn.titles)
        self.names.add(drawn.names)
        self.outlets.add(drawn.outlets)
        for name, values in drawn.columns.items():
            self.columns.append(name, values)

    def add_people(self, batch: Items, drawn: PersonColumns) -> None:
        self._people.append(batch)
        self.aliases.add(drawn.names)
        self.columns.append("alias pids", drawn.pids)

    def has_only(self, selections: Sequence[Selection]) -> bool:
        """Whether all that was added is among these."""
        records = {selection.store: selection.records for selection in selections}
        people = {selection.store: selection.people for selection in selections}
        for added, selected in ((self.records, records), (self._people, people)):
            if not all(is_among(items, selected.get(store, NO_IDS)).all() for store, items in added):
                return False
        return True

    def complete(self, selections: Sequence[Selection], workers: Workers, report: Report) -> None:
        """Add from the stores those of the selected records and people that were not added before."""
        records: list[Items] = []
        people: list[Items] = []
        for selection in selections:
            records += _lacking(selection.store, selection.records, self.records)
            people += _lacking(selection.store, selection.people, self._people)
        size, done = sum(len(items) for _, items in records), 0
        parallel = size >= _PARALLEL_FROM
        for batch, drawn in zip(
            records, workers.in_order(extract.stored_record_columns, records, parallel), strict=True
        ):
            self.add_records(batch, drawn)
            done += len(batch[1])
            report(Progress("Indexing", done / size, done))
        for batch, named in zip(people, workers.in_order(extract.stored_person_columns, people, parallel), strict=True):
            self.add_people(batch, named)


def _lacking(store: Path, wanted: Array, added: list[Items]) -> Iterator[Items]:
    """Those of the wanted items of a store that are not among the added ones, in batches."""
    held = np.concatenate([NO_IDS, *(items for path, items in added if path == store)])
    lacking = wanted[~np.isin(wanted, held, kind="table")]
    for start in range(0, len(lacking), _BATCH):
        yield store, lacking[start : start + _BATCH]
