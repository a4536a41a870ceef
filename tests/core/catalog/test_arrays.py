import numpy as np
import pytest

from offprint.core.catalog.storage import tables
from offprint.core.catalog.storage.arrays import ArrayFile, ArrayWriter
from offprint.core.errors import DamagedError


def test_a_changed_footer_is_noticed_on_opening(tmp_path):
    path = tmp_path / "arrays"
    with ArrayWriter(path) as writer:
        writer.finish({"size": 1})
    path.write_bytes(path.read_bytes().replace(b'"size": 1', b'"size": 2'))
    with pytest.raises(DamagedError):
        ArrayFile(path)


def test_lists_are_gathered_whole_in_several_steps(monkeypatch):
    monkeypatch.setattr(tables, "_STEP", 2)
    lists = tables.Lists.of([np.array(values) for values in ([1], [2, 3], [], [4], [5, 6])])
    assert lists.gather(np.array([4, 0, 2, 1, 3])).tolist() == [5, 6, 1, 2, 3, 4]
