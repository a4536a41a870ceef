import pytest

from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.records.merge import Correction
from offprint.core.user.lists import RecordList
from offprint.core.user.same_people import Named, Pair
from offprint.session import Session
from tests.samples import record, xml

pytestmark = pytest.mark.slow

A, B = "conf/sc/A", "conf/sc/B"


def work_in(folder):
    return Session(folder.path).work()


@pytest.fixture
def saved(load, offprint, folder, tmp_path):
    """The path of a backup of a library with one of everything."""
    load(**{"papers.xml": xml(record(A, "Sparse Tensors", "Al Abel"), record(B, "Dense Tensors", "Al Abel"))})
    offprint("list", "In", "--add", A, "--colour", "green", "--number", 1)
    offprint("note", A, "Müller's\n\n  idea")
    Session(folder.path).lists.edit(lambda before: before.with_search("Abel", "person:x"))
    Session(folder.path).correct(A, Correction({"title": "Saved", "pages": "1-2"}))
    assert offprint("cite", A, "--format", "keys", "--keys", "short").out.strip() == "Abel21"
    Session(folder.path).people.change_pairs([Pair(Named("Al Abel"), Named("A. Abel"))])
    told = offprint("backup", tmp_path / "mine.json").out
    assert "1 list, 1 saved search, 1 note, 1 correction, 1 citation key and 1 merged person" in told
    return tmp_path / "mine.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_backup_brings_everything_to_a_library_that_gets_its_records_later(
    saved, offprint, folder, tmp_path, encoding
):
    saved.write_text(saved.read_text().replace("\\u00fc", "ü"), encoding, newline="\r\n")
    other = Folder(tmp_path / "other")
    run = offprint("restore", saved, "--library", other.path)
    assert (run.status, "it was read as" in run.out + run.err) == (0, not encoding.startswith("utf-8"))
    changes.add(other, [tmp_path / "papers.xml"])
    assert (work_in(other), opening.open_library(other).get(A).title) == (work_in(folder), "Saved")


def test_restoring_keeps_what_is_there_and_says_where_they_differ(saved, offprint, tmp_path, monkeypatch):
    other = Folder(tmp_path / "other")
    monkeypatch.setenv("OFFPRINT_LIBRARY", str(other.path))
    changes.add(other, [tmp_path / "papers.xml"])
    offprint("list", "in", "--add", B)
    offprint("list", "Out", "--number", 1)
    offprint("note", A, "Written here")
    offprint("cite", B, "--keys", "short")
    Session(other.path).lists.edit(lambda before: before.with_search("Abel", "abel"))
    Session(other.path).correct(A, Correction({"title": "Here"}))
    saved.write_text(saved.read_text().replace('"file": ""', '"file": "/papers/refs.bib"'))

    remarks = offprint("restore", saved).err.splitlines()
    library = opening.open_library(other)
    assert library.lists().lists == {"in": RecordList((B, A), colour="green"), "Out": RecordList(number=1)}
    assert library.lists().searches == {"Abel": "abel", "Abel (2)": "person:x"}
    assert library.notes() == {A: "Written here\nMüller's\n\n  idea"}
    assert (library.get(A).title, library.get(A).pages) == ("Here", "1-2")
    assert (work_in(other).cite_keys, len(remarks)) == ({"short": {B: "Abel21"}}, 6)
    once = work_in(other)
    assert (offprint("restore", saved).status, work_in(other)) == (0, once)


def test_a_bad_backup_changes_nothing_and_no_other_file_is_overwritten(saved, offprint, folder, tmp_path):
    text, path = saved.read_text().replace('"In"', '"Other"'), tmp_path / "bad.json"
    before = work_in(folder)
    causes = {
        text[:-40]: "not an Offprint backup",
        text.replace('"format": 3,', '"format": 3'): "line 4 column 2",
        text.replace('"number": 1', '"number": "1"'): "Expected `int",
        "[]": "not an Offprint backup",
        folder.manifest_path.read_text(): "not an Offprint backup",
        text.replace('"format": 3', '"format": 99'): "newer Offprint",
        text.replace('"pages"', '"colour"'): "cannot be corrected",
        text.replace('"corrections": {', '"corrections": {"conf/x/\\ud800": {},'): "is damaged",
    }
    for contents, cause in causes.items():
        path.write_text(contents)
        run = offprint("restore", path)
        assert (run.status, cause in run.err, work_in(folder)) == (1, True, before)
    assert (offprint("backup", saved).status, offprint("backup", tmp_path / "papers.xml").status) == (0, 1)
    assert (tmp_path / "papers.xml").read_text().startswith("<dblp>")


def test_a_backup_past_the_limit_is_refused(saved, offprint, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", limits.MEGABYTE)
    saved.write_bytes(saved.read_bytes().ljust(limits.MEGABYTE))
    assert offprint("restore", saved).status == 0
    saved.write_bytes(saved.read_bytes() + b" ")
    assert "a backup may hold at most 1 MB" in offprint("restore", saved).err
