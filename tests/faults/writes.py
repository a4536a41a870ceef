"""Each way in which Offprint writes, done on a small desk: a library, and a paper's folder beside it."""

import shutil
from datetime import date
from unittest.mock import patch

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.checking.outputs.fixing import save_fixed
from offprint.core.library import opening
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.shared_files import tied_files
from offprint.core.records.merge import Correction
from offprint.core.user.fetched import Abstract
from offprint.core.user.same_people import Named, Pair
from offprint.session import Session
from tests.core.library.old_libraries import unpack
from tests.samples import record, xml

USUAL, FORMAT_1, FORMAT_2 = "usual", "format-1", "format-2"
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
        for old in (FORMAT_1, FORMAT_2):
            shutil.copytree(self.paper, scratch / old / "paper")
            unpack(old, scratch / "unpacked").rename(scratch / old / "library")

    def _make_backup(self):
        other = Session(self._scratch / "other")
        other.add([self.paper / "dump.xml"])
        other.add_to_list("Restored", [TIDES])
        other.set_note(TIDES, "Restored")
        other.correct(TIDES, Correction({"volume": "7"}))
        _keep_abstract(Folder(other.path), TIDES, "Restored")
        other.backup(self.paper / "other.json")

    def _make_library(self):
        session = self.session
        session.add([self.paper / name for name in ("dump.xml", "old.xml", "own.bib")])
        session.add_to_list("Thesis", ["mine", SUMS])
        session.set_note("mine", "Mine")
        session.correct("mine", Correction({"publisher": "Quarry"}))
        _keep_abstract(self.folder, SUMS, "Sums")
        tied_files.update(self.library, [SUMS], self.paper / "tied.bib")
        session.backup(self.paper / "backup.json")
        session.close()

    @property
    def session(self):
        """A new one each time, as each command has."""
        return Session(self.folder.path)

    @property
    def library(self):
        return opening.open_library(self.folder)

    def reset(self, start):
        shutil.rmtree(self._root)
        shutil.copytree(self._scratch / start, self._root)

    def state(self):
        """All that the user would find on coming back, by its part."""
        session = self.session
        assert session.load() == []
        session.sources.clear_leftovers()
        assert leftovers(self.folder) == set()
        work = session.work()
        files = {path.name: path.read_text() for path in self.paper.iterdir() if path.suffix != ".draft"}
        return files | {
            "sources": [source.name for source in session.sources.all()],
            "records": list(session.search().rows),
            "lists": {name: set(listed) for name, listed in work.current_lists.keys.items()},
            "searches": work.searches,
            "notes": work.current_notes,
            "corrections": work.current_corrections,
            "people": work.same_people,
            "abstracts": work.current_abstracts,
            "keys": work.cite_keys,
        }


def leftovers(folder):
    """The files of stores, indexes and jobs that the library does not use."""
    made = {f"{top}/{path.name}" for top in ("sources", "index", "work") for path in (folder / top).iterdir()}
    return made - folder.manifest().files


def _keep_abstract(folder, key, text):
    folder.user.change(lambda work: work.with_fetched({}, {key: Abstract(date(2020, 1, 1), text)}))


def _add(desk, name, replacing=""):
    assert not desk.session.add([desk.paper / name], replacing).failed


def small_import(desk):
    _add(desk, "small.xml")


def large_import(desk):
    with patch.object(importer, "LARGE_RECORDS", 10):
        _add(desk, "large.xml")


def edited_import(desk):
    """The star, note and correction of an entry must follow it."""
    _add(desk, "edited.bib", replacing="own.bib")


def removal(desk):
    desk.session.sources.remove("old.xml")


def upgrade(desk):
    assert desk.session.size == 9


def upgrade_of_format_2(desk):
    assert desk.session.work().notes


def note(desk):
    desk.session.save_note(RIVERS, "A note", edited_from="")


def listing(desk):
    desk.session.lists.edit(lambda before: before.added("Thesis", [RIVERS]))


def correction(desk):
    desk.session.correct(RIVERS, Correction({"pages": "3-4"}))


def merging(desk):
    desk.session.people.change_pairs([Pair(Named("Cy Zorn"), Named("C. Zorn"))])


def abstract(desk):
    _keep_abstract(Folder(desk.folder.path), RIVERS, "Rivers")


def made_up_key(desk):
    desk.session.cite([RIVERS], key_style="word")


def fix(desk):
    review = desk.session.check(desk.paper / "own.bib")
    save_fixed(review.file, [(finding.entry, finding.fixes) for finding in review.findings], desk.paper / "fixed.bib")


def tied_file(desk):
    tied_files.update(desk.library, [SUMS, RIVERS], desk.paper / "tied.bib")


def saved_backup(desk):
    desk.session.backup(desk.paper / "new-backup.json")


def restore(desk):
    desk.session.restore(desk.paper / "other.json")


def manuscript(desk):
    desk.session.manuscripts.supply(BibJob(desk.paper / "main.tex"))


def settled_key(desk):
    """Only the .bib file, which the two manuscripts share, remembers the user's choice."""
    desk.session.manuscripts.supply(BibJob(desk.paper / "talk.tex").settling("unclear", RIVERS))


def type_in_bib_files(desk):
    for name in ("tied.bib", "offprint.bib"):
        path = desk.paper / name
        path.write_text("% Typed meanwhile\n" + path.read_text())


# Each write, and the desk that it starts from.
WRITES = {
    **dict.fromkeys([small_import, large_import, edited_import, removal, note, listing, correction, merging], USUAL),
    **dict.fromkeys([abstract, made_up_key, fix, tied_file, saved_backup, restore, manuscript, settled_key], USUAL),
    upgrade: FORMAT_1,
    upgrade_of_format_2: FORMAT_2,
}
# The second writers that come closest to a write.
RIVALS = {
    **{write: [write, note, listing] for write in (upgrade, upgrade_of_format_2)},
    tied_file: [type_in_bib_files],
    manuscript: [type_in_bib_files, settled_key],
    settled_key: [type_in_bib_files, manuscript],
    **dict.fromkeys([note, listing, correction, abstract], (restore, edited_import)),
}
