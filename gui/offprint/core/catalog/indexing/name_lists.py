"""Number the millions of names in a segment by sorting their hashes. A dictionary takes several times as long."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from offprint.core.catalog.indexing.columns import Columns
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import Lists, Strings, firsts, in_order, offsets_of


@dataclass(frozen=True)
class NameLists:
    """A batch of lists of names, as a worker hands it on."""

    counts: Array  # How many names each list has.
    hashes: Array  # One a name, as are `sizes`.
    sizes: Array
    letters: Array  # All the names, joined.

    @classmethod
    def of(cls, names: Sequence[bytes], counts: Sequence[int]) -> Self:
        return cls(
            np.array(counts, np.uint32),
            np.fromiter(map(xxh3_64_intdigest, names), np.uint64, len(names)),
            np.fromiter(map(len, names), np.uint32, len(names)),
            np.frombuffer(b"".join(names), np.uint8),
        )


class NameCollector:
    """Joins batches of lists of names, which wait among `columns` under a label."""

    def __init__(self, columns: Columns, label: str) -> None:
        self._columns = columns
        self._label = label
        self.add(NameLists.of([], []))

    def add(self, batch: NameLists) -> None:
        for part, values in vars(batch).items():
            self._columns.append(f"{self._label} {part}", values)

    def take_in(self, other: "NameCollector") -> None:
        """Add another collector's lists after these."""
        for part in fields(NameLists):
            self._columns.append(f"{self._label} {part.name}", other._columns.take(f"{other._label} {part.name}"))

    def release(self) -> tuple[Strings, Lists]:
        """The distinct names in the order that they first came, and each list as numbers of those."""
        columns, label = self._columns, self._label
        numbers, first_places = _number(columns.mapped(f"{label} hashes"))
        columns.drop(f"{label} hashes")
        all_names = Lists(offsets_of(columns.take(f"{label} sizes")), columns.mapped(f"{label} letters"))
        names = Strings(all_names.select(first_places))
        del all_names
        columns.drop(f"{label} letters")
        return names, Lists(offsets_of(columns.take(f"{label} counts")), numbers)


def _number(hashes: Array) -> tuple[Array, Array]:
    """A number for each hash, counted in the order that they first come, and where each number first stands."""
    hashes, order = in_order(hashes)
    starts = np.flatnonzero(firsts(hashes))
    del hashes
    first_places = order[starts]
    by_first_place = np.argsort(first_places)
    number_of_run = np.empty(len(starts), np.uint32)
    number_of_run[by_first_place] = np.arange(len(starts))
    numbers = np.empty(len(order), np.uint32)
    numbers[order] = np.repeat(number_of_run, np.diff(starts, append=len(order)))
    return numbers, first_places[by_first_place]
