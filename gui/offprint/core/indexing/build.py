"""Build a segment: an immutable index over chosen records of some stores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.orders import TEXT_ORDERS, outlet_key
from offprint.core.index.word_index import Span, WordIndex
from offprint.core.indexing import extract
from offprint.core.indexing.identities import write_people
from offprint.core.indexing.texts import TextCollector, Texts
from offprint.core.records.text import words
from offprint.core.storage.arrays import Array, ArrayWriter
from offprint.core.storage.tables import NO_IDS, HashIndex, Lists, Strings, firsts, spans
from offprint.core.system.progress import Progress, Report
from offprint.core.system.workers import Workers

_BATCH = 10_000
_PARALLEL_FROM = 50_000
_LEAST_COMMON = 50_000  # A prefix in more rows than this, and than one in 24, gets a stored bitmap.


@dataclass(frozen=True)
class Selection:
    """The items of one store that the segment takes."""

    store: Path
    records: Array
    people: Array


class _Columns:
    """Columns that wait on disk, since together they would not fit in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._types: dict[str, np.dtype[np.generic]] = {}

    def _path(self, name: str) -> Path:
        return self._folder / name.encode().hex()  # Windows allows no file the name of the column `sign *`.

    def append(self, name: str, values: Array) -> None:
        self._types[name] = values.dtype
        with self._path(name).open("ab") as file:
            file.write(values.tobytes())

    def take(self, name: str) -> Array:
        if name not in self._types:
            return np.zeros(0, np.uint64)
        values = np.fromfile(self._path(name), self._types[name])
        self._path(name).unlink()
        return values


def _batches(selections: Sequence[Selection], items: Callable[[Selection], Array]) -> Iterator[tuple[Path, Array]]:
    for selection in selections:
        for start in range(0, len(items(selection)), _BATCH):
            yield selection.store, items(selection)[start : start + _BATCH]


def build_segment(
    path: Path,
    selections: Sequence[Selection],
    sources: dict[str, Array],
    scratch: Path,
    workers: Workers,
    report: Report,
) -> None:
    """Write a segment. `sources` gives, for each source, the sorted hashes of the keys that it says something of."""
    size = sum(len(selection.records) for selection in selections)
    parallel = size >= _PARALLEL_FROM
    columns = _Columns(scratch)
    titles, names, outlets, aliases = TextCollector(), TextCollector(), TextCollector(), TextCollector()
    aliases.number = names.number
    done = 0
    for part in workers.in_order(extract.record_columns, _batches(selections, lambda chosen: chosen.records), parallel):
        titles.add(part.titles)
        names.add(part.names)
        outlets.add(part.outlets)
        for name, values in {**part.columns, "pids": part.pids}.items():
            columns.append(name, values)
        done += len(part.titles.lengths)
        report(Progress("Indexing", done / size, done))
    people = _batches(selections, lambda chosen: chosen.people)
    for described in workers.in_order(extract.person_columns, people, parallel):
        aliases.add(described.names)
        columns.append("alias pids", described.pids)

    def step(fraction: float) -> None:
        report(Progress("Sorting", fraction))

    with ArrayWriter(path) as writer:
        step(0.0)
        name_list, signed = names.release()
        name_table = Strings.of(name_list)
        name_words = TextCollector()
        batches = (name_list[start : start + 5 * _BATCH] for start in range(0, len(name_list), 5 * _BATCH))
        for texts, hashes in workers.in_order(extract.name_columns, batches, len(name_list) > 10 * _PARALLEL_FROM):
            name_words.add(texts)
            columns.append("name hashes", hashes)
        name_list.clear()
        workers.close()  # Their memory is needed now.

        step(0.15)
        order = _write_orders(writer, columns, outlets)
        step(0.5)
        stores = np.repeat(np.arange(len(selections), dtype=np.uint8), [len(chosen.records) for chosen in selections])
        writer.add("stores", stores[order])
        writer.add("items", np.concatenate([NO_IDS, *(chosen.records for chosen in selections)])[order])
        tags = {flag: np.flatnonzero(columns.take(flag)[order]) for flag in extract.FLAGS}
        keys = HashIndex.of(columns.take("keys")[order])
        keys.save(writer, "keys")
        tags |= {f"source {name}": keys.ids_under(hashes) for name, hashes in sources.items()}
        writer.add("tags", np.array([bitmaps.from_ids(ids, size) for ids in tags.values()]))
        tag_names = list(tags)
        del keys, tags
        _write_identifiers(writer, columns.take("dois")[order], columns.take("arxiv")[order])
        for name in ("titles", "cite_keys", "parents"):
            HashIndex.of(columns.take(name)[order]).save(writer, name)

        step(0.6)
        index = titles.index(order)
        index.save(writer, "title")
        common = {"title": _write_common(writer, "title", index, index.postings.offsets, index.holding, size)}

        step(0.75)
        pids = columns.take("pids")[spans(signed.offsets[order], signed.lengths(order))]
        signed = signed.select(order)
        name_table.lists.save(writer, "names")
        index = name_words.index()
        index.save(writer, "author")
        common["author"] = _write_signed(writer, index, signed, size)
        del index
        step(0.85)
        write_people(
            writer,
            name_table,
            columns.take("name hashes"),
            signed,
            pids,
            aliases.release()[1],
            columns.take("alias pids"),
        )
        stores_used = [f"{chosen.store.parent.name}/{chosen.store.name}" for chosen in selections]
        writer.finish({"size": size, "stores": stores_used, "tags": tag_names, "common": common})


def _write_identifiers(writer: ArrayWriter, dois: Array, arxiv_numbers: Array) -> None:
    """Write the table of DOIs, which holds arXiv numbers too. Each array has a hash, or 0, for every row."""
    on_arxiv = np.flatnonzero(arxiv_numbers)
    rows = np.concatenate([np.arange(len(dois), dtype=np.uint32), on_arxiv.astype(np.uint32)])
    HashIndex.of(np.concatenate([dois, arxiv_numbers[on_arxiv]]), rows).save(writer, "dois")


def _write_orders(writer: ArrayWriter, columns: _Columns, outlets: TextCollector) -> Array:
    """Write the cells and every sort order. Returns the default order, which gives each row its id."""
    found, by_record = outlets.release()
    outlet_lines = [text.decode().split("\n") for text in found]
    ranked = sorted(range(len(outlet_lines)), key=lambda number: outlet_key(*outlet_lines[number]))
    Strings.of([found[number] for number in ranked]).lists.save(writer, "outlets")
    outlet_words = TextCollector()
    outlet_words.add(Texts.of([words(outlet_lines[number][0]) for number in ranked]))
    outlet_words.index().save(writer, "venue")

    years, types = columns.take("year").astype(np.int16), columns.take("type").astype(np.uint8)
    outlet = _inverse(np.array(ranked, np.intp))[by_record.values]
    hashes = columns.take("keys")
    columns.append("keys", hashes)
    order = np.argsort(hashes)
    title_ranks = _text_ranks(columns.take("by title"))
    order = order[_stable_order(title_ranks[order])]
    cell = (9999 - years.astype(np.int64)) << 40 | outlet.astype(np.int64) << 8 | types
    order = order[_stable_order(_ranks(cell)[order])]

    starts = np.flatnonzero(firsts(cell[order]))
    writer.add("cell_edges", np.append(starts, len(order)).astype(np.uint32))
    for name, values in (("year", years), ("venue", outlet), ("type", types)):
        writer.add(f"cell_{name}", values[order[starts]])
        _write_order(writer, name, values[order])
    for name in TEXT_ORDERS:
        ranks = title_ranks if name == "title" else _text_ranks(columns.take(f"by {name}"))
        _write_order(writer, name, ranks[order])
        del ranks
    return order


def _write_order(writer: ArrayWriter, name: str, ranks: Array) -> None:
    permutation = _stable_order(ranks)
    writer.add(f"order.{name}", permutation)
    writer.add(f"rank.{name}", _inverse(permutation))


def _stable_order(ranks: Array) -> Array:
    """A stable argsort of numbers below 2**32. Sorting plain values is vectorised, and many times faster."""
    packed = ranks.astype(np.uint64) << np.uint64(32) | np.arange(len(ranks), dtype=np.uint64)
    packed.sort()
    return packed.astype(np.uint32)


def _inverse(permutation: Array) -> Array:
    inverse = np.empty(len(permutation), np.uint32)
    inverse[permutation] = np.arange(len(permutation), dtype=np.uint32)
    return inverse


def _ranks(values: Array) -> Array:
    """Numbers that order and tie as the values do."""
    order = np.argsort(values)
    ranks = np.empty(len(values), np.uint32)
    ranks[order] = np.cumsum(firsts(values[order]), dtype=np.uint32)
    return ranks


def _text_ranks(texts: Array) -> Array:
    """Numbers that order and tie as fixed-width texts do. Eight bytes are compared at a time, where rows still tie."""
    if not len(texts):
        return NO_IDS
    pieces = texts.view(">u8").reshape(len(texts), -1)
    ranks = np.zeros(len(texts), np.uint32)  # The position of the first row of each tie.
    tied = np.arange(len(texts), dtype=np.uint32)
    for column in range(pieces.shape[1]):
        piece = pieces[tied, column].astype(np.uint64)
        order = np.argsort(piece)
        order = order[_stable_order(ranks[tied[order]])]
        tied, piece = tied[order], piece[order]
        old_tie = firsts(ranks[tied])
        new_tie = old_tie | firsts(piece)
        places = np.arange(len(tied), dtype=np.uint32)
        ranks[tied] += np.maximum.accumulate(places * new_tie) - np.maximum.accumulate(places * old_tie)
        alone = new_tie & np.append(new_tie[1:], True)
        text_goes_on = piece & np.uint64(255) != 0
        tied = tied[~alone & text_goes_on]
        if not len(tied):
            break
    return ranks


def _write_signed(writer: ArrayWriter, index: WordIndex, signed: Lists, size: int) -> list[Span]:
    """Write the rows that each name signed, and bitmaps for the commonest prefixes of names. Returns their spans."""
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
    common = index.common_spans(weights, max(size // 24, _LEAST_COMMON))
    for number, span in enumerate(common):
        writer.add(f"{name}.common.{number}", bitmaps.from_ids(rows(span), size))
    return common
