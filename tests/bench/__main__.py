"""The benchmark. docs/performance.md says how to run it."""

import argparse
import gc
import json
import os
import platform
import random
import shutil
import statistics
import subprocess
import tempfile
from contextlib import closing
from functools import partial
from importlib.metadata import version
from pathlib import Path

from xopen import xopen

from offprint import bundled
from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.catalog.storage.arrays import ArrayFile
from offprint.core.checking.check import check
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.people.network import shortest_path
from offprint.core.records.merge import Correction
from offprint.core.search.requests import Request
from offprint.session.citations import Options
from tests.bench import baselines, command_times, downloading, editor, finding, release, room, sparql, venues
from tests.bench import changes as small_changes
from tests.bench.generate import generate
from tests.bench.gui import desktop, screening, window
from tests.bench.inputs import counts, thesis
from tests.bench.measuring import OFFPRINT, disk_megabytes, median_seconds, run_measured, say, timed
from tests.bench.ranking import guessing, meant, similar
from tests.damage import damaged
from tests.places import SHARED
from tests.samples import names, record, xml
from tests.ui.driver import Driver, event_loop

SEED = 1
RDFLIB_RECORDS = 20_000  # Its graph takes 1.3 KB a triple.
RDFLIB_ROUNDS = 3  # It takes turns with Offprint, so that a drift in the speed of the machine favours neither.
FTS5_RECORDS = 200_000
JABREF_RECORDS = 100_000
QUALITY_PAPERS = 1_000
NEED_REAL_FILES = ("bib", "quality", "room")
QUERIES = ["s", "n n", "learn", "neural net", "wang", "data an", "of the", "graph", "a", "wireless sensor"]


def launched(runner, library, scratch):
    """A window, with the garbage collector set as `offprint.ui.shell.application.launch` sets it."""
    app = Driver(runner, library, scratch)
    gc.freeze()
    return app


class Bench:
    """Each public method is a part that can be run alone. Generated files and libraries stay in the folder."""

    def __init__(self, folder, records, scratch, baseline):
        self.folder, self.records, self.scratch = folder, records, scratch
        self.baseline = baseline

    def _file(self, kind, size=None):
        return generate(SHARED, self.folder, size or self.records, kind, SEED)

    def _programs(self):
        return [release.present(), *filter(None, [self.baseline])]

    def _beside_release(self, part):
        """The window and the engine are driven from inside, so a release is measured by its own benchmark."""
        if self.baseline:
            self.baseline.run_benchmark(part, self.records, self._file("xml").parent)

    def _library(self, size=None):
        """The folder of a library imported from generated XML, with its files in the system's cache."""
        library = Folder(self.folder / f"library-{size or self.records}-xml")
        if not library.manifest().sources:
            changes.add(library, [self._file("xml", size)])
        for path in library.path.glob("*/*.s*"):
            ArrayFile(path).verify()
        return library

    def _counted_library(self):
        """The same, with made-up citation counts for one record in eight."""
        plain, path = self._library(), self.folder / f"library-{self.records}-counted"
        if not path.exists():
            table = self.folder / f"counts-{self.records}.tsv"
            counts.write(opening.open_library(plain), table, SEED)
            folder = Folder(small_changes.linked_copy(plain.path, path))
            say("Import their citation counts", timed(changes.add, folder, [table]), "s")
        return Folder(path)

    def _sample(self, library, count):
        """Up to `count` random papers, the same on every run."""
        rows = library.search(Request("type:article|inproceedings")).rows
        places = random.Random(SEED).sample(range(len(rows)), min(count, len(rows)))
        return [rows.page(place, place + 1)[0] for place in places]

    def _linked_copy(self, library):
        """The path of a copy of a library's folder, which may be changed."""
        return small_changes.linked_copy(library.path, self.scratch / "copy")

    def _import(self, path, library_path, name="Offprint", environment=None):
        """Report the cost of `offprint import` into an empty library. Returns its seconds."""
        shutil.rmtree(library_path, ignore_errors=True)
        seconds, memory = run_measured([*OFFPRINT, "--library", library_path, "import", path], environment)
        say(f"{name}, import {path.name}", seconds, "s")
        say("  peak private memory", memory, "MB")
        say("  disk", disk_megabytes(library_path), "MB")
        return seconds

    def _import_beside_release(self, path, library_path, released_path=None):
        """Report Offprint's import and, if asked to, the release's. Returns Offprint's seconds."""
        seconds = self._import(path, library_path)
        if self.baseline:
            released = self._import(path, released_path or self.scratch / "released", *self.baseline[:2])
            say("  Offprint is", released / seconds, "times as fast")
        return seconds

    def _import_tenfold(self, kind, size):
        """Import a tenth as many records, and then `size`. Returns the seconds of each."""
        tenth, whole = self._file(kind, size // 10), self._file(kind, size)
        say(f"Unpacking alone, {whole.name}", timed(baselines.unpack, whole), "s")
        tenth_seconds = self._import(tenth, self.scratch / "tenth")
        released = self.baseline.library(size) if self.baseline and kind == "xml" else None
        seconds = self._import_beside_release(whole, self.folder / f"library-{size}-{kind}", released)
        say("Ten times the records take Offprint", seconds / tenth_seconds, "times as long")
        return tenth_seconds, seconds

    def xml(self):
        """Import XML, beside a bare parse of the same file."""
        _, import_seconds = self._import_tenfold("xml", self.records)
        parse_seconds = say(f"{baselines.LXML}, bare parse", timed(baselines.lxml_parse, self._file("xml")), "s")
        say("  Offprint's import takes", import_seconds / parse_seconds, "times as long")

    def download(self):
        """Import the XML while it arrives from a slow server."""
        for number, program in enumerate(self._programs()):
            downloading.report(program, self._file("xml"), self.scratch / str(number))

    def commands(self):
        """Launch the window, and run `offprint find` as a whole command."""
        command_times.report(
            self._programs(), self._counted_library().path, self._file("xml"), self.records, self.scratch
        )

    def nt(self):
        """Import N-Triples, beside rdflib on a file that it can hold."""
        self._import_tenfold("nt", self.records)
        size = min(self.records, RDFLIB_RECORDS)
        whole, small = self._file("nt"), self._file("nt", size)
        same_file_seconds = self._import(small, self.scratch / "small")
        say(f"{baselines.RDFLIB}, bare parse of {small.name}", timed(baselines.rdflib_parse, small), "s")
        loads, imports = [], []
        for _ in range(RDFLIB_ROUNDS):
            loads.append(say(f"{baselines.RDFLIB}, load it into a Graph", baselines.rdflib_load_seconds(small), "s"))
            imports.append(self._import(whole, self.scratch / "whole"))
        say("Against rdflib's best, Offprint's import of that file is", min(loads) / same_file_seconds, "times as fast")
        rates = (self.records / min(imports)) / (size / min(loads))
        say(f"  and its best import of {self.records:,} records reads", rates, "times as many a second")

    def bib(self):
        """Import the real corpus as one .bib file, and generated BibTeX."""
        path = self.scratch / "real.bib"
        with path.open("wb") as joined:
            for part in [*sorted(SHARED.glob("corpus/*.bib*")), *sorted(SHARED.glob("bibtex/venues/*.bib*"))]:
                with xopen(part, "rb") as packed:
                    shutil.copyfileobj(packed, joined)
        self._import_beside_release(path, self.scratch / "library")
        self._import_tenfold("bib", min(self.records, JABREF_RECORDS))

    def engines(self):
        """Answer the same queries with Offprint's engine and with FTS5."""
        size = min(self.records, FTS5_RECORDS)
        folder = self._library(size)
        library = opening.open_library(folder)
        offprint_search = partial(baselines.offprint_search, library)
        with closing(baselines.Fts5Search(list(library.search(Request()).rows))) as fts5:
            for text in QUERIES:
                assert fts5.search(text).counts() == offprint_search(text).counts(), f"The engines differ on {text!r}"
            for name, search in ((baselines.FTS5, fts5.search), ("Offprint", offprint_search)):
                times = [1000 * median_seconds(search, text) for text in QUERIES]
                say(f"{name}, {size:,} records, median query", statistics.median(times), "ms")
                say(f"{name}, {size:,} records, slowest query", max(times), "ms")

    def window(self):
        """Type and act in the window, and watch for stalls during an export and an import."""
        library = self._counted_library()
        addition = self._file("xml", min(self.records // 2, 99_000))
        with event_loop() as runner:
            app = launched(runner, library.path, self.scratch)
            window.typing(app, window.searches(app, min(self.records // 500, 63)), "Key to painted rows")
            window.painting(app, window.searches(app, 30))
            window.actions(app, opening.open_library(library))
            app.search("year:2020")
            export = partial(
                app.window.copying.export, self.scratch / "all.bib", "bibtex", everything=True, options=Options()
            )
            window.stalls(app, "during an export", export)
            app.close()

            app = launched(runner, self._linked_copy(library), self.scratch)
            window.stalls(app, "during an import", partial(app.window.adding.add, [addition]))
            app.close()
        self._beside_release("window")

    def _small_files(self, papers, count):
        """Write `count` XML files, each with its share of `papers` and ten new records."""
        paths = []
        for number in range(count):
            known = [record(paper.key, paper.title, *names(paper), year=paper.year) for paper in papers[number::count]]
            new = [record(f"conf/new/{number}-{place}", f"New {place}", "Al Abel") for place in range(10)]
            path = self.scratch / f"small-{number}.xml"
            path.write_text(xml(*known, *new), "utf-8")
            paths.append(path)
        return paths

    def changes(self):
        """Import one entry, and correct one record in the window, beside few records, many sources and a dump."""
        many = min(self.records, small_changes.RECORDS_IN_SMALL_SOURCES)
        libraries = {
            "5 records": [bundled.DATA],
            f"{many:,} in {small_changes.SMALL_SOURCES} sources": small_changes.small_sources(self.folder, many, SEED),
            f"{self.records:,} in one source": [self._file("xml")],
        }
        small_changes.report(self._programs(), libraries, self.scratch)

    def sources(self):
        """Change a large library in small ways, and type the same queries before and after adding 200 sources."""
        folder = Folder(self._linked_copy(self._library()))
        papers = self._sample(opening.open_library(folder), 2_000)
        paths = self._small_files(papers, 200)
        with event_loop() as runner:
            app = launched(runner, folder.path, self.scratch)

            def report(name, change, *arguments):
                seconds = timed(change, *arguments) + timed(app.settle)
                say(f"{name}, until the window shows it", seconds, "s")

            report("Add a small file", app.window.adding.add, paths[:1])
            report("Remove it", app.window.adding.remove, paths[0].name)
            report("Correct a record", app.window.record_commands.correct, papers[0].key, Correction({"title": "New"}))

            queries = window.searches(app, min(self.records // 500, 18))
            with_one = window.typing(app, queries, "Keys with one source")
            app.add(*paths)
            with_many = window.typing(app, queries, "Keys with 200 small sources")
            say("  a key takes", with_many / with_one, "times as long")
            app.close()

    def screening(self):
        """File papers and type searches beside 10,000 notes and list entries, and find what a release adds."""
        folder = Folder(self._linked_copy(self._library()))
        screening.report_arrivals(folder)
        papers = self._sample(opening.open_library(folder), min(screening.ENTRIES, self.records // 2))
        screening.annotate(folder, papers)
        with event_loop() as runner:
            app = launched(runner, folder.path, self.scratch)
            screening.report_window(
                app, window.searches(app, min(self.records // 500, 18)), min(self.records // 200, 40)
            )
            app.close()

    def tasks(self):
        """Open venues' pages, find coauthor paths, and check a damaged bibliography."""
        venues.report(opening.open_library(self._counted_library()))
        library, chance = opening.open_library(self._library()), random.Random(SEED)
        pairs = [chance.sample(range(library.people.size - 1), 2) for _ in range(20)]
        say("Slowest of 20 coauthor paths", max(timed(shortest_path, library, *pair) for pair in pairs), "s")

        papers = self._sample(library, 500)
        entries = [damaged(paper, f"k{number}", chance) for number, paper in enumerate(papers)]
        path = self.scratch / "paper.bib"
        path.write_text("".join(entries), "utf-8")
        findings = []
        say(f"Check {len(papers)} damaged entries", timed(lambda: findings.extend(check(library, path).findings)), "s")
        matched = sum(finding.match == paper.key for finding, paper in zip(findings, papers, strict=True))
        say("  matched to their record", matched, "")

    def finding(self):
        """Time the finder without a window: ranking on each key, close matches, and references."""
        library = opening.open_library(self._counted_library())
        finding.report_speed(library, min(self.records // 50, 1_000))
        self._beside_release("finding")

    def editor(self):
        """Time completion in `offprint lsp`, from a key press to the editor having the list."""
        folder = self._counted_library()
        editor.report(self._linked_copy(folder), self.scratch, min(self.records // 50, 60))

    def quality(self):
        """Judge the finder beside BM25 on the real corpus, on the half of the queries that it was not tuned on."""
        with meant.counted_library(self.folder) as session:
            print("With citation counts:")
            meant.report(session, "report")
        with meant.whole_library(self.folder) as session:
            print("Without:")
            meant.report(session, "report")
            similar.report(session)
        meant.report_estimates(session.path)
        library = opening.open_library(Folder(session.path))
        guessing.report(library)
        finding.report_quality(library, "held-out", QUALITY_PAPERS)

    def room(self):
        """Compile real bibliographies in each house style. This needs pdflatex and BibTeX."""
        with meant.whole_library(self.folder) as session:
            room.report(opening.open_library(Folder(session.path)), self.scratch / "room")

    def manuscript(self):
        """Supply a thesis's bibliography with `offprint bib`, and run it again with nothing changed."""
        folder = self._library()
        papers = self._sample(opening.open_library(folder), 500)
        main = thesis.write(self.scratch, papers, random.Random(SEED))
        command = [*OFFPRINT, "--library", folder.path, "bib", main, "--json"]

        def first_run():
            main.with_name("offprint.bib").unlink(missing_ok=True)
            return subprocess.run(command, capture_output=True, check=False)

        say(f"offprint bib, a thesis with {len(papers)} citations", median_seconds(first_run), "s")
        say("  again, with nothing changed", median_seconds(subprocess.run, command, capture_output=True), "s")
        keys = json.loads(first_run().stdout)
        matches, meant_keys = [key["match"] for key in keys if key["match"]], {paper.key for paper in papers}
        right = say("  keys that mean their paper", sum(match in meant_keys for match in matches), "")
        say("  keys that got another paper", len(matches) - right, "")

    def sparql(self):
        """Query a few thousand records beside an earlier release, and then as many as a local query covers."""
        few, most = min(self.records, sparql.RECORDS_BESIDE_RELEASE), min(self.records, limits.SPARQL_RECORDS)
        sparql.report_commands(self._file("xml", few), self.scratch, self.baseline)
        for size in sorted({few, most}):
            sparql.report_console(self._library(size), size)

    def jabref(self):
        """Open and search one BibTeX file. JabRef parses it at every launch; Offprint imports it once."""
        if not desktop.is_available():
            print("JabRef: not measured; it needs a display, Debian's jabref and xdotool, and unshare")
            return
        size = min(self.records, JABREF_RECORDS)
        bib_file, library_path = self.scratch / f"dblp-{size}.bib", self.scratch / "library"
        with xopen(self._file("bib", size), "rb") as packed:
            bib_file.write_bytes(packed.read())

        import_seconds = self._import(bib_file, library_path)
        offprint = desktop.visit_offprint(library_path, "network")
        say("Offprint, first opening: import and launch until idle", import_seconds + offprint.launch_seconds, "s")
        say("Offprint, later launch until idle, from its index", offprint.launch_seconds, "s")
        say("Offprint, private memory", offprint.megabytes, "MB")
        say("Offprint, one search until idle", offprint.search_seconds, "s, to within 0.1")

        name = f"JabRef {desktop.jabref_version()}"
        jabref = desktop.visit_jabref(bib_file, "network")
        say(f"{name}, every launch until idle, parsing the file", jabref.launch_seconds, "s")
        say(f"{name}, private memory", jabref.megabytes, "MB")
        say(f"{name}, one search until idle", jabref.search_seconds, "s, to within 0.1")


def main():
    parts = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(prog="./run bench")
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "offprint-bench"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--beside-release",
        nargs="?",
        const=release.BASELINE,
        metavar="COMMIT",
        help="measure that release too; by default %(const)s",
    )
    options = parser.parse_args()
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if not SHARED.is_dir():
        print(
            "The real files in ../shared/data are not here. Words and names are made up, so times are not comparable."
        )
        options.folder /= "made-up"  # Input is reused, and must not be taken for that of real words.
        if skipped := [part for part in options.parts if part in NEED_REAL_FILES]:
            print(f"Skipping the parts that need those files: {', '.join(skipped)}")
            options.parts = [part for part in options.parts if part not in skipped]
    options.folder.mkdir(parents=True, exist_ok=True)
    print(f"{options.records:,} records, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{package} {version(package)}" for package in ("numpy", "PySide6-Essentials")))
    baseline = release.unpacked(options.beside_release, options.folder) if options.beside_release else None
    for part in options.parts:
        # Windows deletes no file that a closed window's library still has mapped.
        with tempfile.TemporaryDirectory(dir=options.folder, ignore_cleanup_errors=True) as scratch:
            getattr(Bench(options.folder, options.records, Path(scratch), baseline), part)()


if __name__ == "__main__":
    main()
