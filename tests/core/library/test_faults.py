import errno
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import tarfile
from collections import namedtuple

import pytest

from offprint.core.errors import OffprintError, explain
from offprint.core.library import changes, opening
from offprint.core.library.folder import Folder
from offprint.core.library.importing import importer
from offprint.core.library.user import lists
from offprint.core.readers import contents
from offprint.core.storage.arrays import ArrayWriter
from tests.places import BASTOUL, CASTRO, ROOT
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
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(count)
    changes.add(folder, [path])
    sys.setprofile(None)
    return calls


def test_two_hundred_kills_lose_nothing(sample, folder, tmp_path):
    (path := tmp_path / "new.xml").write_text(NEW)
    lists.change(folder, lambda shelf: shelf.added("thesis", [CASTRO]))
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["offprint.core.library.importing.importer", "offprint.core.library.changes", __name__]
    )
    with context.Pool(1) as pool:
        totals = [
            pool.apply(import_until, (Folder(shutil.copytree(folder.path, tmp_path / f"dry{large}")), path, -1, large))
            for large in (0, 0, 1)[1:]
        ]
    before, chance, sizes = records(sample), random.Random(1), []
    for turn in range(200):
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
    assert [code for code, _ in sizes] == [-signal.SIGKILL] * 200


@pytest.mark.parametrize("writes", [0, 3, 20, 80])
def test_a_full_disk_changes_nothing(sample, load, folder, monkeypatch, writes):
    before, real_append, left = contents_of(folder), ArrayWriter.append, iter(range(writes))

    def append(self, data):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_append(self, data)

    monkeypatch.setattr(ArrayWriter, "append", append)
    with pytest.raises(OSError, match="No space") as failure:
        load(new=NEW)
    assert "disk is full" in explain(failure.value)
    assert contents_of(folder) == before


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
    folder.manifest_path.write_text(folder.manifest_path.read_text().replace('"format": 1', '"format": 2'))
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


def test_repair_notices_a_damaged_store(sample, folder):
    flip_a_bit(folder / sample.manifest.sources[0].store)
    with pytest.raises(OffprintError, match="stored copy of Bundled records is damaged"):
        changes.rebuild(folder, thorough=True)
