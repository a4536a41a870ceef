"""The search result as table rows. Pages are read off the GUI thread when they come into view."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, Qt

from offprint.core.library.user.lists import STARRED
from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.ui.state.search import PAGE
from offprint.ui.state.state import State
from offprint.ui.widgets.labels import tooltip
from offprint.ui.widgets.rows_model import ROOT, Index

_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_KEPT_PAGES = 40


@dataclass(frozen=True)
class Field:
    heading: str
    name: str  # Also that of its sort order.
    text: Callable[[Publication], str]
    width: int  # In characters.
    offered: bool = False  # Hidden until the user asks for it.


FIELDS = (
    Field("Title", "title", lambda record: record.marked_title, 0),
    Field("Authors", "authors", lambda record: byline(record, doubt="?"), 24),
    Field("Venue", "venue", lambda record: record.venue_name, 12),
    Field("Year", "year", lambda record: str(record.year or ""), 7),
    Field("Type", "type", lambda record: record.type_label, 12),
    Field("Pages", "pages", lambda record: record.pages, 12, offered=True),
    Field("DOI", "doi", lambda record: record.doi, 26, offered=True),
    Field("Key", "key", lambda record: record.key, 26, offered=True),
)


class PublicationModel(QAbstractTableModel):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._size = 0
        self._pages: dict[int, list[Publication]] = {}
        self._asked: list[int] = []
        self._starred: set[str] = set()
        state.library.lists_changed.connect(self._follow_stars)

    def reset(self) -> None:
        found = self._state.search.found
        self.beginResetModel()
        self._state.tasks.cancel(self)
        self._size = len(found.result.rows) if found else 0
        self._pages, self._asked = {0: found.first_page} if found else {}, []
        self.endResetModel()

    def _follow_stars(self) -> None:
        self._starred = set(self._state.library.lists.keys.get(STARRED, ()))
        self._changed(0, self._size)

    def _changed(self, start: int, stop: int) -> None:
        if start < stop:
            self.dataChanged.emit(self.index(start, 0), self.index(stop - 1, len(FIELDS) - 1))

    def record(self, row: int) -> Publication | None:
        """None until its page has been read."""
        number, place = divmod(row, PAGE)
        if number in self._pages:
            return self._pages[number][place]
        if number not in self._asked:
            self._asked = [*self._asked[-3:], number]  # Pages that were only scrolled past are forgotten.
            self._state.tasks.restart(self, self._read_pages)
        return None

    async def _read_pages(self) -> None:
        while self._asked and (found := self._state.search.found):
            number = self._asked[-1]
            page = await self._state.tasks.read_rows(found.result.rows.page, number * PAGE, (number + 1) * PAGE)
            self._asked.remove(number)
            self._pages = dict(list(self._pages.items())[-_KEPT_PAGES:]) | {number: page}
            self._changed(number * PAGE, number * PAGE + len(page))

    def text(self, record: Publication, column: int) -> str:
        marks = "" if column else "★ " * (record.key in self._starred) + "✎ " * bool(record.corrected)
        return marks + FIELDS[column].text(record)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._size

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(FIELDS)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role not in (_DISPLAY, _TIP) or not index.isValid():
            return None
        record = self.record(index.row())
        text = self.text(record, index.column()) if record else ""
        if record and role == _TIP and FIELDS[index.column()].name == "authors":
            doubt = "\n? marks an author whose position is guessed" * any(own.uncertain for own in record.authors)
            text = byline(record, 30, "?") + doubt
        return tooltip(text) if role == _TIP else text

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> str | None:
        return FIELDS[section].heading if role == _DISPLAY and orientation is Qt.Orientation.Horizontal else None
