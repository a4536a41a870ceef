import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from offprint.core.catalog.indexing.sorting import text_ranks
from offprint.core.catalog.storage.tables import in_order, places_in


@given(st.lists(st.text("ab", max_size=6), max_size=300), st.integers(0, 20), st.sampled_from([8, 11, 24]))
@pytest.mark.slow
def test_a_texts_rank_is_the_number_of_texts_before_it(endings, shared_length, width):
    texts = [("x" * shared_length * (len(ending) % 2) + ending * 3).encode()[:width] for ending in endings]
    expected = [sum(other < text for other in texts) for text in texts]
    assert text_ranks(np.array(texts, f"S{width}")).tolist() == expected


def test_ranks_of_more_texts_than_two_bytes_can_count():
    letters = np.random.default_rng(1).integers(254, 256, (70_000, 19), np.uint8)
    texts = letters.view("S19").reshape(-1)
    assert np.array_equal(text_ranks(texts), np.sort(texts).searchsorted(texts))


def test_places_in_an_ordered_array():
    assert places_in(np.uint64([2, 5, 9]), np.uint64([9, 2, 5, 2])).tolist() == [2, 0, 1, 0]


@pytest.mark.parametrize("varying_bits", [0, 4, 12, 16, 64])
@pytest.mark.parametrize("count", [0, 1, 3_000])
def test_hashes_are_put_in_order_also_where_they_differ_only_in_their_lowest_bits(varying_bits, count):
    chance = random.Random(1)
    hashes = np.array([chance.choice([0, 2**63]) ^ chance.getrandbits(varying_bits) for _ in range(count)], np.uint64)
    ordered, places = in_order(hashes)
    assert (places.tolist(), ordered.tolist()) == (np.argsort(hashes, kind="stable").tolist(), sorted(hashes.tolist()))
