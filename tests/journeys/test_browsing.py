"""Finding records and copying them, with real keys and clicks."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDrag, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from offprint.core.library.changing import changes
from offprint.ui.citing import commands as copying
from tests.places import BASTOUL, CASTRO, shared
from tests.samples import record, xml

pytestmark = pytest.mark.slow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
MANY = xml(*(record(f"conf/x/K{number}", f"Title {number:04}", "Al Abel") for number in range(3_000)))


def test_type_down_copy_even_faster_than_the_search(app):
    for _ in range(2):
        app.press("Esc")
        app.type("venue:sc year:2023", settle=False)
        app.press("Down", "Ctrl+C", settle=False)
        app.settle()
        assert app.clipboard.startswith(f"@inproceedings{{DBLP:{CASTRO},\n  author       = {{Roberto L. Castro and")
        assert app.told == "Copied 1 record as BibTeX."
        QApplication.clipboard().clear()
        app.add(shared("rdf"))
    assert app.window.summary.count.text() == "1 of 362"


def test_filters_and_the_search_text_follow_each_other(app):
    filters = app.window.filters
    app.click_cell(filters.venues.list, 4)
    app.click_cell(filters.venues.list, 0)
    assert (app.window.search.text(), len(app.keys), len(filters.venues.list.items.rows)) == ("venue:SC|CGO", 2, 5)
    app.click(app.window.summary.filters.buttons[0])
    QTest.mousePress(filters.years, LEFT, PLAIN, filters.years.bar(2021).center().toPoint())
    QTest.mouseRelease(filters.years, LEFT, PLAIN, filters.years.bar(2022).center().toPoint())
    app.settle()
    app.click_cell(filters.types.list, 0)
    assert (app.window.search.text(), app.window.summary.count.text()) == (
        "year:2021-2022 type:inproceedings",
        "3 of 5",
    )
    app.search("venue:pldi")
    assert [one.label for one in filters.venues.list.items.rows if one.checked] == ["PLDI"]


def test_filters_by_keyboard(app):
    app.press("F6", "F6", "Left", "Shift+Left", "Space", "Tab")
    app.type("os")
    assert [one.label for one in app.window.filters.venues.list.items.rows] == ["OSDI"]
    app.press("Return")
    assert (app.window.search.text(), len(app.keys)) == ("year:2021-2022 venue:OSDI", 1)


def test_the_selection_survives_filters_and_sorting(app):
    app.click_cell(app.window.table, app.keys.index(CASTRO))
    app.click_cell(app.window.table, app.keys.index(BASTOUL), modifiers=Qt.KeyboardModifier.ControlModifier)
    app.search("year:2023")
    assert app.selected == [CASTRO]
    app.press("Esc")
    header = app.window.table.horizontalHeader()
    orders = []
    for _ in range(3):
        app.click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 20, 8))
        orders.append([key.split("/")[1] for key in app.keys])
        assert set(app.selected) == {CASTRO, BASTOUL}
    assert orders == [
        ["cgo", "ics", "osdi", "pldi", "sc"],
        ["sc", "pldi", "osdi", "ics", "cgo"],
        ["ics", "sc", "cgo", "osdi", "pldi"],
    ]


def test_every_way_to_copy_gives_text_as_text(load, launch):
    load(a=xml(record("conf/x/Tan21", "Fast <T> Lists.", "Mei Tan 0002")))
    app = launch()
    app.type("fast")
    for copy in (
        lambda: app.press("Ctrl+Shift+C"),
        lambda: app.pick(app.state.commands.submenus["copy_as"], "APA"),
        lambda: app.pick(app.window.row_menu, "Formatted"),
    ):
        QApplication.clipboard().clear()
        copy()
        assert app.clipboard == "Tan, M. (2021). Fast <T> Lists. X."
        assert "Fast &lt;T&gt; Lists. <i>X</i>" in QApplication.clipboard().mimeData().html()
    assert "Fast <T> Lists" in app.text(app.window.record)
    app.click(app.window.copy_button, QPoint(10, 10))
    assert (app.clipboard[:14], QApplication.clipboard().mimeData().hasHtml()) == ("@inproceedings", False)
    app.press("Ctrl+K")
    assert app.clipboard == r"\cite{DBLP:conf/x/Tan21}"
    app.press("Ctrl+F", "Ctrl+C")
    assert app.clipboard == "fast"


def test_a_guessed_order_is_marked_and_warned_of(app, browsed):
    app.search("bastoul")
    app.press("Down", "Ctrl+C", "F3")
    assert ("guessed" in app.told, app.notices[-1].level, "Javier de Juan?" in app.text(app.window.record)) == (
        True,
        "warning",
        True,
    )
    assert browsed == ["https://doi.org/10.1109/CGO53902.2022.9741260"]


def test_copying_a_preprint_offers_the_published_version_and_the_two_fold(load, launch):
    load(a=xml(record("journals/corr/abs-1", "Sums", "Al Abel", year=2022), record("conf/x/Abel21", "Sums", "Al Abel")))
    app = launch()
    app.press("Down", "Ctrl+C")
    app.click(app.window.status.offer)
    assert app.clipboard.startswith("@inproceedings{DBLP:conf/x/Abel21")
    app.state.commands["fold"].trigger()
    app.settle()
    assert app.keys == ["conf/x/Abel21"]


def test_select_all_copy_and_export_any_number(load, launch, tmp_path):
    load(a=MANY)
    app = launch()
    app.press("Down", "End")
    assert app.state.selection.record.title == "Title 2999"
    app.press("Ctrl+A", "Ctrl+Shift+K")
    assert (len(app.clipboard.split(",")), app.window.summary.count.text()) == (
        3_000,
        "3,000 selected · 3,000 papers",
    )
    app.search("title 1")
    app.press("Ctrl+Shift+E")
    app.answer()
    app.answer(tmp_path / "out.bib")
    assert (tmp_path / "out.bib").read_text().count("@inproceedings") == 1_000


def test_dragging_rows_carries_their_citations(app, monkeypatch):
    dragged = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, _: dragged.append(drag.mimeData().text()))
    monkeypatch.setattr(copying.QGuiApplication, "mouseButtons", lambda: LEFT)
    app.press("Down", "Shift+Down")
    QTest.mousePress(app.window.table.viewport(), LEFT, PLAIN, QPoint(60, 10))
    QTest.mouseMove(app.window.table.viewport(), QPoint(120, 10))
    app.wait_for(lambda: dragged)
    QTest.mouseRelease(app.window.table.viewport(), LEFT, PLAIN, QPoint(120, 10))
    assert dragged[0].count("@inproceedings") == 2


def test_any_style_can_be_picked_with_a_preview(app):
    app.pick(app.window.copy_button.menu(), "Other Style")
    picker = app.dialog()
    app.type("nature physics")
    assert picker.preview.toPlainText().startswith("1. Wu, S. et al.")
    app.answer()
    app.press("Ctrl+C")
    assert (QGuiApplication.clipboard().text()[:16], app.state.settings.copy_format) == (
        "1. Wu, S. et al.",
        "nature-physics",
    )


def test_the_layout_and_choices_survive_a_restart(app, launch):
    app.pick(app.state.commands.submenus["columns"], "DOI")
    app.pick(app.state.commands.submenus["sort"], "Authors")
    app.pick(app.window.copy_button.menu(), "RIS")
    app.press("Ctrl+I")
    app.window.close()
    again = launch()
    again.press("Ctrl+C")
    assert (again.keys[0], again.clipboard[:6]) == (BASTOUL, "TY  - ")
    assert (again.window.table.isColumnHidden(6), again.window.centre.folded) == (False, False)


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Newer Qt deprecates the constructor that takes a QPoint.
def test_dropped_files_are_added_and_a_bad_one_is_explained(app, tmp_path):
    (tmp_path / "good.xml").write_text(xml(record("conf/x/A", "T"), record("", "No Key")))
    (tmp_path / "bad.xml").write_text("<html><body>No</body></html>")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / name) for name in ("good.xml", "bad.xml")])
    for kind, point in ((QDragEnterEvent, QPoint(9, 9)), (QDropEvent, QPointF(9, 9))):
        QApplication.sendEvent(app.window, kind(point, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    app.settle()
    message = app.window.banner.message.text()
    assert (len(app.keys), "bad.xml: this is a web page" in message, "good.xml, line 3" in message) == (6, True, True)
    assert app.state.settings.recent_files == [str(tmp_path / "good.xml")]


def test_sources_are_filtered_by_refreshed_and_removed(app, tmp_path):
    (path := tmp_path / "a.xml").write_text(xml(record("conf/x/A", "T")))
    app.press("Ctrl+O")
    app.answer(path)
    app.press("Ctrl+5")
    show, refresh, _, remove = app.window.sources.buttons
    app.click(show)
    path.write_text(xml(record("conf/x/B", "T")))
    app.click(refresh)
    assert app.keys == ["conf/x/B"]
    app.click(remove)
    app.answer()
    assert (app.keys, app.window.results.placeholder.title.text(), len(app.state.library.sources)) == (
        [],
        "No matches among the five samples",
        1,
    )


def test_cancel_leaves_the_library_as_it_was(app, tmp_path, folder):
    (tmp_path / "many.xml").write_text(MANY * 20)
    before = sorted(folder.path.rglob("*"))
    app.window.adding.add([tmp_path / "many.xml"])
    app.wait_for(lambda: len(list((folder / "sources").iterdir())) > 1)
    app.window.status.cancel.click()
    app.settle()
    assert (len(app.keys), sorted(folder.path.rglob("*")), app.state.tasks.jobs) == (5, before, [])


def test_the_window_follows_what_a_command_changes_and_offers_the_sample(app, folder):
    changes.remove(folder, "Bundled records")
    app.wait_for(lambda: app.window.results.placeholder.title.text() == "The library is empty")
    app.click(app.window.results.placeholder.buttons[1])
    assert len(app.keys) == 5


def test_a_library_that_cannot_be_opened_says_why(sample, folder, launch):
    folder.manifest_path.write_text('{"format": 99}')
    app = launch()
    app.type("x")
    app.press("Down", "Ctrl+C")
    assert "newer Offprint" in app.window.results.placeholder.detail.text()


def test_an_unexpected_error_is_logged_and_told_calmly(app, caplog):
    async def fail():
        raise KeyError("oops")

    app.state.tasks.start(fail)
    app.settle()
    assert ("offprint.log" in app.window.banner.message.text(), "KeyError" in caplog.text, len(app.faults)) == (
        True,
        True,
        1,
    )
    app.faults.clear()
