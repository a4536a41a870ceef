import os
import shutil

import pytest

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.session import Session
from tests.places import CASTRO
from tests.samples import NEW, contents_of, records


@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
@pytest.mark.parametrize("part", range(3))
def test_a_damaged_index_is_rebuilt(sample, tmp_path, part, damage):
    folder = Folder(shutil.copytree(sample.folder.path, tmp_path / "copy"))  # This process has the others mapped.
    before, path = records(sample, "tensor"), folder / sample.manifest.overlays[0].files[part]
    data = path.read_bytes()
    path.unlink()
    if damage != "delete":
        path.write_bytes(data[: len(data) // 2] if damage == "cut" else data[:70] + bytes([data[70] ^ 1]) + data[71:])
    library = opening.open_library(folder)
    assert records(library, "tensor") == before != []
    assert library.manifest.overlays != sample.manifest.overlays


def test_a_newer_library_is_refused_untouched(sample, load, folder):
    folder.manifest_path.write_text(folder.manifest_path.read_text().replace('"format": 3', '"format": 4'))
    before = contents_of(folder)
    for attempt in (
        lambda: opening.open_library(folder),
        lambda: load(new=NEW),
        lambda: Session(folder.path).add_to_list("thesis", [CASTRO]),
    ):
        with pytest.raises(OffprintError, match="newer Offprint"):
            attempt()
    assert contents_of(folder) == before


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
@pytest.mark.slow
def test_a_damaged_store_is_reported_on_opening_and_the_others_stay_usable(sample, load, folder, offprint, damage):
    (source,) = [source for source in load(new=NEW).manifest.sources if source.name.endswith("new")]
    damage(folder / source.store)
    assert "new is damaged" in offprint("sources").out
    search = offprint("search", "--format", "jsonl")
    assert (len(search.lines), "new is damaged" in search.err) == (5, True)


@pytest.mark.parametrize("large_from", [10, 1_000])
@pytest.mark.slow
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


@pytest.mark.parametrize("command", [["search"], ["find", "tensor"], ["cite", CASTRO], ["sources"], ["list"], ["news"]])
@pytest.mark.slow
def test_a_store_that_arrives_before_its_manifest_is_deleted_by_no_command(sample, folder, offprint, tmp_path, command):
    """A synced folder brings another machine's files in any order."""
    elsewhere = Session(shutil.copytree(folder.path, tmp_path / "elsewhere"))
    (tmp_path / "new.xml").write_text(NEW)
    elsewhere.add([tmp_path / "new.xml"])
    for directory in ("sources", "index"):
        shutil.copytree(elsewhere.path / directory, folder / directory, dirs_exist_ok=True)
    before = contents_of(folder)
    assert (offprint(*command).status, contents_of(folder)) == (0, before)
    shutil.copy(elsewhere.path / "library.json", folder.path)
    search = offprint("search", "--format", "jsonl")
    assert (len(search.lines), "damaged" in search.err) == (45, False)


@pytest.mark.slow
def test_such_a_store_also_outlasts_a_rebuilding_and_a_repair(sample, folder, offprint, tmp_path):
    elsewhere = Session(shutil.copytree(folder.path, tmp_path / "elsewhere"))
    (tmp_path / "new.xml").write_text(NEW)
    elsewhere.add([tmp_path / "new.xml"])
    shutil.copytree(elsewhere.path / "sources", folder / "sources", dirs_exist_ok=True)
    shutil.rmtree(folder / "index")
    assert (offprint("search").status, offprint("repair").status) == (0, 0)
    shutil.copy(elsewhere.path / "library.json", folder.path)
    assert len(offprint("search", "--format", "jsonl").lines) == 45
