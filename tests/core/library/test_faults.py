import errno
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import tarfile
from collections import namedtuple
from datetime import date
from unittest.mock import Mock

import psutil
import pytest

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.catalog.storage.arrays import ArrayWriter
from offprint.core.errors import OffprintError, explain
from offprint.core.formats.text import contents
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.records.merge import Correction
from offprint.core.user import lists
from offprint.ui import snowball
from tests import writes
from tests.places import BASTOUL, CASTRO, ROOT, WINDOWS, not_on_windows
from tests.samples import keys, record, records, xml

NEW = xml(*(record(f"conf/new/K{number}", f"Title {number}", "Al Abel") for number in range(40)))


def contents_of(folder):
    return {path: path.read_bytes() for path in folder.path.rglob("*") if path.is_file() and path.suffix != ".lock"}


def leftovers(folder):
    manifest = folder.manifest()
    used = {own.store for own in manifest.sources} | {
        name for part in (manifest.base, manifest.overlay) if part for name in part.files
    }
    return {f"{top}/{path.name}" for top in ("sources", "index", "work") for path in (folder / top).iterdir()} - used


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


def test_kills_at_any_moment_of_an_import_lose_nothing(sample, folder, tmp_path):
    (path := tmp_path / "new.xml").write_text(NEW)
    lists.change(folder, lambda shelf: shelf.added("thesis", [CASTRO]))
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
        assert (lists.load(copy).keys, leftovers(copy)) == ({"thesis": (CASTRO,)}, set())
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
def test_each_write_bears_a_kill_a_full_disk_and_a_second_writer():
    trials = subprocess.run([sys.executable, "-m", "tests.faults", "0", "51"], cwd=ROOT, capture_output=True, text=True)
    assert "51 faults borne, 0 not" in trials.stdout, trials.stdout + trials.stderr


@pytest.mark.parametrize("write", [writes.edited_import, writes.correction, writes.restore])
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
    assert synced > 3


def test_an_abstract_that_could_not_be_written_does_not_pass_for_kept(folder, monkeypatch):
    abstract = snowball.Abstract(date(2020, 1, 1), "Text")
    snowball.keep(folder, CASTRO, abstract)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        snowball.keep(folder, BASTOUL, abstract)
    assert snowball.load(folder).abstracts == {CASTRO: abstract}


def test_a_large_import_is_refused_at_once_without_enough_disk(load, monkeypatch):
    monkeypatch.setattr(contents, "SMALL_BYTES", 1_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(100))
    assert keys(load(new=NEW)) == []
    assert "GB of disk" in load.problems[0]


@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
@pytest.mark.parametrize("part", range(3))
def test_a_damaged_index_is_rebuilt(sample, folder, part, damage):
    before, path = records(sample, "tensor"), folder / sample.manifest.overlay.files[part]
    data = path.read_bytes()
    path.unlink()
    if damage != "delete":
        path.write_bytes(data[: len(data) // 2] if damage == "cut" else data[:70] + bytes([data[70] ^ 1]) + data[71:])
    library = opening.open_library(folder)
    assert records(library, "tensor") == before != []
    assert library.manifest.overlay != sample.manifest.overlay


def test_a_newer_library_is_refused_untouched(sample, load, folder):
    folder.manifest_path.write_text(folder.manifest_path.read_text().replace('"format": 2', '"format": 3'))
    before = contents_of(folder)
    for attempt in (
        lambda: opening.open_library(folder),
        lambda: load(new=NEW),
        lambda: lists.change(folder, lambda own: own),
    ):
        with pytest.raises(OffprintError, match="newer Offprint"):
            attempt()
    assert contents_of(folder) == before


def test_several_commands_can_change_one_library_at_once(sample, folder, tmp_path):
    commands = []
    for number in range(4):
        (path := tmp_path / f"{number}.xml").write_text(NEW.replace("conf/new", f"conf/new{number}"))
        commands.append(subprocess.Popen([sys.executable, "-m", "offprint", "--library", folder.path, "import", path]))
    assert [command.wait() for command in commands] == [0] * 4
    assert (opening.open_library(folder).size, len(records(sample))) == (165, 5)


def test_a_library_of_format_1_opens_whole(tmp_path):
    with tarfile.open(ROOT / "tests/core/library/format-1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = Folder(tmp_path / "format-1")
    for _ in range(2):  # With its own index, and then with one made from what is stored.
        library = opening.open_library(folder)
        shelf = lists.load(folder)
        assert library.size == 9
        assert (library.get(BASTOUL).pages, library.get(BASTOUL).corrected) == ("1-2", ("pages",))
        assert keys(library, "list:thesis", lists=shelf.keys) == [CASTRO]
        assert shelf.searches == {"recent": "year:2023-"}
        assert library.named("mine")[0].authors[0].family == "Peyton Jones"
        assert len(keys(library, "source:dump.xml author:moller")) == 3
        assert sum(len(own.triples) for own in library.statements(CASTRO)) == 34
        shutil.rmtree(folder / "index")


def flip_a_bit(path):
    data = path.read_bytes()
    path.write_bytes(data[:70] + bytes([data[70] ^ 1]) + data[71:])


def test_repair_notices_a_damaged_store_and_one_that_was_restored(sample, folder, offprint):
    store = folder / sample.manifest.sources[0].store
    sound = store.read_bytes()
    flip_a_bit(store)
    repair = offprint("repair")
    assert (repair.status, "stored copy of Bundled records is damaged" in repair.err) == (1, True)
    store.write_bytes(sound)
    assert offprint("repair").out == "The library is sound: 5 records\n"


@pytest.mark.parametrize("damage", [flip_a_bit, os.unlink])
def test_a_damaged_store_is_reported_on_opening_and_the_others_stay_usable(sample, load, folder, offprint, damage):
    (source,) = [source for source in load(new=NEW).manifest.sources if source.name.endswith("new")]
    damage(folder / source.store)
    assert "new is damaged" in offprint("sources").out
    search = offprint("search", "--format", "jsonl")
    assert (len(search.lines), "new is damaged" in search.err) == (5, True)


@pytest.mark.parametrize("large_from", [10, 1_000])
def test_each_of_two_damaged_sources_can_be_removed_or_imported_again(load, folder, monkeypatch, large_from):
    monkeypatch.setattr(importer, "LARGE_RECORDS", large_from)
    others = {name: NEW.replace("conf/new", f"conf/{name}") for name in ("a", "b")}
    for source in load(new=NEW, **others).manifest.sources:
        flip_a_bit(folder / source.store)
    changes.remove(folder, "a")
    library = load(new=NEW)
    assert (library.size, len(library.warnings())) == (40, 1)
    library = load(b=others["b"])
    assert (library.size, library.warnings()) == (80, [])


@pytest.mark.parametrize("left", ["", '{"format": 2, "lis', '{"format": 2, "lists": 7}', "\0\0\0"])
def test_damaged_lists_give_a_warning_and_their_last_good_copy(sample, folder, offprint, left):
    lists.change(folder, lambda before: before.added("thesis", [CASTRO]))
    (folder / lists.FILE).write_text(left)
    search = offprint("search", "list:thesis", "--format", "jsonl")
    assert ([found["key"] for found in search.lines], "last good copy is used" in search.err) == ([CASTRO], True)
    lists.change(folder, lambda before: before.added("thesis", [BASTOUL]))
    assert (lists.load(folder).keys, sample.warnings()) == ({"thesis": (CASTRO, BASTOUL)}, [])
    assert [path.read_text() for path in (folder / "user").glob("*.damaged-*")] == ([left] if left else [])


def test_repair_restores_a_damaged_file_from_its_copy(sample, folder, offprint):
    changes.correct(folder, CASTRO, Correction({"pages": "1-2"}))
    (folder / "user/corrections.json").write_text("")
    repair = offprint("repair")
    assert (repair.status, "last good copy" in repair.err, sample.warnings()) == (0, True, [])
    assert opening.open_library(folder).get(CASTRO).pages == "1-2"


def test_a_damaged_file_with_no_copy_counts_as_empty(sample, folder, offprint):
    (folder / "user/corrections.json").write_text("")
    search = offprint("search", "--format", "jsonl")
    assert (search.status, len(search.lines), "corrections.json is damaged and has no" in search.err) == (0, 5, True)


def test_a_manifest_that_another_program_holds_open_is_tried_again(sample, load, monkeypatch):
    real_replace, refusals = os.replace, iter(range(3))

    def replace(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        real_replace(source, target)

    monkeypatch.setattr(os, "replace", replace)
    assert (load(new=NEW).size, next(refusals, None)) == (45, None)
