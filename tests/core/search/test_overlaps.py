"""The rows that several lists share are those that a plain count finds."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from offprint.core.search.ranking.overlaps import heaviest_rows

ROWS = 30
weighted_lists = st.lists(st.tuples(st.lists(st.integers(0, ROWS - 1), max_size=12), st.integers(1, 40)), max_size=9)


@given(weighted_lists, st.sampled_from([0, 0.4, 0.9]), st.sampled_from([0, 2**28 - ROWS, 2**32 - ROWS]))
def test_the_heaviest_rows_are_those_of_a_plain_count(weighted, least_share, first_row):
    sums = Counter()
    for rows, weight in weighted:
        for row in set(rows):
            sums[first_row + row] += weight
    least = int(least_share * max(sums.values(), default=0))
    expected = sorted((row, weight) for row, weight in sums.items() if weight > least)

    lists = [np.array(rows, np.uint32) + first_row for rows, _ in weighted]
    rows, weights = heaviest_rows(lists, [weight for _, weight in weighted], first_row + ROWS, least_share)
    assert list(zip(rows.tolist(), weights.tolist(), strict=True)) == expected
