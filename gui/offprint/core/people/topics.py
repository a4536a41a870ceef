"""What a person wrote on, and when: the phrases that are commoner in their titles than in the library's."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.storage.arrays import Array
from offprint.core.library.library import Library
from offprint.core.records.text import FUNCTION_WORDS

Phrase = tuple[bytes, ...]

_MOST_PERIODS, _MOST_PHRASES = 5, 8
_FEWEST_IN_A_PERIOD = 8
_TITLES_READ = 72  # Of a period, evenly spread. Each is a page of a mapped file.
_MOST_WORDS = 24  # Of a title.
_RARER_THAN_A_WORD = 8  # A phrase is taken to be so many times rarer than its rarest word.
_COMMONEST_WORD = 0.004  # A word that more of all titles have is no topic by itself.
_NO_TOPIC = FUNCTION_WORDS | {b"approach", b"based", b"novel"}


class Period(NamedTuple):
    """A span of years, with its phrases, the most telling first."""

    first: int
    last: int
    papers: int
    phrases: list[str]


def _spans(years: Array) -> list[tuple[int, int]]:
    """Runs of whole years with about as many papers each, the latest first."""
    distinct, counts = np.unique(years, return_counts=True)
    spans: list[tuple[int, int]] = []
    left, taken, last = len(years), 0, 0
    for year, count in zip(distinct[::-1].tolist(), counts[::-1].tolist(), strict=True):
        last, taken = last or year, taken + count
        is_full = taken >= max(left / (_MOST_PERIODS - len(spans)), _FEWEST_IN_A_PERIOD)
        if taken == left or (is_full and left - taken >= _FEWEST_IN_A_PERIOD):
            spans.append((year, last))
            left, taken, last = left - taken, 0, 0
    return spans


def _repeated_phrases(titles: set[Phrase]) -> dict[Phrase, int]:
    """The runs of up to three telling words that several titles have, and how many have each."""
    counts: Counter[Phrase] = Counter()
    for title in titles:
        phrases: list[Phrase] = []
        run: Phrase = ()
        for word in title:
            if word in _NO_TOPIC or len(word) < 2 or word.isdigit():
                run = ()
            else:
                run = (*run[-2:], word)
                phrases += (run, run[-2:], run[-1:])
        counts.update(set(phrases))
    return {phrase: count for phrase, count in counts.items() if count > 1}


def _scored(titles: set[Phrase], share_of: Callable[[bytes], float]) -> list[tuple[float, Phrase]]:
    """How much each phrase marks these titles. One that mostly stands within a longer one leaves it the place."""
    counts, scored, parts = _repeated_phrases(titles), [], set()
    for phrase, count in counts.items():
        parts |= {part for part in (phrase[1:], phrase[:-1]) if part and 3 * count >= 2 * counts[part]}
    for phrase, count in counts.items():
        if phrase in parts:
            continue
        expected = min(map(share_of, phrase)) / (_RARER_THAN_A_WORD if len(phrase) > 1 else 1)
        if len(phrase) > 1 or (count > 2 and expected <= _COMMONEST_WORD):
            scored.append(((count - 1) * math.log(count / len(titles) / expected), phrase))
    return scored


def topics(library: Library, person: int) -> list[Period]:
    """A few spans of years, the latest first. A phrase is named in the one that it marks most."""
    rows = library.people.papers(person, authored=True)
    years = library.columns(rows)[0]
    share_of = cache(lambda word: max(library.titles_having(word), 1) / library.size)
    periods, candidates = [], []
    for number, (first, last) in enumerate(_spans(years[years > 0])):
        within = rows[(years >= first) & (years <= last)]
        periods.append(Period(first, last, len(within), []))
        sample = within[np.linspace(0, len(within) - 1, min(len(within), _TITLES_READ), dtype=np.intp)]
        titles = set(library.title_words(sample, _MOST_WORDS))  # A preprint and its paper count once.
        candidates += [(-score, phrase, number) for score, phrase in _scored(titles, share_of) if score > 0]
    named: set[Phrase] = set()
    used: list[set[bytes]] = [set() for _ in periods]
    for _, phrase, number in sorted(candidates):
        stems = tuple(word.removesuffix(b"s") for word in phrase)
        if stems not in named and len(periods[number].phrases) < _MOST_PHRASES and used[number].isdisjoint(stems):
            periods[number].phrases.append(b" ".join(phrase).decode())
            named.add(stems)
            used[number].update(stems)
    return [period for period in periods if period.phrases]
