"""Keep the index up to date at a cost that follows the change.

A change puts a new segment on top, with the rows of just the keys that it touches. That segment also takes in those
below it that are not much larger, so the stack stays a few segments high.
"""

from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.indexing.build import build_segment
from offprint.core.catalog.indexing.collector import Collector, Selection
from offprint.core.catalog.indexing.joins import write_joins
from offprint.core.catalog.manifest import Part
from offprint.core.catalog.opened_files import open_index, opened
from offprint.core.catalog.source_stores import NO_HASHES, SourceStores
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.store import pack, write_store
from offprint.core.catalog.storage.tables import NO_IDS, distinct, hashes_of, is_among, sorted_hashes
from offprint.core.progress import Report, ignore
from offprint.core.records.merge import correct, with_entries
from offprint.core.records.model import GUESSED, Publication, person_key
from offprint.core.records.order_evidence import improve_guesses
from offprint.core.user.work import UserWork

_GROWTH = 8  # A segment stays as it is under one that is this many times smaller.
_SMALL = 100  # Keys. A segment of so few is always taken in.


class Stack:
    """The parts of an index as they are before a change, and the sources as they are after it."""

    def __init__(
        self, folder: Folder, job: Job, base: Part | None, overlays: tuple[Part, ...], sources: SourceStores
    ) -> None:
        self._folder = folder
        self._job = job
        self._base = (base,) if base else ()
        self._overlays = overlays
        self._sources = sources
        self.has_base = bool(base)
        self.index = self._open(overlays)

    def _open(self, overlays: tuple[Part, ...]) -> Index | None:
        parts = (*self._base, *overlays)
        return open_index(self._folder, parts) if parts else None

    def trial_index(self, records: Sequence[Publication], covered: Array) -> Index:
        """The index with these records in place of the rows under `covered`. It is never published."""
        if self.index and not len(covered):
            return self.index
        part = self._write(self._overlays, records, covered, (), ignore)
        return open_index(self._folder, (*self._base, *self._overlays, part))

    def updated(
        self, changed: Array, read: Sequence[Publication], work: UserWork, stale: Collection[str], report: Report
    ) -> tuple[Part, ...]:
        """The overlays once the rows under `changed` are made anew. `read` are those of their records at hand.

        What the `stale` stores said of people is taken out.
        """
        kept = list(self._overlays)
        arriving = self._sources.small.difference(*(part.inputs for part in kept))
        inputs = {name for name in arriving if self._sources.by_name[name].has_people}
        if not len(changed) and not inputs and not stale and self.index:
            return self._overlays
        covered = distinct(np.concatenate([changed, self._guesses_touched_by(changed, read)]))
        while kept and self.index:
            top_covered = self.index.joins[len(self._base) + len(kept) - 1]["covered"]
            has_stale = any(name in stale for part in kept for name in part.inputs)
            if not has_stale and len(top_covered) > max(_SMALL, _GROWTH * len(covered)):
                break
            covered = distinct(np.concatenate([covered, top_covered]))
            inputs |= self._sources.small.intersection(kept.pop().inputs)
        unread = covered[~is_among(covered, sorted_hashes(record.key for record in read))]
        rows = self._rows([*read, *self._sources.records(unread)], covered, work)
        return *kept, self._write(tuple(kept), rows, covered, tuple(sorted(inputs)), report)

    def _rows(self, records: list[Publication], covered: Array, work: UserWork) -> list[Publication]:
        """One corrected row for each record. A linked entry has none, and becomes part of its dblp record's."""
        held = {record.key: record for record in records}
        wanted = set(compress(work.moved, is_among(hashes_of(work.moved.values()), covered)))
        held |= {entry.key: entry for entry in self._sources.records(sorted_hashes(wanted - held.keys()))}
        held = dict(compress(work.dropped.items(), is_among(hashes_of(work.dropped), covered))) | held
        entries: dict[str, list[Publication]] = {}
        rows = []
        for record in self._with_better_guesses(held):
            row_key = work.moved.get(record.key, record.key)
            if row_key in work.current_corrections:
                record = correct(record, work.current_corrections[row_key])
            if row_key == record.key:
                rows.append(record)
            else:
                entries.setdefault(row_key, []).append(record)
        return [with_entries(row, entries[row.key]) if row.key in entries else row for row in rows]

    def _with_better_guesses(self, records: dict[str, Publication]) -> list[Publication]:
        """The records, with guessed author orders guessed again in the light of those people's other papers."""
        guessed = [record for record in records.values() if record.order == GUESSED]
        others = self._sources.records(self._signed_by_authors_of(guessed, only_guessed=False))
        improved = improve_guesses([*records.values(), *(other for other in others if other.key not in records)])
        return improved[: len(records)]

    def _guesses_touched_by(self, changed: Array, read: Sequence[Publication]) -> Array:
        """The hashes of the rows whose guessed order may rest on a record that comes, changes or goes."""
        if not self.index or not any(bits.any() for bits in self.index.rows_tagged(GUESSED)[len(self._base) :]):
            return NO_HASHES
        replaced = self.index.records(self.index.by_hash("keys", changed))
        return self._signed_by_authors_of([*read, *replaced], only_guessed=True)

    def _signed_by_authors_of(self, records: Sequence[Publication], only_guessed: bool) -> Array:
        """The hashes of the keys of the overlays' rows that share an author's name with one of the records."""
        if not self.index or not records:
            return NO_HASHES
        names = sorted_hashes({person_key("", author.name) for record in records for author in record.authors})
        ids = [NO_IDS] * len(self._base)
        for segment in self.index.segments[len(self._base) :]:
            ids.append(distinct(segment.signed.gather(segment.name_ids.ids_under(names))))
        rows = self.index.join(ids)
        if only_guessed:
            rows = rows[self.index.tagged(GUESSED, rows)]
        return sorted_hashes(row.key for row in self.index.records(rows))

    def _write(
        self,
        below: tuple[Part, ...],
        rows: Sequence[Publication],
        covered: Array,
        inputs: tuple[str, ...],
        report: Report,
    ) -> Part:
        """Write a segment of these rows, and of the people whom the stores in `inputs` describe."""
        folder, job = self._folder, self._job
        part = job.new_part(inputs)
        items = np.arange(write_store(folder / part.merged, [pack([*rows, *self._sources.people(inputs)])]))
        selection = Selection(folder / part.merged, *np.split(items.astype(np.uint32), [len(rows)]))
        build_segment(
            folder / part.segment, [selection], self._by_source(rows), Collector(job.new_scratch()), job.workers, report
        )
        write_joins(folder / part.joins, self._open(below), opened(Segment, folder / part.segment), covered)
        return part

    def _by_source(self, rows: Sequence[Publication]) -> dict[str, Array]:
        """For each store, the hashes of the rows that it speaks of: under their own key, or a linked entry's."""
        row_keys = {record.key: row.key for row in rows for record in (row, *row.linked)}
        claimed = hashes_of(row_keys)
        order = np.argsort(claimed)
        claimed, row_hashes = claimed[order], hashes_of(row_keys.values())[order]
        found = self._sources.items_under(claimed)
        return {name: row_hashes[claimed.searchsorted(items.hashes)] for name, items in found.items()}
