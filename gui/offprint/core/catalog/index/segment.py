"""One immutable part of the index, mapped into memory.

Row ids follow the default order, so the rows of one year, outlet and type are a run of ids: a cell.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.word_index import Span, WordIndex
from offprint.core.catalog.storage.arrays import Array, ArrayFile, Bitmap, Marks, RowIds
from offprint.core.catalog.storage.store import Store
from offprint.core.catalog.storage.tables import NO_IDS, HashIndex, Lists, Strings, spans
from offprint.core.records.model import Publication

TEXT_FIELDS = ("title", "author", "venue")
_FEW_ROWS, _REMEMBERED_ROWS = 32, 512
_FEW_IN_OUTLETS = 256  # One row in this many.


def _record(stores: Sequence[Store], store_of: Array, item_of: Array, row: int) -> Publication:
    return next(stores[int(store_of[row])].records((int(item_of[row]),)))


class Segment:
    """The records of some stores as numbered rows, with their words, people, cells and sort orders."""

    def __init__(self, path: Path) -> None:
        file = self.file = ArrayFile(path)
        self.size: int = file.facts["size"]
        self.stores = [Store(path.parents[1] / name) for name in file.facts["stores"]]
        self._store_of, self._item_of = file["stores"], file["items"]
        self.words = {field: WordIndex.load(file, field) for field in TEXT_FIELDS}
        self._stored_bitmaps: dict[tuple[str, Span], str] = {}  # The name of the array for each common span of words.
        for field, common in file.facts["common"].items():
            for number, (first, end) in enumerate(common):
                self._stored_bitmaps[field, (first, end)] = f"{field}.common.{number}"
        self._tags = dict(zip(file.facts["tags"], file["tags"].reshape(-1, self.size // 64 + 1), strict=True))
        self.keys, self.titles, self.dois, self.cite_keys, self.parents, self.name_ids = (
            HashIndex.load(file, name) for name in ("keys", "titles", "dois", "cite_keys", "parents", "name_ids")
        )
        self.cell_edges, self.cell_year, self.cell_outlet, self.cell_type = (
            file[f"cell_{name}"] for name in ("edges", "year", "venue", "type")
        )
        self.name_words = file["name_words"]  # Of each title: how many words the name before a colon has, or 0.
        self.letter_cases = file["title.cases"].reshape(-1, 2)  # Each title word's uses as a name, and in lower case.
        self.outlets = Strings(Lists.load(file, "outlets"))
        self.names = Strings(Lists.load(file, "names"))
        self.signed = Lists.load(file, "signed")  # Name to rows.
        self.people = file["people"]  # The hash of each person's key, sorted.
        self.main_name = file["main_name"]
        self.known_as = Lists.load(file, "known_as")  # Person to names.
        self.bearers = Lists.load(file, "bearers")  # Name to people.
        self.signers = Lists.load(file, "signers")  # Row to people, in the record's order.
        self.papers = Lists.load(file, "papers")  # Person to rows.
        # The best matches of one key press are mostly those of the one before.
        self.record = lru_cache(_REMEMBERED_ROWS)(partial(_record, self.stores, self._store_of, self._item_of))

    def verify(self, thorough: bool) -> None:
        """Check the segment's file, and the store of its merged records."""
        self.file.verify(thorough)
        self.stores[0].verify(thorough)

    @cached_property
    def count_cells(self) -> bitmaps.RunCounter:
        return bitmaps.RunCounter(self.cell_edges)

    @cached_property
    def cell_sizes(self) -> Array:
        return np.diff(self.cell_edges).astype(np.int64)

    @cached_property
    def cell_type_wide(self) -> Array:
        """`cell_type` in the width that numpy indexes with."""
        return self.cell_type.astype(np.intp)

    @cached_property
    def cell_outlet_wide(self) -> Array:
        """`cell_outlet` in the width that numpy indexes with."""
        return self.cell_outlet.astype(np.intp)

    def records(self, rows: RowIds | Sequence[int]) -> list[Publication]:
        """The record of each row. They are read in the order of the stores, which unpacks each block once."""
        chosen = np.asarray(rows, np.intp)
        if len(chosen) <= _FEW_ROWS:
            return list(map(self.record, chosen.tolist()))
        stores, items = self._store_of[chosen], self._item_of[chosen]
        found: dict[int, Publication] = {}
        for number, store in enumerate(self.stores):
            places = np.flatnonzero(stores == number)
            places = places[np.argsort(items[places])]
            found.update(zip(places.tolist(), store.records(items[places].tolist()), strict=True))
        return [found[place] for place in range(len(chosen))]

    def cells_of(self, rows: RowIds) -> Array:
        """The number of each row's cell."""
        return np.subtract(self.cell_edges.searchsorted(rows.astype(np.uint32), "right"), 1)

    def tagged(self, tag: str) -> Bitmap:
        return self._tags[tag] if tag in self._tags else bitmaps.empty(self.size)

    def in_cells(self, chosen: Marks) -> Bitmap:
        """The rows of the marked cells."""
        return bitmaps.from_runs(self.cell_edges, chosen, self.size)

    def cells_in(self, outlets: Array) -> Marks:
        """For each cell, whether it belongs to one of these outlets."""
        chosen = np.zeros(len(self.outlets), bool)
        chosen[outlets] = True
        return np.take(chosen, self.cell_outlet)

    @cached_property
    def _cells_of_outlet(self) -> Lists:
        return Lists.from_pairs(self.cell_outlet, np.arange(len(self.cell_outlet)), len(self.outlets))

    def _rows_if_few(self, outlets: Array) -> RowIds | None:
        """The rows of these outlets; None if they are so many that `in_cells` makes their set sooner."""
        cells = self._cells_of_outlet.gather(outlets)
        starts = self.cell_edges.take(cells)
        lengths = self.cell_edges.take(cells + 1) - starts
        return spans(starts, lengths).astype(np.uint32) if lengths.sum() <= self.size // _FEW_IN_OUTLETS else None

    def matching(self, fields: Sequence[str], phrase: Sequence[tuple[bytes, bool]]) -> Bitmap:
        """The rows in one of whose `fields` these words follow one another. Each is a prefix unless marked whole."""
        ids, sets = [NO_IDS], []
        for field in fields:
            index = self.words[field]
            sought: list[Span] = [index.span(word, whole) for word, whole in phrase]
            if any(first == end for first, end in sought):
                continue
            if len(sought) == 1 and (stored := self._stored_bitmaps.get((field, sought[0]))):
                sets.append(self.file[stored])
                continue
            texts = index.holding(sought[0]) if len(sought) == 1 else index.with_phrase(sought)
            if field != "venue":
                ids.append(self.signed.gather(texts) if field == "author" else texts)
            elif (rows := self._rows_if_few(texts)) is not None:
                ids.append(rows)
            else:
                sets.append(self.in_cells(self.cells_in(texts)))
        found = bitmaps.from_ids(np.concatenate(ids), self.size)
        for bits in sets:
            found |= bits
        return found
