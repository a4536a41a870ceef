import json
import random
from collections import Counter

import pytest

from offprint.core.catalog.importing import importer
from offprint.core.search import author_counts
from offprint.core.search.language.query import quoted
from offprint.core.search.requests import Request
from tests.samples import keys, names, record, records, xml


@pytest.mark.parametrize("few_rows", [0, 1_000])
@pytest.mark.slow
def test_the_top_authors_are_those_of_a_plain_count(load, monkeypatch, few_rows):
    monkeypatch.setattr(importer, "LARGE_RECORDS", 200)
    monkeypatch.setattr(author_counts, "_FEW_ROWS", few_rows)
    monkeypatch.setattr(author_counts, "_PROLIFIC", 5)
    chance = random.Random(1)

    def papers(numbers, people, date):
        texts = []
        for number in numbers:
            team = chance.choices(people, [1 / (place + 1) for place in range(len(people))], k=3)  # Some sign twice.
            title = "rare" if "Al N30x" in team else chance.choice(["gpu", "gpu", "fpga"])
            texts.append(record(f"conf/x/K{number}", title, *team).replace(" key=", f' mdate="{date}" key='))
        return xml(*texts)

    people = [f"Al N{number}x" for number in range(60)]
    library = load(base=papers(range(400), people[:50], "2020"), overlay=papers(range(350, 450), people[::-1], "2021"))
    for text in ("", "gpu", "fpga", "rare", "-author:N0x", "absent"):
        truth = Counter(name for paper in records(library, text) for name in set(names(paper)))
        for limit in (0, 1, 4, 100):
            top = library.top_authors(library.search(Request(text)), limit)
            assert [author.papers for author in top] == [count for _, count in truth.most_common(limit)]
            assert all(author.papers == truth[author.name] for author in top)


def test_a_handle_finds_just_the_papers_counted_and_a_pooled_page_is_marked(load):
    def signed(number, pid):
        return record(f"conf/x/{number}", "T", "Wei Li").replace("<author>", f'<author pid="{pid}">')

    pooled = '<www key="homepages/0/1" publtype="disambiguation"><author>Wei Li</author></www>'
    library = load(a=xml(signed(1, "0/1"), signed(2, "0/1"), signed(3, "0/2"), pooled))
    top = library.top_authors(library.search(Request()), 5)
    assert [(author.name, author.papers, author.pooled) for author in top] == [
        ("Wei Li", 2, True),
        ("Wei Li", 1, False),
    ]
    assert [len(keys(library, f"person:{quoted(author.handle)}")) for author in top] == [2, 1]


def test_facets_lists_authors_only_when_asked(load, offprint):
    load(a=xml(record("conf/x/1", "gpu", "Al Abel", "Bo Moss"), record("conf/x/2", "gpu", "Bo Moss")))
    assert list(json.loads(offprint("facets", "gpu").out)) == ["total", "venue", "year", "type", "area"]
    listed = json.loads(offprint("facets", "gpu", "--authors", "1").out)["author"]
    assert listed == [{"name": "Bo Moss", "handle": "Bo Moss", "papers": 2, "pooled": False}]
