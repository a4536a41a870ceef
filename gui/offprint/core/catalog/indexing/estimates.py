"""Estimate how much each paper is cited, from the index alone.

Most of all, a paper that is among the first to use a word or phrase which later titles take up is well cited. The
weights were fitted to the logarithm of real citation counts; docs/performance.md has the result.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import pairwise

import numpy as np

from offprint.core.catalog.index.importance import STEPS
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import firsts

_TYPICAL = 3.0
_PHRASES_TAKEN_UP = 0.6
_WORDS_TAKEN_UP = 0.5
_PROLIFIC_AUTHORS = 0.3
_LARGE_TEAM = 0.7
_LONG_TITLE = -1.0
_TIME_TO_BE_CITED = 0.5
_NAMES_ITS_METHOD = 0.5

_YEARS_TO_BE_CITED = 10
_LARGEST_TEAM = 10
_FEWEST_ROWS = 1_000  # Fewer tell nothing of one another.
_MOST_BUCKET_BITS = 25
_SCATTER = np.uint64(0x9E37_79B9_7F4A_7C15)


def estimated_importance(segment: Segment) -> Array:
    """For each row, in steps of one over `STEPS`. The segment's mean is that of a typical paper."""
    if segment.size < _FEWEST_ROWS:
        return np.full(segment.size, _TYPICAL * STEPS, np.uint8)
    year_starts = np.flatnonzero(firsts(segment.cell_year))
    years = list(pairwise([*segment.cell_edges[year_starts].tolist(), segment.size]))
    with ThreadPoolExecutor(1) as second_thread:
        by_words = second_thread.submit(_taken_up, segment, years, phrases=False)
        estimates = _PHRASES_TAKEN_UP * _taken_up(segment, years, phrases=True) + _WORDS_TAKEN_UP * by_words.result()
    papers_of_person = np.log(np.maximum(np.diff(segment.papers.offsets), 1), dtype=np.float32)
    latest = min(int(segment.cell_year[0]), date.today().year)
    for year, (start, end) in zip(segment.cell_year[year_starts].tolist(), years, strict=True):
        team = np.diff(segment.signers.offsets[start : end + 1])
        signed_rows = np.repeat(np.arange(end - start), team)
        renown = np.bincount(signed_rows, papers_of_person[segment.signers.between(start, end)], end - start)
        estimates[start:end] += (
            _PROLIFIC_AUTHORS * renown / np.maximum(team, 1)
            + _LARGE_TEAM * np.log1p(np.minimum(team, _LARGEST_TEAM))
            + _LONG_TITLE * np.log1p(np.maximum(np.diff(segment.words["title"].texts.offsets[start : end + 1]), 3))
            + _TIME_TO_BE_CITED * math.log1p(min(max(latest - year, 0), _YEARS_TO_BE_CITED))
            + _NAMES_ITS_METHOD * (segment.name_words[start:end] > 0)
        )
    return np.asarray(np.clip((estimates - estimates.mean() + _TYPICAL) * STEPS, 0, 255), np.uint8)


def _taken_up(segment: Segment, years: list[tuple[int, int]], phrases: bool) -> Array:
    """For each row, how much more later titles use its words, or its pairs of words, than titles had until then.

    `years` are the runs of rows of one year, the latest first. Words are counted in buckets, by a hash.
    """
    titles = segment.words["title"]
    bits = min((len(titles.texts.values) if phrases else len(titles.vocabulary)).bit_length() + 2, _MOST_BUCKET_BITS)
    is_telling = np.ones(len(titles.vocabulary), bool)
    is_telling[titles.small_tokens] = False

    def buckets_in(start: int, end: int) -> tuple[Array, Array]:
        """The bucket of each word or pair in these rows' titles, and beside it the row's place among them."""
        tokens = titles.texts.between(start, end)
        places = np.repeat(np.arange(end - start, dtype=np.uint32), np.diff(titles.texts.offsets[start : end + 1]))
        kept = is_telling.take(tokens)
        if not phrases:
            at = np.flatnonzero(kept)
            return tokens.take(at).astype(np.intp), places.take(at)
        at = np.flatnonzero(kept[:-1] & kept[1:] & (places[:-1] == places[1:]))
        pairs = tokens.take(at).astype(np.uint64) << np.uint64(32) | tokens[1:].take(at)
        return (pairs * _SCATTER >> np.uint64(64 - bits)).view(np.int64), places.take(at)

    in_all, in_later = np.zeros((2, 1 << bits), np.uint32)
    for start, end in years:
        np.add.at(in_all, buckets_in(start, end)[0], np.uint32(1))
    taken_up = np.zeros(segment.size, np.float32)
    for start, end in years:
        buckets, places = buckets_in(start, end)
        later = in_later.take(buckets)
        growth_of_all = max(start / (segment.size - start), 1)
        growth = np.bincount(places, later / (in_all.take(buckets) - later), end - start) / growth_of_all
        taken_up[start:end] = np.log1p(growth)
        np.add.at(in_later, buckets, np.uint32(1))
    return taken_up
