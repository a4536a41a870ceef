"""Quiet, dense tables."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QTableView,
)

from offprint.ui.widgets import theme
from offprint.ui.widgets.views.rows_model import Column, RowsModel

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class QuietTable(QTableView):
    """A table without grid or row numbers, whose rows all have one height."""

    def __init__(self, name: str, model: Any) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.row_height = self.fontMetrics().height() + theme.ROW_PADDING
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.setModel(model)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)  # Also behind the scroll bars.
        model.setParent(self)  # Else the garbage collector might destroy it, in whichever thread that runs.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that shares the view's selection walks every selected row on each repaint.
            header.setSelectionModel(QItemSelectionModel(model, header))

    def size_columns(self, widths: Sequence[int]) -> None:
        """In characters; 0 shares the spare width."""
        header = self.horizontalHeader()
        for number, width in enumerate(widths):
            header.setSectionResizeMode(
                number, QHeaderView.ResizeMode.Interactive if width else QHeaderView.ResizeMode.Stretch
            )
            header.resizeSection(number, width * self.fontMetrics().horizontalAdvance("0"))

    def spans(self) -> list[tuple[int, int]]:
        """The selected rows, as sorted (start, stop) pairs that do not touch."""
        selection = self.selectionModel().selection()
        ranges = [selection.at(number) for number in range(selection.count())]
        merged: list[tuple[int, int]] = []
        for start, stop in sorted((cells.top(), cells.bottom() + 1) for cells in ranges):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
            else:
                merged.append((start, stop))
        return merged

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row."""


class RowsView(QuietTable):
    """Shows any sequence of items, given how to read each column from one."""

    chosen = Signal(object, int)  # By a click or Space: the item and the column.
    opened = Signal(object, int)  # By a double click or Enter.
    moved = Signal()

    def __init__(self, name: str, columns: Sequence[Column], headings: bool = True) -> None:
        self.items = RowsModel(columns)
        super().__init__(name, self.items)
        self._copies = headings
        self.horizontalHeader().setVisible(headings)
        self.size_columns([column.width for column in columns])
        self.clicked.connect(lambda index: self._emit(self.chosen, index))
        self.doubleClicked.connect(lambda index: self._emit(self.opened, index))
        self.selectionModel().currentRowChanged.connect(self.moved)

    def _emit(self, signal: Any, index: QModelIndex) -> None:
        if index.isValid():
            signal.emit(self.items.rows[index.row()], index.column())

    @property
    def item(self) -> Any:
        """The current one, or None."""
        index = self.currentIndex()
        return self.items.rows[index.row()] if index.isValid() else None

    def show_rows(self, rows: Sequence[Any], columns: Sequence[Column] | None = None, stay: bool = False) -> None:
        """`stay` keeps the scroll position and the current row."""
        current, top = self.currentIndex().row(), self.verticalScrollBar().value()
        self.items.set_rows(rows, columns)
        if columns is not None:
            self.size_columns([column.width for column in columns])
        if stay and current >= 0 and len(rows):
            self.setCurrentIndex(self.items.index(min(current, len(rows) - 1), 0))
        self.verticalScrollBar().setValue(top if stay else 0)

    def fit(self, most: int) -> None:
        """Be as high as the rows, up to `most` of them."""
        header = self.horizontalHeader()
        above = 0 if header.isHidden() else header.sizeHint().height()
        self.setFixedHeight(above + self.row_height * min(len(self.items.rows), most))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self._is_copy(event):
            event.accept()
            return True
        return super().event(event)

    def _is_copy(self, event: QKeyEvent) -> bool:
        return self._copies and event.matches(QKeySequence.StandardKey.Copy) and self.selectionModel().hasSelection()

    def _copy_selected(self) -> None:
        lines = []
        for start, stop in self.spans():
            for row in range(start, stop):
                item = self.items.rows[row]
                lines.append("\t".join(column.text(item).strip() for column in self.items.columns))
        QGuiApplication.clipboard().setText("\n".join(lines))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_copy(event):
            self._copy_selected()
        elif event.key() == Qt.Key.Key_Space or event.key() in ENTER:
            self._emit(self.opened if event.key() in ENTER else self.chosen, self.currentIndex())
        else:
            super().keyPressEvent(event)
