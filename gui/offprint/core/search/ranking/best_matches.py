"""Pick the best of a search's exact matches, quickly enough for every key press."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.orders import TEXT_ORDERS
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Bitmap, RowIds
from offprint.core.catalog.storage.tables import distinct
from offprint.core.search.ranking.scoring import Word, score

_ALL_SCORED = 400  # So few of a segment's matches are all scored.
_SHORTEST = 120  # Of more, this many with the shortest titles.
_MEASURED = 8_000  # Of more matches than this, only the newest are looked through for short titles.
_BEGINNING = 40


def best_matches(index: Index, matches: RowSet, words: Sequence[Word]) -> RowIds:
    """The matches that fit the words best, best first: all of them if they are few."""
    typed = b" ".join(word.text for word in words)
    shortlists = [_shortlist(segment, bits, typed) for segment, bits in zip(index.segments, matches, strict=True)]
    rows = index.join(shortlists)
    scores = score(index, words, rows)
    order = np.argsort(-scores.total, kind="stable")
    if len(rows) < sum(map(bitmaps.count, matches)):
        # The others were listed for a short title, which says nothing.
        order = order[(scores.title_typed[order] > 0) | (scores.full_name[order] > 0)]
    return rows[order]


def _shortlist(segment: Segment, matches: Bitmap, typed: bytes) -> RowIds:
    """The matches worth scoring: those whose title is shortest, and so most nearly typed, or begins as typed."""
    ids = bitmaps.first_ids(matches, _MEASURED)
    if len(ids) <= _ALL_SCORED:
        return ids
    lengths = segment.words["title"].texts.lengths(ids)
    shortest = ids[np.argsort(np.minimum(lengths, 255).astype(np.uint8), kind="stable")[:_SHORTEST]]
    beginning = titles_beginning(segment, typed)[:_MEASURED]
    beginning = beginning[bitmaps.holds(matches, beginning)][:_BEGINNING]
    return distinct(np.concatenate([shortest, beginning]))


def titles_beginning(segment: Segment, typed: bytes) -> RowIds:
    """The rows whose title begins with the typed words, by title, so with the very title first."""
    sorted_width, _ = TEXT_ORDERS["title"]
    typed = typed[:sorted_width]
    order, titles = segment.file["order.title"], segment.words["title"]
    beginning = partial(titles.text, most_words=typed.count(b" ") + 1)
    first = bisect_left(order, typed, key=beginning)
    return order[first : bisect_left(order, typed + b"\xff", first, key=beginning)]
