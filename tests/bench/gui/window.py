"""Time the real window, from the key or click to the painted answer."""

import asyncio
import itertools
import random
import statistics
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from offprint.core.catalog.index.orders import ORDERS
from offprint.core.records.text import fold
from offprint.session.people import search_for
from tests.bench.measuring import say


async def time_of_paint():
    """Lay out, paint, and hand the pixels to the display. Returns the clock's time when that is done.

    It is done outside this task: on Windows the steps of other tasks are posted events too, and cannot run inside one.
    """
    loop = asyncio.get_running_loop()
    finished = loop.create_future()

    def paint():
        QApplication.sendPostedEvents()
        finished.set_result(time.perf_counter())

    loop.call_soon(paint)
    return await finished


def painted(app, act, done=None):
    """Milliseconds from `act` until the search has answered, or `done` holds, and the window has been painted."""

    async def measure():
        start = time.perf_counter()
        act()
        await app.state.search.settled()
        while done and not done():
            await asyncio.sleep(0.001)
        return 1000 * (await time_of_paint() - start)

    return app.run(measure())


def searches(app, count):
    """Queries such as people type: the beginnings of the library's titles and names, some with filters."""
    app.search("")
    chance, rows = random.Random(1), app.state.search.found.result.rows
    queries = []
    for number in range(count):
        place = chance.randrange(len(rows))
        (record,) = rows.page(place, place + 1)
        title_words = fold(record.title).decode().split()
        name = fold(record.creators[0].name).decode()
        beginning = " ".join(title_words[:2])
        forms = (
            beginning,
            name,
            f"{title_words[0][0]} {title_words[-1][0]} {name[0]}",
            f"venue:{record.venue_key.partition('/')[2]} {title_words[-1]}",
            f"year:2015-{record.year} {beginning}",
            f"type:article author:{name.split()[-1]} -{title_words[0]}",
        )
        queries.append(forms[number % len(forms)])
    return queries


def _key(app, letter):
    """Milliseconds from a key until its first rows are painted, and until its facets' counts are too."""

    async def measure():
        signals = (app.state.search.result_changed, app.window.filters.counted)
        events, times = [asyncio.Event() for _ in signals], []
        for signal, event in zip(signals, events, strict=True):
            signal.connect(event.set)
        start = time.perf_counter()
        QTest.keyClicks(app.window.search, letter)
        for signal, event in zip(signals, events, strict=True):
            await event.wait()
            times.append(1000 * (await time_of_paint() - start))
            signal.disconnect(event.set)
        return times

    return app.run(measure())


def typing(app, queries, name):
    """Type the queries key by key: all by best match, then some taking the other orders in turn.

    A key with no exact match waits for close ones, and is counted apart. Returns the median for best match.
    """
    settings, medians = app.state.settings, []
    for label, orders, texts in (("best match", [""], queries), ("other orders", ORDERS, queries[: len(queries) // 4])):
        times, close_times = [], []
        for text, order in zip(texts, itertools.cycle(orders), strict=False):
            settings.order = order
            app.search("")
            for letter in text:
                key_times = _key(app, letter)
                (times if app.state.search.found.result.exact else close_times).append(key_times)
                app.run(asyncio.sleep(max(0.1 - key_times[-1] / 1000, 0)))  # Ten keys a second.
        if times:
            rows, counts = zip(*times, strict=True)
            medians.append(say(f"{name}, {label}, median", statistics.median(rows), "ms"))
            say(f"  p99 of {len(rows):,} keys", float(np.percentile(rows, 99)), "ms")
            say("  until the facets' counts are painted too, median", statistics.median(counts), "ms")
        if close_times:
            say(f"  slowest of {len(close_times):,} keys with no exact match", max(close_times)[0], "ms")
    settings.order = ""
    app.search("")
    return medians[0]


def painting(app, queries):
    """Report how long the panes that change on a key take to paint, each time with new rows."""
    window, times = app.window, []
    for text in queries:
        app.state.search.set_text(text)
        app.settle()
        start = time.perf_counter()
        for pane in (window.search, window.summary, window.table, window.filters):
            pane.repaint()
        times.append(1000 * (time.perf_counter() - start))
    say("Painting the table, its summary and the filters, median", statistics.median(times), "ms")


def actions(app, library):
    """Report the time of each common action other than typing."""
    state, window = app.state, app.window

    def step(name, act, done=None):
        say(name, painted(app, act, done), "ms")
        app.settle()

    phrases = ['"of the"', '"neural networks"', '"a s"', '"for the analysis of"', '"based on a"']
    phrase_times = [painted(app, partial(state.search.set_text, phrase)) for phrase in phrases]
    say("Slowest of five common phrases", max(phrase_times), "ms")
    app.search("")
    sorts = [painted(app, partial(setattr, state.settings, "order", order)) for order in (*ORDERS, "")]
    say("Slowest sort", max(sorts), "ms")
    app.press("Down")
    last = window.table.model().rowCount() - 1
    step("Jump to the last row", lambda: app.press("End", settle=False), lambda: window.table.records.record(last))
    step("Select all", lambda: app.press("Ctrl+A", settle=False))
    app.press("Home", "Ctrl+I")
    before = window.triples.description
    step(
        "Show a record's triples", lambda: app.press("Down", settle=False), lambda: window.triples.description != before
    )
    app.press("Ctrl+I")

    counts = np.diff(library._index.segments[0].papers.offsets).astype(int)
    person = int(np.argmin(abs(counts - 2_000)))
    handle = state.library.current.people.handle(person)
    step(
        f"Open an author of {counts[person]:,} papers",
        lambda: state.navigation.go(search_for(handle)),
        lambda: window.page.head is window.person,
    )
    app.search("")
    state.selection.choose([(0, min(1_000, last))], 0)
    app.settle()
    step("Copy 1,000 records as BibTeX", app.window.copying.copy, lambda: app.notices)
    state.selection.choose([(0, 1)], 0)


def stalls(app, name, start):
    """Call `start` to begin a job, type while it runs, and report the longest gap of a 5 ms GUI timer."""
    ticks, timer = [], QTimer(interval=5)
    texts = itertools.cycle(["n", "ne", "neu", "neural", "neural n", ""])
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))

    async def watch():
        timer.start()
        start()
        await asyncio.sleep(0.1)
        while app.state.tasks.jobs:
            app.state.search.set_text(next(texts))
            await asyncio.sleep(0.3)
        await app.idle()
        timer.stop()

    app.run(watch(), None)
    say(f"Longest stall {name}", 1000 * float(np.diff(ticks).max()), "ms")
