"""The main window: where the panes stand, and how its layout is kept."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QToolButton, QWidget

from offprint import bundled
from offprint.core.citations.formats import label_of
from offprint.ui.filters.pane import FilterPane
from offprint.ui.inspector.sparql_pane import SparqlPane
from offprint.ui.inspector.triples_pane import TriplesPane
from offprint.ui.people.pane import AuthorPane
from offprint.ui.record.pane import RecordPane
from offprint.ui.results.search_box import SearchBox
from offprint.ui.results.summary import SummaryBar
from offprint.ui.results.table import TablePane
from offprint.ui.results.welcome import Welcome
from offprint.ui.shell.status import Banner, StatusBar
from offprint.ui.sources.pane import SourcesPane
from offprint.ui.state.commands import Actions
from offprint.ui.state.state import PERSON, RECORD, VENUE, Session
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.parts import Splitter, column, divider, holder, literal, named, row, tool


def _tabs(name: str, **pages: QWidget) -> QTabWidget:
    tabs = named(QTabWidget(documentMode=True), name)
    tabs.tabBar().setAccessibleName(name)
    for title, page in pages.items():
        tabs.addTab(page, title)
    return tabs


class Window(QMainWindow):
    files_dropped = Signal(list)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session
        theme.apply(session.settings.theme)
        self.setWindowTitle("Offprint")
        self.setWindowIcon(QIcon(str(bundled.RESOURCES / "offprint.svg")))
        actions = self.commands = Actions(self, session)
        self.search, self.banner, self.status = SearchBox(), Banner(session), StatusBar(session)
        self.filters, self.summary = FilterPane(session), SummaryBar(session, actions)
        self.results = TablePane(session, actions)
        self.table, self.welcome = self.results.table, Welcome(session, actions)
        self.record, self.author = RecordPane(session, actions), AuthorPane(session)
        self.triples, self.sparql, self.sources = TriplesPane(session), SparqlPane(session), SourcesPane(session)
        self.details = _tabs("Details", Record=self.record, Author=self.author)
        self.inspector = _tabs("Inspector", Triples=self.triples, SPARQL=self.sparql, Sources=self.sources)
        self.dump_button, self.copy_button = tool("Get all of dblp", actions["get_dump"]), tool("Copy", actions["copy"])
        for own in (self.dump_button, self.copy_button):
            own.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.copy_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.copy_button.setAutoRaise(False)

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

        self.search.textChanged.connect(session.search)
        self.search.left_downwards.connect(self.table.enter)
        self.table.left_upwards.connect(self.search.setFocus)
        actions["undo"].changed.connect(self.search.forget_typing)
        self.details.currentChanged.connect(self._follow_tab)
        session.text_changed.connect(self.search.follow)
        session.visited.connect(self._show_visit)
        session.library_changed.connect(
            lambda: self.dump_button.setVisible(not any(own.large for own in session.sources))
        )
        session.field_chosen.connect(lambda: self.reveal(self.triples, focus=False))
        session.resource_chosen.connect(lambda: self.reveal(self.triples))
        session.settings.changed.connect(self._follow_setting)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolour)
        self._follow_setting("copy_format")
        self._show_visit()
        self.search.setFocus()

    def _recolour(self) -> None:
        theme.apply(self.session.settings.theme)
        icons.recolour(self)

    def _follow_setting(self, name: str) -> None:
        if name == "theme":
            self._recolour()
        elif name == "copy_format":
            self.commands["copy"].setText(f"&Copy {literal(label_of(self.session.settings.copy_format), 30)}")

    def _show_visit(self) -> None:
        kind = self.session.visit.kind
        self.details.setCurrentIndex(int(kind != RECORD))
        if kind != RECORD:
            self.details.setTabText(1, "Venue" if kind == VENUE else "Author")
        for name, steps in (("back", -1), ("forward", 1)):
            self.commands[name].setEnabled(self.session.history.can_step(steps))

    def _follow_tab(self, index: int) -> None:
        """The Author tab, opened by hand, shows the person being searched for, or one of the record's authors."""
        session = self.session
        if bool(index) != (session.visit.kind != RECORD):
            people = session.record.creators if session.record else ()
            kind, handle = self.author.subject or (PERSON, "")
            if session.offered or (people and not any(handle in (own.name, own.pid or own.name) for own in people)):
                kind, handle = PERSON, session.offered or people[0].pid or people[0].name
            session.go(kind if index else RECORD, handle if index else "")

    def reveal(self, pane: QWidget, focus: bool = True) -> None:
        tabs = self.details if self.details.indexOf(pane) >= 0 else self.inspector
        tabs.show()
        tabs.setCurrentWidget(pane)
        if focus:
            pane.setFocus()

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def focus_next(self, steps: int) -> None:
        stops = (self.search, self.filters, self.results, self.details.currentWidget(), self.inspector.currentWidget())
        panes, focused = [pane for pane in stops if pane.isVisible()], self.focusWidget()
        here = next((place for place, pane in enumerate(panes) if pane is focused or pane.isAncestorOf(focused)), 0)
        panes[(here + steps) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    def _restore_layout(self) -> None:
        saved = self.session.settings.layout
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
        self.session.settings.layout = {name: bytes(state.data()).hex() for name, state in states.items()} | hidden
        self.session.settings.store.sync()
        self.session.close()
        super().closeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files_dropped.emit([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
