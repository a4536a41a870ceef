"""Time local SPARQL: the whole command beside an earlier release's, and the console's first and later queries."""

import subprocess
from contextlib import closing

import psutil

from offprint import bundled
from offprint.core.progress import ignore
from offprint.core.search.requests import Request
from offprint.core.system.child import Child
from offprint.session import Session
from tests.bench import release
from tests.bench.measuring import OFFPRINT, private_megabytes, say, timed

RECORDS_BESIDE_RELEASE = 2_500
EXAMPLES = {path.stem: path.read_text("utf-8") for path in sorted((bundled.RESOURCES / "sparql").glob("*.rq"))}


def _report_command(program, source, library):
    """Import `source`, and time the `sparql` command on it, at its best of three runs. Returns what it printed."""
    outputs = []

    def offprint(*arguments):
        command = [*OFFPRINT, "--library", library, *arguments]
        outputs.append(subprocess.run(command, env=program.environment, capture_output=True, check=True).stdout)

    offprint("import", source)
    seconds = min(timed(offprint, "sparql", EXAMPLES["2-authors"]) for _ in range(3))
    say(f"{program.name}, offprint sparql on {source.name}", seconds, "s")
    return outputs[-1]


def report_commands(source, scratch, baseline):
    """The whole command, which loads the triples each time."""
    answer = _report_command(release.present(), source, scratch / "library")
    if baseline:
        released = _report_command(baseline, source, scratch / "released")
        assert answer == released, "The answers differ"


def report_console(folder, records):
    """Queries in a process that keeps its triples, as the console runs them."""
    before = private_megabytes(psutil.Process())
    with closing(Child(Session(folder.path).triples.query)) as child:
        seconds = timed(child.call, ignore, "ASK { ?s ?p ?o }", Request())
        say(f"SPARQL console, {records:,} records: start and load", seconds, "s")
        for name, text in EXAMPLES.items():
            say(f"  then the example {name}", timed(child.call, ignore, text, Request()), "s")
        say("  private memory", private_megabytes(psutil.Process()) - before, "MB")
        count = child.call(ignore, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", Request()).rows[0][0]
        say("  triples", int(count.split('"')[1]), "")
