"""A search box and its results, from which papers are picked to be cited."""

import asyncio
import textwrap
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from offprint import bundled
from offprint.core.errors import OffprintError, explain
from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.session.citations import Options
from offprint.ui.picker import clipboard
from offprint.ui.results.search_box import SearchBox
from offprint.ui.results.table import PublicationTable
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.controls.format_choice import options_of
from offprint.ui.state.event_loop import new_application, new_loop, run_until_closed
from offprint.ui.state.settings import Settings, settings_store
from offprint.ui.state.state import State
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.labels import label
from offprint.ui.widgets.layouts import column, divider, padded, row
from offprint.ui.widgets.placeholder import Placeholder
from offprint.ui.widgets.views.rows_view import ENTER

_MOST_PAPERS = 100
_WIDTH, _HEIGHT = 56, 30  # In lines of text.
_TABLE_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_TITLE_CHARACTERS, _MOST_TITLES = 50, 4


@dataclass(frozen=True)
class Picked:
    """What is printed and copied, and what the user should know of it."""

    text: str
    warnings: list[str]


class Picker(QWidget):
    """The focus stays in the search box. Once it has closed, `picked` is None unless the user chose something."""

    def __init__(self, session: Session, settings: Settings, manuscript: Path | None, format: str) -> None:
        super().__init__(f=Qt.WindowType.Dialog)
        theme.apply_colours(settings.theme)
        self.setWindowTitle(f"Cite in {manuscript.name} – Offprint" if manuscript else "Cite – Offprint")
        self.setWindowIcon(QIcon(str(bundled.RESOURCES / "offprint.svg")))
        settings.known |= {"order": "", "reverse": False, "compact_rows": False}  # Whatever the main window has.
        self.state = state = State(session, settings, self)
        self.picked: Picked | None = None
        self._manuscript, self._format = manuscript, format
        self._kept: dict[str, Publication] = {}  # From earlier searches.
        self._turn = asyncio.Lock()
        self.search, self.table, self.placeholder = SearchBox(), PublicationTable(state), Placeholder()
        self.kept_titles, self.message = label(wrap=True), label(wrap=True)
        self._views = QStackedWidget()
        self._lay_out()
        self.search.installEventFilter(self)
        self.search.typed.connect(self._search_for)
        self.search.lines_pasted.connect(lambda text: self.search.insert(" ".join(text.split())[:1_000]))
        state.search.result_changed.connect(self._choose_view)
        state.tasks.failed.connect(lambda error: self._say(explain(error)))
        state.notices.told.connect(lambda notice: self._say(notice.text))
        theme.apply_style_sheet()
        self._choose_view()
        self._say("")
        self.search.setFocus()

    def _lay_out(self) -> None:
        start = self.state.tasks.start
        commands = (
            Command("star", "Add Another", Section.IN_PLACE, partial(start, self._keep), "Ctrl+Return"),
            Command("bibtex", "Copy BibTeX", Section.IN_PLACE, partial(start, self._copy_entries), "Ctrl+B"),
            Command("open_link", "Cite", Section.IN_PLACE, partial(start, self._finish), "Return"),
        )  # The table gives `star` on a click in its margin, and `open_link` on a double click.
        self.state.commands.declare(*commands, Command("cancel", "Cancel", Section.IN_PLACE, self.close, "Esc"))
        buttons = []
        for command in commands:
            keys = QKeySequence(command.keys).toString(QKeySequence.SequenceFormat.NativeText)
            text = f"{command.label} ({keys.replace('Return', 'Enter')})"
            buttons.append(button(text, command.run, primary=command is commands[-1]))
        for widget in (self.table, self.kept_titles, self.message, *buttons):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.horizontalHeader().hide()
        self.kept_titles.hide()
        self._views.addWidget(self.placeholder)
        self._views.addWidget(self.table)
        hint = label("Shift+↓ selects several", muted=True)
        foot = column(self.kept_titles, self.message, row(hint, None, *buttons), margin=theme.SMALL)
        head = padded(row(self.search), theme.SMALL, theme.SMALL)
        self.setLayout(column(head, divider(), (self._views, 1), divider(), foot, gap=theme.NONE))
        self.resize(_WIDTH * self.fontMetrics().height(), _HEIGHT * self.fontMetrics().height())

    def open(self) -> None:
        """Show the window at once, and then open the library."""
        self.show()
        self.activateWindow()
        self.state.library.open()
        self.state.tasks.start(self._prepare)

    async def _prepare(self) -> None:
        """Tell of a manuscript that cannot be read before the user has searched, and fill in the icons."""
        await self.state.search.settled()
        if (main := self._manuscript) and self.state.library.current:
            await self.state.tasks.read(lambda: self.state.session.manuscripts.keys(main))
        await icons.load()
        self.table.viewport().update()

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _search_for(self, text: str) -> None:
        self._say("")
        self.state.search.keep([])  # Else Enter might cite a paper that has scrolled out of view.
        self.state.search.set_text(text)

    def _choose_view(self) -> None:
        found, say = self.state.search.found, self.placeholder.say
        has_text = bool(found and found.result.request.text.strip())
        self._views.setCurrentWidget(self.table if found and has_text and found.first_rows else self.placeholder)
        if self.state.library.failure:
            say("The library cannot be opened", self.state.library.failure)
        elif not found:
            say("Opening the library…")
        elif not found.library.size or found.library.sources.only_samples:
            title = "The library holds only five samples" if found.library.size else "The library is empty"
            say(title, "Get all of dblp in Offprint's main window, or with “offprint get”.")
        elif has_text:
            say("No matches", "Try fewer words.")
        else:
            say("Which paper?", "Type words of its title, an author, a nickname or a DOI.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _TABLE_KEYS:
                QApplication.sendEvent(self.table, event)
                return True
            if event.key() == Qt.Key.Key_Backspace and not self.search.text() and not event.isAutoRepeat():
                self._show_kept(dict(list(self._kept.items())[:-1]))
            if event.key() in ENTER:  # That of the keypad, which is no command's key.
                is_adding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
                self.state.commands["star" if is_adding else "open_link"].trigger()
                return True
        return False

    async def _chosen(self) -> dict[str, Publication]:
        """The kept papers and the selected ones. Nothing if those are only close matches that the user has not seen."""
        search = self.state.search
        text, was_unseen = search.text, search.pending
        await search.settled()
        if search.text != text:  # The user has typed on.
            return {}
        if not search.found or not search.text.strip():
            return self._kept
        if not search.found.first_rows or (was_unseen and not search.found.result.exact):
            return {}
        selected = self.state.selection.records
        if len(selected) + len(self._kept) > _MOST_PAPERS:
            raise OffprintError(f"At most {_MOST_PAPERS} papers can be cited at once.")
        return self._kept | await self.state.tasks.read_rows(lambda: {record.key: record for record in selected})

    async def _keep(self) -> None:
        """Set the selection aside, and begin another search."""
        if chosen := await self._chosen():
            self._show_kept(chosen)
            self.search.clear()

    def _show_kept(self, kept: dict[str, Publication]) -> None:
        self._kept = kept
        titles = [textwrap.shorten(record.title, _TITLE_CHARACTERS, placeholder="…") for record in kept.values()]
        self.kept_titles.setText(f"{counted(len(titles), 'paper')} so far: {' · '.join(titles[-_MOST_TITLES:])}")
        self.kept_titles.setVisible(bool(kept))

    def _cite(self, records: list[Publication], format: str, key_style: str, options: Options) -> Picked:
        """With a manuscript, this supplies the entries, and any format has the manuscript's keys."""
        session, warnings = self.state.session, []
        if self._manuscript:
            cited = session.manuscripts.cite_all(self._manuscript, records)
            if format.lower() == "cite":
                return Picked(cited.command, cited.warnings)
            options, warnings = replace(options, keys=tuple(cited.keys.items())), cited.warnings
        copied = session.citations.copy(records, format, key_style, options)
        return Picked(copied.text, list(dict.fromkeys(warnings + copied.warnings)))

    async def _copy(self, format: str) -> Picked | None:
        records, settings, write = list((await self._chosen()).values()), self.state.settings, self.state.tasks.write
        if not records:
            return None
        async with self._turn:
            picked = await write(self._cite, records, format, settings.key_style, options_of(settings))
            QGuiApplication.clipboard().setText(picked.text)
            await write(clipboard.hand_over, picked.text, QGuiApplication.platformName())
        return picked

    async def _copy_entries(self) -> None:
        if picked := await self._copy("bibtex"):
            self._say(" ".join(["Copied the BibTeX. Paste it in your .bib file, then cite.", *picked.warnings]))

    async def _finish(self) -> None:
        if picked := await self._copy(self._format):
            self.picked = picked
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.state.close()
        super().closeEvent(event)


def pick(session: Session, manuscript: Path | None, format: str) -> Picked | None:
    """Show the window until the user has chosen or given up."""
    application = new_application()
    with asyncio.Runner(loop_factory=partial(new_loop, application)) as runner:
        loop = runner.get_loop()
        window = Picker(session, Settings(settings_store()), manuscript, format)
        window.open()
        run_until_closed(application, loop, window)
    return window.picked
