"""Score some rows by how well each fits the typed words. Only the index is read, never a record."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.importance import STEPS
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.orders import type_rank
from offprint.core.catalog.storage.arrays import Array, Marks, RowIds
from offprint.core.catalog.storage.tables import is_among
from offprint.core.search.ranking.fields import Abstracts, Authors, Titles, venue_and_year_credit
from offprint.core.search.ranking.typed_words import AS_HALVES, Word

# How far a record has a typed word that only its abstract, or the user's note, has.
IN_ABSTRACT = 0.6
_IN_NOTE = 0.9

# What each reason adds to a score, at most or for each unit.
_WORTH = {
    "found": 4.0,  # The share of the typed words' weight that the record has.
    "all as typed": 0.8,  # Every word stands in its title, people, venue or year, in the very form.
    "dwelt on": 0.6,  # Its abstract has the words, and has them often.
    "phrase": 1.1,  # And side by side.
    "title weight": 1.1,  # The share of its title that was typed.
    "title words": 0.6,
    "order": 0.8,  # Typed words stand in that order in the title.
    "from start": 0.9,
    "first word": 1.1,  # Of the title, beside a year, as in a citation key.
    "very year": 0.5,
    "name": 1.1,  # That before a colon was typed.
    "very title": 30.0,  # More than any fame.
    "nearly its title": 3.0,  # But for a typo or an ending.
    "first author": 2.3,
    "full name": 2.8,  # Enough to outweigh a first author and a title that each have half of the name.
    "importance": 0.22,  # For each factor of e in the citations.
    "fame": 0.45,  # For each beyond `_FAMOUS`, if it has every word: people ask for a few papers most of the time.
    "fame of one word": 0.75,  # One word is enough only for a paper that everybody knows.
    "published": 0.02,
}
_FAMOUS = 6.0  # The logarithm of about 400 citations.
_KNOWN = 14.0  # A paper that the user has starred, listed, noted or cited counts as more cited than any.
_FAME_AMONG_KNOWN = 0.1
_LONG_TEXT_POWER = 0.5  # Of many words a record has only a small share, so a share then counts for more.
_USUAL_WEIGHT = 12.0  # Of two telling words.


class Known(NamedTuple):
    """What the user's own work says of the rows."""

    rows: RowIds  # Those that they have starred, listed, noted or cited, ascending.
    noted: Mapping[bytes, RowSet]  # For a typed word, those whose note has it.


class Scores(NamedTuple):
    """For each of some rows, how well it fits."""

    total: Array
    found: Array  # The share of the typed words' weight that the record has.
    missing: Array  # How many typed words it lacks.
    title_typed: Array  # The share of its title's weight that was typed.
    by_initials: Array  # How many typed words it has only as the initials of its title.
    by_abstract: Array  # And how many only in its abstract, or only in the user's note.
    by_note: Array

    def of(self, chosen: Array | slice) -> "Scores":
        """Those of some of the rows."""
        return Scores(*(column[chosen] for column in self))


def score(index: Index, words: Sequence[Word], rows: RowIds, known: Known | None = None) -> Scores:
    """How well each row fits the words, of which there must be some."""
    columns = np.zeros((len(Scores._fields), len(rows)))
    for number, places, ids in index.split(rows):
        if len(ids):
            columns[:, places] = _score_segment(index, number, words, ids, known)
    return Scores(*columns)


def _score_segment(index: Index, number: int, words: Sequence[Word], ids: RowIds, known: Known | None) -> Scores:
    segment = index.segments[number]
    cells = segment.cells_of(ids)
    titles = Titles(segment, ids, words)
    authors = Authors(segment, ids, words)
    elsewhere = venue_and_year_credit(segment, cells, index.cell_venue[number][cells], words)
    printed = np.maximum(np.maximum(titles.credit, authors.credit), elsewhere)
    abstracts = Abstracts(index.importance[number], ids, words)
    in_abstract, in_note = abstracts.mentions > 0, np.zeros(printed.shape, bool)
    for place, word in enumerate(words):
        if known and word.text in known.noted:
            in_note[place] = bitmaps.holds(known.noted[word.text][number], ids)
    credit = np.maximum(printed, np.maximum(IN_ABSTRACT * in_abstract, _IN_NOTE * in_note))
    weights = np.array([word.weight for word in words])
    found = weights @ credit / weights.sum()
    share_of_weight = weights / weights.sum() * found_scale(words)
    importance = index.importance[number].of_row[ids] / STEPS
    if known:
        is_known = is_among(index.starts[number] + ids.astype(np.int64), known.rows)
        importance[is_known] = _KNOWN + _FAME_AMONG_KNOWN * importance[is_known]
    reasons = {
        "found": share_of_weight @ credit,
        "all as typed": (printed >= AS_HALVES).all(axis=0),
        "dwelt on": share_of_weight @ np.log1p(abstracts.mentions),
        "phrase": np.log1p(abstracts.phrases) / max(len(words) - 1, 1) * found_scale(words),
        "title weight": titles.typed_share**2,
        "title words": titles.words_typed,
        "order": titles.order_kept,
        "from start": titles.begun * (titles.side_by_side == 1),
        "first word": titles.begun * any(word.year for word in words),
        "very year": np.isin(segment.cell_year[cells], [word.year for word in words if word.year]),
        "name": titles.name_typed,
        "very title": titles.word_for_word == 1,
        "nearly its title": (titles.word_for_word > 0) & (len(words) > 2),
        "first author": authors.first_named,
        "full name": authors.fully_named,
        **_by_importance(importance, credit.all(axis=0), len(words)),
        "published": segment.cell_type[cells] != type_rank("preprint"),
    }
    return Scores(
        _total(reasons),
        found,
        missing=np.count_nonzero(credit == 0, axis=0),
        title_typed=titles.typed_share,
        by_initials=np.count_nonzero(titles.is_spelled & (printed == titles.credit), axis=0),
        by_abstract=np.count_nonzero(in_abstract & (printed == 0), axis=0),
        by_note=np.count_nonzero(in_note & (printed == 0), axis=0),
    )


def found_scale(words: Sequence[Word]) -> float:
    """What the share of these words that a record has is multiplied by."""
    return float(max(sum(word.weight for word in words) / _USUAL_WEIGHT, 1) ** _LONG_TEXT_POWER)


def _by_importance(importance: Array, has_all: Marks, word_count: int) -> dict[str, Array]:
    """The reasons of a score that come from the logarithm of each row's citations."""
    return {
        "importance": importance,
        "fame": np.maximum(importance - _FAMOUS, 0) * has_all,
        "fame of one word": importance * has_all * (word_count == 1),
    }


def rough_scores(words: Sequence[Word], weight_found: Array, has_all: Marks, importance: Array) -> Array:
    """The main reasons of a score alone, by which rows are picked for scoring."""
    found = weight_found * (found_scale(words) / sum(word.weight for word in words))
    return _total({"found": found, **_by_importance(importance / STEPS, has_all, len(words))})


def _total(reasons: Mapping[str, Array]) -> Array:
    return np.asarray(np.array([_WORTH[reason] for reason in reasons]) @ np.array(list(reasons.values())))
