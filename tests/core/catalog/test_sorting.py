import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from offprint.core.catalog.indexing.sorting import text_ranks
from offprint.core.catalog.storage.tables import places_in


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
    assert places_in(np.array([2, 5, 9]), np.array([9, 2, 5, 2])).tolist() == [2, 0, 1, 0]
