"""The commands that the features declare. Menus, buttons, links and the shortcut list share their actions."""

import sys
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from msgspec import Struct
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from offprint.ui.widgets import icons
from offprint.ui.widgets.menus import live_menu

# With Command, macOS keeps these for switching, minimising, hiding and Spotlight.
_TAKEN_ON_MACOS = {"Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+`", "Ctrl+M", "Ctrl+Alt+M", "Ctrl+H", "Ctrl+Alt+H", "Ctrl+Space"}


class Section(Enum):
    """A run of commands: its menu's title, and what it is for. Menus and the command search follow this order."""

    ADD = "&File", "adding files"
    ONLINE = "&File", "going online"
    FILES = "&File", "the user's own files"
    EXPORT = "&File", "exports and backups"
    QUIT = "&File", "quitting"
    UNDO = "&Edit", "undoing"
    COPY = "&Edit", "copying"
    SELECT = "&Edit", "pasting and selecting"
    LISTS = "&Edit", "lists and saved searches"
    PREFERENCES = "&Edit", "preferences"
    TABLE = "&View", "the table"
    PANES = "&View", "panes"
    FILING = "&Paper", "stars, lists and notes"
    RECORD = "&Paper", "changing a record"
    CITATIONS = "&Paper", "what it cites, and what cites it"
    OPEN = "&Paper", "leaving for the browser"
    PERSON = "Pe&ople", "the person whose page is open"
    REVIEWERS = "&Paper", "the authors of a topic"
    SEARCH = "&Go", "searching"
    HISTORY = "&Go", "back and forward"
    FOCUS = "&Go", "moving the focus"
    COMMANDS = "&Help", "the command search"
    HELP = "&Help", "help"
    ABOUT = "&Help", "about"
    IN_PLACE = "", "what has a button where it applies, and is in no menu"

    @property
    def menu_title(self) -> str:
        return self.value[0]


@dataclass(frozen=True)
class Command:
    """Something that the user can ask for."""

    name: str  # How other features refer to it.
    label: str
    section: Section
    run: Callable[[], object]
    keys: str = ""  # Qt shows Ctrl as Command on macOS.
    _: KW_ONLY
    standard_keys: QKeySequence.StandardKey | None = None  # Adds the platform's own keys, where it has any.
    icon: str = ""
    enabled: Callable[[], bool] | None = None  # Asked again on each `Commands.refresh`.
    checked: Callable[[], bool] | None = None
    on_rows: bool = False  # Also in the menu of a right-clicked row.
    role: QAction.MenuRole = QAction.MenuRole.NoRole

    @property
    def keys_here(self) -> str:
        """The keys on this system. Where macOS takes them, they use its Control key, which Qt calls Meta."""
        if sys.platform == "darwin" and self.keys in _TAKEN_ON_MACOS:
            return self.keys.replace("Ctrl", "Meta")
        return self.keys


class Submenu(Struct, frozen=True):
    """A menu whose entries `fill` makes each time that it opens."""

    name: str
    label: str
    section: Section
    fill: Callable[[QMenu], None]
    on_rows: bool = False


def _shortcuts(command: Command) -> list[QKeySequence]:
    shortcuts = [QKeySequence(command.keys_here)]
    if command.standard_keys:
        for keys in QKeySequence.keyBindings(command.standard_keys):
            has_modifier = "+" in keys.toString()  # Some platforms bind Back to plain Backspace.
            if has_modifier and keys not in shortcuts:
                shortcuts.append(keys)
    return shortcuts


class Commands(QObject):
    """Every command of one window, by name."""

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.declared: list[Command | Submenu] = []
        self.submenus: dict[str, QMenu] = {}
        self._window = window
        self._actions: dict[str, QAction] = {}
        self._changeable: list[tuple[Command, QAction]] = []

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def declare(self, *entries: Command | Submenu) -> None:
        """Within a section, entries appear in the order in which they are declared."""
        for entry in entries:
            assert entry.name not in self._actions, entry.name
            self.declared.append(entry)
            if isinstance(entry, Submenu):
                menu = self.submenus[entry.name] = live_menu(entry.label, self._window, entry.fill)
                self._actions[entry.name] = menu.menuAction()
            else:
                self._actions[entry.name] = self._action_for(entry)
        self.refresh()

    def _action_for(self, command: Command) -> QAction:
        action = QAction(command.label, self._window, menuRole=command.role, checkable=bool(command.checked))
        action.setShortcuts(_shortcuts(command))
        action.triggered.connect(lambda: command.run())
        if command.icon:
            icons.set_icon(action, command.icon)
        if command.enabled or command.checked:
            self._changeable.append((command, action))
        self._window.addAction(action)
        return action

    def refresh(self) -> None:
        """Enable and tick each command as its declaration now says."""
        for command, action in self._changeable:
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())

    def runner(self, name: str) -> Callable[[], None]:
        """A function that gives this command, for a button or link. The command may be declared later."""
        return lambda: self[name].trigger()
