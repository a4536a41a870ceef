"""A typed word, and how far a word of a record is that word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from offprint.core.catalog.index.word_index import Span, WordIndex, within
from offprint.core.catalog.storage.arrays import Array

# How far a record has a typed word when it has it in another form. The very word counts 1.
_AS_LAST_PREFIX = 0.9  # The last word may still be being typed, unless it is a common word already.
AS_PREFIX = 0.6
_AS_VARIANT = 0.85
_AS_STEM = 0.8
AS_HALVES = 0.95

Halves = tuple[bytes, bytes]
SHORTEST_BEGINNING = 3  # Letters, for half of a blend to stand for a word that it begins.


@dataclass(frozen=True)
class Word:
    """A typed word, and the other forms in which a record may have it."""

    text: bytes
    weight: float
    may_be_prefix: bool = False
    variants: tuple[bytes, ...] = ()  # Its plural or singular, and the word joined to a neighbour.
    corrections: tuple[bytes, ...] = ()  # What it may be a typo of.
    halves: tuple[Halves, ...] = ()  # Pairs of words that it may be, run together.
    year: int = 0  # The year that the word may be.
    venues: tuple[int, ...] = ()  # The numbers of the venues that it may name.
    is_common: bool = False  # Whether it is a fair share of all the words that begin so.
    is_recalled: bool = False  # It is from memory, not copied. It may then be in the abstract, or in these forms.
    stem: bytes = b""  # What its other forms begin with; empty if that would say too little.
    acronyms: tuple[bytes, ...] = ()  # What it may be the initials of.
    blends: tuple[Halves, ...] = ()  # Halves that may each be the beginning of a word, or initials.

    def spans_in(self, vocabulary: WordIndex) -> list[Span]:
        """The word and its other forms, but not all that it begins."""
        spans = [vocabulary.span(form, whole=True) for form in (self.text, *self.variants)]
        return [*spans, vocabulary.span(self.stem)] if self.stem else spans


def credit_of_tokens(
    vocabulary: WordIndex, tokens: Array, words: Sequence[Word], stems: bool = False, is_prose: bool = False
) -> Array:
    """For each word and each token, how far the token is that word.

    Prose has so many words that one which merely begins with a typed word, or nearly is it, says nothing.
    """
    credit = np.zeros((len(words), len(tokens)), np.float32)
    for place, word in enumerate(words):
        forms = [(vocabulary.span(variant, whole=True), _AS_VARIANT) for variant in word.variants]
        if not is_prose:
            forms += [(vocabulary.span(meant, whole=True), _AS_VARIANT) for meant in word.corrections]
        if word.stem and stems:
            forms.append((vocabulary.span(word.stem), _AS_STEM))
        if word.may_be_prefix and not is_prose:
            is_unfinished = word is words[-1] and not word.is_common
            forms.append((vocabulary.span(word.text), _AS_LAST_PREFIX if is_unfinished else AS_PREFIX))
        forms.append((vocabulary.span(word.text, whole=True), 1.0))
        for span, worth in sorted(forms, key=lambda form: form[1]):
            if span[0] < span[1]:
                credit[place, within(tokens, span)] = worth
        for head, tail in word.halves:
            is_head = within(tokens[:-1], vocabulary.span(head, whole=True))
            if is_head.any():
                heads = np.flatnonzero(is_head & within(tokens[1:], vocabulary.span(tail, whole=True)))
                credit[place, heads] = credit[place, heads + 1] = AS_HALVES
    return credit


def credited(token_credit: Array) -> tuple[Array, Array]:
    """The places of the words and of the tokens that have any credit. `np.nonzero` is several times slower."""
    word_places, token_places = np.divmod(np.flatnonzero(token_credit > 0), token_credit.shape[1])
    return word_places, token_places


def best_by_row(token_credit: Array, token_rows: Array, row_count: int) -> Array:
    """For each word and each row, the best credit among the row's tokens."""
    best = np.zeros((len(token_credit), row_count), np.float32)
    word_places, token_places = credited(token_credit)
    np.maximum.at(best, (word_places, token_rows[token_places]), token_credit[word_places, token_places])
    return best
