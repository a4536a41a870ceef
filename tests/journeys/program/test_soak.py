"""Seeded random actions in the window. `OFFPRINT_SOAK=7` runs the seventh long batch in place of the short one."""

import gc
import os
import random
import re
from functools import partial

import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from offprint.core.inspection.resources import library_key
from offprint.core.system import child
from offprint.session.people import search_for
from offprint.session.search_text import sole_value
from tests.citation_graph import LIBRARY, serve_citations
from tests.ui.driver import Driver, event_loop
from tests.ui.monkey import Monkey, dump
from tests.ui.warm import serve_with, warm_context

pytestmark = pytest.mark.slow

SEED = int(os.environ.get("OFFPRINT_SOAK", "0"))
ACTIONS = 2_500 if SEED else 400


def assert_nothing_is_stale(app):
    window, state = app.window, app.state
    library, rows, shown = state.library.current, state.search.found.result.rows, state.selection.record
    assert state.search.found.library is library
    assert window.search.text() == state.search.text == state.search.found.result.request.text
    waits_for_note = "note:" in state.search.text  # Rows stay as they are while a note is written.
    request = state.search.found.result.request if waits_for_note else state.search.request
    assert (
        window.table.records.rowCount() - bool(window.table.records.divider)
        == len(rows)
        == len(library.searches.with_close_matches(library.searches.answer(request)).rows)
    )
    assert window.table.spans() == state.selection.spans
    assert f"{state.search.found.result.exact or len(rows):,} " in window.summary.count.text()
    assert [shown] == (
        rows.page(state.selection.current_row, state.selection.current_row + 1) if state.selection.spans else [None]
    )
    assert app.text(window.record).startswith(shown.title if shown else "No paper selected")
    person = sole_value(state.search.text, "person")
    assert person or window.page.head is not window.person
    if window.page.head is window.person:
        papers = len(library.search(search_for(person)))
        assert re.search(rf"^{papers} paper", window.person.facts.toPlainText(), re.MULTILINE)
    if (described := window.triples.description) and (key := library_key(described.place.term)):
        assert [one.title for one in library.searches.records([key])] in ([], [described.title])


@pytest.fixture
def hurried(services, monkeypatch):
    """Jobs start warm."""
    monkeypatch.setattr(child, "SPAWN", warm_context())
    monkeypatch.setattr(child, "_serve", partial(serve_with, dict(os.environ)))


def check(app, monkey):
    app.settle()
    app.reload()
    assert app.faults == []
    if app.window.isVisible():
        library = app.state.library
        assert library.work == monkey.session.work()
        assert library.current.load() == []
        assert_nothing_is_stale(app)
        monkey.assert_nothing_is_lost()


def activate(app, monkey):
    """Ask again and again: a dialog that was just shown takes the first request's place."""

    def is_ready():
        if app.window.isActiveWindow() or monkey.dialog or not app.window.isVisible():
            return True
        app.window.activateWindow()
        return False

    app.wait_for(is_ready)


def private_megabytes():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    memory = psutil.Process().memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) >> 20


@pytest.mark.timeout(600 + ACTIONS)
def test_soak(qapp, services, hurried, browsed, load, folder, session, tmp_path):
    chance, memory = random.Random(SEED), []
    serve_citations(services).publish(dump(chance))
    load(a=LIBRARY, b=dump(chance))
    monkey = Monkey(chance, session, tmp_path / "files")
    with event_loop() as runner:
        monkey.take_over(app := Driver(runner, folder.path, tmp_path))
        try:
            while monkey.actions < ACTIONS:
                app.do(partial(monkey.act, ACTIONS - monkey.actions))
                if not app.window.isVisible():  # It was told to quit.
                    app.close()
                    assert app.faults == []
                    monkey.take_over(app := Driver(runner, folder.path, tmp_path))
                if not monkey.dialog and not app.window.isActiveWindow():
                    activate(app, monkey)
                if chance.random() < 0.08:  # Otherwise the next action meets this one half done.
                    check(app, monkey)
                if not memory and monkey.actions > ACTIONS // 2:
                    memory.append(private_megabytes())
            check(app, monkey)
            memory.append(private_megabytes())
        finally:
            print(
                f"Seed {SEED}: {monkey.actions} actions, {monkey.key_events} keys, {memory} MB, {dict(monkey.reached)}"
            )
            app.close()
    assert memory[1] - memory[0] < 60
