"""Merge the sources by key, and build the two segments from them.

The base holds the large sources. The overlay holds, merged, every record that a small source or a
correction touches, so a small change never rebuilds the base.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from offprint.core.index.segment import Segment
from offprint.core.indexing.build import Selection, build_segment
from offprint.core.indexing.joins import write_joins, write_links
from offprint.core.library.folder import Folder, Job, Part, Source
from offprint.core.records.merge import Correction, correct, merge
from offprint.core.records.model import Publication
from offprint.core.records.order_evidence import improve_guesses
from offprint.core.storage.arrays import Array, ArrayWriter
from offprint.core.storage.store import Kind, Packed, Store, StoreWriter, pack
from offprint.core.storage.tables import NO_IDS, distinct, firsts, hashes_of, spans
from offprint.core.system.progress import Progress, Report

_PUBLICATIONS = (Kind.RECORD, Kind.SUPPLEMENT)
_BATCH = 10_000


def _items(store: Store, kind: Kind) -> Array:
    return np.flatnonzero(store.kinds == kind).astype(np.uint32)


def _merged(wanted: Sequence[tuple[Store, Array]]) -> list[Publication]:
    claims: dict[str, list[Publication]] = {}
    for store, items in wanted:
        for claim in store.records(np.sort(items).tolist()):
            claims.setdefault(claim.key, []).append(claim)
    return [record for own in claims.values() if (record := merge(own)).title]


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
    """A record that only one claim speaks of stays where it is stored; the others are merged into a new store."""
    stores = [Store(folder / source.store) for source in sources]
    claims = [store.of_kind(*_PUBLICATIONS) for store in stores]
    hashes = np.concatenate([own.hashes for own in claims])
    order = np.argsort(hashes, kind="stable")
    owners = np.repeat(np.arange(len(stores), dtype=np.uint8), [len(own.ids) for own in claims])[order]
    items = np.concatenate([own.ids for own in claims])[order]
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
            yield [(store.file.path, items[places[owners[places] == n]]) for n, store in enumerate(stores)]

    part = _new_part(job, tuple(source.store for source in sources))
    selections = [
        _write_store(folder / part.merged, job.workers.in_order(_merge_batch, tasks(), len(shared) > 3 * _BATCH))
    ]
    for number, store in enumerate(stores):
        own = np.sort(items[alone[owners[alone] == number]])
        selections.append(Selection(store.file.path, own[store.kinds[own] == Kind.RECORD], _items(store, Kind.PERSON)))
    touched = {source.store: own.hashes for source, own in zip(sources, claims, strict=True)}
    build_segment(folder / part.segment, selections, touched, job.new_scratch(), job.workers, report)
    report(Progress("Linking preprints"))
    write_links(folder / part.joins, Segment(folder / part.segment))
    return part


def build_overlay(
    folder: Folder,
    job: Job,
    sources: Sequence[Source],
    base: Part | None,
    corrections: Mapping[str, Correction],
    inputs: tuple[str, ...],
    report: Report,
) -> Part:
    stores = {source: Store(folder / source.store) for source in sources}
    small = [store for source, store in stores.items() if not source.large]
    keys = distinct(
        np.concatenate([hashes_of(corrections), *(store.of_kind(*_PUBLICATIONS).hashes for store in small)])
    )
    wanted, touched = [], {}
    for source, store in stores.items():
        if source.large:
            places, items = store.keys.join(keys)
            touched[source.store] = distinct(keys[places])
        else:
            own = store.of_kind(*_PUBLICATIONS)
            items, touched[source.store] = own.ids, own.hashes
        wanted.append((store, items))
    records = improve_guesses(_merged(wanted))
    records = [correct(record, corrections[record.key]) if record.key in corrections else record for record in records]
    people = [person for store in small for person in store.claims(_items(store, Kind.PERSON).tolist())]

    part = _new_part(job, inputs)
    path = _write_store(folder / part.merged, iter([pack([*records, *people])])).store
    everything = np.arange(len(records) + len(people), dtype=np.uint32)
    selection = Selection(path, everything[: len(records)], everything[len(records) :])
    build_segment(folder / part.segment, [selection], touched, job.new_scratch(), job.workers, report)
    write_joins(folder / part.joins, [Segment(folder / own.segment) for own in (base, part) if own])
    return part


def _new_part(job: Job, inputs: tuple[str, ...]) -> Part:
    return Part(
        job.new_file("index", "segment"), job.new_file("index", "store"), job.new_file("index", "joins"), inputs
    )
