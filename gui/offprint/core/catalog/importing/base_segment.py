"""Merge the large sources by key, and build the base segment from them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.indexing.build import build_segment
from offprint.core.catalog.indexing.collector import Collector, Selection
from offprint.core.catalog.indexing.joins import write_joins
from offprint.core.catalog.manifest import Part, Source
from offprint.core.catalog.source_stores import NO_HASHES, merged_records
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.store import Kind, Packed, Store, pack, write_store
from offprint.core.catalog.storage.tables import NO_IDS, firsts, spans
from offprint.core.progress import Progress, Report
from offprint.core.system.workers import Workers

_PUBLICATIONS = (Kind.RECORD, Kind.SUPPLEMENT)
_BATCH = 10_000


def _merge_batch(wanted: list[tuple[Path, Array]]) -> Packed:
    return pack(merged_records((Store(path), items) for path, items in wanted))


def build_base(folder: Folder, job: Job, sources: Sequence[Source], report: Report) -> Part:
    """Index the large sources."""
    stores = [Store(folder / source.store) for source in sources]
    part = job.new_part(tuple(source.store for source in sources))
    selections = _merged(stores, folder / part.merged, job.workers, report)
    collector, job.collector = job.collector, None
    if not collector or not collector.has_only(selections):  # Some of what was read has been merged since.
        collector = Collector(job.new_scratch())
    touched = {source.store: store.keys.hashes for source, store in zip(sources, stores, strict=True)}
    build_segment(folder / part.segment, selections, touched, collector, job.workers, report)
    report(Progress("Linking preprints"))
    write_joins(folder / part.joins, None, Segment(folder / part.segment), NO_HASHES)
    return part


def _merged(stores: Sequence[Store], path: Path, workers: Workers, report: Report) -> list[Selection]:
    """Where each record and person is. A record with one claim stays in its store; others go, merged, to `path`."""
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

    merged_batches = workers.in_order(_merge_batch, tasks(), parallel=len(shared) > 3 * _BATCH)
    merged_count = write_store(path, merged_batches)
    selections = [Selection(path, np.arange(merged_count, dtype=np.uint32), NO_IDS)]
    for number, store in enumerate(stores):
        unshared = np.sort(items[alone[owners[alone] == number]])
        records = unshared[store.kinds[unshared] == Kind.RECORD]
        selections.append(Selection(store.file.path, records, store.items(Kind.PERSON)))
    return selections
