"""Tie the window's actions and the panes' requests to the commands that carry them out."""

import logging
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMenu

from offprint.core.errors import OffprintError, explain
from offprint.core.records.identifiers import is_web_url, record_url
from offprint.ui.bibliography import commands as checking
from offprint.ui.citing.commands import Copying
from offprint.ui.lists.commands import Listing
from offprint.ui.people.dialogs import ConflictsDialog, PathDialog, ask_to_copy_list
from offprint.ui.record.commands import Correcting
from offprint.ui.shell import help as help_pages
from offprint.ui.shell.preferences import PreferencesDialog
from offprint.ui.shell.window import Window
from offprint.ui.sources.commands import Adding
from offprint.ui.state.commands import CONTEXT_MENU, MENUS
from offprint.ui.state.undo import Undoing
from offprint.ui.widgets.parts import browse, live_menu

log = logging.getLogger("offprint")


class Wiring:
    def __init__(self, window: Window, log_file: Path) -> None:
        self._window = window
        self._log_file = log_file
        session, actions = window.session, window.commands
        self._session = session
        self.undoing = Undoing(session, actions["undo"], actions["redo"])
        self.copying = Copying(session, window)
        self.adding = Adding(session, window, actions["sources"].trigger)
        self.listing = Listing(session, window, self.undoing)
        self.correcting = Correcting(session, window, self.undoing)
        self._connect_actions()
        self._build_menus()
        self._connect_panes()
        session.tasks.failed.connect(self.report)

    def report(self, error: BaseException) -> None:
        """Any failure: one that the user can mend as it is, any other calmly, with the details in the log."""
        if isinstance(error, OffprintError | OSError):
            self._session.tell(explain(error), "failure")
        else:
            log.error("Unexpected error", exc_info=error)
            text = f"{explain(error)} Your library is safe. The details are in {self._log_file}."
            self._session.tell(text, "failure", "Show the Log", self._show_log)

    def _show_log(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._log_file))

    async def _open_link(self) -> None:
        if record := await self._session.current_record():
            if record.is_local and not is_web_url(record.link):
                self._session.tell("This record has no DOI or web address.", "warning")
            else:
                browse(record.link if is_web_url(record.link) else record_url(record.key))

    def _clear(self) -> None:
        self._window.banner.hide()
        self._session.search("")
        self._window.search.setFocus()

    def _connect_actions(self) -> None:
        window, session, settings = self._window, self._session, self._session.settings
        adding, copy, fold = self.adding, self.copying.copy, window.commands["fold"]
        fold.setCheckable(True)
        fold.setChecked(settings.fold_preprints)
        panes = ("record", "author", "triples", "sparql", "sources")
        window.commands.connect(
            {
                "add_files": adding.ask_for_files,
                "add_folder": partial(adding.ask_for_files, folder=True),
                "add_sample": adding.add_sample,
                "get_dump": adding.ask_for_dump,
                "search_online": adding.ask_for_search,
                "complete": adding.complete,
                "check": partial(checking.ask_to_check, session, window),
                "export": self.copying.ask_to_export,
                "quit": window.close,
                "undo": partial(self.undoing.step, back=True),
                "redo": partial(self.undoing.step, back=False),
                "copy": copy,
                "copy_reference": lambda: copy(settings.reference_style),
                "copy_cite": partial(copy, "cite"),
                "copy_keys": partial(copy, "keys"),
                "copy_published": partial(copy, published=True),
                "select_all": window.table.selectAll,
                "star": self.listing.toggle,
                "save_search": self.listing.ask_to_save_search,
                "correct": self.correcting.ask,
                "preferences": lambda: PreferencesDialog(window, session).open(),
                "fold": lambda: setattr(settings, "fold_preprints", fold.isChecked()),
                **{name: partial(window.reveal, getattr(window, name)) for name in panes},
                "inspector": lambda: window.inspector.setVisible(window.inspector.isHidden()),
                "find": window.focus_search,
                "clear": self._clear,
                "back": partial(session.step, -1),
                "forward": partial(session.step, 1),
                "next_pane": partial(window.focus_next, 1),
                "previous_pane": partial(window.focus_next, -1),
                "open_link": partial(session.tasks.start, self._open_link),
                "search_help": partial(help_pages.show_search_help, window, session),
                "shortcuts": partial(help_pages.show_shortcuts, window, window.commands),
                "log": self._show_log,
                "about": partial(help_pages.show_about, window),
            }
        )

    def _build_menus(self) -> None:
        window, copying, settings = self._window, self.copying, self._session.settings
        self.submenus = {
            "recent": live_menu("Add a Rece&nt File", window, self.adding.fill_recent),
            "copy_as": live_menu("Copy &As", window, lambda menu: copying.fill_formats(menu, copying.copy)),
            "to_list": live_menu("Add &to a List", window, self.listing.fill_targets),
            "manage_lists": live_menu("&Manage Lists", window, self.listing.fill_all),
            "sort": window.table.sort_menu,
            "columns": window.table.columns_menu,
        }
        for title, names in MENUS.items():
            menu = QMenu(title, window)
            window.menuBar().addMenu(window.commands.fill(menu, names, self.submenus))
        self.context_menu = window.commands.fill(QMenu(window), CONTEXT_MENU, self.submenus)
        window.copy_button.setMenu(
            live_menu(
                "Format", window, lambda menu: copying.fill_formats(menu, copying.choose_format, settings.copy_format)
            )
        )

    def _connect_panes(self) -> None:
        window, session, adding, table = self._window, self._session, self.adding, self._window.table
        table.customContextMenuRequested.connect(
            lambda point: self.context_menu.popup(table.viewport().mapToGlobal(point))
        )
        table.drag_begun.connect(self.copying.drag)
        window.files_dropped.connect(adding.add)
        window.filters.list_menu_wanted.connect(self.listing.pop_up)
        window.sources.refresh_wanted.connect(adding.refresh)
        window.sources.replace_wanted.connect(lambda name: adding.ask_for_files(replacing=name))
        window.sources.remove_wanted.connect(adding.ask_to_remove)
        window.sources.release_wanted.connect(adding.look_for_release)
        window.author.conflicts_wanted.connect(lambda who: ConflictsDialog(window, session, who).show())
        window.author.path_wanted.connect(lambda who: PathDialog(window, session, who).show())
        window.author.list_wanted.connect(lambda who: ask_to_copy_list(window, session, self.copying.copy_search, who))
