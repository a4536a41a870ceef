"""The publication table."""

from functools import partial

from PySide6.QtCore import QByteArray, QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu

from offprint.session.searches import CITATIONS, MatchedBy
from offprint.ui.results.highlights import Highlights
from offprint.ui.results.model import COLUMN_OF, FIELDS, PublicationModel
from offprint.ui.results.row_painter import RowPainter
from offprint.ui.state.search import Spans
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.menus import entry
from offprint.ui.widgets.views.rows_model import Index
from offprint.ui.widgets.views.rows_view import QuietTable

_FLAG = QItemSelectionModel.SelectionFlag
_HIDDEN_AT_FIRST = ("pages", "doi", "key")
_HIDDEN_BESIDE_TWO_LINES = ("authors", "type")  # The second line and the marks say as much.
_ADDED_WHEN_WIDE = ("type", "pages", "doi", "key")
_ROOMY_TITLE = 78  # Characters. Columns are added only while titles keep this much.


class PublicationTable(QuietTable):
    """Shows the search's result, and hands the user's selection to the state."""

    drag_begun = Signal()
    left_upwards = Signal()

    def __init__(self, state: State) -> None:
        self.records = PublicationModel(state)
        self._state = state
        self._added: set[int] = set()  # The columns that are shown only because there is room.
        super().__init__("Publications", self.records)
        self.rows = RowPainter(self.records, self)
        self._restoring = False
        self._pressed: QPoint | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.size_columns([field.width for field in FIELDS])
        for name in _HIDDEN_AT_FIRST:
            self.hideColumn(COLUMN_OF[name])
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_columns)
        header.sectionClicked.connect(self._sort)
        header.setStyleSheet(f"QHeaderView::section:first {{ padding-left: {theme.TINY + self.rows.gutter}px }}")
        self.saved_columns = {"table": header.saveState()}  # The header's state for each look of the rows.
        self.restore_columns({})
        self.selectionModel().selectionChanged.connect(self._hand_over_selection)
        self.doubleClicked.connect(state.commands.runner("open_link"))
        state.search.result_changed.connect(self._show_result)
        state.library.changed.connect(self._show_counts_if_any)
        state.settings.changed.connect(self._follow_setting)

    # Columns and the height of rows

    @property
    def _look(self) -> str:
        return "table" if self.rows.compact else "two_line_table"

    def save_columns(self) -> dict[str, QByteArray]:
        """The columns' widths and visibility in each look, to keep until the next launch."""
        self._add_columns(set())
        self.saved_columns[self._look] = self.horizontalHeader().saveState()
        self._use_the_width()
        return self.saved_columns

    def restore_columns(self, saved: dict[str, QByteArray]) -> None:
        """Take on the look that the settings ask for, with its columns as `save_columns` gave them."""
        self.saved_columns |= {look: saved[look] for look in ("table", "two_line_table") if look in saved}
        self._add_columns(set())
        self.rows.compact = self._state.settings.compact_rows
        self.horizontalHeader().restoreState(self.saved_columns.get(self._look, self.saved_columns["table"]))
        if self._look not in self.saved_columns:
            for name in _HIDDEN_BESIDE_TWO_LINES:
                self.hideColumn(COLUMN_OF[name])
        self.row_height = self.rows.row_height
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self._show_counts_if_any()

    def _show_counts_if_any(self) -> None:
        is_shown = self._state.settings.cited_column and self.records.counts_credit
        self.setColumnHidden(COLUMN_OF[CITATIONS], not is_shown)
        self._use_the_width()

    def _use_the_width(self) -> None:
        """Show as many more columns as leave the titles room, but for those that the user has turned off."""
        letter, chosen = self.fontMetrics().horizontalAdvance("0"), set(range(1, len(FIELDS))) - self._added
        room = self.width() - sum(map(self.columnWidth, chosen)) - _ROOMY_TITLE * letter
        added = set()
        for name in _ADDED_WHEN_WIDE:
            column = COLUMN_OF[name]
            is_free = column in self._added or self.isColumnHidden(column)
            if is_free and name not in self._state.settings.declined_columns:
                room -= FIELDS[column].width * letter
                if room >= 0:
                    added.add(column)
        self._add_columns(added)

    def _add_columns(self, added: set[int]) -> None:
        changed, self._added = added ^ self._added, added
        for column in changed:
            self.setColumnHidden(column, column not in added)

    def _choose_column(self, column: int, shown: bool) -> None:
        settings, name = self._state.settings, FIELDS[column].name
        others = set(settings.declined_columns) - {name}
        settings.declined_columns = sorted(others if shown else others | {name})
        self._added.discard(column)
        self.setColumnHidden(column, not shown)
        self._use_the_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._use_the_width()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._state.search.rows_in_view = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 1

    def _follow_setting(self, name: str) -> None:
        if name == "compact_rows":
            self.restore_columns(self.save_columns())
            self._show_result()
            self.scrollTo(self.currentIndex())
        elif name == "cited_column":
            self._show_counts_if_any()

    def _offer_columns(self, point: QPoint) -> None:
        self._state.commands.submenus["columns"].popup(self.horizontalHeader().mapToGlobal(point))

    def fill_columns(self, menu: QMenu) -> None:
        for column, field in enumerate(FIELDS):
            shown = not self.isColumnHidden(column)
            if field.name == CITATIONS:
                if self.records.counts_credit:
                    entry(menu, field.heading, partial(setattr, self._state.settings, "cited_column", not shown), shown)
            elif field.name != "title":
                entry(menu, field.heading, partial(self._choose_column, column, not shown), shown)

    def _sort(self) -> None:
        header, settings = self.horizontalHeader(), self._state.settings
        column = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        settings.order = FIELDS[column].name if column >= 0 else ""
        settings.reverse = column >= 0 and descending != (settings.order == CITATIONS)  # That order descends.

    # The result and the selection

    def _show_result(self) -> None:
        state, found, settings = self._state, self._state.search.found, self._state.settings
        top, stays = self.verticalScrollBar().value(), bool(found and found.same_search)
        self._restoring = True
        self.rows.highlights = Highlights(found.result.request.text, found.result.corrected) if found else Highlights()
        self.records.reset()
        descends = settings.reverse != (settings.order == CITATIONS)
        direction = Qt.SortOrder.DescendingOrder if descends else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(COLUMN_OF.get(settings.order, -1), direction)
        self._select(state.selection.spans, state.selection.current_row)
        self.verticalScrollBar().setValue(top if stays else 0)
        if stays and state.selection.current_row and state.navigation.visit.key:
            self.scrollTo(self.currentIndex())
        self._restoring = False

    def _select(self, spans: Spans, current_row: int) -> None:
        """Mark some places of the result as selected."""
        records, selection = self.records, QItemSelection()
        for start, stop in spans:
            first, last = records.table_row(start), records.table_row(stop - 1)
            selection.select(records.index(first, 0), records.index(last, len(FIELDS) - 1))
        self.selectionModel().setCurrentIndex(records.index(records.table_row(current_row), 0), _FLAG.NoUpdate)
        self.selectionModel().select(selection, _FLAG.ClearAndSelect)

    def selectAll(self) -> None:
        """Select what was asked for. Rows that are only close to it are taken only if there are no others."""
        found = self._state.search.found
        if not found or not found.first_rows:
            return
        result, spans, start = found.result, [], 0
        lacking = [key for key, reason in result.matched_by.items() if reason is MatchedBy.SOME_WORDS]
        left_out = sorted(place for place in result.rows.places(lacking) if place < result.exact) if lacking else []
        for stop in (*left_out, result.exact):
            if start < stop:
                spans.append((start, stop))
            start = stop + 1
        spans = spans or [(0, len(result.rows))]
        is_within = any(start <= self._current_place < stop for start, stop in spans)
        self._select(spans, self._current_place if is_within else spans[0][0])

    def spans(self) -> Spans:
        """The selected places of the result, which has no row for the divider."""
        spans: Spans = []
        for start, stop in super().spans():
            start, stop = self.records.result_row(start), self.records.result_row(stop)
            if spans and spans[-1][1] == start:
                spans[-1] = (spans[-1][0], stop)
            elif start < stop:
                spans.append((start, stop))
        return spans

    @property
    def _current_place(self) -> int:
        return self.records.result_row(self.currentIndex().row())

    def _hand_over_selection(self) -> None:
        if not self._restoring:
            self._state.selection.choose(self.spans(), self._current_place)

    def enter(self) -> None:
        """Take the focus from the search box, at the selected row if that is in view, else at the first."""
        if not self.isVisible() and not self._state.search.pending:
            return
        if self.isVisible():
            self.setFocus()

        async def select() -> None:
            text = self._state.search.text
            await self._state.search.settled()
            if self.records.rowCount() and text == self._state.search.text:
                self.setFocus()
                if not self.viewport().rect().intersects(self.visualRect(self.currentIndex())):
                    self.setCurrentIndex(self.records.index(self.records.table_row(0), 0))
                self._hand_over_selection()

        self._state.tasks.restart("enter", select)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Up and self._current_place <= 0 and not event.isAutoRepeat():
            self.left_upwards.emit()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):  # Qt's own go to the first and last column.
            row = 0 if key == Qt.Key.Key_Home else self.records.result_row(self.records.rowCount() - 1)
            start = self._current_place if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else row
            self._select([(min(start, row), max(start, row) + 1)], row)
        else:
            super().keyPressEvent(event)

    # Qt's own dragging lists every selected cell, which takes minutes after select-all.
    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self.records.is_divider(self.rowAt(point.y())):
            return
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        in_gutter = point.x() < self.columnViewportPosition(0) + theme.TINY + self.rows.gutter
        if plain and in_gutter and self.indexAt(point).isValid():
            self.setCurrentIndex(self.indexAt(point))
            self._state.commands["star"].trigger()
            return
        self._pressed = point if plain and self.indexAt(point).isValid() else None
        if self._pressed is None or not self.selectionModel().isSelected(self.indexAt(point)):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            if (event.position().toPoint() - self._pressed).manhattanLength() > QApplication.startDragDistance():
                self._pressed = None
                self.drag_begun.emit()
        elif event.modifiers():
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            self.setCurrentIndex(self.indexAt(self._pressed))
            self._hand_over_selection()
        self._pressed = None
        super().mouseReleaseEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.rows.paint(painter, event.rect(), self._state.selection.spans)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()  # The focus mark is at the row's edge, outside the cell that Qt would repaint.
