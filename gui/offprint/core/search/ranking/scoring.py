"""Score some rows by how well each fits the typed words. Only the index is read, never a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.orders import type_rank
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import WordIndex, within
from offprint.core.catalog.storage.arrays import Array, RowIds

# How far a record has a typed word when it has it in another form. The very word counts 1.
_AS_LAST_PREFIX = 0.9  # The last word may still be being typed, unless it is a common word already.
_AS_PREFIX = 0.6
_AS_VARIANT = 0.85
_AS_HALVES = 0.95
_AS_NEXT_YEAR = 0.6  # A paper is often cited by the year of its preprint.
_AS_YEAR_BEFORE = 0.3
_AS_GIVEN_NAME = 0.8
_AS_MIDDLE_NAME = 0.5  # It may be the first half of a family name, or the second half of a given name.
_AS_LATER_NAME = 0.8  # Of several typed names, the first is most likely the first author's.

# What each reason adds to a score.
_ALL_WORDS_FOUND = 4.0
_TITLE_WEIGHT_TYPED = 1.0
_TITLE_WORDS_TYPED = 1.0
_IN_TITLE_ORDER = 0.5
_SIDE_BY_SIDE = 0.1
_TYPED_FROM_START = 0.3
_FIRST_WORD_BESIDE_YEAR = 0.6  # As in a citation key.
_FIRST_AUTHOR = 0.5
_FULL_NAME = 1.5  # Enough to outweigh a first author and a title that each have half of the name.
_PROLIFIC_AUTHOR = 0.01  # For each factor of e in the number of papers.
_PUBLISHED = 0.02


@dataclass(frozen=True)
class Word:
    """A typed word, and the other forms in which a record may have it."""

    text: bytes
    weight: float
    may_be_prefix: bool = False
    variants: tuple[bytes, ...] = ()  # Corrections of a typo, and the word joined to a neighbour.
    halves: tuple[tuple[bytes, bytes], ...] = ()  # Pairs of words that it may be, run together.
    year: int = 0  # The year that the word may be.
    venues: tuple[int, ...] = ()  # The numbers of the venues that it may name.
    is_common: bool = False  # Whether it is a fair share of all the words that begin so.


class Scores(NamedTuple):
    """For each of some rows, how well it fits."""

    total: Array
    found: Array  # The share of the typed words' weight that the record has.
    missing: Array  # How many typed words it lacks.
    title_typed: Array  # The share of its title's weight that was typed.
    first_author: Array  # How far its first author's family name was typed.
    full_name: Array  # How far two neighbouring words are one author's given and family name.


def score(index: Index, words: Sequence[Word], rows: RowIds) -> Scores:
    """How well each row fits the words, of which there must be some."""
    columns = np.zeros((len(Scores._fields), len(rows)))
    for number, places, ids in index.split(rows):
        if len(ids):
            columns[:, places] = _score_segment(index, number, words, ids)
    return Scores(*columns)


def _score_segment(index: Index, number: int, words: Sequence[Word], ids: RowIds) -> Scores:
    segment = index.segments[number]
    cells = segment.cells_of(ids)
    titles = _Titles(segment, ids, words)
    authors = _Authors(segment, ids, words)
    elsewhere = _venue_and_year_credit(segment, cells, index.cell_venue[number][cells], words)
    credit = np.maximum(np.maximum(titles.credit, authors.credit), elsewhere)

    weights = np.array([word.weight for word in words])
    found = weights @ credit / weights.sum()
    total = (
        _ALL_WORDS_FOUND * found
        + _TITLE_WEIGHT_TYPED * titles.typed_share**2
        + _TITLE_WORDS_TYPED * titles.words_typed
        + _IN_TITLE_ORDER * titles.order_kept
        + _SIDE_BY_SIDE * titles.side_by_side
        + _TYPED_FROM_START * titles.begun * (titles.side_by_side == 1)
        + _FIRST_AUTHOR * authors.first_named
        + _FULL_NAME * authors.fully_named
    )
    if has_year := any(word.year for word in words):
        total += _FIRST_WORD_BESIDE_YEAR * titles.begun
    # Whoever types only a name seeks no one paper, and is best served by the newest.
    renown = _PROLIFIC_AUTHOR * np.log1p(authors.most_papers)
    renown[segment.cell_type[cells] != type_rank("preprint")] += _PUBLISHED
    total += renown if has_year else np.where(titles.typed_share > 0, renown, 0)
    missing = np.count_nonzero(credit == 0, axis=0)
    return Scores(total, found, missing, titles.typed_share, authors.first_named, authors.fully_named)


def _token_credit(vocabulary: WordIndex, tokens: Array, words: Sequence[Word]) -> Array:
    """For each word and each token, how far the token is that word."""
    credit = np.zeros((len(words), len(tokens)), np.float32)
    for place, word in enumerate(words):
        forms = [(vocabulary.span(variant, whole=True), _AS_VARIANT) for variant in word.variants]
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
        token_credit = _token_credit(titles, tokens, words)
        self.credit = _best_by_row(token_credit, token_rows, len(ids))

        def by_row(values: Array) -> Array:
            return np.bincount(token_rows, values, len(ids))

        token_weights = np.log(2 + segment.size / titles.postings.lengths(tokens))
        typed = token_credit.max(axis=0, initial=0)
        self.words_typed = by_row(typed) / np.maximum(lengths, 1)
        self.typed_share = by_row(token_weights * typed) / np.maximum(by_row(token_weights), 1e-9)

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
        small = np.isin(tokens[starts], _small_tokens(titles)) & (lengths[lengths > 0] > 1)
        self.begun[lengths > 0] = np.maximum(typed[starts], typed[starts + small])


def _small_tokens(titles: WordIndex) -> list[int]:
    spans = [titles.span(word, whole=True) for word in (b"a", b"an", b"the", b"on", b"toward", b"towards")]
    return [first for first, end in spans if first < end]


class _Authors:
    """What the people of some rows have of the typed words."""

    def __init__(self, segment: Segment, ids: RowIds, words: Sequence[Word]) -> None:
        names = segment.words["author"]
        team_sizes = segment.signers.lengths(ids).astype(np.intp)
        people = segment.signers.gather(ids)
        person_rows = np.repeat(np.arange(len(ids)), team_sizes)
        self.most_papers = np.zeros(len(ids), np.uint32)
        np.maximum.at(self.most_papers, person_rows, segment.papers.lengths(people))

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
