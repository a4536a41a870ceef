import csv
import io

import pytest

from offprint.core.user import lists
from tests.samples import record, xml

A, B, C = "conf/sc/Abel21", "conf/sc/Bell21", "conf/sc/Cole21"


@pytest.fixture
def papers(load):
    titles = {A: "Sparse Tensors", B: "Dense Tensors", C: "Graph Kernels"}
    return load(**{"papers.xml": xml(*(record(key, title, "Al Abel") for key, title in titles.items()))})


def found(offprint, text):
    return sorted(line["key"] for line in offprint("search", text, "--format", "jsonl").lines)


def test_lists_and_notes_change_by_command_and_leave_the_index_alone(papers, offprint, folder):
    assert offprint("list", "Include", "--add", B, f"https://dblp.org/rec/{A}", "--colour", "Green").status == 0
    assert offprint("list", "include", "--add", C, "--remove", B, "--number", 1).status == 0
    assert offprint("list", "INCLUDE").out == f"{A}\n{C}\n"
    assert offprint("list", "Exclude", "--number", 1).status == 0
    assert offprint("list").out == "Exclude\t0\nInclude\t2\n"
    assert (papers.lists().by_number, papers.lists().lists["Include"].colour) == ({1: "Exclude"}, "green")

    assert offprint("note", A).out == ""
    assert offprint("note", A, "First\r\n  second").status == 0
    assert offprint("note", A).out == "First\n  second\n"
    assert (offprint("note", A, "").status, papers.notes()) == (0, {})
    assert folder.manifest() == papers.manifest


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("list", "x", "--add", A, "conf/no/Such"), 1, "no such record"),
        (("list", "x"), 1, "no such list"),
        (("list", "x", "--remove", A), 1, "no such list"),
        (("list", " ", "--add", A), 1, "needs a name"),
        (("list", "--add", A), 2, "name the list"),
        (("list", "x", "--colour", "mauve"), 2, "choose from"),
        (("note", "conf/no/Such", "text"), 1, "no such record"),
        (("note", A, "x" * 100_001), 1, "at most 100,000"),
        (("note", A, "caf\udce9"), 1, "not text"),
    ],
)
def test_a_wrong_command_changes_nothing(papers, offprint, arguments, status, cause):
    run = offprint(*arguments)
    assert (run.status, cause in run.err) == (status, True)
    assert (papers.lists().lists, papers.notes()) == ({}, {})


@pytest.mark.slow
def test_notes_are_searched_like_titles(papers, offprint):
    offprint("note", A, "Weak baseline; ask Müller?")
    offprint("note", B, "The baseline is weak. 需要复现实验")
    expected = {
        "note:BASE": [A, B],
        "note:base$": [],
        "note:aseline": [],
        "note:muller": [A],
        'note:"weak baseline"': [A],
        'note:"weak base': [A],
        "note:(weak ask)": [A],
        "note:weak dense": [B],
        "note:?": [A],
        "note:复现": [B],
        "note:*": [A, B],
        "-note:*": [C],
        "weak": [],
    }
    assert {text: found(offprint, text) for text in expected} == expected
    assert [line["key"] for line in offprint("find", "note:ask", "--format", "jsonl").lines] == [A]


def test_csv_and_json_lines_carry_lists_and_notes_as_text(papers, offprint):
    text = '=HYPERLINK("x"), <b>bold</b>\nsecond line'
    offprint("note", A, text)
    for name in ("@work", "Thesis"):
        offprint("list", name, "--add", A)
    first, second = offprint("cite", A, B, "--format", "jsonl").lines
    assert (first["lists"], first["note"], second["lists"], second["note"]) == (["@work", "Thesis"], text, [], None)
    rows = list(csv.reader(io.StringIO(offprint("cite", A, B, "--format", "csv").out)))
    assert [row[-2:] for row in rows] == [["lists", "note"], ["'@work; Thesis", f"'{text}"], ["", ""]]
    for name in ("bibtex", "ris", "csl-json", "markdown"):
        assert "HYPERLINK" not in offprint("cite", A, "--format", name).out


@pytest.mark.slow
def test_a_note_follows_an_entry_that_is_edited_and_then_linked(load, offprint):
    entry = "@inproceedings{mine, title={%s}, author={Al Abel}, year=2021, booktitle={SC}}"
    load(**{"own.bib": entry % "Sparse Tensor Compilers Revisted"})
    offprint("note", "mine", "Read twice")
    offprint("remove", "own.bib")
    load(**{"own.bib": entry % "Sparse Tensor Compilers Revisited"})
    assert offprint("note", "mine").out == "Read twice\n"

    offprint("remove", "own.bib")
    load(**{"dblp.xml": xml(record(A, "Sparse Tensor Compilers Revisited", "Al Abel", booktitle="SC"))})
    offprint("note", A, "Cited by Bell")
    load(**{"own.bib": entry % "Sparse Tensor Compilers Revisited"})
    assert (offprint("note", "mine").out, found(offprint, "note:twice")) == ("Cited by Bell\nRead twice\n", [A])
    offprint("note", "mine", "Only this")
    offprint("remove", "dblp.xml")
    assert [line["note"] for line in offprint("cite", "mine", "--format", "jsonl").lines] == ["Only this"]


def test_two_writers_of_one_note_lose_no_text(papers, session):
    session.save_note(A, "Good\nold line")
    session.save_note(A, "Good idea\nold line", edited_from="Good\nold line")
    assert session.save_note(A, "Good data", edited_from="Good\nold line").notes == {A: "Good data\nGood idea"}
    assert session.save_note(A, "", edited_from="Good data").notes == {A: "Good idea"}


def test_undoing_a_number_key_leaves_what_another_window_did(papers, session):
    session.lists.edit(lambda before: before.numbered("In", 1))
    before, after = session.lists.edit(lambda before: before.numbered("Out", 1).coloured("Out", "red"))
    session.lists.edit(lambda before: before.added("Out", [A]))
    reverted = papers.lists().reverted(before.current_lists, after.current_lists)
    assert (reverted.by_number, reverted.lists["Out"]) == ({1: "In"}, lists.RecordList((A,)))
