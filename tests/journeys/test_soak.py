"""Seeded random actions in the window. `OFFPRINT_SOAK=10000 ./run test -k soak` is the long run."""

import gc
import os
import random
from functools import partial

import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from offprint import bundled
from offprint.core.inspection.resources import library_key
from offprint.core.records.merge import Correction
from offprint.core.search.engine import Request
from tests.samples import record, xml

ACTIONS = int(os.environ.get("OFFPRINT_SOAK", "400"))
WORDS = ["tensor", "graph", "sparse", "sums", "gpu", "<b>", "möller", "kernel"]
TYPED = ["t", "gr", " s", " venue:v1", " year:202", " -gpu", '"', "|", " list:starred", " type:pre", "al n", " is:"]
KEYS = """Down Down Up PgDown End Home Shift+Down Backspace Esc Esc Ctrl+A Ctrl+C Ctrl+K Ctrl+Shift+C Ctrl+Alt+P
    Ctrl+D F3 F6 Tab Space Return Alt+Left Alt+Right Ctrl+1 Ctrl+2 Ctrl+3 Ctrl+5 Ctrl+I Ctrl+F Left Right
    Ctrl+Shift+I Ctrl+Shift+L Ctrl+Tab Ctrl+W Ctrl+V"""
DIALOGS = ["correct", "export", "preferences", "shortcuts", "get_dump", "save_search", "search_online", "map"]


def source(chance, path):
    def one():
        venue = chance.choice(["conf/v1", "conf/v2", "journals/v3", "journals/corr"])
        people = [f"Al N{chance.randrange(40)}x" for _ in range(chance.randint(0, 5))]
        title = " ".join(chance.choices(WORDS, k=chance.randint(1, 3)))
        return record(f"{venue}/K{chance.randrange(150)}", title, *people, year=chance.choice([None, 2019, 2020, 2021]))

    path.write_text(xml(*(one() for _ in range(120))), "utf-8")
    return path


def moves(app, chance, scratch):
    """Each move with its weight."""
    window, state = app.window, app.state
    views = (
        window.table,
        window.filters.venues,
        window.filters.types,
        window.filters.authors,
        window.places,
        window.author.people.list,
        window.author.venues.list,
        window.triples.table,
    )

    def click():
        widget = chance.choice(
            [
                *(view.viewport() for view in views),
                window.filters.years,
                window.author.years,
                window.author.map,
                *window.summary.filters.buttons[:2],
                *window.summary.people.buttons[:1],
            ]
        )
        point = QPoint(chance.randrange(max(widget.width(), 1)), chance.randrange(max(min(widget.height(), 120), 1)))
        if widget.isVisible():
            chance.choice([QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick])(
                widget, Qt.MouseButton.LeftButton, pos=point
            )

    def follow():
        document = chance.choice(
            [window.record.head, window.record.particulars, window.author.head, window.author.foot]
        )
        if hrefs := [href for text, href in app.links(document).items() if "complete" not in text]:
            document.anchorClicked.emit(QUrl(chance.choice(hrefs)))

    def typing():
        window.search.setFocus()
        app.type(chance.choice(TYPED), settle=False)

    def setting():
        choices = {
            "theme": ["light", "dark"],
            "order": ["", "title", "year"],
            "copy_format": ["bibtex", "mla"],
            "key_style": ["dblp", "short"],
        }
        choices |= {name: [False, True] for name in ("reverse", "fold_preprints", "full_iris", "compact_rows")}
        name = chance.choice(sorted(choices))
        setattr(state.settings, name, chance.choice(choices[name]))

    def correct():
        if state.selection.record:
            window.record_commands.correct(state.selection.record.key, Correction({"title": chance.choice(WORDS)}))

    return {
        lambda: app.press(chance.choice(KEYS.split()), settle=False): 40,
        typing: 14,
        click: 18,
        follow: 12,
        setting: 4,
        lambda: window.triples.view.setCurrentIndex(chance.randrange(window.triples.view.count())): 2,
        lambda: window.state.commands[chance.choice(DIALOGS)].trigger(): 2,
        lambda: window.state.commands[chance.choice(["undo", "redo"])].trigger(): 1,
        lambda: window.adding.add([source(chance, scratch / f"{chance.randrange(3)}.xml")]): 0.7,
        lambda: window.adding.remove(chance.choice(["0.xml", "1.xml", "Bundled records"])): 0.4,
        partial(window.adding.add, [bundled.DATA]): 0.2,
        correct: 0.3,
        window.status.cancel.click: 0.5,
    }


def assert_nothing_is_stale(app):
    window, state = app.window, app.state
    library, rows, shown = state.library.current, state.search.found.result.rows, state.selection.record
    assert state.search.found.library is library
    assert window.search.text() == state.search.text == state.search.found.result.request.text
    assert (
        window.table.records.rowCount() - bool(window.table.records.divider)
        == len(rows)
        == len(library.find(state.search.request).rows)
    )
    assert window.table.spans() == state.selection.spans
    assert f"{state.search.found.result.exact or len(rows):,} " in window.summary.count.text()
    assert [shown] == (
        rows.page(state.selection.current_row, state.selection.current_row + 1) if state.selection.spans else [None]
    )
    assert app.text(window.record).startswith(shown.title if shown else "No paper selected")
    assert (window.details.currentWidget() is window.record) == (state.navigation.visit.kind == "record")
    if state.navigation.visit.kind == "person" and (
        papers := len(library.search(Request(f'person:"{state.navigation.visit.handle}"')).rows)
    ):
        assert f"\n{papers} paper" in window.author.head.toPlainText()
    if (described := window.triples.description) and (one := library.get(library_key(described.place.term))):
        assert described.title == one.title


@pytest.mark.timeout(600 + ACTIONS)
def test_soak(app, tmp_path):
    chance, memory, process = random.Random(ACTIONS), [], psutil.Process()
    app.add(source(chance, tmp_path / "2.xml"))
    weights = moves(app, chance, tmp_path)
    for turn in range(1, ACTIONS + 1):
        app.do(chance.choices(list(weights), list(weights.values()))[0])
        if chance.random() < 0.35 or turn % 100 == 0:  # Otherwise the next action meets this one half done.
            app.settle()
            for dialog in app.window.findChildren(QDialog):
                app.do(dialog.reject)
            app.activate()
            app.reload()
            app.settle()
            assert app.faults == []
            assert_nothing_is_stale(app)
        if turn % (ACTIONS // 10) == 0:
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
            memory.append(process.memory_info().rss >> 20)
    print("MB after each tenth:", memory)
    assert memory[-1] - memory[4] < 40
