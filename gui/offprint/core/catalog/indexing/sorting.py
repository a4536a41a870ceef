"""Put a segment's records in their default order, and write its other orders. `index.orders` defines them."""

import numpy as np

from offprint.core.catalog.index.orders import outlet_key
from offprint.core.catalog.indexing.columns import Columns
from offprint.core.catalog.indexing.name_lists import NameCollector
from offprint.core.catalog.indexing.texts import TextCollector, Texts
from offprint.core.catalog.storage.arrays import Array, ArrayWriter
from offprint.core.catalog.storage.tables import Strings, firsts, in_order
from offprint.core.records.text import fold


def rank_by_text(columns: Columns, name: str) -> None:
    """Replace the column of texts for one of `TEXT_ORDERS` by a column of their ranks."""
    columns.append(f"rank by {name}", text_ranks(columns.mapped(f"by {name}")))
    columns.drop(f"by {name}")


def write_text_order(writer: ArrayWriter, columns: Columns, name: str, default_order: Array) -> None:
    """Write one of `TEXT_ORDERS`, after `rank_by_text`."""
    _write_order(writer, name, columns.take(f"rank by {name}", default_order))


def write_cells(writer: ArrayWriter, columns: Columns, outlets: NameCollector) -> Array:
    """Write the cells and the orders by their parts, once titles are ranked. Returns the default order."""
    found, by_record = outlets.release()
    outlet_lines = [found[number].decode().split("\n") for number in range(len(found))]
    ranked = sorted(range(len(outlet_lines)), key=lambda number: outlet_key(*outlet_lines[number]))
    Strings.of([found[number] for number in ranked]).lists.save(writer, "outlets")
    outlet_words = TextCollector()
    outlet_words.add(Texts.of([fold(outlet_lines[number][0]) for number in ranked]))
    outlet_words.index().save(writer, "venue")

    years, types = columns.take("year").astype(np.int16), columns.take("type").astype(np.uint8)
    outlet = _inverse(np.array(ranked, np.intp))[by_record.values]
    order = in_order(columns.mapped("keys"))[1]
    order = order[_stable_order(columns.mapped("rank by title")[order])]
    cell = (9999 - years.astype(np.int64)) << 40 | outlet.astype(np.int64) << 8 | types
    order = order[_stable_order(_ranks(cell)[order])]

    starts = np.flatnonzero(firsts(cell[order]))
    writer.add("cell_edges", np.append(starts, len(order)).astype(np.uint32))
    lengths = np.diff(starts, append=len(order))
    for name, values in (("year", years), ("venue", outlet), ("type", types)):
        of_cells = values[order[starts]]
        writer.add(f"cell_{name}", of_cells)
        _write_order(writer, name, np.repeat(of_cells, lengths))
    return order


def _write_order(writer: ArrayWriter, name: str, ranks: Array) -> None:
    permutation = _stable_order(ranks)
    writer.add(f"order.{name}", permutation)
    writer.add(f"rank.{name}", _inverse(permutation))


def _stable_order(ranks: Array) -> Array:
    """A stable argsort of numbers below 2**32. Sorting plain values is vectorised, and many times faster."""
    packed = ranks.astype(np.uint64)
    packed <<= np.uint64(32)
    packed |= np.arange(len(ranks), dtype=np.uint32)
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


def text_ranks(texts: Array) -> Array:
    """Numbers that order and tie as texts of one width, eight bytes or more, do.

    Each round sorts the rows that still tie by one 64-bit number: their rank so far, and as many more bytes as fit.
    """
    ranks = np.zeros(len(texts), np.uint32)
    tied = np.arange(len(texts), dtype=np.uint32)
    tie_starts = np.zeros(len(texts), np.uint32)  # Beside `tied`: the place of its tie's first row among all rows.
    compared = 0
    while len(tied):
        count = min((64 - int(tie_starts[-1]).bit_length()) // 8, texts.itemsize - compared)
        keys = _bytes_as_numbers(texts, tied, compared, count)
        if count < 8:
            keys |= tie_starts.astype(np.uint64) << np.uint64(8 * count)
        compared += count
        order = np.argsort(keys)
        tied, keys = tied[order], keys[order]
        del order
        starts_tie = firsts(keys)
        tie_starts += _start_of_run(starts_tie) - _start_of_run(firsts(tie_starts))
        is_alone = starts_tie & np.append(starts_tie[1:], True)
        has_ended = (keys.astype(np.uint8) == 0) | (compared == texts.itemsize)
        is_ranked = is_alone | has_ended
        ranks[tied[is_ranked]] = tie_starts[is_ranked]
        tied, tie_starts = tied[~is_ranked], tie_starts[~is_ranked]
    return ranks


def _bytes_as_numbers(texts: Array, rows: Array, first: int, count: int) -> Array:
    """For each of the rows, `count` bytes of its text from `first` on, as a number that sorts as they do."""
    start = min(first, texts.itemsize - 8)
    eight_bytes: Array = np.ndarray(len(texts), ">u8", texts, start, texts.strides)
    numbers = eight_bytes[rows].astype(np.uint64)
    numbers <<= np.uint64(8 * (first - start))
    numbers >>= np.uint64(64 - 8 * count)
    return numbers


def _start_of_run(starts_run: Array) -> Array:
    """For each place, the nearest marked place at or before it."""
    places = np.arange(len(starts_run), dtype=np.uint32)
    places[~starts_run] = 0
    return np.maximum.accumulate(places, out=places)
