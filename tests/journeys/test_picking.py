"""`offprint pick`, through its window."""

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from offprint.ui.picker.window import Picker
from offprint.ui.state.settings import Settings
from tests.places import BASTOUL, CASTRO
from tests.ui.driver import Driver


@pytest.fixture
def picker(app, session, tmp_path):
    """Opens a picker while the main window has the library open."""
    drivers = []

    def picker(manuscript=None, format="cite"):
        driver = Driver.__new__(Driver)
        store = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        driver.runner, driver.window = app.runner, Picker(session, Settings(store), manuscript, format)
        driver.state = driver.window.state
        driver.window.open()
        driver.activate()
        driver.settle()
        drivers.append(driver)
        return driver

    yield picker
    for driver in drivers:
        driver.close()


def test_enter_cites_what_was_typed_even_before_it_is_shown(picker):
    pick = picker()
    pick.type("castro venom", settle=False)
    pick.press("Return")
    assert pick.window.picked.text == QApplication.clipboard().text() == rf"\cite{{DBLP:{CASTRO}}}"
    assert not pick.window.isVisible()


def test_nothing_is_cited_with_no_search_or_no_match_or_after_escape(picker):
    pick = picker()
    pick.press("Return")
    pick.type("zzzzzz")
    pick.press("Return")
    assert pick.window.isVisible()
    pick.press("Ctrl+A")
    pick.type("venom")
    pick.press("Esc")
    assert (pick.window.picked, pick.window.isVisible()) == (None, False)


def test_arrows_choose_several_papers(picker):
    pick = picker(format="keys")
    pick.type("year:2020-")
    keys = pick.keys
    pick.press("Down", "Shift+Down", "Enter")
    assert pick.window.picked.text == f"DBLP:{keys[1]},DBLP:{keys[2]}"


def test_the_bibtex_of_several_searches_is_copied_first_and_has_the_commands_keys(picker):
    pick = picker()
    pick.type("venom")
    pick.press("Ctrl+Return")
    pick.type("osdi")
    pick.press("Ctrl+Return", "Backspace")
    pick.type("bastoul")
    pick.press("Ctrl+B")
    entries = QApplication.clipboard().text()
    assert f"{{DBLP:{CASTRO}," in entries
    assert f"{{DBLP:{BASTOUL}," in entries
    pick.press("Return")
    assert pick.window.picked.text == rf"\cite{{DBLP:{CASTRO},DBLP:{BASTOUL}}}"


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("main.tex", r"\citep{mine}\bibliography{refs,offprint}", r"\citep{mine,KEY}"),
        ("main.md", "---\nbibliography: [refs.bib, offprint.bib]\n---\n", "[@mine; @KEY]"),
        ("main.typ", '#bibliography(("refs.bib", "offprint.bib"))', "@mine @KEY"),
    ],
)
def test_a_manuscript_keeps_its_key_and_syntax_and_gets_the_new_entry(picker, session, tmp_path, name, text, command):
    (tmp_path / "refs.bib").write_text(session.cite([CASTRO]).replace(f"DBLP:{CASTRO}", "mine"))
    (tmp_path / name).write_text(text)
    pick = picker(tmp_path / name)
    pick.type("venom")
    pick.press("Ctrl+Return")
    pick.type("bastoul")
    pick.press("Return")
    key = "bastoul2022optimizing"
    assert (pick.window.picked.text, pick.window.picked.warnings) == (command.replace("KEY", key), [])
    supplied = (tmp_path / "offprint.bib").read_text()
    assert (f"{{{key}," in supplied, "VENOM" in supplied) == (True, False)


def test_a_file_that_is_no_manuscript_is_told_of_and_nothing_is_cited(picker, tmp_path):
    (tmp_path / "main.docx").write_text("")
    pick = picker(tmp_path / "main.docx")
    assert "is not a manuscript" in pick.window.message.text()
    pick.type("venom")
    pick.press("Return")
    assert (pick.window.picked, pick.window.isVisible()) == (None, True)
