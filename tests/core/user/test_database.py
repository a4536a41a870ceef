"""The user's work outlasts the loss of its file, a full disk and other writers."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta

import pytest

from offprint.core.errors import OffprintError
from offprint.core.records.merge import Correction
from offprint.session import Session
from tests.places import BASTOUL, CASTRO
from tests.samples import contents_of


def garble_a_row(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE lists SET value = '{\"keys\": 7'")


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:5_000]),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "garbled": garble_a_row,
}


@pytest.fixture
def work(sample, folder):
    with Session(folder.path) as session:
        session.add_to_list("thesis", [CASTRO])
        session.set_note(CASTRO, "Mine")
        session.correct(CASTRO, Correction({"pages": "1-2"}))
        return session.work()


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.slow
def test_lost_work_is_restored_from_the_last_backup_with_a_warning(work, folder, offprint, session, damage):
    DAMAGE[damage](folder.user.path)
    before = contents_of(folder)
    search = offprint("search", "list:thesis", "--format", "jsonl")
    assert [(found["key"], found["note"], found["pages"]) for found in search.lines] == [(CASTRO, "Mine", "1-2")]
    assert ("so your work was restored from" in search.err, contents_of(folder)) == (True, before)

    assert "so your work was restored from" in offprint("list", "thesis", "--add", BASTOUL).err
    assert (session.lists.keys("thesis"), session.note(CASTRO), session.load()) == ((CASTRO, BASTOUL), "Mine", [])
    kept = [path.read_bytes() for path in (folder / "backups").glob("replaced-*")]
    assert kept == list(filter(None, [before.get(folder.user.path)]))


@pytest.mark.parametrize("command", [["list"], ["note", CASTRO], ["backup", "b.json"], ["remove", "Bundled records"]])
@pytest.mark.slow
def test_each_command_tells_that_it_uses_the_backup(work, folder, offprint, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    folder.user.path.unlink()
    assert offprint(*command).err.count("user.sqlite is missing") == 1


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.slow
def test_repair_puts_the_backup_in_place(work, folder, offprint, session, damage):
    DAMAGE[damage](folder.user.path)
    repair = offprint("repair")
    assert (repair.status, repair.err.count("restored from"), session.load(), session.work()) == (0, 1, [], work)


def test_the_backup_has_what_the_last_command_changed(work, folder, offprint, session):
    offprint("note", BASTOUL, "First")
    offprint("note", BASTOUL, "Last")
    folder.user.path.unlink()
    assert session.note(BASTOUL) == "Last"


def test_a_damaged_backup_gives_way_to_the_one_before(work, folder, session):
    (newest,) = (folder / "backups").iterdir()
    newest.with_name("user-2020-01-01.sqlite").write_bytes(newest.read_bytes())
    for path in (newest, folder.user.path):
        DAMAGE["cut"](path)
    assert (session.work(), "user-2020-01-01" in session.load()[0]) == (work, True)


def test_damaged_work_with_no_backup_counts_as_empty(sample, folder, offprint):
    folder.user.path.write_text("no database")
    search = offprint("search", "--format", "jsonl")
    assert (search.status, len(search.lines), "user.sqlite is damaged and has no" in search.err) == (0, 5, True)


def test_the_thirty_newest_backups_are_kept(work, folder, offprint):
    days = [date.today() - timedelta(days=age) for age in range(40)]
    for day in days[1:]:
        (folder / f"backups/user-{day}.sqlite").touch()
    offprint("note", BASTOUL, "New")
    assert {path.name for path in (folder / "backups").iterdir()} == {f"user-{day}.sqlite" for day in days[:30]}


def test_work_of_a_newer_format_is_refused_untouched(work, folder, offprint):
    with closing(sqlite3.connect(folder.user.path)) as connection:
        connection.execute("PRAGMA user_version = 4")
    before, run = contents_of(folder), offprint("note", CASTRO, "Other")
    assert (run.status, "newer Offprint" in run.err, contents_of(folder)) == (1, True, before)


def test_a_change_that_fails_does_not_pass_for_made(work, session):
    def fail(user_lists):
        raise OffprintError(str(user_lists.added("Other", [BASTOUL])))

    with pytest.raises(OffprintError):
        session.lists.edit(fail)
    assert session.work() == work


def test_threads_that_write_at_once_lose_nothing(sample, session):
    keys = [f"conf/x/K{number}" for number in range(24)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda key: session.lists.edit(lambda before: before.added("All", [key])), keys))
    assert set(session.lists.keys("All")) == set(keys)


@pytest.mark.slow
@pytest.mark.parametrize("lost", [False, True])
def test_processes_that_write_at_once_lose_nothing(work, folder, session, lost):
    if lost:
        folder.user.path.unlink()
    script = """
import offprint, sys
with offprint.open(sys.argv[1]) as session:
    for number in range(20):
        session.lists.edit(lambda before: before.added("thesis", [f"conf/{sys.argv[2]}/{number}"]))
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, folder.path, name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert (len(session.lists.keys("thesis")), session.note(CASTRO)) == (81, "Mine")


def test_the_drafts_that_a_kill_left_go_with_the_next_backup(work, folder):
    old = [folder.path / ".user.sqlite.0a.draft", folder.user.backups / ".user-2020-01-01.sqlite.0a.draft-journal"]
    being_written = folder.user.backups / ".user-2020-01-01.sqlite.0b.draft"
    being_written.touch()
    for draft in old:
        draft.touch()
        os.utime(draft, (0, 0))
    Session(folder.path).set_note(CASTRO, "Changed")
    assert list(folder.path.rglob("*.draft*")) == [being_written]
