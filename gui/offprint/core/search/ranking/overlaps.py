"""Find the rows that stand in several long lists, without a counter for every row of the segment."""

from collections.abc import Iterable, Sequence

import numpy as np

from offprint.core.catalog.storage.arrays import Array, RowIds
from offprint.core.catalog.storage.tables import distinct, firsts


def heaviest_rows(
    lists: Sequence[RowIds], weights: Sequence[int], size: int, least_share: float
) -> tuple[RowIds, Array]:
    """The rows that weigh more than `least_share` of the heaviest, ascending, and their weights.

    A row weighs as much as the lists that hold it, however often each does. Rows are numbered below `size`.
    """
    # An entry is a row with its list's number in the lowest bits, so sorting brings a row's entries together.
    list_bits = len(lists).bit_length()
    entry_type = np.promote_types(np.uint32, np.min_scalar_type(size << list_bits))

    def entries(numbers: Iterable[int]) -> Array:
        chosen = [(number, lists[number]) for number in numbers]
        joined, start = np.empty(sum(len(rows) for _, rows in chosen), entry_type), 0
        for number, rows in chosen:
            part = joined[start : start + len(rows)]
            np.left_shift(rows, list_bits, out=part, dtype=entry_type, casting="unsafe")
            part |= number
            start += len(rows)
        return joined

    def weighed(chosen: Array) -> tuple[RowIds, Array]:
        chosen = distinct(chosen)
        rows, numbers = chosen >> list_bits, chosen & (1 << list_bits) - 1
        starts = np.flatnonzero(firsts(rows))
        return rows[starts].astype(np.intp), np.add.reduceat(np.array(weights, np.intp)[numbers], starts)

    # Nearly all rows are in one list alone. They are weighed only if that list is heavy enough by itself.
    ordered = entries(range(len(lists)))
    ordered.sort()
    repeats = np.flatnonzero((ordered[1:] ^ ordered[:-1]) < (1 << list_bits))
    shared = np.concatenate([ordered[repeats], ordered[repeats + 1]])
    filled_weights = [weight for weight, rows in zip(weights, lists, strict=True) if len(rows)]
    least = int(least_share * max([int(weighed(shared)[1].max(initial=0)), *filled_weights]))
    heavy_lists = [number for number, weight in enumerate(weights) if weight > least]
    rows, sums = weighed(np.concatenate([shared, entries(heavy_lists)]))
    return rows[sums > least], sums[sums > least]
