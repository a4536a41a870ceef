"""Pick the best of a search's exact matches, quickly enough for every key press."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.importance import Importance
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.orders import TEXT_ORDERS
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Bitmap, RowIds
from offprint.core.catalog.storage.tables import distinct, largest
from offprint.core.search.ranking.nearby import notable_near
from offprint.core.search.ranking.scoring import Known, Scores, score
from offprint.core.search.ranking.typed_words import Word

_ALL_SCORED = 400  # So few of a segment's matches are all scored.
_SHORTEST = 60  # Of more, this many with the shortest titles.
_MEASURED = 8_000  # Of more matches than this, only the newest are looked through for short titles.
_BEGINNING = 30
_IMPORTANT = 60
_KNOWN = 30
_RANKED_OF_MANY = 100
_FIRST = 10
_MOST_OTHERS = 6  # So that the first ten also show titles that have the very words.
_LEAST_FOUND = 0.4  # Of the typed words' weight, for a row that lacks a word to stand among the matches.


def best_matches(
    index: Index, matches: RowSet, words: Sequence[Word], known: Known, others: RowSet | None = None
) -> tuple[RowIds, Scores]:
    """The matches that fit the words best, best first: all of them if they are few.

    Rows of `others` stand among them if they have every word in some form, or beat one of the first matches.
    """
    typed = b" ".join(word.text for word in words)
    shortlists = []
    for number, segment in enumerate(index.segments):
        ids = [_shortlist(segment, index.importance[number], matches[number], typed)]
        if others:
            ids.append(notable_near(index, number, words, others[number]))
            ids += [bitmaps.first_ids(others[number] & noted[number], _KNOWN) for noted in known.noted.values()]
        shortlists.append(distinct(np.concatenate(ids)))
    rows = distinct(np.concatenate([index.join(shortlists), known.rows[index.holds(matches, known.rows)][:_KNOWN]]))
    scores = score(index, words, rows, known)
    is_match = index.holds(matches, rows)
    is_whole = is_match | (scores.missing == 0)
    to_beat = np.sort(scores.total[is_whole])[-_FIRST:].min(initial=np.inf)
    is_kept = is_whole | ((scores.total > to_beat) & (scores.found >= _LEAST_FOUND))
    order = np.argsort(-scores.total, kind="stable")
    order = order[is_kept[order]]
    match_count = np.count_nonzero(is_match)
    most_others = max(_MOST_OTHERS, _FIRST - match_count)
    order = order[is_match[order] | (np.cumsum(~is_match[order]) <= most_others)]
    if len(order) > _RANKED_OF_MANY and match_count < sum(map(bitmaps.count, matches)):
        # Below the best, the order would say nothing.
        order = order[:_RANKED_OF_MANY]
    return rows[order], scores.of(order)


def _shortlist(segment: Segment, importance: Importance, matches: Bitmap, typed: bytes) -> RowIds:
    """The matches worth scoring: the most important, the shortest titles, and those that begin as typed."""
    ids = bitmaps.first_ids(matches, _MEASURED)
    if len(ids) <= _ALL_SCORED:
        return ids
    lengths = segment.words["title"].texts.lengths(ids)
    shortest = ids[np.argsort(np.minimum(lengths, 255).astype(np.uint8), kind="stable")[:_SHORTEST]]
    beginning = bitmaps.first_held(matches, titles_beginning(segment, typed)[:_MEASURED], _BEGINNING)
    if len(ids) < _MEASURED:
        important = ids[largest(importance.of_row[ids], _IMPORTANT)]
    else:
        important = bitmaps.first_held(matches, importance.ranked, _IMPORTANT)
    return np.concatenate([shortest, beginning, important])


def titles_beginning(segment: Segment, typed: bytes) -> RowIds:
    """The rows whose title begins with the typed words, by title, so with the very title first."""
    sorted_width, _ = TEXT_ORDERS["title"]
    typed = typed[:sorted_width]
    order, titles = segment.file["order.title"], segment.words["title"]
    beginning = partial(titles.text, most_words=typed.count(b" ") + 1)
    first = bisect_left(order, typed, key=beginning)
    return order[first : bisect_left(order, typed + b"\xff", first, key=beginning)]
