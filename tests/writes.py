"""Each way in which Offprint writes, done on a small desk: a library, and a paper's folder beside it."""

import shutil
import tarfile
from datetime import date
from unittest.mock import patch

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.checking.check import check
from offprint.core.checking.fixing import save_fixed
from offprint.core.citations import keys
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.shared_files import tied_files
from offprint.core.manuscripts.supply import supply
from offprint.core.records.merge import Correction
from offprint.core.user import lists, notes, same_people
from offprint.core.user.same_people import Named, Pair
from offprint.ui import snowball
from tests.places import ROOT
from tests.samples import record, records, xml

USUAL, FORMAT_1 = "usual", "format-1"
SUMS, RIVERS, TIDES = "conf/x/Abel21", "conf/x/Zorn21", "conf/x/Marr21"
OWN = "@book{mine, title={Gardens of Stone}, author={Oak, Ed}, year=1999}\n"
OWN += "@inproceedings{sums, title={Sparse sums}, author={Al Abel}, year=2021}\n"
FILES = {
    "dump.xml": xml(
        record(SUMS, "Sparse Sums", "Al Abel", booktitle="X", pages="1-9"),
        record(RIVERS, "Ranking Rivers", "Cy Zorn", booktitle="X"),
        record(TIDES, "Counting Tides", "Di Marr", "C. Zorn", booktitle="X"),
    ),
    "old.xml": xml(record("conf/old/K", "Old Times", "Flo Gum")),
    "small.xml": xml(*(record(f"conf/s/K{number}", f"Small {number}", "Bo Elm") for number in range(5))),
    "large.xml": xml(*(record(f"conf/l/K{number}", f"Large {number}", "Bo Elm") for number in range(20))),
    "own.bib": OWN,
    "edited.bib": OWN.replace("Gardens of Stone", "Gardens of Sand"),
    "tied.bib": "% Mine\n",
    "fixed.bib": "% An earlier copy\n",
    "offprint.bib": "% Mine too\n",
    "main.tex": f"\\cite{{DBLP:{SUMS}}}\\bibliography{{offprint}}",
    "talk.tex": "\\cite{unclear}\\bibliography{offprint}",
}


class Desk:
    """Always at one path, since a library knows its sources by theirs."""

    def __init__(self, scratch):
        self._scratch, self._root = scratch, scratch / "desk"
        self.folder, self.paper = Folder(self._root / "library"), self._root / "paper"
        self.paper.mkdir(parents=True)
        for name, text in FILES.items():
            (self.paper / name).write_text(text)
        self._make_backup()
        self._make_library()
        shutil.copytree(self._root, scratch / USUAL)
        shutil.copytree(self.paper, scratch / FORMAT_1 / "paper")
        with tarfile.open(ROOT / "tests/core/library/format-1.tar.gz") as archive:
            archive.extractall(scratch / FORMAT_1, filter="data")
        (scratch / FORMAT_1 / "format-1").rename(scratch / FORMAT_1 / "library")

    def _make_backup(self):
        other = Folder(self._scratch / "other")
        changes.add(other, [self.paper / "dump.xml"])
        lists.change(other, lambda before: before.added("Restored", [TIDES]))
        notes.save(other, TIDES, "Restored")
        changes.correct(other, TIDES, Correction({"volume": "7"}))
        snowball.keep(other, TIDES, snowball.Abstract(date(2020, 1, 1), "Restored"))
        backup.save(other, self.paper / "other.json")

    def _make_library(self):
        changes.add(self.folder, [self.paper / name for name in ("dump.xml", "old.xml", "own.bib")])
        mine = self.library.named("mine")[0].key
        lists.change(self.folder, lambda before: before.added("Thesis", [mine, SUMS]))
        notes.save(self.folder, mine, "Mine")
        changes.correct(self.folder, mine, Correction({"publisher": "Quarry"}))
        snowball.keep(self.folder, SUMS, snowball.Abstract(date(2020, 1, 1), "Sums"))
        tied_files.update(self.library, [SUMS], self.paper / "tied.bib")
        backup.save(self.folder, self.paper / "backup.json")

    @property
    def library(self):
        return opening.open_library(self.folder)

    def reset(self, start):
        shutil.rmtree(self._root)
        shutil.copytree(self._scratch / start, self._root)

    def state(self):
        """All that the user would find on coming back, by its part."""
        library, folder = self.library, self.folder
        assert library.warnings() == []
        made = {f"{top}/{path.name}" for top in ("sources", "index", "work") for path in (folder / top).iterdir()}
        assert made == library.manifest.files
        files = {path.name: path.read_text() for path in self.paper.iterdir() if path.suffix != ".draft"}
        return files | {
            "sources": [source.name for source in library.manifest.sources],
            "records": records(library),
            "lists": {name: set(listed) for name, listed in library.lists().keys.items()},
            "notes": library.notes(),
            "corrections": library.corrections,
            "people": library.same_people,
            "abstracts": dict(snowball.load(folder).abstracts),
            "keys": read_versioned(folder / keys.FILE, keys.GivenKeys).styles,
        }


def _add(desk, name, replacing=""):
    assert not changes.add(desk.folder, [desk.paper / name], replacing).failed


def small_import(desk):
    _add(desk, "small.xml")


def large_import(desk):
    with patch.object(importer, "LARGE_RECORDS", 10):
        _add(desk, "large.xml")


def edited_import(desk):
    """The star, note and correction of an entry must follow it."""
    _add(desk, "edited.bib", replacing="own.bib")


def removal(desk):
    changes.remove(desk.folder, "old.xml")


def upgrade(desk):
    assert desk.library.size == 9


def note(desk):
    notes.save(desk.folder, RIVERS, "A note", edited_from="")


def listing(desk):
    lists.change(desk.folder, lambda before: before.added("Thesis", [RIVERS]))


def correction(desk):
    changes.correct(desk.folder, RIVERS, Correction({"pages": "3-4"}))


def merging(desk):
    same_people.change(desk.folder, [Pair(Named("Cy Zorn"), Named("C. Zorn"))])


def abstract(desk):
    snowball.keep(desk.folder, RIVERS, snowball.Abstract(date(2021, 1, 1), "Rivers"))


def made_up_key(desk):
    keys.keys_for(desk.folder, [desk.library.get(RIVERS)], "word", remember=True)


def fix(desk):
    review = check(desk.library, desk.paper / "own.bib")
    save_fixed(review.file, [(finding.entry, finding.fixes) for finding in review.findings], desk.paper / "fixed.bib")


def tied_file(desk):
    tied_files.update(desk.library, [SUMS, RIVERS], desk.paper / "tied.bib")


def saved_backup(desk):
    backup.save(desk.folder, desk.paper / "new-backup.json")


def restore(desk):
    backup.restore(desk.folder, desk.paper / "other.json")


def manuscript(desk):
    supply(desk.library, BibJob(desk.paper / "main.tex"))


def settled_key(desk):
    """Only the .bib file, which the two manuscripts share, remembers the user's choice."""
    supply(desk.library, BibJob(desk.paper / "talk.tex").settling("unclear", RIVERS))


def type_in_bib_files(desk):
    for name in ("tied.bib", "offprint.bib"):
        path = desk.paper / name
        path.write_text("% Typed meanwhile\n" + path.read_text())


# Each write, and the desk that it starts from.
WRITES = {
    **dict.fromkeys([small_import, large_import, edited_import, removal, note, listing, correction, merging], USUAL),
    **dict.fromkeys([abstract, made_up_key, fix, tied_file, saved_backup, restore, manuscript, settled_key], USUAL),
    upgrade: FORMAT_1,
}
IN_PARTS = {restore}  # A kill may leave some of its files as before and some as after.
# The second writers that come closest to a write.
RIVALS = {
    upgrade: [upgrade, note, listing],
    tied_file: [type_in_bib_files],
    manuscript: [type_in_bib_files, settled_key],
    settled_key: [type_in_bib_files, manuscript],
    **dict.fromkeys([note, listing, correction, abstract], (restore, edited_import)),
}
