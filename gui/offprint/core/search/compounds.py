"""Let `pre-training` and `pretraining` each find the other."""

import re

import numpy as np

from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.catalog.storage.tables import NO_IDS
from offprint.core.records.text import words

_HYPHEN = re.compile("[-‐‑–]")
_SHORTEST_TAIL = 3
_LONGEST_HEAD = 15
_SAMPLED_TITLES = 12


def other_hyphenation(index: Index, typed: str) -> list[RowSet]:
    """The sets of rows whose title has a typed word without its hyphens, or with one that was left out."""
    parts = words(typed)
    if len(parts) == 1:
        ids = [_hyphenated_rows(segment, parts[0]) for segment in index.segments]
    elif _HYPHEN.search(typed):
        titles = [segment.words["title"] for segment in index.segments]
        ids = [title.holding(title.span(b"".join(parts), whole=True)) for title in titles]
    else:
        return []
    rows = index.join(ids)
    return [index.row_set(rows)] if len(rows) else []


def _hyphenated_rows(segment: Segment, word: bytes) -> RowIds:
    """The rows whose title has `word` in two parts, provided that some title joins these with a hyphen.

    The index holds no hyphens, so a few titles are read. That keeps "in formation" apart from "information".
    """
    titles = segment.words["title"]
    found = [NO_IDS]
    for cut in range(1, min(len(word) - _SHORTEST_TAIL, _LONGEST_HEAD) + 1):
        head, tail = word[:cut], word[cut:]
        if not titles.frequency(tail_span := titles.span(tail, whole=True)):
            continue
        if not titles.frequency(head_span := titles.span(head, whole=True)):
            continue
        rows = titles.with_phrase([head_span, tail_span])
        hyphenated = re.compile(rf"\b{head.decode()}{_HYPHEN.pattern}{tail.decode()}\b", re.IGNORECASE)
        if any(hyphenated.search(segment.record(row).title) for row in rows[:: len(rows) // _SAMPLED_TITLES + 1]):
            found.append(rows)
    return np.concatenate(found)
