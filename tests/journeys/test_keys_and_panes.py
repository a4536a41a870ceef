"""The focus, the panes and the command search, with real key events."""

import json

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QToolButton

from offprint.ui.results.model import COLUMN_OF
from tests.places import CASTRO
from tests.samples import record, xml

pytestmark = pytest.mark.slow


def test_enter_or_down_on_no_result_leaves_the_typing_in_the_search_box(app):
    for key, settle in (("Return", True), ("Down", True), ("Down", False)):
        app.search("")
        app.type("zzzzqq", settle)
        app.press(key, "Ctrl+A")
        for letter in "venom vec":
            app.type(letter)
        assert (app.window.search.text(), app.keys[0], app.focus) == ("venom vec", CASTRO, app.window.search)


def test_the_clear_button_follows_a_search_that_was_not_typed(app):
    button = app.window.search.findChild(QToolButton)
    app.state.navigation.go(text="venue:sc")
    app.wait_for(button.isVisible, 10)
    app.press("Ctrl+F", "Escape")
    app.wait_for(button.isHidden, 10)
    assert (app.window.search.text(), len(app.keys)) == ("", 5)


def test_the_clear_button_empties_the_search_and_puts_its_suggestions_away(app):
    app.press("Ctrl+F")
    app.type("venue:s")
    app.wait_for(app.window.suggestions.isVisible, 10)
    app.do(app.window.search.findChild(QToolButton).click)
    app.settle()
    assert (app.window.search.text(), len(app.keys), app.window.suggestions.isVisible()) == ("", 5, False)


def test_starring_a_row_out_of_the_result_moves_to_the_next(load, launch):
    load(a=xml(*(record(f"conf/x/K{number}", f"Title {number:03}", "Al Abel") for number in range(100))))
    app = launch()
    app.search("-list:starred")
    app.press("Down", *["Down"] * 30, settle=False)
    app.settle()
    following, table = app.keys[31], app.window.table
    app.press("Ctrl+D")
    assert (app.selected, len(app.keys)) == ([following], 99)
    assert table.viewport().rect().intersects(table.visualRect(table.currentIndex()))


def test_ctrl_2_shows_whoever_was_typed_last_however_soon_it_is_pressed(app):
    for typed, name in (("hoefl", "Torsten Hoefler"), ("bastoul", "Cédric Bastoul")):
        app.press("Ctrl+F")
        app.type(typed, settle=False)
        app.press("Ctrl+2")
        assert (app.window.person.name.text(), name in app.text(app.window.author)) == (name, True)


def test_an_authors_list_is_copied_as_the_table_shows_it(load, launch):
    load(a=xml(record("journals/corr/abs-1", "Sums", "Al Abel", year=2020), record("conf/x/Abel21", "Sums", "Al Abel")))
    app = launch()
    app.follow(app.window.record, "Al Abel")
    for papers in (2, 1):
        app.give("person_list")
        app.dialog().formats.setCurrentText("APA")
        app.answer()
        assert len(app.clipboard.splitlines()) == papers
        app.give("fold")


def test_the_inspector_folds_with_a_click_and_can_take_the_centre(app):
    centre, table = app.window.centre, app.window.table
    app.click(centre.tabs, centre.tabs.tabRect(0).center())
    open_height = table.height()
    assert app.window.triples.isVisible()
    app.click(centre.fold_button)
    assert (app.window.triples.isVisible(), centre.tabs.isVisible(), table.height() > open_height) == (
        False,
        True,
        True,
    )
    app.click(centre.tabs, centre.tabs.tabRect(1).center())
    assert (app.window.sparql.isVisible(), table.height()) == (True, open_height)
    app.press("Ctrl+Shift+I")
    assert (table.isVisible(), app.window.sparql.height() > open_height) == (False, True)
    app.press("Ctrl+F", "Down")
    assert app.focus is table


def test_the_command_search_gives_commands_and_entries_of_submenus(app):
    for typed, start in (("copy keys", "DBLP:conf/"), ("copy as ris", "TY  - "), ("", "@inproceedings")):
        app.press("Ctrl+Shift+P")
        app.dialog()
        app.type(typed)
        app.press("Return")
        app.activate()
        app.settle()
        assert app.clipboard.startswith(start)


def test_the_command_search_lists_every_command_that_can_be_given(app):
    commands = app.state.commands
    app.press("Ctrl+Shift+P")
    listed = {entry.action for entry in app.dialog().table.items.rows}
    missing = [
        one.name for one in commands.declared if commands[one.name].isEnabled() and commands[one.name] not in listed
    ]
    assert set(missing) == {"command_search", *commands.submenus}


def test_the_first_releases_saved_layout_still_holds(app, launch, tmp_path):
    table = app.window.table
    app.give("compact")
    table.showColumn(COLUMN_OF["doi"])
    one_line_columns = bytes(table.horizontalHeader().saveState().data()).hex()
    app.window.close()
    store = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    store.clear()
    store.setValue("layout", json.dumps({"table": one_line_columns, "inspector": "hidden"}))
    store.sync()
    again = launch()
    table = again.window.table
    hidden = [table.isColumnHidden(COLUMN_OF[name]) for name in ("doi", "authors")]
    assert (hidden, again.window.centre.folded) == ([False, True], True)
    again.give("compact")
    assert [table.isColumnHidden(COLUMN_OF[name]) for name in ("doi", "authors")] == [False, False]
    again.press("Ctrl+I")
    assert again.window.triples.height() > 100


def test_the_button_for_all_of_dblp_goes_once_a_release_is_there(load, launch, services):
    load(a=xml(record("conf/x/B", "U")))
    app = launch()
    services.publish(xml(record("conf/x/A", "T")))
    app.click(app.window.dump_button)
    app.answer()
    assert (len(app.keys), app.window.dump_button.isVisible()) == (2, False)
