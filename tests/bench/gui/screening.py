"""Time filing and searching beside many notes and list entries."""

import asyncio
import statistics
import time

from msgspec.structs import replace

from offprint.core.catalog import new_records
from offprint.core.user.lists import UserLists
from tests.bench.gui import window
from tests.bench.measuring import say, timed

ENTRIES = 10_000


def annotate(folder, papers):
    """Put half of the papers in each of two numbered lists, and give each a note of two other papers' titles."""
    keys = [paper.key for paper in papers]
    lists = UserLists().added("In", keys[::2]).added("Out", keys[1::2]).numbered("In", 1).numbered("Out", 2)
    texts = {key: f"{papers[place - 1].title}\n{papers[place - 2].title}" for place, key in enumerate(keys)}
    folder.user.change(lambda work: work.with_lists(lists).with_notes(texts))


def _file(app):
    """Milliseconds from a number key until the list is on disk and the table has been painted."""

    async def measure():
        start = time.perf_counter()
        app.press("1", settle=False)
        await asyncio.sleep(0)  # The filing takes its turn.
        async with app.state.library.turn:
            await app.state.search.settled()
        return 1000 * (await window.time_of_paint() - start)

    (key,) = app.selected
    milliseconds = app.run(measure())
    assert key in app.state.library.lists.keys["In"]
    app.run(asyncio.sleep(0.15))
    return milliseconds


def report_window(app, queries, filed):
    entries = len(app.state.library.notes)
    for text, label in (("", "File a paper"), ("-list:in -list:out", "File one that then leaves the table")):
        app.search(text)
        app.press("Down")
        times = [_file(app) for _ in range(filed)]
        say(f"{label}, beside {entries:,} list entries, median", statistics.median(times), "ms")
        say(f"  slowest of {filed}", max(times), "ms")
    window.typing(app, queries, f"Keys beside {entries:,} notes")
    personal = ["note:learning note:net", "-list:in -list:out graph", "-note:* list:in|out"]
    window.typing(app, personal, "Keys in searches of notes and lists")


def report_arrivals(folder):
    """What replacing the largest source adds to an import: each of its keys is looked up in the earlier store."""
    manifest = folder.manifest()
    successor = replace(max(manifest.sources, key=lambda source: source.records), fingerprint="next")
    with folder.job() as job:
        seconds = timed(new_records.with_arrivals, folder, job, successor, manifest, ())
    say(f"Find what is new among {successor.records:,} records", seconds, "s")
