"""Score some rows by how well each fits the typed words. Only the index is read, never a record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.importance import STEPS
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.notable import Initials
from offprint.core.catalog.index.orders import type_rank
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import Span, WordIndex, within
from offprint.core.catalog.storage.arrays import Array, Marks, RowIds
from offprint.core.catalog.storage.tables import is_among

# How far a record has a typed word when it has it in another form. The very word counts 1.
_AS_LAST_PREFIX = 0.9  # The last word may still be being typed, unless it is a common word already.
_AS_PREFIX = 0.6
_AS_VARIANT = 0.85
_AS_STEM = 0.8
_AS_HALVES = 0.95
_AS_INITIALS = 0.9
_AS_BLEND = 0.7  # As ResNet is of "residual networks".
IN_ABSTRACT = 0.6
_IN_NOTE = 0.9
_AS_NEXT_YEAR = 0.6  # A paper is often cited by the year of its preprint.
_AS_YEAR_BEFORE = 0.3
_AS_GIVEN_NAME = 0.8
_AS_MIDDLE_NAME = 0.5  # It may be the first half of a family name, or the second half of a given name.
_AS_LATER_NAME = 0.8  # Of several typed names, the first is most likely the first author's.

# What each reason adds to a score, at most or for each unit.
_WORTH = {
    "found": 4.0,  # The share of the typed words' weight that the record has.
    "title weight": 1.0,  # The share of its title that was typed.
    "title words": 1.0,
    "order": 0.5,  # Typed words stand in that order in the title.
    "side by side": 0.1,
    "from start": 0.3,
    "first word": 0.6,  # Of the title, beside a year, as in a citation key.
    "name": 0.5,  # That before a colon was typed.
    "very title": 6.0,  # More than any fame.
    "first author": 0.5,
    "full name": 1.5,  # Enough to outweigh a first author and a title that each have half of the name.
    "importance": 0.3,  # For each factor of e in the citations.
    "known": 2.0,  # The user has starred, listed, noted or cited it.
    "published": 0.02,
}
_LONG_TEXT_POWER = 0.5  # Of many words a record has only a small share, so a share then counts for more.
_USUAL_WEIGHT = 12.0  # Of two telling words.


@dataclass(frozen=True)
class Word:
    """A typed word, and the other forms in which a record may have it."""

    text: bytes
    weight: float
    may_be_prefix: bool = False
    variants: tuple[bytes, ...] = ()  # Corrections of a typo, and the word joined to a neighbour.
    stem: bytes = b""  # What its other forms begin with; empty if that would say too little.
    halves: tuple[tuple[bytes, bytes], ...] = ()  # Pairs of words that it may be, run together.
    acronyms: tuple[bytes, ...] = ()  # What it may be the initials of.
    blends: tuple[tuple[bytes, bytes], ...] = ()  # Pairs of beginnings of words that it may be made of.
    year: int = 0  # The year that the word may be.
    venues: tuple[int, ...] = ()  # The numbers of the venues that it may name.
    is_common: bool = False  # Whether it is a fair share of all the words that begin so.

    def spans_in(self, vocabulary: WordIndex) -> list[Span]:
        """The word and its other forms, but not all that it begins."""
        spans = [vocabulary.span(form, whole=True) for form in (self.text, *self.variants)]
        return [*spans, vocabulary.span(self.stem)] if self.stem else spans


class Known(NamedTuple):
    """What the user's own work says of the rows."""

    rows: RowSet  # Those that they have starred, listed, noted or cited.
    noted: Mapping[bytes, RowSet]  # For a typed word, those whose note has it.


class Scores(NamedTuple):
    """For each of some rows, how well it fits."""

    total: Array
    found: Array  # The share of the typed words' weight that the record has.
    missing: Array  # How many typed words it lacks.
    title_typed: Array  # The share of its title's weight that was typed.
    first_author: Array  # How far its first author's family name was typed.
    full_name: Array  # How far two neighbouring words are one author's given and family name.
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
    titles = _Titles(segment, ids, words)
    authors = _Authors(segment, ids, words)
    elsewhere = _venue_and_year_credit(segment, cells, index.cell_venue[number][cells], words)
    printed = np.maximum(np.maximum(titles.credit, authors.credit), elsewhere)
    in_abstract, in_note = np.zeros((2, *printed.shape), bool)
    for place, word in enumerate(words):
        in_abstract[place] = index.importance[number].with_abstract_word(ids, word.spans_in)
        if known and word.text in known.noted:
            in_note[place] = bitmaps.holds(known.noted[word.text][number], ids)
    credit = np.maximum(printed, np.maximum(IN_ABSTRACT * in_abstract, _IN_NOTE * in_note))
    weights = np.array([word.weight for word in words])
    found = weights @ credit / weights.sum()
    reasons = {
        "found": found * found_scale(words),
        "title weight": titles.typed_share**2,
        "title words": titles.words_typed,
        "order": titles.order_kept,
        "side by side": titles.side_by_side,
        "from start": titles.begun * (titles.side_by_side == 1),
        "first word": titles.begun * any(word.year for word in words),
        "name": titles.name_typed,
        "very title": titles.is_very_title,
        "first author": authors.first_named,
        "full name": authors.fully_named,
        "importance": index.importance[number].of_row[ids] / STEPS,
        "known": bitmaps.holds(known.rows[number], ids) if known else np.zeros(len(ids)),
        "published": segment.cell_type[cells] != type_rank("preprint"),
    }
    total = np.array([_WORTH[reason] for reason in reasons]) @ np.array(list(reasons.values()))
    return Scores(
        total,
        found,
        missing=np.count_nonzero(credit == 0, axis=0),
        title_typed=titles.typed_share,
        first_author=authors.first_named,
        full_name=authors.fully_named,
        by_initials=np.count_nonzero(titles.is_spelled & (printed == titles.credit), axis=0),
        by_abstract=np.count_nonzero(in_abstract & (printed == 0), axis=0),
        by_note=np.count_nonzero(in_note & (printed == 0), axis=0),
    )


def found_scale(words: Sequence[Word]) -> float:
    """What the share of these words that a record has is multiplied by."""
    return float(max(sum(word.weight for word in words) / _USUAL_WEIGHT, 1) ** _LONG_TEXT_POWER)


def rough_scores(words: Sequence[Word], weight_found: Array, importance: Array) -> Array:
    """The two main reasons of a score alone, by which rows are picked for scoring."""
    found = weight_found * (found_scale(words) / sum(word.weight for word in words))
    return np.asarray(_WORTH["found"] * found + _WORTH["importance"] / STEPS * importance)


def _token_credit(vocabulary: WordIndex, tokens: Array, words: Sequence[Word], stems: bool = False) -> Array:
    """For each word and each token, how far the token is that word."""
    credit = np.zeros((len(words), len(tokens)), np.float32)
    for place, word in enumerate(words):
        forms = [(vocabulary.span(variant, whole=True), _AS_VARIANT) for variant in word.variants]
        if word.stem and stems:
            forms.append((vocabulary.span(word.stem), _AS_STEM))
        if word.may_be_prefix:
            is_unfinished = word is words[-1] and not word.is_common
            forms.append((vocabulary.span(word.text), _AS_LAST_PREFIX if is_unfinished else _AS_PREFIX))
        forms.append((vocabulary.span(word.text, whole=True), 1.0))
        for span, worth in sorted(forms, key=lambda form: form[1]):
            if span[0] < span[1]:
                credit[place, within(tokens, span)] = worth
        for head, tail in word.halves:
            is_head = within(tokens[:-1], vocabulary.span(head, whole=True))
            if is_head.any():
                heads = np.flatnonzero(is_head & within(tokens[1:], vocabulary.span(tail, whole=True)))
                credit[place, heads] = credit[place, heads + 1] = _AS_HALVES
    return credit


def _best_by_row(token_credit: Array, token_rows: Array, row_count: int) -> Array:
    """For each word and each row, the best credit among the row's tokens."""
    best = np.zeros((len(token_credit), row_count), np.float32)
    word_places, token_places = np.nonzero(token_credit)
    np.maximum.at(best, (word_places, token_rows[token_places]), token_credit[word_places, token_places])
    return best


class _Titles:
    """What the titles of some rows have of the typed words."""

    def __init__(self, segment: Segment, ids: RowIds, words: Sequence[Word]) -> None:
        titles = segment.words["title"]
        lengths = titles.texts.lengths(ids).astype(np.intp)
        tokens = titles.texts.gather(ids)
        token_rows = np.repeat(np.arange(len(ids)), lengths)
        token_credit = _token_credit(titles, tokens, words, stems=True)
        written = _best_by_row(token_credit, token_rows, len(ids))
        self.is_very_title = _is_very_title(token_credit, lengths, len(words))
        _add_abbreviations(token_credit, titles, tokens, lengths, words)
        self.credit = _best_by_row(token_credit, token_rows, len(ids))
        self.is_spelled = (written == 0) & (self.credit > 0)

        def by_row(values: Array) -> Array:
            return np.bincount(token_rows, values, len(ids))

        token_weights = np.log(2 + segment.size / titles.postings.lengths(tokens))
        typed = token_credit.max(axis=0, initial=0)
        self.words_typed = by_row(typed) / np.maximum(lengths, 1)
        self.typed_share = by_row(token_weights * typed) / np.maximum(by_row(token_weights), 1e-9)
        name_words = segment.name_words[ids]
        in_name = np.arange(len(tokens)) - (np.cumsum(lengths) - lengths)[token_rows] < name_words[token_rows]
        self.name_typed = (name_words > 0) & (by_row(in_name & (typed >= _AS_INITIALS)) == name_words)

        # Of the pairs of neighbouring typed words, the share that stand in that order in the title, and side by side.
        word_places, token_places = np.nonzero(token_credit)
        first = np.full(self.credit.shape, len(tokens))
        last = np.full(self.credit.shape, -1)
        np.minimum.at(first, (word_places, token_rows[token_places]), token_places)
        np.maximum.at(last, (word_places, token_rows[token_places]), token_places)
        is_word = token_credit > 0
        follows = np.zeros(len(tokens), bool)
        follows[1:] = (is_word[:-1, :-1] & is_word[1:, 1:]).any(axis=0) & (token_rows[:-1] == token_rows[1:])
        pairs = np.maximum(np.minimum(len(words), lengths) - 1, 1)
        self.order_kept = np.minimum(np.count_nonzero(first[:-1] < last[1:], axis=0) / pairs, 1)
        self.side_by_side = np.minimum(by_row(follows) / pairs, 1)

        # Whether the title's first word was typed, or its second after a small first one such as "a" or "on".
        self.begun = np.zeros(len(ids))
        starts = (np.cumsum(lengths) - lengths)[lengths > 0]
        small = is_among(tokens[starts], titles.small_tokens) & (lengths[lengths > 0] > 1)
        self.begun[lengths > 0] = np.maximum(typed[starts], typed[starts + small])


def _is_very_title(token_credit: Array, lengths: Array, word_count: int) -> Marks:
    """For each title, whether it is just the typed words."""
    is_same = lengths == word_count
    starts, places = (np.cumsum(lengths) - lengths)[is_same], np.arange(word_count)
    is_same[is_same] = (token_credit[places, starts[:, None] + places] == 1).all(axis=1)
    return np.asarray(is_same)


def _add_abbreviations(
    token_credit: Array, titles: WordIndex, tokens: Array, lengths: Array, words: Sequence[Word]
) -> None:
    """Credit the title words whose initials a typed word is, or whose beginnings it joins."""
    initials = Initials.of(titles, tokens, lengths)
    token_rows = np.repeat(np.arange(len(lengths)), lengths)
    for credit, word in zip(token_credit, words, strict=True):
        for acronym in word.acronyms:
            spelled = initials.spelling(acronym)
            credit[spelled] = np.maximum(credit[spelled], _AS_INITIALS)
        for head, tail in word.blends:
            is_head, is_tail = within(tokens, titles.span(head)), within(tokens, titles.span(tail))
            has_both = (
                np.bincount(token_rows, is_head, len(lengths))
                * np.bincount(token_rows, is_tail & ~is_head, len(lengths))
            ) > 0
            blended = has_both[token_rows] & (is_head | is_tail)
            credit[blended] = np.maximum(credit[blended], _AS_BLEND)


class _Authors:
    """What the people of some rows have of the typed words."""

    def __init__(self, segment: Segment, ids: RowIds, words: Sequence[Word]) -> None:
        names = segment.words["author"]
        team_sizes = segment.signers.lengths(ids).astype(np.intp)
        people = segment.signers.gather(ids)
        person_rows = np.repeat(np.arange(len(ids)), team_sizes)

        name_ids = segment.known_as.gather(people)
        name_signatures = np.repeat(np.arange(len(people)), segment.known_as.lengths(people))
        name_lengths = names.texts.lengths(name_ids).astype(np.intp)
        tokens = names.texts.gather(name_ids)
        token_signatures = np.repeat(name_signatures, name_lengths)
        token_rows = person_rows[token_signatures]
        name_ends = np.cumsum(name_lengths)
        is_given = np.zeros(len(tokens), bool)
        is_given[(name_ends - name_lengths)[name_lengths > 1]] = True
        is_last = np.zeros(len(tokens), bool)
        last_places = name_ends[name_lengths > 0] - 1
        is_homonym_number = within(tokens[last_places], names.span(b"0")) & (name_lengths[name_lengths > 0] > 1)
        is_last[last_places - is_homonym_number] = True

        token_credit = _token_credit(names, tokens, words)
        is_name = np.array([len(word.text) > 1 for word in words])  # An initial does not count.

        # How far a word is someone's very given name, and the next word that person's family name.
        has_both = name_lengths > 1
        given_places = (name_ends - name_lengths)[has_both]
        family_places = (last_places - is_homonym_number)[has_both[name_lengths > 0]]
        is_their_given_name = (token_credit[:-1, given_places] == 1) & (is_name[:-1] & is_name[1:])[:, None]
        pair_credit = np.where(is_their_given_name, token_credit[1:, family_places], 0)
        pair_credit[pair_credit <= _AS_PREFIX] = 0
        self.fully_named = _best_by_row(pair_credit, token_rows[given_places], len(ids)).max(axis=0, initial=0)

        token_credit[:, is_given] *= _AS_GIVEN_NAME
        self.credit = _best_by_row(token_credit, token_rows, len(ids))

        # How far the first author's family name was typed.
        first_signatures = np.cumsum(team_sizes) - team_sizes
        in_first_family = (token_signatures == first_signatures[token_rows]) & ~is_given
        family_credit = token_credit[:, in_first_family][is_name]
        family_credit[:, ~is_last[in_first_family]] *= _AS_MIDDLE_NAME
        family_credit[1:] *= _AS_LATER_NAME
        self.first_named = _best_by_row(family_credit, token_rows[in_first_family], len(ids)).max(axis=0, initial=0)


def _venue_and_year_credit(segment: Segment, cells: Array, venues: Array, words: Sequence[Word]) -> Array:
    """For each word and each of the rows in these cells, how far the word is its venue or year."""
    outlet_words = segment.words["venue"]
    outlets = segment.cell_outlet[cells]
    token_rows = np.repeat(np.arange(len(cells)), outlet_words.texts.lengths(outlets))
    token_credit = _token_credit(outlet_words, outlet_words.texts.gather(outlets), words)
    credit = _best_by_row(token_credit, token_rows, len(cells))
    years = segment.cell_year[cells]
    for place, word in enumerate(words):
        if word.venues:
            credit[place, np.isin(venues, word.venues)] = 1
        if word.year:
            credit[place, years == word.year - 1] = _AS_YEAR_BEFORE
            credit[place, years == word.year + 1] = _AS_NEXT_YEAR
            credit[place, years == word.year] = 1
    return credit
