"""A library that grew by many small changes is the one that a fresh build of its sources would give."""

import random
import shutil

import pytest

import offprint
from offprint.core.catalog import overlays
from offprint.core.records.merge import Correction

NAMES = ["Ann Lee", "Bo Kim", "Cy Roe", "Dana New", "Eve Ash", "Finn Oak", "Gil Elm", "Hana Yew"]
WORDS = ["Sparse", "Dense", "Widgets", "Gadgets", "Kites", "Teapots", "Graphs", "Proofs", "Caches"]
VENUES = {"abc": ["ABC", "ABC Workshops"], "xyz": ["XYZ", "NewXYZ"], "twin": ["ABC"]}
ORDERS = ("", "title", "authors", "venue", "year", "key", "pages")


def paper(number):
    chance = random.Random(number)
    venue = chance.choice(list(VENUES))
    return {
        "key": f"conf/{venue}/P{number}",
        "title": " ".join(chance.sample(WORDS, 4)) + f" {number}",
        "people": chance.sample(NAMES, 2) + ([f"Only In{number}"] if number % 5 == 0 else []),
        "venue": chance.choice(VENUES[venue]),
        "year": chance.randrange(2018, 2023),
        "pages": f"{number}-{number + 9}",
    }


def as_xml(numbers):
    records = []
    for number in numbers:
        fields = paper(number)
        authors = "".join(f"<author>{name}</author>" for name in fields["people"])
        head = f"{authors}<title>{fields['title']}.</title><year>{fields['year']}</year>"
        place = f"<pages>{fields['pages']}</pages><booktitle>{fields['venue']}</booktitle>"
        records.append(f'<inproceedings key="{fields["key"]}">{head}{place}</inproceedings>')
        if number % 4 == 0:
            records.append(f'<article key="journals/corr/abs-{number}">{head}<journal>CoRR</journal></article>')
        if number % 10 == 0:
            records.append(f'<www key="homepages/1/{number}"><author>Only In{number}</author></www>')
    return "<dblp>\n" + "\n".join(records) + "\n</dblp>"


def as_entries(numbers):
    entries = []
    for number in numbers:
        fields = paper(number)
        entries.append(
            f"@inproceedings{{mine{number}, author={{{' and '.join(fields['people'])}}}, title={{{fields['title']}}},"
            f" booktitle={{{fields['venue']}}}, year={fields['year']}}}"
        )
    return "\n".join(entries)


def everything(session):
    seen = {"size": session.size, "facets": session.searches.facets(session.search())}
    for order in ORDERS:
        seen[order] = list(session.search(order=order))
        backwards = session.search(order=order, reverse=True)
        assert [backwards[place] for place in range(len(backwards))] == seen[order][::-1]
    searches = ["venue:ABC", "venue:NewXYZ", "venue:conf/twin", "sparse year:2020", "is:corrected"]
    for text in searches + [f"source:{source.name}" for source in session.sources.all()]:
        seen[text] = [record.key for record in session.search(text)]
    seen["versions"] = [[version.key for version in session.versions(record)] for record in seen[""]]
    for name in NAMES + [f"Only In{number}" for number in range(0, 60, 5)]:
        try:
            seen[name] = [record.key for record in session.people.papers(name)], session.people.identity(name).pid
        except offprint.OffprintError:
            seen[name] = None
    return seen


def change_something(session, chance, files):
    action = chance.choice(["dblp", "dblp", "entries", "remove", "correct"])
    sources, records = session.sources.all(), list(session.search())
    if action == "remove" and sources:
        session.sources.remove(chance.choice(sources).name)
    elif action == "correct" and records:
        fields = chance.choice([{"year": "1999"}, {"venue": "Elsewhere"}, {"pages": "7"}, {}])
        session.correct(chance.choice(records).key, Correction(fields))
    else:
        numbers = chance.sample(range(60), chance.choice([1, 1, 3, 10]))
        path = files / f"{chance.randrange(4)}.{'bib' if action == 'entries' else 'xml'}"
        path.write_text(as_entries(numbers) if action == "entries" else as_xml(numbers))
        assert not session.add([path]).failed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_many_small_changes_give_what_a_fresh_index_gives(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(overlays, "_SMALL", 0)
    monkeypatch.setattr(overlays, "_GROWTH", 1)
    monkeypatch.setattr("offprint.core.catalog.importing.importer.LARGE_RECORDS", 30 if seed % 2 else 1_000)
    chance, session = random.Random(seed), offprint.open(tmp_path / "library")
    (tmp_path / "first.xml").write_text(as_xml(range(0, 60, 2)))
    session.add([tmp_path / "first.xml"])
    most_segments = 0
    for step in range(24):
        change_something(session, chance, tmp_path)
        most_segments = max(most_segments, len(list((session.path / "index").glob("*.segment"))))
        if step % 3 == 2:
            fresh = shutil.copytree(session.path, tmp_path / f"fresh{step}", ignore=shutil.ignore_patterns("index"))
            assert everything(session) == everything(offprint.open(fresh))
    assert most_segments >= 3


def index_files(session):
    return {path.name: path.stat().st_size for path in (session.path / "index").iterdir()}


def test_a_small_change_leaves_the_index_of_the_rest_as_it_is(tmp_path):
    (tmp_path / "many.xml").write_text(as_xml(range(1_000)))
    (tmp_path / "mine.bib").write_text(as_entries([7]))
    session = offprint.open(tmp_path / "library")
    session.add([tmp_path / "many.xml"])
    before = index_files(session)
    session.add([tmp_path / "mine.bib"])
    session.correct(paper(8)["key"], Correction({"year": "1999"}))
    session.add([tmp_path / "mine.bib"])
    assert [record.key for record in session.search("year:1999")] == [paper(8)["key"]]
    assert session.search(f"key:{paper(7)['key']}")[0].cite_key == "mine7"
    session.sources.remove("mine.bib")
    after = index_files(session)
    assert before.items() <= after.items()
    assert sum(after.values()) < 1.1 * sum(before.values())
