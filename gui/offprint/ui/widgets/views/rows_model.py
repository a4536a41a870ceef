"""Any sequence as a table, given how to read each column from an item."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from offprint.ui.widgets import theme
from offprint.ui.widgets.labels import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_ROLE = Qt.ItemDataRole
_DISPLAY, _TIP, _CHECK, _ALIGN = _ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.CheckStateRole, _ROLE.TextAlignmentRole
_COLOUR, _BACKGROUND, _FONT = _ROLE.ForegroundRole, _ROLE.BackgroundRole, _ROLE.FontRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST = 2_000  # Characters of a cell that are drawn.


class Column(Struct, frozen=True):
    """A heading, and functions that give what the column shows of an item."""

    heading: str
    text: Callable[[Any], str]
    width: int = 0  # In characters; 0 shares the spare width.
    number: bool = False
    mono: bool = False
    tone: Callable[[Any], str] | None = None  # The name of a colour of the scheme.
    checked: Callable[[Any], bool | None] | None = None
    tip: Callable[[Any], str] | None = None


class RowsModel(QAbstractTableModel):
    """One row an item. The items for which `marked` holds are highlighted."""

    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[Any] = ()
        self.marked: Callable[[Any], bool] | None = None
        self._mono = theme.mono_font()

    def set_rows(self, rows: Sequence[Any], columns: Sequence[Column] | None = None) -> None:
        self.beginResetModel()
        self.rows, self.columns = rows, self.columns if columns is None else columns
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if not index.isValid():
            return None
        column, row = self.columns[index.column()], self.rows[index.row()]
        if role == _DISPLAY:
            return column.text(row)[:_LONGEST]
        if role == _TIP:
            return tooltip((column.tip or column.text)(row).strip())
        if role == _CHECK and column.checked and (checked := column.checked(row)) is not None:
            return Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked
        if role == _ALIGN and column.number:
            return _RIGHT
        if role == _COLOUR and column.tone:
            return theme.scheme().colour(column.tone(row))
        if role == _BACKGROUND and self.marked and self.marked(row):
            return QColor(theme.scheme().mark)
        return self._mono if role == _FONT and column.mono else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation is not Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _ALIGN and column.number:
            return _RIGHT
        return column.heading if role == _DISPLAY else None
