import errno
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import Mock

import psutil
import pytest

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.catalog.storage.arrays import ArrayWriter
from offprint.core.errors import explain
from offprint.core.formats.text import contents
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.session import Session
from tests.faults import writes
from tests.faults.writes import leftovers
from tests.places import CASTRO, ROOT, WINDOWS, not_on_windows
from tests.samples import NEW, contents_of, keys, records


def import_until(folder, path, last_call, large):
    """Imports, and is killed outright at the given call of a built-in function. Returns how many calls there were."""
    importer.LARGE_RECORDS = 10 if large else 1_000
    calls = 0

    def count(_frame, event, _argument):
        nonlocal calls
        calls += event == "c_call"
        if calls == last_call:
            psutil.Process().kill()

    sys.setprofile(count)
    changes.add(folder, [path])
    sys.setprofile(None)
    return calls


@pytest.mark.slow
def test_kills_at_any_moment_of_an_import_lose_nothing(sample, folder, tmp_path):
    (path := tmp_path / "new.xml").write_text(NEW)
    Session(folder.path).add_to_list("thesis", [CASTRO])
    turns = 20 if WINDOWS else 200  # Windows cannot fork, so each turn starts Python anew.
    context = multiprocessing.get_context("spawn" if WINDOWS else "forkserver")
    context.set_forkserver_preload(
        ["offprint.core.catalog.importing.importer", "offprint.core.library.changing.changes", __name__]
    )
    with context.Pool(1) as pool:
        totals = [
            pool.apply(import_until, (Folder(shutil.copytree(folder.path, tmp_path / f"dry{large}")), path, -1, large))
            for large in (0, 1)
        ]
    before, chance, sizes = records(sample), random.Random(1), []
    for turn in range(turns):
        copy = Folder(shutil.copytree(folder.path, tmp_path / "killed"))
        total = totals[turn % 2]
        moment = (
            chance.randrange(1, total) if turn % 4 < 2 else total - chance.randrange(1, total // 8)
        )  # Publishing comes last.
        process = context.Process(target=import_until, args=(copy, path, moment, turn % 2))
        process.start()
        process.join()
        library = opening.open_library(copy)
        sizes.append((process.exitcode, library.size))
        assert records(library, "-venue:new") == before
        copy.clear_leftovers()
        assert (library.lists().keys, leftovers(copy)) == ({"thesis": (CASTRO,)}, set())
        shutil.rmtree(copy.path)
    assert {size for _, size in sizes} == {5, 45}
    # The count of calls varies a little with load, so an import may end before a kill that was aimed at its last ones.
    unkilled = [outcome for outcome in sizes if outcome[0] != (signal.SIGTERM if WINDOWS else -signal.SIGKILL)]
    assert set(unkilled) <= {(0, 45)}
    assert len(unkilled) <= turns // 10


@pytest.mark.parametrize("appends", [0, 3, 20, 80])
def test_a_full_disk_changes_nothing(sample, load, folder, monkeypatch, appends):
    before, real_append, left = contents_of(folder), ArrayWriter.append, iter(range(appends))

    def append(self, data):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_append(self, data)

    monkeypatch.setattr(ArrayWriter, "append", append)
    with pytest.raises(OSError, match="No space") as failure:
        load(new=NEW)
    assert "disk is full" in explain(failure.value)
    assert contents_of(folder) == before


@not_on_windows("each write runs in a forked process")
@pytest.mark.slow
def test_each_write_bears_a_kill_a_full_disk_and_a_second_writer():
    trials = subprocess.run([sys.executable, "-m", "tests.faults", "0", "54"], cwd=ROOT, capture_output=True, text=True)
    assert "54 faults borne, 0 not" in trials.stdout, trials.stdout + trials.stderr


@not_on_windows("each write runs in a forked process")
@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("write", [writes.upgrade, writes.upgrade_of_format_2, writes.note, writes.correction])
@pytest.mark.slow
def test_a_write_that_is_stopped_at_any_step_ends_whole_when_it_is_run_again(tmp_path, write, fault):
    from tests.faults.trials import strike_every_step

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:  # One with threads must not fork.
        assert process.submit(strike_every_step, tmp_path, write, fault).result() >= 2


@pytest.mark.parametrize("write", [writes.edited_import, writes.correction, writes.restore])
@pytest.mark.slow
def test_a_disk_that_fills_up_between_two_files_changes_neither(tmp_path, monkeypatch, write):
    desk = writes.Desk(tmp_path)
    before, full = contents_of(desk.folder), OSError(errno.ENOSPC, "No space left on device")
    for synced in itertools.count():
        monkeypatch.setattr(os, "fsync", Mock(side_effect=itertools.chain([None] * synced, itertools.repeat(full))))
        try:
            write(desk)
            break
        except OSError:
            assert contents_of(desk.folder) == before
    assert synced > 0


def test_a_large_import_is_refused_at_once_without_enough_disk(load, monkeypatch):
    monkeypatch.setattr(contents, "SMALL_BYTES", 1_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(100))
    assert keys(load(new=NEW)) == []
    assert "GB of disk" in load.problems[0]


@pytest.mark.slow
def test_several_commands_can_change_one_library_at_once(sample, folder, tmp_path):
    commands = []
    for number in range(4):
        (path := tmp_path / f"{number}.xml").write_text(NEW.replace("conf/new", f"conf/new{number}"))
        commands.append(subprocess.Popen([sys.executable, "-m", "offprint", "--library", folder.path, "import", path]))
    assert [command.wait() for command in commands] == [0] * 4
    assert (opening.open_library(folder).size, len(records(sample))) == (165, 5)


def test_a_manifest_that_another_program_holds_open_is_tried_again(sample, load, monkeypatch):
    real_replace, refusals = os.replace, iter(range(3))

    def replace(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        real_replace(source, target)

    monkeypatch.setattr(os, "replace", replace)
    assert (load(new=NEW).size, next(refusals, None)) == (45, None)
