"""Corrections, lists, and dblp online."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from offprint.core.records.merge import Correction
from tests.places import BASTOUL, CASTRO
from tests.samples import names, record, signed, xml
from tests.server import ROBOT_CHECK, Reply

pytestmark = pytest.mark.slow


def test_a_correction_is_cited_marked_and_undone(app):
    app.search("bastoul")
    before = app.state.selection.record
    app.press("Down", "F2")
    dialog = app.dialog()
    dialog.boxes["year"].setText("22")
    app.push("Save")
    assert "four digits" in dialog.complaint.text()
    dialog.boxes["year"].setText("2020")
    dialog.authors.setCurrentRow(1)
    dialog.family.textActivated.emit("Zhen")
    app.push("Move Up")
    app.answer()
    app.press("Ctrl+Shift+C")
    assert app.clipboard.startswith("Zhen, Z., Bastoul, C.")
    assert ("(2020)" in app.clipboard, app.notices[-1].level) == (True, "done")
    assert "You have corrected this record" in app.window.table.records.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    app.press("Ctrl+Z")
    assert app.state.selection.record == before
    app.press("Ctrl+Shift+Z")
    assert app.state.selection.record.year == 2020


def test_stars_lists_a_tied_file_and_saved_searches(app, tmp_path, launch):
    menus, path = app.state.commands.submenus, tmp_path / "thesis.bib"
    path.write_text("% mine\n")
    app.search("year:2023")
    app.press("Down", "Ctrl+D", "Ctrl+A")
    app.pick(menus["to_list"], "New List")
    app.answer("My thesis")
    app.pick(menus["manage_lists"], "Tie My thesis")
    app.answer(path)
    assert (path.read_text()[:7], path.read_text().count("@inproceedings")) == ("% mine\n", 2)
    app.search("venom")
    app.pick(menus["to_list"], "My thesis")
    assert path.read_text().count("@inproceedings") == 1
    app.press("Down", "Ctrl+Z", "Ctrl+S")
    app.answer("Sparse")
    assert path.read_text().count("@inproceedings") == 2

    again = launch()
    places = again.window.places
    shown = [(place.label, place.total) for place in again.state.places.all]
    assert shown == [("All papers", 5), ("Starred", 1), ("My thesis", 2), ("Sparse", 0)]
    again.click_cell(places, 2)
    assert (again.window.search.text(), len(again.keys), places.items.rows[2].checked) == ('list:"My thesis"', 2, True)
    again.click_cell(places, 3)
    assert again.keys == [CASTRO]


def test_searching_online_is_offered_and_happens_only_on_request(app, services):
    services.load(signed("conf/x/A", "Quantum Sums"))
    app.search("quantum")
    app.click(app.window.results.placeholder.buttons[1])
    assert services.requests == []
    app.answer()
    assert (app.keys, "quantum" in services.queries[0]) == (["conf/x/A"], True)


def test_completing_from_dblp_waits_visibly_can_be_cancelled_and_settles_the_order(app, services):
    app.search("bastoul")
    right = names(app.state.selection.record)[::-1]
    services.load(signed(BASTOUL, "T", *right))
    services.script = [Reply(429, headers={"Retry-After": 100})]
    app.state.commands["complete"].trigger()
    app.wait_for(lambda: "waiting 100 s" in app.window.status.stage.text())
    app.click(app.window.status.cancel)
    assert app.state.selection.record.order == "guessed"
    app.follow(app.window.record, "complete it")
    assert (names(app.state.selection.record), app.state.selection.record.order) == (right, "stated")


def test_getting_all_of_dblp_from_the_first_screen(app, services):
    del services.files[services.publish(xml(record("conf/x/A", "T"))) + ".md5"]
    services.script = [Reply(body=ROBOT_CHECK)]
    for _ in range(2):
        app.give("get_dump")
        app.dialog().with_counts.setChecked(False)
        app.answer()
        assert "in your browser" in app.window.banner.message.text()
    assert (len(app.keys), "unverified" in app.told) == (6, True)


def test_help_preferences_and_about_open(app):
    for name, text in (("search_help", "gpu|fpga"), ("shortcuts", "Ctrl+Shift+K"), ("about", "Schloss Dagstuhl")):
        app.state.commands[name].trigger()
        app.settle()
        assert text in app.dialog().layout().itemAt(0).widget().toPlainText()
        app.press("Esc")
        app.activate()
    app.press("Ctrl+,")
    app.dialog().choices["key_style"].setCurrentIndex(1)
    app.press("Esc")
    app.search("venom")
    app.press("Ctrl+K")
    assert app.clipboard == r"\cite{castro2023venom}"


def test_a_copy_waits_for_a_correction_and_undo_works_from_the_search_box(app):
    app.search("venom")
    app.window.record_commands.correct(CASTRO, Correction({"year": "1999"}))
    app.press("Ctrl+C")
    assert "{1999}" in app.clipboard
    app.press("Ctrl+D", "Ctrl+Z")
    assert (app.state.library.lists.keys, app.window.search.text()) == ({}, "venom")


def test_no_command_has_a_key_that_macos_takes(sample, launch, monkeypatch):
    monkeypatch.setattr("offprint.ui.state.commands.sys", SimpleNamespace(platform="darwin"))
    app = launch()
    keys = {keys.toString() for action in app.window.actions() for keys in action.shortcuts()}
    assert (keys & {"Ctrl+Tab", "Ctrl+M", "Ctrl+H", "Ctrl+Space"}, {"Meta+Tab", "Meta+M"} <= keys) == (set(), True)
