"""Where the user is, and the links that lead from one pane to another."""

from msgspec import Struct
from PySide6.QtCore import QObject, Signal

from offprint.ui.state.history import History
from offprint.ui.state.search import Search
from offprint.ui.state.selection import Selection
from offprint.ui.widgets.sheet import Sheet


class Visit(Struct, frozen=True):
    """Somewhere that the user has been. The search says which place or page it is."""

    text: str = ""  # The search.
    key: str = ""  # Of the selected record.


class Navigation(QObject):
    """Follows links to records, people, venues and searches, with Back and Forward."""

    visited = Signal()
    field_chosen = Signal(str)  # The user asks where a field of the current record comes from.
    resource_chosen = Signal(str)  # The user asks for the triples of an IRI.
    sheet_opened = Signal(object)

    def __init__(self, search: Search, selection: Selection) -> None:
        super().__init__()
        self.history = History(Visit())
        self._search = search
        self._selection = selection

    @property
    def visit(self) -> Visit:
        return self.history.now

    def go(self, text: str, key: str = "") -> None:
        """Follow a link: search, and perhaps select a record."""
        self._leave()
        self.history.go(Visit(text, key))
        self._arrive()

    def begin_at(self, visit: Visit) -> None:
        """Start somewhere, with nothing to go back to."""
        self.history.now = visit
        self._arrive()

    def open_sheet(self, sheet: Sheet) -> None:
        """Show longer work in the centre of the window."""
        self.sheet_opened.emit(sheet)

    def step(self, steps: int) -> None:
        """Go back with -1, or forward with 1."""
        if self.history.can_step(steps):
            self._leave()
            self.history.step(steps)
            self._arrive()

    def _selected_key(self) -> str:
        record = self._selection.record
        return record.key if record else ""

    def _leave(self) -> None:
        self.history.now = Visit(self._search.text, self._selected_key())

    def _arrive(self) -> None:
        visit = self.visit
        if visit.key and (visit.key, visit.text) != (self._selected_key(), self._search.text):
            self._search.reveal(visit.text, visit.key)
        else:
            self._search.set_text(visit.text)
        self.visited.emit()
