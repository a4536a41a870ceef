"""What the titles, people, abstracts, venues and years of some rows have of the typed words."""

from collections.abc import Sequence

import numpy as np

from offprint.core.catalog.index.importance import Importance
from offprint.core.catalog.index.notable import Initials
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.word_index import WordIndex, within
from offprint.core.catalog.storage.arrays import Array, Marks, RowIds
from offprint.core.catalog.storage.tables import is_among
from offprint.core.records.text import SMALL_WORDS
from offprint.core.search.ranking.typed_words import (
    AS_PREFIX,
    SHORTEST_BEGINNING,
    Word,
    best_by_row,
    credit_of_tokens,
    credited,
)

# How far a record has a typed word when it has it in another form. The very word counts 1.
_AS_INITIALS = 0.9
_AS_BLEND = 0.7  # As ResNet is of "residual networks", and PixelRNN of "pixel recurrent neural networks".
_BLEND_REACH = 2  # Words. A blend's halves are so near each other, or its first is so near the title's start.
_AS_NEXT_YEAR = 0.6  # A paper is often cited by the year of its preprint.
_AS_YEAR_BEFORE = 0.3
_AS_GIVEN_NAME = 0.8
_AS_MIDDLE_NAME = 0.5  # It may be the first half of a family name, or the second half of a given name.
_AS_LATER_NAME = 0.8  # Of several typed names, the first is most likely the first author's.


class Titles:
    """What the titles of some rows have of the typed words."""

    def __init__(self, segment: Segment, ids: RowIds, words: Sequence[Word]) -> None:
        titles = segment.words["title"]
        lengths = titles.texts.lengths(ids).astype(np.intp)
        tokens = titles.texts.gather(ids)
        token_rows = np.repeat(np.arange(len(ids)), lengths)
        token_credit = credit_of_tokens(titles, tokens, words, stems=True)
        written = best_by_row(token_credit, token_rows, len(ids))
        self.word_for_word = _word_for_word(token_credit, lengths, len(words))
        _add_abbreviations(token_credit, titles, tokens, lengths, words)
        self.credit = best_by_row(token_credit, token_rows, len(ids))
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
        word_places, token_places = credited(token_credit)
        first = np.full(self.credit.shape, len(tokens))
        last = np.full(self.credit.shape, -1)
        np.minimum.at(first, (word_places, token_rows[token_places]), token_places)
        np.maximum.at(last, (word_places, token_rows[token_places]), token_places)
        pairs = np.maximum(np.minimum(len(words), lengths) - 1, 1)
        self.order_kept = np.minimum(np.count_nonzero(first[:-1] < last[1:], axis=0) / pairs, 1)
        self.side_by_side = np.minimum(by_row(_side_by_side(token_credit, token_rows)) / pairs, 1)

        # Whether the title's first word was typed, or its second after a small first one such as "a" or "on".
        self.begun = np.zeros(len(ids))
        starts = (np.cumsum(lengths) - lengths)[lengths > 0]
        small = is_among(tokens[starts], titles.small_tokens) & (lengths[lengths > 0] > 1)
        self.begun[lengths > 0] = np.maximum(typed[starts], typed[starts + small])


def _word_for_word(token_credit: Array, lengths: Array, word_count: int) -> Array:
    """For each title that has as many words as were typed, the least credit of a word in its place; else 0."""
    is_as_long = lengths == word_count
    starts, places = (np.cumsum(lengths) - lengths)[is_as_long], np.arange(word_count)
    least = np.zeros(len(lengths))
    least[is_as_long] = token_credit[places, starts[:, None] + places].min(axis=1)
    return least


def _add_abbreviations(
    token_credit: Array, titles: WordIndex, tokens: Array, lengths: Array, words: Sequence[Word]
) -> None:
    """Credit the title words whose initials a typed word is, or whose beginnings it joins."""
    if not any(word.acronyms or word.blends for word in words):
        return
    initials = Initials.of(titles, tokens, lengths)
    token_rows = np.repeat(np.arange(len(lengths)), lengths)
    is_early = np.arange(len(tokens)) - (np.cumsum(lengths) - lengths)[token_rows] < _BLEND_REACH

    def abbreviated_as(half: bytes) -> Marks:
        is_part = within(tokens, titles.span(half)) if len(half) >= SHORTEST_BEGINNING else np.zeros(len(tokens), bool)
        is_part[initials.spelling(half)] = True
        return is_part

    for credit, word in zip(token_credit, words, strict=True):
        for acronym in word.acronyms:
            spelled = initials.spelling(acronym)
            credit[spelled] = np.maximum(credit[spelled], _AS_INITIALS)
        for head, tail in word.blends:
            is_head = abbreviated_as(head)
            is_tail = abbreviated_as(tail) & ~is_head
            is_near = is_head & is_early
            for gap in range(1, _BLEND_REACH + 1):
                is_near[:-gap] |= is_head[:-gap] & is_tail[gap:] & (token_rows[:-gap] == token_rows[gap:])
            has_both = np.zeros(len(lengths), bool)
            has_both[np.intersect1d(token_rows[is_near], token_rows[is_tail])] = True
            blended = has_both[token_rows] & (is_head | is_tail)
            credit[blended] = np.maximum(credit[blended], _AS_BLEND)


def _side_by_side(token_credit: Array, token_rows: Array) -> Marks:
    """For each token, whether it and the one before it are two neighbouring typed words."""
    is_word = token_credit > 0
    follows = np.zeros(len(token_rows), bool)
    follows[1:] = (is_word[:-1, :-1] & is_word[1:, 1:]).any(axis=0) & (token_rows[:-1] == token_rows[1:])
    return follows


class Abstracts:
    """What the abstracts of some rows have of the typed words. Most rows have none."""

    def __init__(self, importance: Importance, ids: RowIds, words: Sequence[Word]) -> None:
        self.mentions = np.zeros((len(words), len(ids)))  # How often each has each word.
        self.phrases = np.zeros(len(ids))  # How often it has two neighbouring typed words side by side.
        is_telling = np.array([word.is_recalled and word.text not in SMALL_WORDS for word in words])
        for vocabulary, places, numbers in importance.abstracts_of(ids) if is_telling.any() else ():
            tokens = vocabulary.texts.gather(numbers)
            token_rows = np.repeat(places, vocabulary.texts.lengths(numbers))
            token_credit = credit_of_tokens(vocabulary, tokens, words, stems=True, is_prose=True)
            token_credit[~is_telling] = 0
            self.phrases += np.bincount(token_rows, _side_by_side(token_credit, token_rows), len(ids))
            for mentions, credit, word in zip(self.mentions, token_credit, words, strict=True):
                for head, tail in word.blends:
                    if min(len(head), len(tail)) >= SHORTEST_BEGINNING:
                        is_blend = within(tokens[:-1], vocabulary.span(head))
                        is_blend &= within(tokens[1:], vocabulary.span(tail))
                        credit[:-1][is_blend] = 1
                mentions += np.bincount(token_rows, credit, len(ids))


class Authors:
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

        token_credit = credit_of_tokens(names, tokens, words)
        is_name = np.array([len(word.text) > 1 for word in words])  # An initial does not count.

        # How far a word is someone's very given name, and the next word that person's family name.
        has_both = name_lengths > 1
        given_places = (name_ends - name_lengths)[has_both]
        family_places = (last_places - is_homonym_number)[has_both[name_lengths > 0]]
        both_are_names = is_name[:-1] & is_name[1:]
        is_their_given_name = (token_credit[:-1].take(given_places, axis=1) == 1) & both_are_names[:, None]
        pair_credit = np.where(is_their_given_name, token_credit[1:].take(family_places, axis=1), 0)
        pair_credit[pair_credit <= AS_PREFIX] = 0
        self.fully_named = best_by_row(pair_credit, token_rows[given_places], len(ids)).max(axis=0, initial=0)

        token_credit *= np.where(is_given, np.float32(_AS_GIVEN_NAME), np.float32(1))
        self.credit = best_by_row(token_credit, token_rows, len(ids))

        # How far the first author's family name was typed.
        first_signatures = np.cumsum(team_sizes) - team_sizes
        in_first_family = (token_signatures == first_signatures[token_rows]) & ~is_given
        family_credit = token_credit.compress(in_first_family, axis=1)[is_name]
        family_credit[:, ~is_last[in_first_family]] *= _AS_MIDDLE_NAME
        family_credit[1:] *= _AS_LATER_NAME
        self.first_named = best_by_row(family_credit, token_rows[in_first_family], len(ids)).max(axis=0, initial=0)


def venue_and_year_credit(segment: Segment, cells: Array, venues: Array, words: Sequence[Word]) -> Array:
    """For each word and each of the rows in these cells, how far the word is its venue or year."""
    outlet_words = segment.words["venue"]
    outlets = segment.cell_outlet[cells]
    token_rows = np.repeat(np.arange(len(cells)), outlet_words.texts.lengths(outlets))
    token_credit = credit_of_tokens(outlet_words, outlet_words.texts.gather(outlets), words)
    credit = best_by_row(token_credit, token_rows, len(cells))
    years = segment.cell_year[cells]
    for place, word in enumerate(words):
        if word.venues:
            credit[place, np.isin(venues, word.venues)] = 1
        if word.year:
            credit[place, years == word.year - 1] = _AS_YEAR_BEFORE
            credit[place, years == word.year + 1] = _AS_NEXT_YEAR
            credit[place, years == word.year] = 1
    return credit
