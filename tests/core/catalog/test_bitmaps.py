import numpy as np
import pytest

from offprint.core.catalog.index import bitmaps


@pytest.mark.parametrize("kind", [np.uint32, np.intp])
@pytest.mark.parametrize("count", [0, 1, 100, 1_249, 1_250, 30_000])
def test_a_set_has_just_its_ids_however_often_each_is_given(count, kind):
    size = 10_000
    ids = np.random.default_rng(count).integers(0, size, count).astype(kind)
    ids[: count // 4] = ids[count - count // 4 :]
    ids[:1] = size - 1
    given = ids.tolist()
    assert bitmaps.ids(bitmaps.from_ids(ids, size)).tolist() == sorted(set(given))
    assert ids.tolist() == given
