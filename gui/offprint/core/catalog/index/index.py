"""The whole index: a stack of segments, each of which masks the rows below it that it replaces."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.events import Events
from offprint.core.catalog.index.importance import Importance
from offprint.core.catalog.index.names import arxiv_hash
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.venues import Venues
from offprint.core.catalog.storage.arrays import Array, ArrayFile, Marks, RowIds
from offprint.core.catalog.storage.tables import NO_IDS, HashIndex, hash_of, hashes_of, offsets_of
from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key
from offprint.core.records.model import Publication


class Index:
    """A library's rows, numbered through its segments. Methods that return rows leave the masked ones out."""

    def __init__(
        self,
        segments: Sequence[Segment],
        joins: Sequence[ArrayFile],
        importance: Sequence[Importance],
        current_key: Callable[[str], str] = str,
    ) -> None:
        """Each segment has its `joins` with those below. `current_key` gives the key that an old one leads to."""
        self._current_key = current_key
        self.segments = segments
        self.joins = joins
        self.importance = importance
        self.starts: list[int] = offsets_of(np.array([segment.size for segment in segments])).tolist()
        self.outlet_starts: list[int] = offsets_of(np.array([len(segment.outlets) for segment in segments])).tolist()
        self.masked: RowIds = joins[-1]["masked"]  # Ascending.
        self.live = [bitmaps.full(segment.size) for segment in segments]
        for number, _, ids in self.split(self.masked):
            self.live[number] &= ~bitmaps.from_ids(ids, segments[number].size)
        self.size = self.starts[-1] - len(self.masked)
        self.venues = Venues(joins[-1])
        self.events = Events(self.venues, segments)

    @cached_property
    def cell_venue(self) -> list[Array]:
        """For each segment, the venue number of each cell."""
        return [
            self.venues.of_outlet[start:][segment.cell_outlet].astype(np.intp)
            for segment, start in zip(self.segments, self.outlet_starts, strict=False)
        ]

    def split(self, rows: RowIds) -> Iterator[tuple[int, Array, RowIds]]:
        """For each segment: its number, the places in `rows` that belong to it, and its ids for them."""
        for number in range(len(self.segments)):
            places = np.flatnonzero((rows >= self.starts[number]) & (rows < self.starts[number + 1]))
            yield number, places, rows[places] - self.starts[number]

    def join(self, ids_by_segment: Sequence[RowIds]) -> RowIds:
        """The live rows among each segment's ids."""
        rows = []
        for ids, live, start in zip(ids_by_segment, self.live, self.starts, strict=False):
            rows.append(ids[bitmaps.holds(live, ids)].astype(np.int64) + start)
        return np.concatenate(rows)

    def row_set(self, rows: RowIds) -> RowSet:
        """These rows as one bitmap a segment."""
        return [bitmaps.from_ids(ids, self.segments[number].size) for number, _, ids in self.split(rows)]

    def letter_cases(self, word: bytes) -> tuple[int, int]:
        """How often titles in sentence case have this very word capitalised, and how often any has it in lower case."""
        as_name = as_common_word = 0
        for segment in self.segments:
            first, end = segment.words["title"].span(word, whole=True)
            if first < end:
                as_name += segment.letter_cases.item(first, 0)
                as_common_word += segment.letter_cases.item(first, 1)
        return as_name, as_common_word

    def without(self, row_set: RowSet, rows: RowIds) -> RowSet:
        """The set less a few rows."""
        return [bitmaps.without(row_set[number], ids) for number, _, ids in self.split(rows)]

    def rows_in(self, row_set: RowSet) -> RowIds:
        """The live rows of a set, ascending."""
        return self.join([bitmaps.ids(bits) for bits in row_set])

    def no_rows(self) -> RowSet:
        return [bitmaps.empty(segment.size) for segment in self.segments]

    def holds(self, row_set: RowSet, rows: RowIds) -> Marks:
        """For each row, whether it is in the set."""
        held = np.zeros(len(rows), bool)
        for number, places, ids in self.split(rows):
            held[places] = bitmaps.holds(row_set[number], ids)
        return held

    def records(self, rows: RowIds) -> list[Publication]:
        """The record of each row."""
        found: dict[int, Publication] = {}
        for number, places, ids in self.split(rows):
            found.update(zip(places.tolist(), self.records_in(number, ids), strict=True))
        return [found[place] for place in range(len(rows))]

    def records_in(self, number: int, ids: RowIds) -> list[Publication]:
        """The records of some of one segment's rows."""
        return self.importance[number].with_citations(self.segments[number].records(ids), ids)

    def most_cited_first(self, matches: RowSet) -> RowIds:
        """Those of the live rows in a set that have a citation count, by that."""
        rows, counts = [], []
        for importance, bits, start in zip(self.importance, matches, self.starts, strict=False):
            if importance.citations is not None:
                ids = importance.by_citations[bitmaps.holds(bits, importance.by_citations)]
                rows.append(ids.astype(np.int64) + start)
                counts.append(-importance.citations[ids])
        return np.concatenate(rows)[np.argsort(np.concatenate(counts), kind="stable")] if rows else NO_IDS

    def columns(self, rows: RowIds) -> tuple[Array, Array, Array]:
        """The year, venue number and type rank of each row."""
        years, venues, types = np.zeros((3, len(rows)), np.int64)
        for number, places, ids in self.split(rows):
            segment = self.segments[number]
            cells = segment.cells_of(ids)
            years[places], types[places] = segment.cell_year[cells], segment.cell_type[cells]
            venues[places] = self.cell_venue[number][cells]
        return years, venues, types

    def events_of(self, rows: RowIds) -> Array:
        """The number of each row's event."""
        outlets = np.zeros(len(rows), np.intp)
        for number, places, ids in self.split(rows):
            segment = self.segments[number]
            outlets[places] = segment.cell_outlet_wide[segment.cells_of(ids)] + self.outlet_starts[number]
        return self.events.of_outlet.take(outlets)

    def cells_in(self, outlets: Array) -> list[Marks]:
        """For each segment, which of its cells belong to these outlets."""
        return [
            segment.cells_in(outlets[(outlets >= first) & (outlets < first + len(segment.outlets))] - first)
            for segment, first in zip(self.segments, self.outlet_starts, strict=False)
        ]

    @cached_property
    def cell_sizes(self) -> list[Array]:
        """For each segment, how many live rows each cell has."""
        return [segment.count_cells(live) for segment, live in zip(self.segments, self.live, strict=True)]

    @cached_property
    def outlet_sizes(self) -> Array:
        return self.outlet_sizes_in(None)

    @cached_property
    def event_sizes(self) -> Array:
        return self.events.totals(self.outlet_sizes)

    def outlet_sizes_in(self, year: int | None) -> Array:
        """How many live rows each outlet has in a year, or in all."""
        by_outlet = []
        for segment, sizes in zip(self.segments, self.cell_sizes, strict=True):
            cells = np.flatnonzero(segment.cell_year == year) if year else slice(None)
            by_outlet.append(np.bincount(segment.cell_outlet[cells], sizes[cells], len(segment.outlets)))
        return np.concatenate(by_outlet).astype(np.int64)

    def rows_tagged(self, tag: str) -> RowSet:
        """The rows with a tag, such as `guessed`, masked ones included."""
        return [segment.tagged(tag) for segment in self.segments]

    def tagged(self, tag: str, rows: RowIds) -> Marks:
        """For each row, whether it has the tag."""
        return self.holds(self.rows_tagged(tag), rows)

    def by_hash(self, table: str, hashes: Array | Sequence[int]) -> RowIds:
        """The rows under these hashes in each segment's `keys`, `titles`, `dois`, `cite_keys` or `parents`."""
        wanted = np.asarray(hashes, np.uint64)
        tables: list[HashIndex] = [getattr(segment, table) for segment in self.segments]
        return self.join([table.ids_under(wanted) for table in tables])

    def by_keys(self, keys: Sequence[str]) -> RowIds:
        return self.by_hash("keys", hashes_of(map(self._current_key, keys))) if keys else NO_IDS

    def by_short_key(self, short_key: str) -> RowIds:
        """The rows whose dblp key has this last part. Each venue may have one, and papers may keep arXiv's key."""
        venues = {"journals/corr", *map(self.venues.key, range(len(self.venues)))}
        return self.by_keys([f"{venue}/{short_key}" for venue in sorted(venues)])

    def has_keys(self, keys: Sequence[str]) -> Marks:
        """For each dblp key, whether a row has it. No record is read."""
        hashes, held = hashes_of(map(self._current_key, keys)), np.zeros(len(keys), bool)
        for segment, live in zip(self.segments, self.live, strict=True):
            places, ids = segment.keys.join(hashes)
            held[places[bitmaps.holds(live, ids)]] = True
        return held

    def get(self, key: str) -> Publication | None:
        return next(iter(self.records(self.by_keys([key]))), None)

    def identified(self, text: str) -> RowIds:
        """The rows that a key, a DOI, an arXiv number, or a URL of any of them names."""
        doi = bare_doi(text)
        rows = self.by_hash("dois", [hash_of(doi.lower())]) if doi else self.by_keys([dblp_key(text) or text])
        if not len(rows) and (number := bare_arxiv(text)):
            return self.by_hash("dois", [arxiv_hash(number)])
        return rows

    @cached_property
    def preprints(self) -> tuple[RowIds, RowIds]:
        """Rows of preprints, and beside each a published version. Either may be masked."""
        preprints, papers = np.concatenate([file["pairs"].reshape(2, -1) for file in self.joins], axis=1)
        return preprints, papers

    def versions(self, record: Publication) -> list[Publication]:
        """A preprint's published versions, the nearest in time first; or a published paper's preprints."""
        preprints, papers = self.preprints
        this_side, other_side = (preprints, papers) if record.type == "preprint" else (papers, preprints)
        rows = other_side[np.isin(this_side, self.by_keys([record.key]))]
        found = self.records(rows[self.holds(self.live, rows)])
        return sorted(
            found, key=lambda version: (version.withdrawn, abs((version.year or 0) - (record.year or 0)), version.key)
        )
