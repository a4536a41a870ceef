"""What other programs need for the same work."""

import gc
import os
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing

import psutil
import rdflib
from xopen import xopen

from offprint.core.search.engine import Request
from tests.bench.measuring import private_megabytes, say, timed

RDFLIB_RECORDS = 10_000  # Its graph takes 1.3 KB a triple, so it is timed on a part, which favours it.


def rdflib_rates(path, records):
    """Triples and records a second."""
    with xopen(path, "rb") as file:
        data = file.read()
    gc.collect()
    seconds = timed(lambda: rdflib.Graph().parse(data=data, format="nt"))
    say("rdflib Graph.parse", data.count(b" .\n") / seconds, "triples/s")
    return data.count(b" .\n") / seconds, records / seconds


def unpack(path):
    """Returns the triples, if there are any."""
    triples, seconds = 0, 0
    with xopen(path, "rb", threads=0) as file:
        while True:
            start = time.perf_counter()
            piece = file.read(1 << 20)
            seconds += time.perf_counter() - start
            if not piece:
                break
            triples += piece.count(b" .\n")
    say(f"Unpacking alone, {path.name}", seconds, "s")
    return triples


def fts5(library, queries):
    """Each engine returns a total, three facets and the 50 newest rows."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            "CREATE VIRTUAL TABLE papers USING fts5(title, authors, venue, year UNINDEXED, type UNINDEXED)"
        )
        rows = library.search(Request()).rows
        said = ((own.title, " ".join(a.name for a in own.authors), own.venue_name, own.year, own.type) for own in rows)
        database.executemany("INSERT INTO papers VALUES (?, ?, ?, ?, ?)", said)

        def theirs(text):
            match = " ".join(f'"{word}"*' for word in text.split())
            found = database.execute("SELECT venue, year, type, count(*) FROM papers(?) GROUP BY 1, 2, 3", (match,))
            return Counter(found), database.execute("SELECT * FROM papers(?) LIMIT 50", (match,)).fetchall()

        def ours(text):
            result = library.search(Request(text))
            return result.count(), result.rows.page(0, 50)

        for name, search in (("SQLite FTS5", theirs), ("Offprint", ours)):
            times = [1000 * timed(lambda text=text, search=search: search(text)) for text in queries]
            say(f"{name}, {len(rows):,} records, median query", statistics.median(times), "ms")
            say(f"{name}, {len(rows):,} records, slowest query", max(times), "ms")


def _busy_until(process, start):
    """Seconds from `start` until the program last worked: it is done after two seconds under a fifth of a core."""

    def used():
        return sum(sum(own.cpu_times()[:2]) for own in (process, *process.children(recursive=True)))

    last, before = time.perf_counter(), used()
    while time.perf_counter() - last < 2:
        time.sleep(0.1)
        before, earlier = used(), before
        if before - earlier > 0.025:
            last = time.perf_counter()
    return last - start


def jabref(path, word):
    """Seconds to open the file, and to search it; None if it is not installed. It runs with no network."""
    isolated = ["unshare", "--net", "--map-root-user"]
    if (
        not all(map(shutil.which, ("jabref", "unshare", "xdotool")))
        or subprocess.run([*isolated, "true"], check=False).returncode
    ):
        print("JabRef: not measured; it needs jabref, xdotool and unshare")
        return None
    with tempfile.TemporaryDirectory() as home:
        options = f"-Duser.home={home} -Djava.util.prefs.userRoot={home} -Xmx6g"
        start = time.perf_counter()
        with psutil.Popen(
            [*isolated, "jabref", path],
            env=os.environ | {"JAVA_TOOL_OPTIONS": options},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            try:
                subprocess.run(
                    ["xdotool", "search", "--sync", "--onlyvisible", "--name", path.name],
                    stdout=subprocess.DEVNULL,
                    timeout=600,
                    check=True,
                )
                opening = say("JabRef, launch until idle", _busy_until(process, start), "s")
                say("JabRef, private memory", private_megabytes(process), "MB")
                subprocess.run(["xdotool", "key", "Escape", "sleep", "1", "key", "ctrl+f", "sleep", "2"], check=True)
                start = time.perf_counter()
                subprocess.run(["xdotool", "type", "--delay", "0", f"{word}\n"], check=True)
                return opening, say("JabRef, one search until idle", _busy_until(process, start), "s")
            finally:
                for own in (*process.children(recursive=True), process):
                    own.kill()
