"""Time the smallest changes, each by a whole program: importing one entry, and correcting one record."""

import os
import shutil
import statistics
import subprocess
import sys

from tests.bench.generate import as_xml
from tests.bench.gui.correcting import ROUNDS
from tests.bench.inputs.world import make_world, records
from tests.bench.measuring import OFFPRINT, say, timed
from tests.places import ROOT, SHARED
from tests.samples import xml

SMALL_SOURCES = 15
RECORDS_IN_SMALL_SOURCES = 150_000


def linked_copy(library, path):
    """A copy of a library's folder that may be changed. It shares the files that are written only once."""

    def copy(original, new):
        written_once = os.path.basename(os.path.dirname(original)) in ("sources", "index")
        (os.link if written_once else shutil.copy2)(original, new)

    return shutil.copytree(library, path, copy_function=copy)


def small_sources(folder, size, seed):
    """XML files that share `size` records, made unless `folder` already has them."""
    paths = [folder / f"share-{number}-of-{size}-{seed}.xml" for number in range(SMALL_SOURCES)]
    if not paths[-1].exists():
        world = make_world(SHARED, size, seed)
        for number, path in enumerate(paths):
            share = records(world, seed, size * number // len(paths), size * (number + 1) // len(paths))
            path.write_text(xml(*(as_xml(world, record) for record in share)), "ascii")
    return paths


def _import(program, library, *paths):
    command = [*OFFPRINT, "--library", library, "import", *paths]
    subprocess.run(command, env=program.environment, capture_output=True, check=True)


def _import_seconds(program, library, scratch):
    times = []
    for number in range(ROUNDS):
        path = scratch / f"entry-{number}.bib"
        path.write_text(f"@article{{own{number}, title={{Own Paper {number}}}, author={{Al Abel}}, year=2020}}\n")
        times.append(timed(_import, program, library, path))
    return statistics.median(times)


def _correction_seconds(program, library, scratch):
    command = [sys.executable, "-m", "tests.bench.gui.correcting", "--library", library]
    environment = program.environment | {"OFFPRINT_HOME": str(scratch / "home")}
    printed = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True).stdout.split()
    assert len(printed) == ROUNDS, f"{program.name} did not show every correction"
    return statistics.median(map(float, printed))


def report(programs, libraries, scratch):
    """`libraries` gives the files of each library by its description. Each program imports its own."""
    measures = {"import one entry": _import_seconds, "correction to painted row": _correction_seconds}
    for description, paths in libraries.items():
        for program in programs:
            _import(program, scratch / program.name / description, *paths)
        for change, measure in measures.items():
            for program in programs:
                place = scratch / program.name / f"{change} beside {description}"
                library = linked_copy(scratch / program.name / description, place / "library")
                say(f"{program.name}, {change}, {description}", 1000 * measure(program, library, place), "ms")
