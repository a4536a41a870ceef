"""Find any command by a few letters of its name."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from offprint.ui.state.commands import Commands, Section
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import text_box
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import ENTER, RowsView

_MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_FIRST = "copy_published"  # The first release gave it this search's keys; those and Enter still reach it.


class _Entry(NamedTuple):
    label: str
    menu: str
    action: QAction

    @property
    def keys(self) -> str:
        return self.action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _plain(label: str) -> str:
    """A menu's text without the mark of its shortcut letter."""
    return "&".join(part.replace("&", "") for part in label.split("&&"))


def _entries(commands: Commands) -> list[_Entry]:
    """Every command and every entry of a submenu that can be given now, in the order of the menus."""
    entries = []
    sections = list(Section)
    for declared in sorted(commands.declared, key=lambda entry: (entry.name != _FIRST, sections.index(entry.section))):
        action, menu_title = commands[declared.name], _plain(declared.section.menu_title)
        if submenu := commands.submenus.get(declared.name):
            submenu.aboutToShow.emit()
            for inner in submenu.actions():
                entries.append(_Entry(f"{_plain(action.text())}: {_plain(inner.text())}", menu_title, inner))
        elif declared.name != "command_search":
            entries.append(_Entry(_plain(action.text()), menu_title, action))
    return [entry for entry in entries if entry.action.isEnabled() and not entry.action.isSeparator()]


class CommandSearch(Dialog):
    """A box to type in, over the commands that hold the typed words. Enter gives the chosen one."""

    def __init__(self, window: QWidget, commands: Commands) -> None:
        super().__init__(window, "Find a Command")
        self._window = window
        self._entries = _entries(commands)
        self.find_box = text_box("What do you want to do?")
        columns = (
            Column("Command", lambda entry: entry.label),
            Column("Keys", lambda entry: entry.keys, 16, number=True, tone=lambda _: "muted"),
        )
        self.table = RowsView("Commands", columns, headings=False)
        self.table.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setAlternatingRowColors(False)
        self.table.verticalHeader().setDefaultSectionSize(self.table.row_height + theme.SMALL)
        self.arrange(self.find_box, (self.table, 1), characters=70, lines=26)
        self.buttons.hide()
        self.find_box.textChanged.connect(self._list)
        self.find_box.installEventFilter(self)
        self.table.chosen.connect(self._give)
        self._list("")

    def _list(self, typed: str) -> None:
        words = typed.casefold().split()
        found = []
        for entry in self._entries:
            text = f"{entry.label} {entry.menu} {entry.keys}".casefold()
            if all(word in text for word in words):
                found.append(entry)
        if words:
            found.sort(key=lambda entry: (not entry.label.casefold().startswith(words[0]), len(entry.label)))
        self.table.show_rows(found)
        self.table.selectRow(0)

    def _give(self, entry: _Entry) -> None:
        self.accept()
        QTimer.singleShot(0, self._window, entry.action.trigger)  # Once the focus is back in the window.

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _MOVING_KEYS:
                QApplication.sendEvent(self.table, event)
                return True
            if event.key() in ENTER:
                if self.table.item:
                    self._give(self.table.item)
                return True
        return False
