"""Every command, declared once. Menus, buttons, links and the shortcut list share these actions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from offprint.ui.state.state import Session
from offprint.ui.widgets import icons

_KEY = QKeySequence.StandardKey
_ROLE = QAction.MenuRole


@dataclass(frozen=True)
class Command:
    text: str
    keys: str = ""  # Qt shows Ctrl as Command on macOS.
    standard: QKeySequence.StandardKey | None = None  # The platform's own keys, where it has any.
    icon: str = ""
    needs_records: bool = False
    role: QAction.MenuRole = _ROLE.NoRole


COMMANDS = {
    "add_files": Command("&Add Files…", "Ctrl+O", icon="file-plus"),
    "add_folder": Command("Add a &Folder…", "Ctrl+Shift+O"),
    "add_sample": Command("Add the Sample &Records"),
    "get_dump": Command("&Get All of dblp…", icon="download-simple"),
    "search_online": Command("Search dblp &Online…", "Ctrl+Shift+F", icon="globe"),
    "check": Command("&Check a Bibliography…", "Ctrl+B", icon="checks"),
    "export": Command("&Export…", "Ctrl+Shift+E", icon="export", needs_records=True),
    "quit": Command("&Quit", "Ctrl+Q", role=_ROLE.QuitRole),
    "undo": Command("&Undo", "Ctrl+Z"),
    "redo": Command("&Redo", "Ctrl+Shift+Z", _KEY.Redo),
    "copy": Command("&Copy", "Ctrl+C", icon="copy", needs_records=True),
    "copy_reference": Command("Copy a &Formatted Reference", "Ctrl+Shift+C", needs_records=True),
    "copy_cite": Command("Copy \\cite{…}", "Ctrl+K", needs_records=True),
    "copy_keys": Command("Copy the &Keys", "Ctrl+Shift+K", needs_records=True),
    "copy_published": Command("Copy the &Published Version", "Ctrl+Shift+P", needs_records=True),
    "select_all": Command("Select A&ll", "Ctrl+A", needs_records=True),
    "star": Command("&Star or Unstar", "Ctrl+D", icon="star", needs_records=True),
    "save_search": Command("Sa&ve the Search…", "Ctrl+S"),
    "correct": Command("Correct the R&ecord…", "F2", icon="pencil-simple", needs_records=True),
    "complete": Command("Complete from &dblp", needs_records=True),
    "preferences": Command("Prefere&nces…", "Ctrl+,", role=_ROLE.PreferencesRole),
    "fold": Command("&Fold Preprints into Published Versions"),
    "record": Command("&Record", "Ctrl+1"),
    "author": Command("&Author", "Ctrl+2"),
    "triples": Command("&Triples", "Ctrl+3"),
    "sparql": Command("S&PARQL", "Ctrl+4"),
    "sources": Command("S&ources", "Ctrl+5"),
    "inspector": Command("Show or Hide the &Inspector", "Ctrl+I"),
    "find": Command("&Search", "Ctrl+F", icon="magnifying-glass"),
    "clear": Command("&Clear the Search", "Esc"),
    "back": Command("&Back", "Alt+Left", _KEY.Back, "arrow-left"),
    "forward": Command("&Forward", "Alt+Right", _KEY.Forward, "arrow-right"),
    "next_pane": Command("&Next Pane", "F6"),
    "previous_pane": Command("&Previous Pane", "Shift+F6"),
    "open_link": Command("&Open the Paper's Page", "F3", icon="arrow-square-out", needs_records=True),
    "search_help": Command("&Search Syntax", "F1"),
    "shortcuts": Command("&Keyboard Shortcuts", "Ctrl+/"),
    "log": Command("Show the &Log File"),
    "about": Command("&About Offprint", role=_ROLE.AboutRole),
}

# A word names a command or a submenu; a dash is a separator.
MENUS = {
    "&File": "add_files add_folder recent add_sample - get_dump search_online - check export - quit",
    "&Edit": "undo redo - copy copy_as copy_reference copy_cite copy_keys copy_published select_all - "
    "star to_list manage_lists save_search - correct complete - preferences",
    "&View": "sort columns fold - record author triples sparql sources inspector",
    "&Go": "find clear - back forward - next_pane previous_pane - open_link",
    "&Help": "search_help shortcuts - log about",
}
CONTEXT_MENU = "copy copy_as copy_reference copy_cite copy_published - star to_list - open_link correct complete export"


class Actions(dict[str, QAction]):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__()
        self._session = session
        for name, command in COMMANDS.items():
            action = self[name] = QAction(command.text, window, menuRole=command.role)
            own = QKeySequence.keyBindings(command.standard) if command.standard else []
            keys = {
                key.toString(): key for key in (QKeySequence(command.keys), *own) if len(key.toString().split("+")) > 1
            }
            action.setShortcuts(list(keys.values()) or [QKeySequence(command.keys)])
            if command.icon:
                icons.set_icon(action, command.icon)
            window.addAction(action)
        session.selection_changed.connect(self._enable)
        session.text_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        """While a search is under way, a command may be given; it waits for the result."""
        session = self._session
        pending = not session.failure and (not session.found or session.found.result.request.text != session.text)
        for name, command in COMMANDS.items():
            if command.needs_records:
                self[name].setEnabled(bool(session.selection) or pending)

    def connect(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        for name, action in self.items():
            action.triggered.connect(lambda _checked=False, run=handlers[name]: run())

    def offer(self, name: str, text: str) -> tuple[str, Callable[[], object]]:
        return text, self[name].trigger

    def fill(self, menu: QMenu, names: str, submenus: Mapping[str, QMenu]) -> QMenu:
        for name in names.split():
            if name == "-":
                menu.addSeparator()
            else:
                menu.addAction(submenus[name].menuAction() if name in submenus else self[name])
        return menu
