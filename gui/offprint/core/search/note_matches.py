"""Find the rows whose note, which is no part of the index, holds what `note:` asks for."""

import operator
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import repeat
from typing import AnyStr

import numpy as np

from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.storage.arrays import Marks
from offprint.core.catalog.storage.tables import hashes_of
from offprint.core.records.text import fold
from offprint.core.search.language.query import Term

ANY_NOTE = "*"


class NoteMatcher:
    """Scans one state of the notes. It keeps them folded, so that a key press only compares."""

    def __init__(self, index: Index, notes: Mapping[str, str], earlier: "NoteMatcher | None" = None) -> None:
        """The texts that `earlier` has folded are not folded again."""
        self.notes = notes
        self._index = index
        self._key_hashes = hashes_of(notes)
        known = dict(zip(earlier.notes.values(), earlier._folded, strict=True)) if earlier else {}
        self._folded: list[bytes] = [known.get(text) or b" %b " % fold(text) for text in notes.values()]
        self.rows = lru_cache(maxsize=8)(self._find)

    def _find(self, term: Term) -> RowSet:
        """The rows whose note has the term's words. Signs such as `?`, and Chinese, are found anywhere in a word."""
        pieces = [b" " + word + (b" " if whole else b"") for word, whole in term.words]
        if term.phrase and pieces:
            pieces = [b"".join(pieces).replace(b"  ", b" ")]
        found = np.full(len(self.notes), bool(pieces) or term.value == ANY_NOTE)
        for piece in pieces:
            found &= _holding(self._folded, piece)
        wants_whole_word = term.whole and not term.phrase
        if not pieces or not (term.value.isascii() or wants_whole_word):
            found |= _holding(self.notes.values(), term.value)
        return self._index.row_set(self._index.by_hash("keys", np.sort(self._key_hashes[found])))


def _holding(texts: Collection[AnyStr], piece: AnyStr) -> Marks:
    return np.fromiter(map(operator.contains, texts, repeat(piece)), bool, len(texts))
