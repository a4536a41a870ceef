"""Store a source's citation counts, and lay them beside the rows of a segment."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

import numpy as np

from offprint.core.catalog.index.folding import fold_each
from offprint.core.catalog.index.importance import STEPS, UNKNOWN, CountStore, write_importance
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import arxiv_hash
from offprint.core.catalog.indexing.texts import TextCollector, Texts
from offprint.core.catalog.manifest import Counted
from offprint.core.catalog.storage.arrays import Array, ArrayWriter, RowIds
from offprint.core.catalog.storage.tables import NO_IDS, HashIndex, Strings, hash_of, hashes_of
from offprint.core.formats.citation_counts import CountTable

_TRUST_IN_ESTIMATES = 0.8  # Counts come most cited first, so a paper without one is probably not among those.


def write_count_tables(writer: ArrayWriter, tables: Sequence[CountTable]) -> Counted | None:
    """Write what `CountStore` reads, if there are any counts, and say what they are."""
    counts = [count for table in tables for count in table.counts]
    if not counts:
        return None
    writer.add("counts.citations", np.array([count.citations for count in counts], np.int32))
    keyed = [number for number, count in enumerate(counts) if count.key]
    HashIndex.of(hashes_of(counts[number].key for number in keyed), np.array(keyed)).save(writer, "counts.keys")
    hashes, numbers = [], []
    for number, count in enumerate(counts):
        if count.doi:
            hashes.append(hash_of(count.doi.lower()))
            numbers.append(number)
        if count.arxiv:
            hashes.append(arxiv_hash(count.arxiv))
            numbers.append(number)
    HashIndex.of(np.array(hashes, np.uint64), np.array(numbers)).save(writer, "counts.identifiers")

    abstracts = [count.abstract for count in counts if count.abstract]
    has_abstract = np.array([bool(count.abstract) for count in counts])
    writer.add("counts.abstract", np.where(has_abstract, np.cumsum(has_abstract) - 1, UNKNOWN).astype(np.int32))
    Strings.of([abstract.encode() for abstract in abstracts]).lists.save(writer, "abstracts")
    words = TextCollector()
    for start in range(0, len(abstracts), 1_000):
        words.add(Texts.of(fold_each(abstracts[start : start + 1_000])))
    words.index().save(writer, "abstracts")
    latest = max(tables, key=lambda table: table.day or date.min)
    return Counted(len(counts), len(abstracts), latest.provider, latest.day or date.today())


def write_counts(
    path: Path, index: Index, level: int, stores: Sequence[CountStore], renamed: Mapping[str, str]
) -> None:
    """Write what `Importance` reads, for the segment at `level`. `renamed` leads from dblp's old keys to today's."""
    segment, start = index.segments[level], index.starts[level]
    rows, versions = _with_versions(index, level)
    citations, store_of_row = np.full(segment.size, UNKNOWN, np.int32), np.zeros(segment.size, np.uint8)
    abstracts = np.full((2, segment.size if any(len(store.abstracts) for store in stores) else 0), UNKNOWN, np.int32)
    for number, store in enumerate(stores):
        found_rows, works = _works_of_rows(index, store, renamed, [level, *_levels_of(index, versions)])
        places, shared_works = HashIndex.of(found_rows.astype(np.uint64) + 1, works).join(
            versions.astype(np.uint64) + 1
        )
        is_here = (found_rows >= start) & (found_rows < start + segment.size)
        ids, works = (
            np.concatenate([found_rows[is_here], rows[places]]) - start,
            np.concatenate([works[is_here], shared_works]),
        )
        ascending = np.argsort(store.citations[works], kind="stable")  # Of a row's several counts, the last stays.
        ids, works = ids[ascending], works[ascending]
        citations[ids], store_of_row[ids] = store.citations[works], number
        has_abstract = store.abstract_of_work[works] != UNKNOWN
        abstracts[0, ids[has_abstract]], abstracts[1, ids[has_abstract]] = (
            number,
            store.abstract_of_work[works[has_abstract]],
        )

    counted = np.flatnonzero(citations != UNKNOWN)
    importance = (index.joins[level]["importance"] * np.float32(_TRUST_IN_ESTIMATES)).astype(np.uint8)
    importance[counted] = np.minimum(np.log1p(citations[counted]) * STEPS, 255)
    abstract_rows = np.flatnonzero(abstracts[0] != UNKNOWN)
    with ArrayWriter(path) as writer:
        write_importance(writer, segment, importance)
        writer.add("citations", citations)
        writer.add("store", store_of_row)
        writer.add("by_citations", counted[np.argsort(-citations[counted], kind="stable")].astype(np.uint32))
        writer.add("abstracts", np.array([abstract_rows, *abstracts[:, abstract_rows]], np.uint32))
        writer.finish({})


def _with_versions(index: Index, level: int) -> tuple[RowIds, RowIds]:
    """Rows of a segment, and beside each its preprint or its published version. Counts belong to the work."""
    preprints, papers = index.preprints
    rows, versions = np.concatenate([preprints, papers]), np.concatenate([papers, preprints])
    is_here = (rows >= index.starts[level]) & (rows < index.starts[level + 1])
    return rows[is_here].astype(np.int64), versions[is_here]


def _levels_of(index: Index, rows: RowIds) -> list[int]:
    return [level for level, places, _ in index.split(rows) if len(places)]


def _works_of_rows(
    index: Index, store: CountStore, renamed: Mapping[str, str], levels: Iterable[int]
) -> tuple[RowIds, Array]:
    """Rows of these segments, and beside each a work that has its key, DOI or arXiv number."""
    places, works = store.by_key.join(hashes_of(renamed))
    by_key = HashIndex.of(hashes_of(renamed.values())[places], works)
    rows, found = [NO_IDS.astype(np.int64)], [NO_IDS]
    for level in set(levels):
        segment = index.segments[level]
        for ours, theirs in ((segment.keys, store.by_key), (segment.keys, by_key), (segment.dois, store.by_identifier)):
            ids, works = ours.paired_with(theirs)
            rows.append(ids.astype(np.int64) + index.starts[level])
            found.append(works)
    return np.concatenate(rows), np.concatenate(found)
