"""The search result as table rows. Pages are read off the GUI thread when they come into view."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct
from PySide6.QtCore import QAbstractTableModel, Qt

from offprint.core.records.model import GUESSED, Publication
from offprint.core.records.names import byline
from offprint.session.lists import STARRED
from offprint.session.search_text import is_pasted_reference
from offprint.session.searches import CITATIONS, MatchedBy, Result
from offprint.ui.state.search import PAGE
from offprint.ui.state.state import State
from offprint.ui.widgets.labels import tooltip
from offprint.ui.widgets.views.rows_model import ROOT, Index

_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_SPOKEN = Qt.ItemDataRole.AccessibleTextRole
_RECORD_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren
_KEPT_PAGES = 200
_PAGES_AWAITED = 20  # Earlier ones were only scrolled past.
_SPOKEN_NAMES = 30
_SPOKEN_CHARACTERS = 300  # Of a note.


class Field(Struct, frozen=True):
    """A column of the table."""

    heading: str
    name: str  # Also that of its sort order.
    text: Callable[[Publication], str]
    width: int  # In characters; 0 takes the spare room.


FIELDS = (
    Field("Title", "title", lambda record: record.title, 0),
    Field("Authors", "authors", lambda record: byline(record, doubt="?"), 24),
    Field("Venue", "venue", lambda record: record.venue_name, 12),
    Field("Year", "year", lambda record: str(record.year or ""), 7),
    Field("Type", "type", lambda record: record.type_label, 12),
    Field("Pages", "pages", lambda record: record.pages, 12),
    Field("DOI", "doi", lambda record: record.doi, 26),
    Field("Key", "key", lambda record: record.key, 26),
    Field("Cited", CITATIONS, lambda record: "" if record.citations is None else f"{record.citations:,}", 9),
)
COLUMN_OF = {field.name: column for column, field in enumerate(FIELDS)}


class Mark(NamedTuple):
    """A small label on a row."""

    text: str
    tone: str
    meaning: str


_WITHDRAWN = Mark("Withdrawn", "warning", "This paper has been withdrawn")
_DROPPED = Mark("No longer in dblp", "warning", "dblp has dropped this record. It is kept as it was")
_NEW = Mark("New", "good", "New since its source was last replaced")
_PREPRINT = Mark("Preprint", "muted", "A preprint")
_GUESSED = Mark("Order?", "warning", "The author order is partly a guess")
_CORRECTED = Mark("Edited", "muted", "You have corrected this record")
_MATCHED = {
    MatchedBy.INITIALS: "A word that you typed is the initials of words in its title",
    MatchedBy.ABSTRACT: "A word that you typed is in its abstract",
    MatchedBy.NOTE: "A word that you typed is in your note",
    MatchedBy.CITE_KEY: "You typed its citation key",
    MatchedBy.SOME_WORDS: "It has only some of the words that you typed",
}


def marks_of(record: Publication, is_new: bool = False) -> list[Mark]:
    """What a reader should know before citing this record."""
    applies = (
        (_NEW, is_new),
        (_WITHDRAWN, record.withdrawn),
        (_DROPPED, record.dropped),
        (_PREPRINT, record.type == "preprint"),
        (_GUESSED, record.order == GUESSED),
        (_CORRECTED, bool(record.corrected)),
    )
    return [mark for mark, holds in applies if holds]


class Membership(NamedTuple):
    """One of the user's lists, as the rows show it."""

    name: str
    colour: str
    number: int
    keys: frozenset[str]


def _divider(result: Result) -> tuple[int, str] | None:
    """The row that stands between the exact and the close matches, and its caption."""
    if result.exact == len(result.rows):
        return None
    caption = "Close matches" if result.exact else "No exact match. These are close"
    if result.corrected and not is_pasted_reference(result.request.text):
        caption += ", reading " + ", ".join(f"“{word}”" for word in result.corrected)
    return result.exact, caption


class PublicationModel(QAbstractTableModel):
    """Holds the pages that have been in view. `RowPainter` draws them; `data` serves tooltips and screen readers."""

    def __init__(self, state: State) -> None:
        super().__init__()
        # A row of its own, since giving one row another height makes Qt keep a height for each of millions.
        self.divider: tuple[int, str] | None = None
        self.starred: set[str] = set()
        self._lists: list[Membership] = []
        self._state = state
        self._size = 0
        self._pages: dict[int, list[Publication]] = {}
        self._awaited: list[int] = []
        state.library.lists_changed.connect(self._follow_lists)
        state.library.notes_changed.connect(lambda: self._changed(0, self._size))

    def reset(self) -> None:
        """Show the search's latest result."""
        found = self._state.search.found
        self.beginResetModel()
        self._state.tasks.cancel(self)
        self.divider = _divider(found.result) if found else None
        self._size = len(found.result.rows) + bool(self.divider) if found else 0
        first = found.first_rows if found else []
        self._pages = {start // PAGE: first[start : start + PAGE] for start in range(0, len(first), PAGE)}
        self._awaited = []
        self.endResetModel()

    def _follow_lists(self) -> None:
        user_lists = self._state.library.lists
        self.starred = set(user_lists.keys.get(STARRED, ()))
        self._lists = []
        for name, listed in user_lists.lists.items():
            if name != STARRED or listed.colour or listed.number:
                self._lists.append(Membership(name, listed.colour, listed.number, frozenset(listed.keys)))
        self._lists.sort(key=lambda shown: (not shown.number, shown.number, not shown.colour, shown.name.casefold()))
        self._changed(0, self._size)

    def lists_of(self, record: Publication) -> list[Membership]:
        """The lists that hold a record, those with a number key first. A star stands for a plain Starred list."""
        return [shown for shown in self._lists if record.key in shown.keys]

    def marks(self, record: Publication) -> list[Mark]:
        found = self._state.search.found
        marks = marks_of(record, found is not None and found.library.searches.is_new(record.key))
        if reason := found and found.result.matched_by.get(record.key):
            marks.insert(0, Mark(reason.label.capitalize(), "muted", _MATCHED[reason]))
        return marks

    @property
    def counts_credit(self) -> str:
        """Where the citation counts are from; empty if there are none."""
        library = self._state.library.current
        return library.sources.counts_credit if library else ""

    def note_of(self, record: Publication) -> str:
        return self._state.library.notes.get(record.key, "")

    def _changed(self, start: int, stop: int) -> None:
        if start < stop:
            self.dataChanged.emit(self.index(start, 0), self.index(stop - 1, len(FIELDS) - 1))

    def is_divider(self, row: int) -> bool:
        return self.divider is not None and row == self.divider[0]

    def result_row(self, row: int) -> int:
        """The place in the search's result of a row of the table."""
        return row - 1 if self.divider and row > self.divider[0] else row

    def table_row(self, result_row: int) -> int:
        return result_row + 1 if self.divider and result_row >= self.divider[0] else result_row

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _RECORD_FLAGS if index.isValid() and not self.is_divider(index.row()) else Qt.ItemFlag.NoItemFlags

    def record(self, row: int) -> Publication | None:
        """None for the divider, and until the row's page has been read."""
        if self.is_divider(row):
            return None
        number, place = divmod(self.result_row(row), PAGE)
        if number in self._pages:
            return self._pages[number][place]
        if number not in self._awaited:
            self._awaited = [*self._awaited, number][-_PAGES_AWAITED:]
            self._state.tasks.restart(self, self._read_pages)
        return None

    async def _read_pages(self) -> None:
        while self._awaited and (found := self._state.search.found):
            number = self._awaited[-1]
            page = await self._state.tasks.read_rows(found.result.rows.page, number * PAGE, (number + 1) * PAGE)
            self._awaited.remove(number)
            self._pages[number] = page
            if len(self._pages) > _KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
            self._changed(self.table_row(number * PAGE), self.table_row(number * PAGE + len(page) - 1) + 1)

    def _description(self, record: Publication) -> list[str]:
        """All that a row shows, in words."""
        lines = [record.title, byline(record, _SPOKEN_NAMES, "?"), f"{record.venue_name} {record.year or ''}".strip()]
        lines += [mark.meaning for mark in self.marks(record)]
        if record.key in self.starred:
            lines.append(STARRED)
        if names := [shown.name for shown in self.lists_of(record) if shown.name != STARRED]:
            lines.append(f"In {', '.join(names)}")
        if note := self.note_of(record):
            lines.append(f"Your note: {note[:_SPOKEN_CHARACTERS]}")
        return [line for line in lines if line]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._size

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(FIELDS)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role not in (_DISPLAY, _TIP, _SPOKEN) or not index.isValid():
            return None
        record = self.record(index.row())
        if not record:
            return self.divider[1] if self.divider and self.is_divider(index.row()) and role == _SPOKEN else ""
        field = FIELDS[index.column()]
        lines = (
            self._description(record)
            if field.name in ("title", "authors") and role != _DISPLAY
            else [field.text(record)]
        )
        if field.name == CITATIONS and role != _DISPLAY:
            lines = [f"Cited by {lines[0]}", self.counts_credit] if lines[0] else ["No citation count is known"]
        return tooltip("\n".join(lines)) if role == _TIP else ". ".join(lines)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        if section == COLUMN_OF[CITATIONS] and role == _TIP:
            return tooltip(self.counts_credit)
        if section == COLUMN_OF[CITATIONS] and role == Qt.ItemDataRole.InitialSortOrderRole:
            return Qt.SortOrder.DescendingOrder.value
        return FIELDS[section].heading if role == _DISPLAY else None
