"""Build a segment: an immutable index over chosen records of some stores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.orders import TEXT_ORDERS
from offprint.core.catalog.index.word_index import Span, WordIndex
from offprint.core.catalog.indexing import extract, sorting
from offprint.core.catalog.indexing.collector import Collector, Selection
from offprint.core.catalog.indexing.columns import Columns
from offprint.core.catalog.indexing.identities import write_people
from offprint.core.catalog.indexing.texts import TextCollector
from offprint.core.catalog.storage.arrays import Array, ArrayWriter
from offprint.core.catalog.storage.tables import NO_IDS, HashIndex, Lists, Strings, spans
from offprint.core.progress import Progress, Report
from offprint.core.system.workers import Workers

_NAMES_A_BATCH = 50_000
# A prefix gets a stored bitmap if it is in more rows than `_LEAST_COMMON`, and than one in so many.
_LEAST_COMMON = 50_000
_COMMON_ONE_IN = {"title": 24, "author": 64}  # The rows of names take about three times as long to gather.


@contextmanager
def _second_thread() -> Iterator[Executor]:
    """Runs jobs in turn beside this thread, as NumPy lets it. A third thread would take too much memory."""
    executor = ThreadPoolExecutor(1)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def build_segment(
    path: Path,
    selections: Sequence[Selection],
    sources: dict[str, Array],
    collector: Collector,
    workers: Workers,
    report: Report,
) -> None:
    """Write a segment. `sources` gives, for each source, the sorted hashes of the keys that it says something of.

    The collector may hold some of the selected records and people already, and no others.
    """
    size = sum(len(selection.records) for selection in selections)
    collector.complete(selections, workers, report)
    columns, titles = collector.columns, collector.titles

    def step(fraction: float) -> None:
        report(Progress("Sorting", fraction))

    with ArrayWriter(path) as writer, _second_thread() as second_thread:
        step(0.0)
        later_orders = [name for name in TEXT_ORDERS if name != "title"]
        jobs = [second_thread.submit(sorting.rank_by_text, columns, name) for name in later_orders]
        collector.names.take_in(collector.aliases)
        name_table, name_lists = collector.names.release()
        signed, aliases = name_lists.part(0, size), name_lists.part(size, len(name_lists))
        del name_lists
        name_words = _name_words(name_table, columns, workers)
        workers.close()  # Their memory is needed now.

        step(0.3)
        author_index = second_thread.submit(name_words.index)
        sorting.rank_by_text(columns, "title")
        order = sorting.write_cells(writer, columns, collector.outlets)
        _write_places(writer, selections, collector, order)
        name_table.lists.save(writer, "names")
        pid_starts = signed.offsets[order]
        signed = signed.select(order)

        # The titles and the people each take much memory, so only small jobs run beside them.
        step(0.55)
        common_authors = second_thread.submit(_write_authors, writer, author_index.result(), signed, size)
        del author_index
        tag_names = second_thread.submit(_write_lookups, writer, columns, order, sources)
        jobs += [second_thread.submit(sorting.write_text_order, writer, columns, name, order) for name in TEXT_ORDERS]
        common = {"title": _write_titles(writer, titles.index(order), size), "author": common_authors.result()}
        writer.add("title.cases", titles.tallies)

        step(0.8)
        pids = columns.take("pids", spans(pid_starts, np.diff(signed.offsets)))
        write_people(writer, name_table, columns.take("name hashes"), signed, pids, aliases, columns.take("alias pids"))
        for job in jobs:
            job.result()
        stores_used = [f"{chosen.store.parent.name}/{chosen.store.name}" for chosen in selections]
        writer.finish({"size": size, "stores": stores_used, "tags": tag_names.result(), "common": common})


def _write_places(writer: ArrayWriter, selections: Sequence[Selection], collector: Collector, order: Array) -> None:
    """Write where each row's record is: the number of its store, and of its item there."""
    paths = [selection.store for selection in selections]
    stores = np.array([paths.index(path) for path, _ in collector.records], np.uint8)
    writer.add("stores", np.repeat(stores, [len(items) for _, items in collector.records])[order])
    writer.add("items", np.concatenate([NO_IDS, *(items for _, items in collector.records)])[order])


def _name_words(names: Strings, columns: Columns, workers: Workers) -> TextCollector:
    """The words of each name. Their hashes go to `columns`."""
    step, name_words = _NAMES_A_BATCH, TextCollector()
    batches = (names.lists.part(start, start + step) for start in range(0, len(names), step))
    for texts, hashes in workers.in_order(extract.name_columns, batches, len(names) > 2 * step):
        name_words.add(texts)
        columns.append("name hashes", hashes)
    return name_words


def _write_lookups(writer: ArrayWriter, columns: Columns, order: Array, sources: dict[str, Array]) -> list[str]:
    """Write the tables that find rows by a hash, and a bitmap for each tag. Returns the tags' names."""
    keys = HashIndex.of(columns.take("keys", order))
    keys.save(writer, "keys")
    tags = {flag: bitmaps.from_ids(np.flatnonzero(columns.take(flag, order)), len(order)) for flag in extract.FLAGS}
    for name, hashes in sources.items():
        tags[f"source {name}"] = bitmaps.from_ids(keys.ids_under(hashes), len(order))
    writer.add("tags", np.array(list(tags.values())))
    del keys
    writer.add("name_words", columns.take("name words", order))
    _write_identifiers(writer, columns.take("dois", order), columns.take("arxiv", order))
    for name in ("titles", "cite_keys", "parents"):
        HashIndex.of(columns.take(name, order)).save(writer, name)
    return list(tags)


def _write_identifiers(writer: ArrayWriter, dois: Array, arxiv_numbers: Array) -> None:
    """Write the table of DOIs, which holds arXiv numbers too. Each array has a hash, or 0, for every row."""
    on_arxiv = np.flatnonzero(arxiv_numbers)
    rows = np.concatenate([np.arange(len(dois), dtype=np.uint32), on_arxiv.astype(np.uint32)])
    HashIndex.of(np.concatenate([dois, arxiv_numbers[on_arxiv]]), rows).save(writer, "dois")


def _write_titles(writer: ArrayWriter, index: WordIndex, size: int) -> list[Span]:
    """Write the words of the titles, and bitmaps for their commonest prefixes. Returns the spans of those."""
    index.save(writer, "title")
    return _write_common(writer, "title", index, index.postings.offsets, index.holding, size)


def _write_authors(writer: ArrayWriter, index: WordIndex, signed: Lists, size: int) -> list[Span]:
    """As `_write_titles` for the words of names, with the rows that each name signed."""
    index.save(writer, "author")
    rows = signed.inverted(len(index.texts))
    rows.save(writer, "signed")
    rows_before_posting = np.concatenate([[0], np.cumsum(rows.lengths(index.postings.values), dtype=np.int64)])
    weights = rows_before_posting[index.postings.offsets]
    del rows_before_posting
    return _write_common(writer, "author", index, weights, lambda span: rows.gather(index.holding(span)), size)


def _write_common(
    writer: ArrayWriter, name: str, index: WordIndex, weights: Array, rows: Callable[[Span], Array], size: int
) -> list[Span]:
    """Write a bitmap for each common span of words, and return the spans."""
    common = index.common_spans(weights, max(size // _COMMON_ONE_IN[name], _LEAST_COMMON))
    for number, span in enumerate(common):
        writer.add(f"{name}.common.{number}", bitmaps.from_ids(rows(span), size))
    return common
