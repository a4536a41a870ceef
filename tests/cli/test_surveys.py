import csv
import io
import json
from datetime import date

import pytest

from offprint.core.errors import OffprintError
from offprint.session import Session
from tests.samples import record, xml

A, B, C, D = "conf/sc/Abel21", "conf/sc/Bell21", "conf/sc/Cole21", "conf/sc/Dunn21"
TITLES = {A: "Sparse Tensors on Many Cores", B: "=Dense Tensors", C: "Sparse Graph Kernels", D: "Compilers"}


def release(titles):
    return xml(*(record(key, title, "Al Abel") for key, title in titles.items()))


@pytest.fixture
def survey(load, offprint):
    load(**{"dblp-2025-01-01.xml": release(TITLES)})
    assert offprint("survey", "Fast", "--search", "tensors", "--search", "sparse").status == 0
    return lambda *arguments: offprint("survey", "fast", *arguments)


def decisions(offprint, name="Fast"):
    return {row["key"]: row["decision"] for row in csv.DictReader(io.StringIO(offprint("survey", name, "--csv").out))}


def test_a_paper_has_one_decision_in_each_survey_however_it_is_listed(survey, offprint, session):
    session.surveys.make("Other", ["tensors"])
    session.surveys.decide("other", "include", [A])
    survey("--include", A, B)
    assert survey("--exclude", A).out == "Fast\t2 of 3 decided: 1 in, 1 out, 0 maybe\n"
    offprint("list", "fast: maybe", "--add", B)
    session.add_to_list("Fast: Include", [D])
    assert decisions(offprint) == {A: "exclude", B: "maybe", C: "undecided", D: "include"}
    assert decisions(offprint, "Other") == {A: "include", B: "undecided"}
    survey("--undecided", A)
    assert {paper.key for paper in session.search('list:"Fast: Undecided"')} == {A, C}


def test_the_report_has_searches_sources_and_counts_and_notes_only_if_asked(survey, offprint, tmp_path):
    survey("--include", A, D, "--exclude", B, "--search", "tensors")
    offprint("note", A, "=secret")
    status = survey("--json").json
    searched = {"date": str(date.today()), "sources": ["dblp, release of 2025-01-01 (4 records)"], "found": 2}
    assert status["searches"] == [searched | {"search": "tensors", "new": 2}, searched | {"search": "sparse", "new": 1}]
    counts = {"found": 4, "duplicates": 1, "added_otherwise": 1, "papers": 4, "decided": 3, "undecided": 1}
    assert status.items() >= counts.items()
    assert survey("--export", tmp_path / "methods.txt").status == 0
    assert (tmp_path / "methods.txt").read_text() == survey().out
    assert "Duplicates between searches: 1\n" in survey().out
    assert f"Search 2: sparse\n  Run on {date.today()}: 2 found, 1 of them duplicates\n" in survey().out
    assert "secret" not in survey().out + survey("--csv").out + survey("--json").out
    survey("--export", tmp_path / "table.csv", "--notes")
    rows = {row["key"]: row for row in csv.DictReader(io.StringIO((tmp_path / "table.csv").read_text()))}
    assert (rows[A]["note"], rows[A]["searches"], rows[B]["title"]) == ("'=secret", "1; 2", "'=Dense Tensors")


def test_a_preprint_and_its_paper_are_two_records_and_the_report_says_so(load, offprint):
    preprint, title = "journals/corr/abs-2101-00001", "Sparse Graph Kernels at Scale"
    load(**{"a.xml": xml(record(preprint, title, "Bo Bell", journal="CoRR"), record(B, title, "Bo Bell"))})
    status = offprint("survey", "S", "--search", "kernels", "--include", B, "--json").json
    assert (status["papers"], status["undecided"], status["published_preprints"]) == (2, 1, 1)
    assert f",1,{B},\n" in offprint("survey", "S", "--csv").out


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("--search", "compilers", "--include", A, "conf/no/Such"), 1),
        (("--include", A, "--exclude", A), 2),
        (("--search", " "), 1),
        (("--search", "list:nothing"), 1),
        (("--remove-search", "never"), 1),
        (("--adopt",), 1),
        (("--export", "mine.bib"), 1),
        (("--notes",), 2),
    ],
)
def test_a_wrong_request_changes_nothing(survey, session, arguments, status):
    before = session.work()
    assert (survey(*arguments).status, session.work()) == (status, before)


def test_a_new_release_renames_and_drops_papers_but_adds_none_until_the_search_is_run_again(survey, offprint, tmp_path):
    survey("--include", A)
    renamed, new = "conf/sc/Abel21a", "conf/sc/New22"
    (tmp_path / "dblp-2025-02-01.xml").write_text(release({renamed: TITLES[A], B: TITLES[B], new: "More Tensors"}))
    assert offprint("import", tmp_path / "dblp-2025-02-01.xml", "--replace", "dblp-2025-01-01.xml").status == 0
    assert decisions(offprint) == {renamed: "include", B: "undecided", C: "undecided"}
    status = survey("--search", "tensors", "--json").json
    assert (status["papers"], status["not_in_library"], status["searches"][-1]["new"]) == (4, 0, 1)
    assert "2025-02-01" in status["searches"][-1]["sources"][0]


def test_a_restore_brings_a_survey_back_and_never_gives_a_paper_two_decisions(survey, offprint, tmp_path):
    survey("--include", A, B)
    offprint("backup", tmp_path / "mine.json")
    other = Session(tmp_path / "other")
    other.add([tmp_path / "dblp-2025-01-01.xml"])
    other.restore(tmp_path / "mine.json")
    assert other.surveys.report("Fast").status() == survey("--json").json

    survey("--exclude", A, "--undecided", B)
    assert "keeps its own decision" in offprint("restore", tmp_path / "mine.json").err
    assert decisions(offprint) == {A: "exclude", B: "include", C: "undecided"}
    assert len(survey("--json").json["searches"]) == 2


def test_earlier_lists_lose_nothing_and_a_paper_in_two_is_decided_again(survey, offprint, session, tmp_path):
    lists = {"Include": {"keys": [A, B], "number": 1}, "Exclude": {"keys": [B, C], "number": 2}}
    (tmp_path / "old.json").write_text(json.dumps({"kind": "Offprint backup", "format": 2, "lists": lists}))
    offprint("restore", tmp_path / "old.json")
    offprint("list", "Maybe", "--add", C)
    assert [session.lists.keys(name) for name in ("Include", "Exclude", "Maybe")] == [(A, B), (B,), (C,)]

    assert offprint("survey", "Old", "--adopt", "--json").json["conflicts"] == 1
    assert decisions(offprint, "Old") == {A: "include", B: "undecided", C: "maybe"}
    assert (session.lists.keys("Include"), session.lists.all().by_number) == ((A, B), {1: "Include", 2: "Exclude"})
    assert offprint("survey", "Old", "--include", B, "--json").json["conflicts"] == 0


def test_a_surveys_list_can_be_renamed_and_outlives_the_survey(survey, offprint, session):
    session.lists.edit(lambda lists: lists.renamed("Fast: Include", "Core"))
    survey("--exclude", A)
    session.add_to_list("Core", [A])
    assert decisions(offprint)[A] == "include"
    with pytest.raises(OffprintError):
        session.lists.edit(lambda lists: lists.deleted("Core"))
    assert offprint("list", "Fast: Undecided", "--add", A).status == 1
    survey("--delete")
    assert (offprint("survey").out, session.lists.keys("Core")) == ("", (A,))


def test_undoing_leaves_a_decision_that_was_made_elsewhere_since(survey, offprint, session):
    survey("--include", A)
    before, after = session.lists.edit(lambda lists: lists.decided("Fast", "exclude", [A]))
    survey("--maybe", A)
    session.lists.edit(lambda lists: lists.reverted(before.current_lists, after.current_lists))
    assert decisions(offprint)[A] == "maybe"


def test_a_renamed_survey_keeps_its_decisions_and_takes_no_other_name(survey, offprint, session):
    survey("--include", A)
    session.surveys.make("Other", ["tensors"])
    offprint("list", "Taken: Maybe", "--add", B)
    before = decisions(offprint)
    assert [survey("--rename", name).status for name in ("other", "Taken", " ", "FAST", "Quick")] == [1, 1, 1, 0, 0]
    assert (decisions(offprint, "Quick"), offprint("list", "quick: include").out) == (before, f"{A}\n")
    assert "fast" not in (offprint("list").out + offprint("survey").out).lower()


def test_the_report_points_out_withdrawn_papers(load, offprint):
    load(a=f'<dblp><article key="{A}" publtype="withdrawn"><title>Tensors</title></article></dblp>')
    offprint("survey", "Fast", "--search", "tensors")
    assert "Withdrawn papers among the records: 1" in offprint("survey", "Fast").out
    assert next(csv.DictReader(io.StringIO(offprint("survey", "Fast", "--csv").out)))["withdrawn"] == "yes"
