"""Find the titles that have nearly all of some words."""

import numpy as np

from offprint.core.index.segment import Segment
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import NO_IDS, distinct

_MOST_CANDIDATES = 60


def near_titles(segment: Segment, typed: list[bytes]) -> Array:
    """The rows whose titles have nearly all of these words."""
    index = segment.words["title"]
    different = list(dict.fromkeys(typed))
    postings = sorted((index.holding(index.span(word, whole=True)) for word in different), key=len)
    slack = 0 if len(different) < 3 else 1 if len(different) < 6 else 2
    rows = distinct(np.concatenate([NO_IDS, *postings[: slack + 1]]))
    rows = rows[index.texts.lengths(rows) + 2 >= len(typed)]
    misses = np.zeros(len(rows), np.int8)
    for holding in postings:
        misses += holding.take(holding.searchsorted(rows), mode="clip") != rows if len(holding) else 1
        rows, misses = rows[misses <= slack], misses[misses <= slack]
    extra = np.abs(index.texts.lengths(rows).astype(np.int64) - len(typed))
    return rows[np.argsort(2 * misses + extra, kind="stable")[:_MOST_CANDIDATES]]
