"""Take in a list of references from the clipboard, a drop or a file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from offprint.core import limits
from offprint.session.search_text import is_reference_list, split_references
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.controls.file_choice import ask_for_files
from offprint.ui.state.state import State


class References(QObject):
    """Opens a sheet for each list. The signals are those of its sheets."""

    citations_wanted = Signal(list)
    list_wanted = Signal(list, str)

    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state = state
        self._window = window
        state.commands.declare(
            Command("open_references", "Find the References in a Fi&le…", Section.FILES, self._ask_for_file),
            Command(
                "paste",
                "Paste R&eferences",
                Section.SELECT,
                lambda: self.take(QGuiApplication.clipboard().text()),
                "Ctrl+V",
            ),
        )

    def _ask_for_file(self) -> None:
        title, kind = "Open a List of References", "Papers and lists (*.pdf *.bbl *.txt *.md)"
        ask_for_files(self._window, self._state.settings, title, lambda paths: self.open(paths[0]), kind=kind)

    def take(self, text: str) -> None:
        """Search for pasted or dropped text if it is one reference, and open a sheet if it is several."""
        if len(text) > limits.QUERY_CHARACTERS or is_reference_list(text):
            self.open(text)
        elif text.strip():
            self._state.navigation.go(text=as_one_line(text))

    def open(self, source: Path | str) -> None:
        """Find the references in a file or a text."""
        self._state.tasks.start(partial(self._resolve, source))

    async def _resolve(self, source: Path | str) -> None:
        state = self._state
        await state.library.opened()
        resolved = await state.tasks.in_process("Finding the references", state.session.resolve, source)
        from offprint.ui.references.sheet import ReferenceSheet

        sheet = ReferenceSheet(state, source.name if isinstance(source, Path) else "Pasted references", resolved)
        sheet.citations_wanted.connect(self.citations_wanted)
        sheet.list_wanted.connect(self.list_wanted)
        state.navigation.open_sheet(sheet)


def as_one_line(text: str) -> str:
    """One reference without its number or bullet, and with its lines joined."""
    references = split_references(text)
    return " ".join((references[0] if references else text).split())
