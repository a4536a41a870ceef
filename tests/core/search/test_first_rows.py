"""The first page in a stored order, of matches that stand together far from its start."""

import random

import pytest

from offprint.core.catalog.index.orders import ORDERS, sort_key
from offprint.core.search import rows
from offprint.core.search.requests import Request
from tests.samples import record, records, xml

VENUES = ("conf/a", "conf/m", "journals/z")


@pytest.mark.parametrize("wanted", [1, 16, 100])
def test_it_is_that_of_sorting_every_match(load, monkeypatch, wanted):
    monkeypatch.setattr(rows, "_SCREEN", wanted)
    chance, papers = random.Random(1), []
    for number in range(4_500):
        venue, year = chance.choice(VENUES), chance.randrange(2019, 2022)
        name = venue[-1].upper()
        title, author = f"{name} study {chance.randrange(900)}", f"Al {name}{chance.choice('aeiou')}n"
        papers.append(record(f"{venue}/K{number}", title, author, year=year, booktitle=name, pages=number % 70))
    library = load(**{"many.xml": xml(*papers)})

    for text in ("type:article", "venue:conf/m", "year:2020", "type:article year:2021"):
        matches = records(library, text)
        assert len(matches) > 4 * wanted
        for order in ORDERS:
            expected = sorted(sort_key(order, paper) for paper in matches)
            for reverse in (False, True):
                page = library.search(Request(text, order, reverse)).rows.page(0, wanted)
                assert [sort_key(order, paper) for paper in page] == expected[:: -1 if reverse else 1][:wanted]
