"""Find the rows whose note, which is no part of the index, holds what `note:` asks for."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from offprint.core.index.bitmaps import RowSet
from offprint.core.index.index import Index
from offprint.core.records.text import fold
from offprint.core.search.query import Term
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import hashes_of

ANY_NOTE = "*"


class _Prepared(NamedTuple):
    notes: Mapping[str, str]
    key_hashes: Array  # In the order of `notes`.
    folded: dict[str, bytes]  # For each text, its words with a space before and after each.


class NoteMatcher:
    """Scans the notes. It keeps the latest ones folded, so that a key press only compares."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._prepared = _Prepared({}, hashes_of(()), {})

    def _prepare(self, notes: Mapping[str, str]) -> _Prepared:
        prepared = self._prepared
        if notes is not prepared.notes:
            folded = {text: prepared.folded.get(text) or b" %b " % fold(text) for text in notes.values()}
            prepared = self._prepared = _Prepared(notes, hashes_of(notes), folded)
        return prepared

    def rows(self, term: Term, notes: Mapping[str, str]) -> RowSet:
        """The rows whose note has the term's words. Signs such as `?`, and Chinese, are found anywhere in a word."""
        _, key_hashes, folded = self._prepare(notes)
        pieces = [b" " + word + (b" " if whole else b"") for word, whole in term.words]
        if term.phrase and pieces:
            pieces = [b"".join(pieces).replace(b"  ", b" ")]
        holding = list(folded) if pieces or term.value == ANY_NOTE else []
        for piece in pieces:
            holding = [text for text in holding if piece in folded[text]]
        if not pieces or not (term.value.isascii() or (term.whole and not term.phrase)):
            holding += [text for text in folded if term.value in text]
        found = set(holding)
        marks = np.array([text in found for text in notes.values()], bool)
        return self._index.row_set(self._index.by_hash("keys", np.sort(key_hashes[marks])))
