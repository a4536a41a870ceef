"""Check the references of a file, the clipboard or a drop."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from offprint.session.search_text import search_for_pasted
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.controls.file_choice import ask_for_files
from offprint.ui.state.state import State

_KINDS = "Papers, bibliographies and lists (*.pdf *.bib *.bbl *.ris *.json *.txt *.md *.tex *.qmd *.typ)"


class References(QObject):
    """Opens a sheet for each input. The signals are those of its sheets."""

    citations_wanted = Signal(list)
    list_wanted = Signal(list, str)

    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state = state
        self._window = window
        state.commands.declare(
            Command("check", "&Check References…", Section.FILES, self._ask_for_files, "Ctrl+B", icon="checks"),
            Command("paste", "Paste R&eferences", Section.SELECT, self._paste, "Ctrl+V"),
        )

    def _ask_for_files(self) -> None:
        settings = self._state.settings
        ask_for_files(self._window, settings, "Check References", lambda paths: self.open(*paths), kind=_KINDS)

    def _paste(self) -> None:
        self.take(QGuiApplication.clipboard().text())

    def take(self, text: str) -> None:
        """Search for pasted or dropped text if it is one reference, and open a sheet if it is several."""
        search = search_for_pasted(text)
        if search is None:
            self.open(text)
        elif search:
            self._state.navigation.go(text=search)

    def open(self, *sources: Path | str) -> None:
        """Check the references in each file or text."""
        for source in sources:
            self._state.tasks.start(partial(self._check, source))

    async def _check(self, source: Path | str) -> None:
        state = self._state
        await state.library.opened()
        if isinstance(source, Path):
            review = await state.tasks.in_process("Checking", state.session.check, source)
        else:
            review = await state.tasks.in_process("Checking", state.session.check_text, source)
        from offprint.ui.bibliography.sheet import CheckSheet

        sheet = CheckSheet(state, source.name if isinstance(source, Path) else "Pasted references", review)
        sheet.citations_wanted.connect(self.citations_wanted)
        sheet.list_wanted.connect(self.list_wanted)
        state.navigation.open_sheet(sheet)
