"""The main window: where the panes stand, and how its layout is kept."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QToolButton, QWidget

from offprint import bundled
from offprint.core.library.folder import Folder
from offprint.ui.bibliography import commands as bibliography
from offprint.ui.citing.commands import Copying
from offprint.ui.filters.pane import FilterPane
from offprint.ui.inspector.sparql_pane import SparqlPane
from offprint.ui.inspector.triples_pane import TriplesPane
from offprint.ui.lists.commands import Listing
from offprint.ui.people.pane import AuthorPane
from offprint.ui.record.commands import RecordCommands
from offprint.ui.record.pane import RecordPane
from offprint.ui.results import commands as results
from offprint.ui.results.search_box import SearchBox
from offprint.ui.results.summary import SummaryBar
from offprint.ui.results.table import TablePane
from offprint.ui.results.welcome import Welcome
from offprint.ui.shell import help as help_pages
from offprint.ui.shell.failures import Failures
from offprint.ui.shell.menus import fill_menu_bar, row_menu
from offprint.ui.shell.preferences import PreferencesDialog
from offprint.ui.shell.status import Banner, StatusBar
from offprint.ui.sources.commands import Adding
from offprint.ui.sources.pane import SourcesPane
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.navigation import PERSON, RECORD, VENUE
from offprint.ui.state.settings import Settings
from offprint.ui.state.state import State
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import named
from offprint.ui.widgets.layouts import Splitter, column, divider, holder, row


def _tabs(name: str, **pages: QWidget) -> QTabWidget:
    tabs = named(QTabWidget(documentMode=True), name)
    tabs.tabBar().setAccessibleName(name)
    for title, page in pages.items():
        tabs.addTab(page, title)
    return tabs


class Window(QMainWindow):
    """Makes each feature, gives its pane a place, and joins the features that work together."""

    def __init__(self, folder: Folder, settings: Settings, log_file: Path) -> None:
        super().__init__()
        theme.apply(settings.theme)
        self.setAcceptDrops(True)
        self.setWindowTitle("Offprint")
        self.setWindowIcon(QIcon(str(bundled.RESOURCES / "offprint.svg")))
        state = self.state = State(folder, settings, self)
        actions = state.commands
        self.failures = Failures(state, log_file)
        bibliography.declare_commands(state, self)
        self.copying = Copying(state, self)
        self.listing = Listing(state, self)
        self.record_commands = RecordCommands(state, self)
        self.adding = Adding(state, self)
        self.search, self.banner, self.status = SearchBox(), Banner(state), StatusBar(state)
        self.filters, self.summary = FilterPane(state), SummaryBar(state)
        self.results = TablePane(state)
        self.table, self.welcome = self.results.table, Welcome(state)
        self.record, self.author = RecordPane(state), AuthorPane(state)
        self.triples, self.sparql, self.sources = TriplesPane(state), SparqlPane(state), SourcesPane(state, self.adding)
        results.declare_commands(state, self.search, self.table)
        help_pages.declare_commands(state, self)
        self._declare_commands()
        fill_menu_bar(self.menuBar(), actions)
        self.row_menu = row_menu(self, actions)
        self.details = _tabs("Details", Record=self.record, Author=self.author)
        self.inspector = _tabs("Inspector", Triples=self.triples, SPARQL=self.sparql, Sources=self.sources)
        self.dump_button, self.copy_button = tool("Get all of dblp", actions["get_dump"]), tool("Copy", actions["copy"])
        for own in (self.dump_button, self.copy_button):
            own.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.copy_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.copy_button.setAutoRaise(False)
        self.copy_button.setMenu(self.copying.format_menu)

        above = holder(column(self.summary, divider(), (self.results, 1), self.welcome, gap=theme.NONE))
        self._rows = Splitter(Qt.Orientation.Vertical, 0, (above, 430), (self.inspector, 230))
        self._columns = Splitter(
            Qt.Orientation.Horizontal, 1, (self.filters, 200), (self._rows, 740), (self.details, 340)
        )
        history = row(tool("Back", actions["back"]), tool("Forward", actions["forward"]), gap=theme.NONE)
        bar = row(history, (self.search, 1), self.dump_button, self.copy_button, margin=theme.SMALL)
        self.setCentralWidget(
            holder(column(bar, divider(), self.banner, (self._columns, 1), divider(), gap=theme.NONE))
        )
        self.setStatusBar(self.status)
        self.resize(self.screen().availableSize().boundedTo(self.size().expandedTo(theme.FIRST_SIZE)))
        self._restore_layout()

        self.search.textChanged.connect(state.search.set_text)
        self.search.left_downwards.connect(self.table.enter)
        self.table.left_upwards.connect(self.search.setFocus)
        actions["undo"].changed.connect(self.search.forget_typing)
        self.details.currentChanged.connect(self._follow_tab)
        state.search.text_changed.connect(self.search.follow)
        state.navigation.visited.connect(self._show_visit)
        state.library.changed.connect(
            lambda: self.dump_button.setVisible(not any(own.large for own in state.library.sources))
        )
        state.navigation.field_chosen.connect(lambda: self.reveal(self.triples, focus=False))
        state.navigation.resource_chosen.connect(lambda: self.reveal(self.triples))
        state.settings.changed.connect(self._follow_setting)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolour)
        actions["clear"].triggered.connect(self.banner.hide)
        self.table.customContextMenuRequested.connect(
            lambda point: self.row_menu.popup(self.table.viewport().mapToGlobal(point))
        )
        self.table.drag_begun.connect(self.copying.drag)
        self.filters.list_menu_wanted.connect(self.listing.pop_up)
        self.author.citations_wanted.connect(self.copying.copy_search)
        self._show_visit()
        self.search.setFocus()

    def _declare_commands(self) -> None:
        navigation, keys, roles = self.state.navigation, QKeySequence.StandardKey, QAction.MenuRole
        self.state.commands.declare(
            Command("quit", "&Quit", Section.QUIT, self.close, "Ctrl+Q", role=roles.QuitRole),
            Command(
                "preferences",
                "Prefere&nces…",
                Section.PREFERENCES,
                lambda: PreferencesDialog(self, self.state).open(),
                "Ctrl+,",
                role=roles.PreferencesRole,
            ),
            Command("record", "&Record", Section.PANES, partial(self.reveal, self.record), "Ctrl+1"),
            Command("author", "&Author", Section.PANES, partial(self.reveal, self.author), "Ctrl+2"),
            Command("triples", "&Triples", Section.PANES, partial(self.reveal, self.triples), "Ctrl+3"),
            Command("sparql", "S&PARQL", Section.PANES, partial(self.reveal, self.sparql), "Ctrl+4"),
            Command("sources", "S&ources", Section.PANES, partial(self.reveal, self.sources), "Ctrl+5"),
            Command(
                "inspector",
                "Show or Hide the &Inspector",
                Section.PANES,
                lambda: self.inspector.setVisible(self.inspector.isHidden()),
                "Ctrl+I",
            ),
            Command(
                "back",
                "&Back",
                Section.HISTORY,
                partial(navigation.step, -1),
                "Alt+Left",
                standard_keys=keys.Back,
                icon="arrow-left",
                enabled=partial(navigation.history.can_step, -1),
            ),
            Command(
                "forward",
                "&Forward",
                Section.HISTORY,
                partial(navigation.step, 1),
                "Alt+Right",
                standard_keys=keys.Forward,
                icon="arrow-right",
                enabled=partial(navigation.history.can_step, 1),
            ),
            Command("next_pane", "&Next Pane", Section.FOCUS, partial(self.focus_next, 1), "F6"),
            Command("previous_pane", "&Previous Pane", Section.FOCUS, partial(self.focus_next, -1), "Shift+F6"),
        )

    async def load_icons(self) -> None:
        """Once the table has its rows, which matter more."""
        await self.state.search.settled()
        await icons.load()
        icons.recolour(self)

    def _recolour(self) -> None:
        theme.apply(self.state.settings.theme)
        icons.recolour(self)

    def _follow_setting(self, name: str) -> None:
        if name == "theme":
            self._recolour()

    def _show_visit(self) -> None:
        kind = self.state.navigation.visit.kind
        self.details.setCurrentIndex(int(kind != RECORD))
        if kind != RECORD:
            self.details.setTabText(1, "Venue" if kind == VENUE else "Author")

    def _follow_tab(self, index: int) -> None:
        """The Author tab, opened by hand, shows the person being searched for, or one of the record's authors."""
        state = self.state
        if bool(index) != (state.navigation.visit.kind != RECORD):
            people = state.selection.record.creators if state.selection.record else ()
            kind, handle = self.author.subject or (PERSON, "")
            if state.navigation.offered or (
                people and not any(handle in (own.name, own.pid or own.name) for own in people)
            ):
                kind, handle = PERSON, state.navigation.offered or people[0].pid or people[0].name
            state.navigation.go(kind if index else RECORD, handle if index else "")

    def reveal(self, pane: QWidget, focus: bool = True) -> None:
        tabs = self.details if self.details.indexOf(pane) >= 0 else self.inspector
        tabs.show()
        tabs.setCurrentWidget(pane)
        if focus:
            pane.setFocus()

    def focus_next(self, steps: int) -> None:
        stops = (self.search, self.filters, self.results, self.details.currentWidget(), self.inspector.currentWidget())
        panes, focused = [pane for pane in stops if pane.isVisible()], self.focusWidget()
        here = next((place for place, pane in enumerate(panes) if pane is focused or pane.isAncestorOf(focused)), 0)
        panes[(here + steps) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    def _restore_layout(self) -> None:
        saved = self.state.settings.layout
        states = {name: QByteArray.fromHex(text.encode(errors="replace")) for name, text in saved.items()}
        for name, restore in (
            ("window", self.restoreGeometry),
            ("rows", self._rows.restoreState),
            ("columns", self._columns.restoreState),
            ("table", self.table.horizontalHeader().restoreState),
        ):
            if name in states:
                restore(states[name])
        self.inspector.setHidden(saved.get("inspector") == "hidden")

    def closeEvent(self, event: QCloseEvent) -> None:
        states = {
            "window": self.saveGeometry(),
            "rows": self._rows.saveState(),
            "columns": self._columns.saveState(),
            "table": self.table.horizontalHeader().saveState(),
        }
        hidden = {"inspector": "hidden"} if self.inspector.isHidden() else {}
        self.state.settings.layout = {name: bytes(state.data()).hex() for name, state in states.items()} | hidden
        self.state.settings.store.sync()
        self.state.close()
        super().closeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.adding.add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
