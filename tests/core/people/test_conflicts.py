"""What Conflicts warns of, people who are one, and reviewers."""

from datetime import date

import pytest

from offprint.core.catalog.importing import importer
from offprint.core.library import opening
from tests.samples import keys, record, xml

NOW = date.today().year
OLD = [
    record("conf/a/1", "Graph One", "José Díaz 0001", "Al Abel", year=NOW - 9),
    record("conf/a/2", "Graph Two", "Jose Diaz", "Bo Moss 0001", year=NOW - 1),
    record("conf/a/3", "Fish", "José Díaz 0002", "Cy Zorn", year=NOW - 20),
    '<www key="homepages/1/1"><author>José Díaz 0001</author><title>Home Page</title></www>',
]
NEW = [
    record("conf/a/4", "Graph Four", "Bo Moss 0001", "Di Marr", year=NOW),
    record("conf/a/5", "Graph Five", "Bo Moss 0001", "Di Marr", "Bo Moss", year=NOW),
    record("conf/a/6", "Graph Six", "Di Marr", "Josè Diaz", year=NOW),
]
JOSE = "José Díaz 0001"


def test_conflicts_warn_of_namesakes_and_of_years_that_the_library_lacks(load, offprint):
    load(a=xml(*OLD))
    run = offprint("conflicts", JOSE, "--json")
    assert (run.json["conflicts"], run.json["namesakes"]) == ([], ["Jose Diaz", "José Díaz 0002"])
    for warning in (f"ends in {NOW - 1}, so later", f"after {NOW - 9}", f"Jose Diaz (1 paper, {NOW - 1})"):
        assert warning in run.err
    assert "before the years asked for" in offprint("conflicts", JOSE, "--years", "0").err
    load(b=xml(*NEW))
    run = offprint("conflicts", "Di Marr")
    assert (run.out, run.err) == ("Bo Moss\nBo Moss\nJosè Diaz\n", "")


def test_one_recent_paper_does_not_hide_where_the_library_ends(load, offprint):
    old = [record(f"conf/a/{number}", "Old", "Al Abel", year=NOW - 9) for number in range(100)]
    load(a=xml(*old, record("conf/b/1", "New", "Al Abel", year=NOW)))
    assert f"1 later paper, your library ends in {NOW - 9}, before" in offprint("conflicts", "Al Abel").err


@pytest.mark.parametrize("in_base", [False, True])
@pytest.mark.slow
def test_two_people_become_one_everywhere_without_a_rebuild_and_part_again(
    load, offprint, folder, monkeypatch, in_base
):
    if in_base:
        monkeypatch.setattr(importer, "LARGE_RECORDS", 3)
    load(a=xml(*OLD))
    monkeypatch.setattr(importer, "LARGE_RECORDS", 100)
    assert bool(load(b=xml(*NEW)).manifest.base) == in_base
    manifest, before = folder.manifest(), offprint("author", JOSE, "--json").json
    assert offprint("author", "Jose Diaz", "--same-as", "Josè Diaz").status == 0
    assert offprint("author", JOSE, "--same-as", "Jose Diaz").status == 0
    assert "already one" in offprint("author", JOSE, "--same-as", "Josè Diaz").err

    library = opening.open_library(folder)
    for name in (JOSE, "1/1", "Jose Diaz", "Josè Diaz"):
        assert keys(library, f'person:"{name}"') == ["conf/a/6", "conf/a/2", "conf/a/1"]
    run = offprint("conflicts", JOSE, "--json").json
    assert [person["name"] for person in run["conflicts"]] == ["Bo Moss 0001", "Di Marr"]
    assert run["namesakes"] == ["José Díaz 0002"]
    assert offprint("author", "Bo Moss 0001", "--json").json["coauthors"][JOSE] == 1
    top = {person["name"]: person["papers"] for person in offprint("facets", "--authors", "9").json["author"]}
    assert (top[JOSE], "Jose Diaz" in top) == (3, False)

    assert offprint("author", JOSE, "--not-same-as", "Al Abel").status == 1
    assert offprint("author", JOSE, "--not-same-as", "Josè Diaz").status == 0
    assert len(offprint("author", JOSE, "--json").json["publications"]) == 2
    assert offprint("author", JOSE, "--not-same-as", "Jose Diaz").status == 0
    assert (offprint("author", JOSE, "--json").json, folder.manifest()) == (before, manifest)


def test_a_pair_follows_a_renamed_person_and_never_takes_a_namesake(load, offprint):
    load(a=xml(*OLD))
    offprint("author", JOSE, "--same-as", "Jose Diaz")
    renamed = xml(*OLD).replace("0001", "0007")
    assert keys(load(a=renamed), "person:1/1") == ["conf/a/2", "conf/a/1"]
    assert keys(load(a=renamed.replace("Jose Diaz", "Jòse Diaz")), "person:1/1") == ["conf/a/1"]
    another = xml(*OLD[:3]).replace(f"<author>{JOSE}", f'<author pid="2/2">{JOSE}')
    assert keys(load(a=another), "person:2/2") == ["conf/a/1"]


def test_reviewers_are_a_topics_authors_without_some_people_and_their_recent_coauthors(load, offprint):
    load(a=xml(*OLD, *NEW))

    def names(side, *flags):
        return [person["name"] for person in offprint("reviewers", "graph", "--json", *flags).json[side]]

    against = ("--against", "Jose Diaz", "--against", "Al Abel")
    assert set(names("left_out", *against)) == {"Jose Diaz", "Al Abel", "Bo Moss 0001"}
    assert set(names("reviewers", *against)) == {"Di Marr", "Bo Moss", JOSE, "Josè Diaz"}
    assert JOSE in names("left_out", *against, "--years", "9")
    assert names("reviewers", "--against", "Di Marr", "--limit", "1")[0] in (JOSE, "Jose Diaz", "Al Abel")
    assert names("reviewers", "--limit", "0") == []
    run = offprint("reviewers", "graph", "-six", *against)
    assert run.out.startswith("2\tDi Marr\n") and "1\tBo Moss\t\tMay be Bo Moss 0001" in run.out
    assert f"left out Bo Moss 0001. Wrote with Jose Diaz in {NOW - 1}" in run.err and "namesakes" in run.err
    assert offprint("reviewers", "graph", "--against", "Nobody Known").status == 1
