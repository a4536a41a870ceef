"""What the README and the manual say to choose and press is in the window."""

import re

import pytest
from PySide6.QtGui import QAction, QKeySequence, QShortcut

from tests.test_docs import EVERYTHING

pytestmark = pytest.mark.slow


def _plain(label):
    return label.replace("&", "").removesuffix("…")


def test_each_menu_entry_that_is_named_is_in_that_menu(app):
    entries = {}
    for menu in app.window.menuBar().actions():
        entries[_plain(menu.text())] = tuple(_plain(entry.text()) for entry in menu.menu().actions() if entry.text())
    named = re.findall(r"\b([A-Z][a-z]+) > (?=(.{1,50}))", " ".join(EVERYTHING.split()))
    assert len(named) > 5
    assert [(menu, text) for menu, text in named if not text.startswith(entries[menu])] == []


def test_each_shortcut_that_is_named_is_bound(app):
    app.press("Ctrl+4")
    bound = [keys for action in app.window.findChildren(QAction) for keys in action.shortcuts()]
    bound += [keys for shortcut in app.window.findChildren(QShortcut) for keys in shortcut.keys()]  # noqa: SIM118
    named = set(re.findall(r"\b(?:(?:Ctrl|Alt|Shift)\+)+\w+|\bF\d\b", EVERYTHING))
    assert len(named) > 15
    assert [keys for keys in named if QKeySequence(keys) not in bound] == []


def test_the_readmes_first_steps(app):
    app.type(re.search(r"type `(\w+)`, press Ctrl\+C", EVERYTHING)[1])
    app.press("Ctrl+C")
    assert app.clipboard.startswith("@inproceedings{DBLP:conf/sc/CastroIABFH23,")
