import random

import pytest

from offprint.core.catalog.indexing.columns import Columns
from offprint.core.catalog.indexing.name_lists import NameCollector, NameLists


@pytest.mark.parametrize("batch_count", [0, 1, 5])
def test_names_are_numbered_as_they_first_come_and_give_their_lists_back(tmp_path, batch_count):
    chance, collector, lists = random.Random(1), NameCollector(Columns(tmp_path), "names"), []
    pool = [b"", *(f"Zoë {number}".encode() for number in range(40))]
    for _ in range(batch_count):
        batch = [chance.choices(pool, k=chance.randrange(4)) for _ in range(30)]
        collector.add(NameLists.of([name for names in batch for name in names], list(map(len, batch))))
        lists += batch

    table, numbered = collector.release()

    distinct = [table[number] for number in range(len(table))]
    assert distinct == list(dict.fromkeys(name for names in lists for name in names))
    assert [[distinct[number] for number in numbered[place]] for place in range(len(numbered))] == lists
