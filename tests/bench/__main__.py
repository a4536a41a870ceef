"""The benchmark. docs/performance.md says how to run it."""

import argparse
import gc
import os
import random
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from xopen import xopen

from offprint import bundled
from offprint.core.bibliography.check import check
from offprint.core.library import changes, opening
from offprint.core.library.folder import Folder
from offprint.core.people.network import shortest_path
from offprint.core.records.merge import Correction
from offprint.core.search.engine import Request
from offprint.core.storage.arrays import ArrayFile
from tests.bench import baselines, window
from tests.bench.generate import generate
from tests.bench.measuring import OFFPRINT, disk_megabytes, say, timed, watched
from tests.damage import damaged
from tests.places import SHARED
from tests.samples import names, record, xml
from tests.ui.driver import Driver, event_loop

SEED = 1


def launched(runner, library, scratch):
    """A window whose collector is set as `offprint.ui.application.launch` sets it."""
    app = Driver(runner, library, scratch)
    gc.freeze()
    return app


class Bench:
    """Each public method is a part that can be run alone. Generated files and libraries stay in the folder."""

    def __init__(self, folder, records, scratch):
        self.folder, self.records, self.scratch = folder, records, scratch

    def _file(self, kind, size=None):
        return generate(SHARED, self.folder, size or self.records, kind, SEED)

    def _library(self, size=None):
        library = Folder(self.folder / f"library-{size or self.records}-xml")
        if not library.manifest().sources:
            changes.add(library, [self._file("xml", size)])
        for path in library.path.glob("*/*.s*"):  # All figures are warm.
            ArrayFile(path).verify()
        return library

    def _sample(self, library, count):
        rows, chance = library.search(Request("type:article|inproceedings")).rows, random.Random(SEED)
        return [rows.page(place, place + 1)[0] for place in chance.sample(range(len(rows)), min(count, len(rows)))]

    def _import(self, kind):
        few = min(self.records, baselines.RDFLIB_RECORDS)
        before = baselines.rdflib_rates(self._file("nt", few), few)
        path, library = self._file(kind), self.folder / f"library-{self.records}-{kind}"
        triples = baselines.unpack(path)
        shutil.rmtree(library, ignore_errors=True)
        seconds, memory = watched([*OFFPRINT, "--library", library, "import", path])
        say(f"Import {path.name}", seconds, "s")
        after = baselines.rdflib_rates(self._file("nt", few), few)  # A shared machine's speed drifts.
        their_triples, their_records = map(statistics.mean, zip(before, after, strict=True))
        if kind == "nt":
            say(f"  {triples:,} triples, against rdflib", triples / seconds / their_triples, "times")
        else:
            say("  records, against rdflib", self.records / seconds / their_records, "times")
        say("  peak private memory", memory, "MB")
        say("  disk", disk_megabytes(library), "MB")

    def xml(self):
        self._import("xml")

    def nt(self):
        self._import("nt")

    def engines(self):
        size = min(self.records, 200_000)
        queries = ["s", "n n", "learn", "neural net", "wang", "data an", "of the", "graph", "a", "wireless sensor"]
        baselines.fts5(opening.open_library(self._library(size)), queries)
        changes.add(five := Folder(self.scratch / "five"), [bundled.DATA])
        for name, library in (("5", five), (f"{size:,}", self._library(size))):
            command = [*OFFPRINT, "--library", library.path, "facets", "s"]
            times = [
                timed(lambda command=command: subprocess.run(command, capture_output=True, check=True))
                for _ in range(7)
            ]
            say(f"offprint facets s, {name} records", statistics.median(times), "s")

    def window(self):
        library = self._library()
        window.launch(library.path, self.scratch)
        with event_loop() as runner:
            app = launched(runner, library.path, self.scratch)
            window.typing(app, min(self.records // 500, 63), "Key to painted rows")
            window.actions(app)
            other = self._file("xml", min(self.records // 2, 99_000))
            exported = self.scratch / "all.bib"
            app.search("year:2020")
            window.stalls(
                app, "during an export", lambda: app.wiring.copying.export(exported, "bibtex", everything=True)
            )
            app.close()
            app = launched(
                runner, shutil.copytree(library.path, self.scratch / "copy", copy_function=os.link), self.scratch
            )
            window.stalls(app, "during an import", lambda: app.wiring.adding.add([other]))
            app.close()

    def changes(self):
        folder = Folder(shutil.copytree(self._library().path, self.scratch / "changed", copy_function=os.link))
        chosen = self._sample(opening.open_library(folder), 2_000)
        paths = [self.scratch / f"small-{number}.xml" for number in range(200)]
        for number, path in enumerate(paths):
            shared = [record(own.key, own.title, *names(own), year=own.year) for own in chosen[number::200]]
            path.write_text(
                xml(*shared, *(record(f"conf/new/{number}-{n}", f"New {n}", "Al Abel") for n in range(10))), "utf-8"
            )
        with event_loop() as runner:
            app = launched(runner, folder.path, self.scratch)
            for name, act in (
                ("Add a small file", lambda: app.wiring.adding.add(paths[:1])),
                ("Remove it", lambda: app.wiring.adding.remove(paths[0].name)),
                (
                    "Correct a record",
                    lambda: app.wiring.correcting.correct(chosen[0].key, Correction({"title": "New"})),
                ),
            ):
                say(f"{name}, until the window shows it", timed(lambda act=act: (act(), app.settle())), "s")
            count = min(self.records // 500, 18)
            alone = window.typing(app, count, "Keys with one source")
            app.add(*paths)
            say("  with 200 more", window.typing(app, count, "Keys with 200 small sources") / alone, "times")
            app.close()

    def tasks(self):
        library, chance = opening.open_library(self._library()), random.Random(SEED)
        pairs = [chance.sample(range(library.persons.size - 1), 2) for _ in range(20)]
        say(
            "Slowest of 20 coauthor paths",
            max(timed(lambda pair=pair: shortest_path(library, *pair)) for pair in pairs),
            "s",
        )
        chosen = self._sample(library, 500)
        (path := self.scratch / "paper.bib").write_text(
            "".join(damaged(own, f"k{n}", chance) for n, own in enumerate(chosen)), "utf-8"
        )
        found = []
        say(f"Check {len(chosen)} damaged entries", timed(lambda: found.extend(check(library, path).findings)), "s")
        say(
            "  matched to their record",
            sum(own.match == paper.key for own, paper in zip(found, chosen, strict=True)),
            "",
        )

    def jabref(self):
        size = min(self.records, 100_000)
        library = self._library(size)
        opening_time = window.launch(library.path, self.scratch)
        with event_loop() as runner:
            app = launched(runner, library.path, self.scratch)
            searching = say("One search", window.painted(app, lambda: app.session.search("network")), "ms") / 1000
            app.close()
        with xopen(self._file("bib", size), "rb") as packed:
            (path := self.scratch / "dblp.bib").write_bytes(packed.read())
        if theirs := baselines.jabref(path, "network"):
            say(f"Launch at {size:,} records, against JabRef", theirs[0] / opening_time, "times")
            say("Search, against JabRef", theirs[1] / searching, "times")


def main():
    parts = [name for name in vars(Bench) if not name.startswith("_")]
    parser = argparse.ArgumentParser(prog="./run bench")
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "offprint-bench"))
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    options.folder.mkdir(parents=True, exist_ok=True)
    print(f"{options.records:,} records, {os.cpu_count()} cores")
    for part in options.parts:
        with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
            getattr(Bench(options.folder, options.records, Path(scratch)), part)()


if __name__ == "__main__":
    main()
