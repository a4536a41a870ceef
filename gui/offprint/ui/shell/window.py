"""The main window: where the panes stand, and how its layout is kept."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import QApplication, QLayout, QMainWindow, QTabWidget, QToolButton, QWidget

from offprint import bundled
from offprint.core import limits
from offprint.session import Session
from offprint.ui.bibliography.commands import References
from offprint.ui.citing.commands import Copying
from offprint.ui.filters.pane import FilterPane
from offprint.ui.inspector.sparql_pane import SparqlPane
from offprint.ui.inspector.triples_pane import TriplesPane
from offprint.ui.lists import backups
from offprint.ui.lists.commands import Listing
from offprint.ui.lists.filing import Filing
from offprint.ui.lists.follows import Following
from offprint.ui.lists.note_editor import NoteEditor
from offprint.ui.lists.places import offer_places
from offprint.ui.lists.survey_head import SurveyHead
from offprint.ui.lists.surveys import Surveying
from offprint.ui.lists.tied_files import TiedFiles
from offprint.ui.manuscripts.commands import Manuscripts
from offprint.ui.pages.slot import PageSlot
from offprint.ui.pages.venue import VenueHead
from offprint.ui.people.page import PersonPage
from offprint.ui.people.pane import AuthorPane
from offprint.ui.record.commands import RecordCommands
from offprint.ui.record.pane import RecordPane
from offprint.ui.results import commands as results
from offprint.ui.results.pane import TablePane
from offprint.ui.results.search_box import SearchBox
from offprint.ui.results.suggestions import SuggestionList
from offprint.ui.results.summary import SummaryBar
from offprint.ui.results.welcome import Welcome
from offprint.ui.shell import help as help_pages
from offprint.ui.shell.centre import Centre
from offprint.ui.shell.command_search import CommandSearch
from offprint.ui.shell.failures import Failures
from offprint.ui.shell.menus import fill_menu_bar, row_menu
from offprint.ui.shell.place_list import PlaceList
from offprint.ui.shell.preferences import PreferencesDialog
from offprint.ui.shell.sheets import Sheets
from offprint.ui.shell.status import Banner, StatusBar
from offprint.ui.snowball.section import SnowballSection
from offprint.ui.sources.commands import Adding
from offprint.ui.sources.pane import SourcesPane
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.navigation import Visit
from offprint.ui.state.settings import Settings
from offprint.ui.state.state import State
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import outlined, tool
from offprint.ui.widgets.layouts import ScrollingPage, Splitter, column, divider, holder, padded, row

_SIDEBAR_WIDTH, _CENTRE_WIDTH, _DETAILS_WIDTH = 200, 730, 350
_NARROWEST_SIDEBAR, _NARROWEST_DETAILS = 160, 310
_USUAL_LINE = 17  # The height of the font that those widths suit.


class Window(QMainWindow):
    """Makes each feature, gives its pane a place, and joins the features that work together."""

    def __init__(self, session: Session, settings: Settings, log_file: Path) -> None:
        super().__init__()
        theme.apply_colours(settings.theme)
        self.setAcceptDrops(True)
        self.setWindowTitle("Offprint")
        self.setWindowIcon(QIcon(str(bundled.RESOURCES / "offprint.svg")))
        self.state = State(session, settings, self)
        self.state.library.open()  # Its files are checked while the panes are made.
        self._make_features(log_file)
        self._declare_commands()
        self._lay_out()
        self._join_features()
        self.suggestions = SuggestionList(self.state, self.search, self)
        fill_menu_bar(self.menuBar(), self.state.commands)
        self.row_menu = row_menu(self, self.state.commands)
        theme.apply_style_sheet()
        self.resize(self.screen().availableSize().boundedTo(self.size().expandedTo(theme.FIRST_SIZE)))
        self._restore_layout()
        self._resume()
        self.search.setFocus()

    def _make_features(self, log_file: Path) -> None:
        """Their commands stand in the menus in this order."""
        state = self.state
        self.failures = Failures(state, log_file)
        self.references = References(state, self)
        self.copying = Copying(state, self)
        self.listing = Listing(state, self)
        self._tied_files = TiedFiles(state)
        self.surveying = Surveying(state, self.listing, self, self._enter_table)
        offer_places(state, self.listing, self.surveying)
        self.note, self.following = NoteEditor(state), Following(state, self.listing)
        self.manuscripts = Manuscripts(state, self)
        backups.declare_commands(state, self)
        self.record_commands = RecordCommands(state, self)
        self.adding = Adding(state, self)
        self.search, self.banner, self.status = SearchBox(), Banner(state), StatusBar(state)
        self.places, self.filters = PlaceList(state), FilterPane(state)
        self.summary, self.results, self.welcome = SummaryBar(state), TablePane(state), Welcome(state)
        self.table = self.results.table
        self.filing = Filing(state, self.listing, self.table)
        self.snowball = SnowballSection(state)
        self.record, self.author = RecordPane(state, self.note, self.snowball), AuthorPane(state)
        self.person = PersonPage(state)
        self.page = PageSlot(state, SurveyHead(state, self.surveying), self.person, VenueHead(state))
        self.triples, self.sparql, self.sources = TriplesPane(state), SparqlPane(state), SourcesPane(state, self.adding)
        results.declare_commands(state, self.search, self.table)
        help_pages.declare_commands(state, self)

    def _declare_commands(self) -> None:
        state, keys, roles = self.state, QKeySequence.StandardKey, QAction.MenuRole
        step, can_step = state.navigation.step, state.navigation.history.can_step
        state.commands.declare(
            Command("quit", "&Quit", Section.QUIT, self.close, "Ctrl+Q", role=roles.QuitRole),
            Command(
                "preferences",
                "Prefere&nces…",
                Section.PREFERENCES,
                self._show_preferences,
                "Ctrl+,",
                role=roles.PreferencesRole,
            ),
            Command("record", "Pap&er", Section.PANES, partial(self.reveal, self.record), "Ctrl+1"),
            Command("author", "&Authors", Section.PANES, self._reveal_author, "Ctrl+2"),
            Command("triples", "&Triples", Section.PANES, partial(self.reveal, self.triples), "Ctrl+3"),
            Command("sparql", "S&PARQL", Section.PANES, partial(self.reveal, self.sparql), "Ctrl+4"),
            Command("sources", "Sou&rces", Section.PANES, partial(self.reveal, self.sources), "Ctrl+5"),
            Command("inspector", "Fold or Unfold the &Inspector", Section.PANES, self._fold_inspector, "Ctrl+I"),
            Command(
                "enlarge", "Enlar&ge or Shrink the Inspector", Section.PANES, self._enlarge_inspector, "Ctrl+Shift+I"
            ),
            Command("command_search", "Find a Co&mmand…", Section.COMMANDS, self._find_command, "Ctrl+Shift+P"),
            Command(
                "back",
                "&Back",
                Section.HISTORY,
                partial(step, -1),
                "Alt+Left",
                standard_keys=keys.Back,
                icon="arrow-left",
                enabled=partial(can_step, -1),
            ),
            Command(
                "forward",
                "&Forward",
                Section.HISTORY,
                partial(step, 1),
                "Alt+Right",
                standard_keys=keys.Forward,
                icon="arrow-right",
                enabled=partial(can_step, 1),
            ),
            Command("next_pane", "&Next Pane", Section.FOCUS, partial(self._focus_next, 1), "F6"),
            Command("previous_pane", "&Previous Pane", Section.FOCUS, partial(self._focus_next, -1), "Shift+F6"),
        )

    def _toolbar(self) -> QLayout:
        commands = self.state.commands
        self.dump_button = outlined(tool("Get all of dblp", commands["get_dump"]))
        self.dump_button.hide()
        self.copy_button = outlined(tool("Copy", commands["copy"]))
        self.copy_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.copy_button.setMenu(self.copying.format_menu)
        history = row(tool("Back", commands["back"]), tool("Forward", commands["forward"]), gap=theme.NONE)
        return row(history, (self.search, 1), self.dump_button, self.copy_button, margin=theme.SMALL)

    def _lay_out(self) -> None:
        sidebar = ScrollingPage("Sidebar")
        places = padded(column(self.places), theme.SMALL, theme.SMALL)
        sidebar.fill(column(places, divider(), (self.filters, 1), gap=theme.NONE), paper=False)
        sidebar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        above = (self.manuscripts.pane, self.page, self.summary)
        table = holder(column(*above, (self.results, 1), self.welcome, gap=theme.NONE))
        self.centre = Centre(table, {"Triples": self.triples, "SPARQL": self.sparql, "Sources": self.sources})
        self.details = QTabWidget(documentMode=True)
        self.details.tabBar().setAccessibleName("Details")
        self.details.tabBar().setExpanding(False)
        self.details.addTab(self.record, "Paper")
        self.details.addTab(self.author, "Authors")
        extra = 7 * max(self.fontMetrics().height() - _USUAL_LINE, 0)  # A larger font needs wider sides.
        self.details.setMinimumWidth(_NARROWEST_DETAILS + extra)
        sidebar.setMinimumWidth(_NARROWEST_SIDEBAR)
        widths = (
            (sidebar, _SIDEBAR_WIDTH + extra),
            (self.centre, _CENTRE_WIDTH - 2 * extra),
            (self.details, _DETAILS_WIDTH + extra),
        )
        self._columns = Splitter(Qt.Orientation.Horizontal, 1, *widths)
        self.sheets = Sheets(self.state, self._columns)
        parts = (self._toolbar(), divider(), self.banner, (self.sheets, 1), divider())
        self.setCentralWidget(holder(column(*parts, gap=theme.NONE)))
        self.setStatusBar(self.status)

    def _join_features(self) -> None:
        state = self.state
        self.search.typed.connect(state.search.set_text)
        self.search.lines_pasted.connect(self.references.take)
        state.key_sources = [self._tied_files.cite_keys, self.manuscripts.cite_keys]
        self.copying.cite_command = self.manuscripts.cite_command
        self.manuscripts.follower.changed.connect(self.record.reload)
        self.adding.list_wanted.connect(self.listing.ask_to_make_list)
        self.references.citations_wanted.connect(self.copying.copy_records)
        self.references.list_wanted.connect(self.listing.ask_to_make_list)
        self.note.wanted.connect(lambda: self.reveal(self.record, focus=False))
        self.note.wanted.connect(lambda: self.record.ensureWidgetVisible(self.note))
        self.note.left.connect(self._enter_table)
        self.search.left_downwards.connect(self._enter_table)
        self.table.left_upwards.connect(self.search.setFocus)
        self.table.customContextMenuRequested.connect(self._offer_row_menu)
        self.table.drag_begun.connect(self.copying.drag)
        self.person.citations_wanted.connect(self.copying.copy_search)
        state.commands["undo"].changed.connect(self.search.forget_typing)
        state.commands["clear"].triggered.connect(self.banner.hide)
        state.search.text_changed.connect(self.search.follow)
        state.library.changed.connect(self._offer_dump_if_missing)
        state.navigation.field_chosen.connect(lambda: self.reveal(self.triples, focus=False))
        state.navigation.resource_chosen.connect(lambda: self.reveal(self.triples))
        state.settings.changed.connect(self._follow_setting)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolour)

    # The look

    async def load_icons(self) -> None:
        """Fill in the icons, once the table has its rows, which matter more."""
        await self.state.search.settled()
        await icons.load()
        self._recolour()

    def _recolour(self) -> None:
        theme.apply_colours(self.state.settings.theme)
        theme.apply_style_sheet()
        icons.recolour(self)
        self.update()
        self.places.viewport().update()  # It paints its icons itself.

    def _follow_setting(self, name: str) -> None:
        if name == "theme":
            self._recolour()

    def _offer_dump_if_missing(self) -> None:
        """A library that is empty, or has only the samples, makes that offer in the centre."""
        library = self.state.library.current
        is_begun = bool(library and library.size and not library.sources.only_samples)
        has_dump = any(source.large or source.release for source in self.state.library.sources)
        self.dump_button.setVisible(is_begun and not has_dump)

    # Panes and the focus

    def _show_preferences(self) -> None:
        PreferencesDialog(self, self.state).open()

    def _find_command(self) -> None:
        CommandSearch(self, self.state.commands).open()

    def _offer_row_menu(self, point: QPoint) -> None:
        self.row_menu.popup(self.table.viewport().mapToGlobal(point))

    def _fold_inspector(self) -> None:
        self.centre.fold(not self.centre.folded)

    def _enlarge_inspector(self) -> None:
        self.centre.enlarge(not self.centre.enlarged)

    def _enter_table(self) -> None:
        self.sheets.show_papers()
        self.centre.enlarge(False)
        self.table.enter()

    def _reveal_author(self) -> None:
        self.reveal(self.author)
        self.person.open_for_typed_name()

    def reveal(self, pane: QWidget, focus: bool = True) -> None:
        """Bring a pane of the details or of the inspector into view."""
        self.sheets.show_papers()
        if self.details.indexOf(pane) >= 0:
            self.details.setCurrentWidget(pane)
        else:
            self.centre.reveal(pane)
        if focus:
            pane.setFocus()

    def _focus_next(self, steps: int) -> None:
        details, inspector = self.details.currentWidget(), self.centre.panes.currentWidget()
        stops: list[QWidget] = [self.search, self.places, self.filters, self.manuscripts.pane, self.page, self.table]
        stops.append(details)
        if inspector:
            stops.append(inspector)
        if self.sheets.currentIndex() > 0:
            stops.append(self.sheets.currentWidget())
        panes, focused = [pane for pane in stops if pane.isVisible()], self.focusWidget()
        here = next((place for place, pane in enumerate(panes) if pane is focused or pane.isAncestorOf(focused)), 0)
        panes[(here + steps) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    # The saved layout

    def _restore_layout(self) -> None:
        saved = self.state.settings.layout
        states = {name: QByteArray.fromHex(text.encode(errors="replace")) for name, text in saved.items()}
        self.restoreGeometry(states.get("window", QByteArray()))
        self.centre.restoreState(states.get("rows", QByteArray()))
        self._columns.restoreState(states.get("columns", QByteArray()))
        self.table.restore_columns(states)
        self.centre.fold(not saved or saved.get("inspector") == "hidden")

    def _resume(self) -> None:
        """Go on with the last search, selected so that typing replaces it."""
        settings = self.state.settings
        self.state.navigation.begin_at(Visit(settings.last_search[: limits.QUERY_CHARACTERS], settings.last_paper))
        self.search.selectAll()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.centre.enlarge(False)
        states = {"window": self.saveGeometry(), "rows": self.centre.saveState(), "columns": self._columns.saveState()}
        layout = {name: bytes(state.data()).hex() for name, state in (states | self.table.save_columns()).items()}
        if self.centre.folded:
            layout["inspector"] = "hidden"
        settings, selection = self.state.settings, self.state.selection
        settings.layout, settings.last_search = layout, self.state.search.text
        settings.last_paper = selection.record.key if selection.record and selection.current_row else ""
        settings.store.sync()
        self.state.close()
        super().closeEvent(event)

    # What is dropped on the window

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and (event.mimeData().hasUrls() or event.mimeData().hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.open_files(paths)
        else:
            self.references.take(event.mimeData().text())

    def open_files(self, paths: Sequence[Path]) -> None:
        """Give each file to the feature that it is for."""

        async def sort() -> None:
            kinds = self.state.session.manuscripts
            sources = []
            for path in paths:
                if await self.state.tasks.read(kinds.is_manuscript, path):
                    self.manuscripts.add(path)
                elif await self.state.tasks.read(kinds.is_reference_list, path):
                    self.references.open(path)
                else:
                    sources.append(path)
            if sources:
                self.adding.add(sources)

        self.state.tasks.start(sort)
