import pytest

from tests.samples import records


@pytest.mark.parametrize("order", ["guessed", "derived"])
def test_a_record_is_tagged_with_how_its_author_order_is_known(sample, order):
    assert [found.order for found in records(sample, f"is:{order}")] == [order]
