"""Libraries and backups of earlier formats open whole."""

import json
import shutil
from datetime import date

import pytest

from offprint.core.formats.batch import local_key
from offprint.core.records.merge import Correction
from offprint.core.user.fetched import Abstract, Links, Works
from offprint.core.user.lists import RecordList
from offprint.session import Session
from tests.core.library.old_libraries import unpack
from tests.places import BASTOUL, CASTRO
from tests.samples import names

SUMS, RIVERS, TIDES = "conf/x/Abel21", "conf/x/Zorn21", "conf/x/Marr21"
PREPRINT = "journals/corr/abs-2101-00001"
MINE_IN_FORMAT_1 = local_key("/tmp/old-libraries/mine.bib", "mine")


@pytest.fixture
def old(tmp_path, folder):
    """Puts an old library where `session` and `offprint` look."""

    def old(archive, name=""):
        unpack(archive, tmp_path / "old")
        (tmp_path / "old" / (name or archive)).rename(folder.path)

    return old


def found(session, text):
    return sorted(row.cite_key or row.key for row in session.search(text).rows)


def starred(session):
    return [(row.title, row.publisher) for row in session.search("list:starred").rows]


@pytest.mark.parametrize("where", [("format-1",), ("format-2", "format-1-then-2")])
@pytest.mark.slow
def test_a_library_of_format_1_opens_whole(old, folder, where):
    old(*where)
    for _ in range(2):  # The second time with an index that is made from the migrated stores.
        session = Session(folder.path)
        assert (session.load(), session.size, folder.manifest().format) == ([], 9, 3)
        assert (session.record(BASTOUL).pages, session.record(BASTOUL).corrected) == ("1-2", ("pages",))
        assert (found(session, "list:thesis"), starred(session)) == ([CASTRO], [("Gardens of Stone", "Quarry")])
        assert session.lists.all().searches == {"recent": "year:2023-"}
        assert session.work().cite_keys == {"short": {"conf/x/K1": "Moller20"}}
        assert session.note("mine") == ("Written by release 2" if len(where) > 1 else "")
        assert session.record("mine").authors[0].family == "Peyton Jones"
        assert found(session, "source:dump.xml author:moller") == ["conf/x/K0", "conf/x/K1"]
        assert len(session.triples.of(CASTRO)) == 34
        remarks = {value for _, name, value in session.triples.of("conf/x/Tides21") if name == "<urn:x:remark>"}
        assert remarks == {r'"Ebbe \"und\"\nFlut"@de', '"7"^^<http://www.w3.org/2001/XMLSchema#integer>'}
        shutil.rmtree(folder / "index")


@pytest.mark.parametrize("opened_first", [True, False])
def test_an_entry_of_format_1_keeps_its_key_and_marks_when_it_is_imported_from_elsewhere(
    old, session, tmp_path, opened_first
):
    old("format-1")
    if opened_first:
        assert session.record(MINE_IN_FORMAT_1).cite_key == "mine"
    (tmp_path / "moved.bib").write_text("@misc{mine, title={Gardens of Stone}, month=jun}")
    session.add([tmp_path / "moved.bib"], "mine.bib")
    assert (starred(session), session.record(MINE_IN_FORMAT_1).month) == ([("Gardens of Stone", "Quarry")], 6)


def test_a_key_of_format_1_finds_its_entry_when_the_source_comes_back(load, session, folder, tmp_path):
    key, entry = local_key(str(tmp_path / "mine"), "notes"), "@misc{notes, author={Ash, Uma}, title={Notes}, year=2013}"
    session.lists.edit(lambda before: before.added("Starred", [key]))
    folder.user.change(lambda work: work.with_correction(key, Correction({"publisher": "Quarry"})))
    load(mine=entry)
    assert starred(session) == [("Notes", "Quarry")]


def assert_has_the_work_of_format_2(session, tied_file):
    mine, work = session.record("mine"), session.work()
    assert session.lists.all().lists["Thesis"] == RecordList((mine.key, SUMS, PREPRINT), tied_file, "green", 1)
    assert work.searches == {"Abel": "author:abel", "Unread": "sums"}
    assert (session.note("mine"), session.note(RIVERS)) == ("Müller's\n  idea", "Wet")
    assert (mine.title, mine.publisher) == ("Gardens of Stone and Mosses", "Quarry")
    assert (session.record(TIDES).pages, names(session.record(TIDES))) == ("3-4", ["C. Zorn", "Di Marr"])
    assert work.cite_keys == {"short": {RIVERS: "Zorn21"}, "word": {TIDES: "zorn2021counting"}}
    assert found(session, 'person:"Cy Zorn"') == [TIDES, RIVERS]
    assert work.links == {SUMS: Links(date(2020, 1, 1), True, Works((RIVERS,), 2), Works((TIDES,)))}
    assert work.abstracts == {SUMS: Abstract(date(2020, 1, 1), "We add.", "10.1000/sums")}


def test_a_library_of_format_2_opens_whole(old, session, offprint, folder, tmp_path):
    old("format-2")
    assert (session.load(), session.size, folder.manifest().format) == ([], 7, 3)
    assert_has_the_work_of_format_2(session, "/tmp/old-libraries/thesis.bib")
    assert (found(session, f"key:{SUMS}"), found(session, "source:own.bib")) == (["sums"], ["mine", "sums"])
    assert ("<https://dblp.org/rec/conf/x/Marr21>", "<urn:x:remark>", '"Ebbe"@de') in session.triples.of(TIDES)
    assert offprint("news", "--json").json == {"new": 2, "searches": {"Abel": 0, "Unread": 1}, "updates": []}

    session.backup(tmp_path / "now.json")
    now, then = (json.loads(path.read_bytes()) for path in (tmp_path / "now.json", tmp_path / "old/backup.json"))
    del then["fetched"]["format"]
    assert now == then | {"format": 3, "dropped": {}, "areas": {}, "surveys": {}}


def test_an_entry_that_was_away_in_format_2_gets_its_marks_when_it_comes_back_edited(old, session, tmp_path):
    old("format-2")
    (tmp_path / "back.bib").write_text("@book{away, title={Distant Shores}, author={Gum, Flo}, year=2002}")
    session.add([tmp_path / "back.bib"])
    assert (found(session, "list:starred"), session.note("away")) == (["away", RIVERS], "Far away")


def test_a_backup_of_format_2_is_restored_whole(old, session, folder, tmp_path):
    old("format-2")
    shutil.rmtree(folder / "user")
    assert session.work().notes == {}
    session.restore(tmp_path / "old/backup.json")
    assert_has_the_work_of_format_2(session, tied_file="")


def test_a_migration_keeps_the_old_files_and_makes_a_backup(old, session, folder):
    old("format-2")
    before = {path.name: path.read_bytes() for path in (folder / "user").iterdir()}
    work = session.work()
    assert {path.name: path.read_bytes() for path in (folder / "backups").glob("json-*/*")} == before
    folder.user.path.unlink()
    assert Session(folder.path).work() == work


@pytest.mark.parametrize("left", [None, "", '{"format": 2, "tex', '{"format": 2, "texts": 7}', "\0\0\0", "[]"])
@pytest.mark.slow
def test_notes_of_format_2_that_are_missing_or_damaged_come_from_their_copy(old, offprint, folder, left):
    old("format-2")
    (folder / "user/notes.json").unlink()
    if left is not None:
        (folder / "user/notes.json").write_text(left)
    run = offprint("note", RIVERS)
    assert (run.status, run.out) == (0, "Wet\n")
    assert f"notes.json is {'missing' if left is None else 'damaged'}, so it was restored" in run.err
    assert offprint("note", RIVERS).err == ""


def test_a_damaged_file_of_format_1_counts_as_empty_and_the_rest_is_kept(old, offprint, session, folder):
    old("format-1")
    (folder / "user/corrections.json").write_text("{")
    run = offprint("search", "list:thesis", "--format", "jsonl")
    assert (run.status, len(run.lines), "corrections.json is damaged and has no good copy" in run.err) == (0, 1, True)


@pytest.mark.parametrize("command", [["list"], ["sources"], ["repair"], ["backup", "b.json"], ["remove", "own.bib"]])
def test_whichever_command_migrates_tells_of_the_damage(old, offprint, folder, tmp_path, monkeypatch, command):
    old("format-2")
    monkeypatch.chdir(tmp_path)
    (folder / "user/notes.json").unlink()
    assert "notes.json is missing" in offprint(*command).err


def test_lists_of_format_2_without_any_source_are_migrated(old, session, folder):
    old("format-2")
    folder.manifest_path.unlink()
    for directory in ("sources", "index"):
        shutil.rmtree(folder / directory)
    assert session.lists.keys("Starred")[1] == RIVERS
