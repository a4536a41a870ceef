"""Merge the sources by key, and build the two segments from them.

The base holds the large sources. The overlay holds, merged, every record that a small source or a
correction touches, so a small change never rebuilds the base.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from offprint.core.index.segment import Segment
from offprint.core.indexing.build import Selection, build_segment
from offprint.core.indexing.joins import write_joins, write_links
from offprint.core.library.folder import Folder, Job
from offprint.core.library.manifest import Part, Source
from offprint.core.records.merge import merge
from offprint.core.records.model import Claim, Publication
from offprint.core.storage.arrays import Array, ArrayWriter
from offprint.core.storage.store import Kind, Packed, Store, StoreWriter, pack
from offprint.core.storage.tables import NO_IDS, distinct, firsts, hashes_of, spans
from offprint.core.system.progress import Progress, Report

_PUBLICATIONS = (Kind.RECORD, Kind.SUPPLEMENT)
_BATCH = 10_000


def _items(store: Store, kind: Kind) -> Array:
    return np.flatnonzero(store.kinds == kind).astype(np.uint32)


def _merged(wanted: Sequence[tuple[Store, Array]]) -> list[Publication]:
    """One record for each key among these items of these stores, unless it has no title."""
    claims: dict[str, list[Publication]] = {}
    for store, items in wanted:
        for claim in store.records(np.sort(items).tolist()):
            claims.setdefault(claim.key, []).append(claim)
    return [record for record in map(merge, claims.values()) if record.title]


def _merge_batch(wanted: list[tuple[Path, Array]]) -> Packed:
    return pack(_merged([(Store(path), items) for path, items in wanted]))


def _write_store(path: Path, batches: Iterator[Packed]) -> Selection:
    with ArrayWriter(path) as writer:
        store = StoreWriter(writer, path)
        for packed in batches:
            store.append(packed)
        store.finish({})
    return Selection(path, np.arange(len(store), dtype=np.uint32), NO_IDS)


def build_base(folder: Folder, job: Job, sources: Sequence[Source], report: Report) -> Part:
    """Index the large sources. A record with one claim stays in its store; the others go, merged, to a new one."""
    stores = [Store(folder / source.store) for source in sources]
    claims = [store.of_kind(*_PUBLICATIONS) for store in stores]
    # Sorted by key, the claims of one record are a run. `owners` and `items` say where each claim is stored.
    hashes = np.concatenate([in_store.hashes for in_store in claims])
    order = np.argsort(hashes, kind="stable")
    owners = np.repeat(np.arange(len(stores), dtype=np.uint8), [len(in_store.ids) for in_store in claims])[order]
    items = np.concatenate([in_store.ids for in_store in claims])[order]
    starts = np.flatnonzero(firsts(hashes[order]))
    lengths = np.diff(starts, append=len(items))
    del hashes, order

    alone, shared = starts[lengths == 1], np.flatnonzero(lengths > 1)
    shared = shared[np.lexsort((items[starts[shared]], owners[starts[shared]]))]  # Reads the first store in order.

    def tasks() -> Iterator[list[tuple[Path, Array]]]:
        for first in range(0, len(shared), _BATCH):
            report(Progress("Merging sources", first / len(shared), first))
            chosen = shared[first : first + _BATCH]
            places = spans(starts[chosen], lengths[chosen])
            chosen_items, chosen_owners = items[places], owners[places]
            yield [(store.file.path, chosen_items[chosen_owners == number]) for number, store in enumerate(stores)]

    part = _new_part(job, tuple(source.store for source in sources))
    merged_batches = job.workers.in_order(_merge_batch, tasks(), parallel=len(shared) > 3 * _BATCH)
    selections = [_write_store(folder / part.merged, merged_batches)]
    for number, store in enumerate(stores):
        unshared = np.sort(items[alone[owners[alone] == number]])
        records = unshared[store.kinds[unshared] == Kind.RECORD]
        selections.append(Selection(store.file.path, records, _items(store, Kind.PERSON)))
    touched = {source.store: in_store.hashes for source, in_store in zip(sources, claims, strict=True)}
    build_segment(folder / part.segment, selections, touched, job.new_scratch(), job.workers, report)
    report(Progress("Linking preprints"))
    write_links(folder / part.joins, Segment(folder / part.segment))
    return part


class OverlaySources:
    """The stores of a library's sources, as the overlay reads them: the small ones whole, the large ones by key."""

    def __init__(self, folder: Folder, sources: Sequence[Source]) -> None:
        self.folder = folder
        self._small = {source.store: Store(folder / source.store) for source in sources if not source.large}
        self._large = {source.store: Store(folder / source.store) for source in sources if source.large}

    def _in_large(self, hashes: Array) -> list[tuple[Store, Array]]:
        return [(store, store.keys.join(hashes)[1]) for store in self._large.values()]

    def small_records(self) -> list[Publication]:
        """Every record that a small source speaks of, merged with what the large ones say of it."""
        claims = [(store, store.of_kind(*_PUBLICATIONS)) for store in self._small.values()]
        hashes = distinct(np.concatenate([hashes_of(()), *(found.hashes for _, found in claims)]))
        return _merged([*((store, found.ids) for store, found in claims), *self._in_large(hashes)])

    def large_records(self, keys: set[str], besides: Sequence[Publication]) -> list[Publication]:
        """The records that the large sources have under these keys, without those among `besides`."""
        wanted = keys.difference(record.key for record in besides)
        return _merged(self._in_large(distinct(hashes_of(wanted))))

    def people(self) -> list[Claim]:
        """What the small sources say of people."""
        people: list[Claim] = []
        for store in self._small.values():
            people += store.claims(_items(store, Kind.PERSON).tolist())
        return people

    def holding(self, keys: set[str]) -> set[str]:
        """Those of the keys under which some source has a record."""
        listed = list(keys)
        hashes = hashes_of(listed)
        held: set[str] = set()
        for store in (*self._small.values(), *self._large.values()):
            places, items = store.keys.join(hashes)
            held.update(listed[place] for place in places[store.kinds[items] == Kind.RECORD].tolist())
        return held

    def entries_with_files(self) -> Iterator[tuple[str, Publication]]:
        """Each record of a small source that has no dblp key, after the file that it was read from."""
        for store in self._small.values():
            items = _items(store, Kind.RECORD).tolist()
            for item, record in zip(items, store.records(items), strict=True):
                if record.is_local:
                    yield store.file_of(item), record

    def keys_by_source(self, rows: Sequence[Publication]) -> dict[str, Array]:
        """For each store, the hashes of the rows that it speaks of: under their own key, or a linked entry's."""
        linked = [(entry.key, row.key) for row in rows if row.linked for entry in row.linked]
        row_hashes = hashes_of([row.key for row in rows] + [row_key for _, row_key in linked])
        claimed = np.concatenate([row_hashes[: len(rows)], hashes_of([key for key, _ in linked])])
        stores = self._small | self._large
        return {name: distinct(row_hashes[store.keys.join(claimed)[0]]) for name, store in stores.items()}


def write_overlay(
    job: Job,
    sources: OverlaySources,
    base: Part | None,
    records: Sequence[Publication],
    inputs: tuple[str, ...],
    report: Report,
) -> Part:
    """Index these records, which mask those of the same keys in the base, and the people of the small sources."""
    folder, people, touched = sources.folder, sources.people(), sources.keys_by_source(records)
    part = _new_part(job, inputs)
    path = _write_store(folder / part.merged, iter([pack([*records, *people])])).store
    everything = np.arange(len(records) + len(people), dtype=np.uint32)
    selection = Selection(path, everything[: len(records)], everything[len(records) :])
    build_segment(folder / part.segment, [selection], touched, job.new_scratch(), job.workers, report)
    write_joins(folder / part.joins, [Segment(folder / built.segment) for built in (base, part) if built])
    return part


def _new_part(job: Job, inputs: tuple[str, ...]) -> Part:
    return Part(
        job.new_file("index", "segment"), job.new_file("index", "store"), job.new_file("index", "joins"), inputs
    )
