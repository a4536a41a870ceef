"""Count how titles write each word, which tells the proper nouns."""

import numpy as np

from offprint.core.catalog.indexing.texts import Texts
from offprint.core.catalog.storage.arrays import Array, Marks
from offprint.core.records.letter_case import FEWEST_IN_LOWER_CASE, LOWER_IN_TITLES, SHORTEST_TELLING
from offprint.core.records.text import FOLD_TABLE

_SMALL_WORDS = frozenset(word.encode() for word in LOWER_IN_TITLES)


def _is_one_of(codes: Array, characters: bytes) -> Marks:
    is_listed = np.zeros(256, bool)
    is_listed[list(characters)] = True
    return is_listed.take(codes)


def letter_cases(ascii_titles: list[str], texts: Texts) -> Array:
    """Two numbers for each word of the vocabulary of these titles' `texts`.

    They say how often it is capitalised inside a title in sentence case, and how often it is in lower case.
    """
    joined = f". {'. '.join(ascii_titles)}.".encode()
    is_letter = np.frombuffer(joined.translate(FOLD_TABLE), np.uint8) != ord(" ")
    starts = np.flatnonzero(is_letter[1:] > is_letter[:-1]) + 1
    codes = np.frombuffer(joined, np.uint8)
    earlier, before, first, second = (codes.take(starts + offset) for offset in (-2, -1, 0, 1))
    is_lower = (first >= ord("a")) & (second >= ord("a"))
    is_capitalised = (first >= ord("A")) & (first <= ord("Z")) & (second >= ord("a"))
    follows_space = before == ord(" ")
    opens_clause = _is_one_of(before, b"([\"'") | (follows_space & _is_one_of(earlier, b":.?!;-"))

    titles = np.repeat(np.arange(len(ascii_titles)), texts.lengths)
    is_small = np.array([word in _SMALL_WORDS for word in texts.vocabulary], bool).take(texts.tokens)
    is_long = np.fromiter(map(len, texts.vocabulary), np.intp).take(texts.tokens) >= SHORTEST_TELLING
    is_telling = follows_space & ~opens_clause & ~is_small
    lower, capitalised, any_capitals = (
        np.bincount(titles[marks], minlength=len(ascii_titles))
        for marks in (is_telling & is_long & is_lower, is_telling & is_capitalised, first <= ord("Z"))
    )
    in_sentence_case = (lower >= FEWEST_IN_LOWER_CASE) & (lower >= capitalised)
    as_name = is_capitalised & ~opens_clause & in_sentence_case.take(titles)
    as_common_word = is_lower & (any_capitals > 0).take(titles)
    uses = [np.bincount(texts.tokens[marks], minlength=len(texts.vocabulary)) for marks in (as_name, as_common_word)]
    return np.column_stack(uses).astype(np.uint32)
