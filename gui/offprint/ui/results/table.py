"""The publication table, and what stands in for it when it is empty."""

import asyncio
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget

from offprint.ui.results.model import FIELDS, PublicationModel
from offprint.ui.results.row_painter import RowPainter
from offprint.ui.state.search import SETTLING, Found, Spans
from offprint.ui.state.state import State
from offprint.ui.widgets.menus import entry
from offprint.ui.widgets.placeholder import Offer, Placeholder
from offprint.ui.widgets.rows_model import Index
from offprint.ui.widgets.rows_view import QuietTable

_FLAG = QItemSelectionModel.SelectionFlag
_NAMES = [field.name for field in FIELDS]


class PublicationTable(QuietTable):
    drag_begun = Signal()
    left_upwards = Signal()

    def __init__(self, state: State) -> None:
        self.records = PublicationModel(state)
        super().__init__("Publications", self.records)
        self._state = state
        self._restoring = False
        self._pressed: QPoint | None = None
        self._rows = RowPainter(self.records, self)
        self.size_columns([field.width for field in FIELDS])
        for number, field in enumerate(FIELDS):
            self.setColumnHidden(number, field.offered)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(
            lambda point: state.commands.submenus["columns"].popup(header.mapToGlobal(point))
        )
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionClicked.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self._hand_over_selection)
        state.search.result_changed.connect(self._show_result)

    def fill_columns(self, menu: QMenu) -> None:
        for number, field in list(enumerate(FIELDS))[1:]:
            shown = not self.isColumnHidden(number)
            entry(menu, field.heading, partial(self.setColumnHidden, number, shown), shown)

    def fill_orders(self, menu: QMenu) -> None:
        own = self._state.settings
        for name, heading in (("", "Newest First"), *((field.name, field.heading) for field in FIELDS)):
            entry(menu, heading, partial(setattr, own, "order", name), own.order == name)
        menu.addSeparator()
        entry(menu, "Reversed", partial(setattr, own, "reverse", not own.reverse), own.reverse)

    def _sort(self) -> None:
        header, own = self.horizontalHeader(), self._state.settings
        section = header.sortIndicatorSection()
        own.order = _NAMES[section] if section >= 0 else ""
        own.reverse = section >= 0 and header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

    def _show_result(self) -> None:
        state, found, own = self._state, self._state.search.found, self._state.settings
        top, stays = self.verticalScrollBar().value(), bool(found and found.same_search)
        self._restoring = True
        self._rows.mark(found.result.request.text if found else "")
        self.records.reset()
        direction = Qt.SortOrder.DescendingOrder if own.reverse else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(_NAMES.index(own.order) if own.order else -1, direction)
        self._mark(state.selection.spans, state.selection.current_row)
        self.verticalScrollBar().setValue(top if stays else 0)
        if stays and state.selection.current_row and state.navigation.visit.key:
            self.scrollTo(self.currentIndex())
        self._restoring = False

    def _mark(self, spans: Spans, current: int) -> None:
        selection = QItemSelection()
        for start, stop in spans:
            selection.select(self.records.index(start, 0), self.records.index(stop - 1, len(FIELDS) - 1))
        self.selectionModel().setCurrentIndex(self.records.index(current, 0), _FLAG.NoUpdate)
        self.selectionModel().select(selection, _FLAG.ClearAndSelect)

    def _hand_over_selection(self) -> None:
        if not self._restoring:
            self._state.selection.choose(self.spans(), self.currentIndex().row())

    def enter(self) -> None:
        """Take the focus from the search box, at the selected row if that is in view, else at the first."""
        self.setFocus()

        async def select() -> None:
            await self._state.search.settled()
            if self.records.rowCount() and not self.viewport().rect().intersects(self.visualRect(self.currentIndex())):
                self.setCurrentIndex(self.records.index(0, 0))
            self._hand_over_selection()

        self._state.tasks.restart("enter", select)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Up and self.currentIndex().row() <= 0 and not event.isAutoRepeat():
            self.left_upwards.emit()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):  # Qt's own go to the first and last column.
            row = 0 if key == Qt.Key.Key_Home else self.records.rowCount() - 1
            start = self.currentIndex().row() if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else row
            self._mark([(min(start, row), max(start, row) + 1)], row)
        else:
            super().keyPressEvent(event)

    # Qt's own dragging lists every selected cell, which takes minutes after select-all.
    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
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
            self._rows.paint(painter, event.rect(), self._state.selection.spans)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()  # The focus mark is at the row's edge, outside the cell that Qt would repaint.


class TablePane(QStackedWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.table, self.placeholder = PublicationTable(state), Placeholder()
        self.addWidget(self.table)
        self.addWidget(self.placeholder)
        self.setFocusProxy(self.table)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        state.search.result_changed.connect(self._choose_view)
        self._choose_view()

    def _choose_view(self) -> None:
        state = self._state

        def offer(name: str, text: str) -> Offer:
            return text, state.commands.runner(name)

        state.tasks.cancel(self)
        if state.search.found and state.search.found.first_page:
            self.setCurrentWidget(self.table)
            return
        if state.library.failure:
            self.placeholder.say(
                "The library cannot be opened", state.library.failure, offer("sources", "Show Sources")
            )
        elif not state.search.found:
            self.placeholder.say("Opening the library…")
        elif not state.search.found.library.size:
            self.placeholder.say(
                "The library is empty",
                "Drop dblp XML, RDF or BibTeX files here.",
                offer("add_files", "Add Files…"),
                offer("add_sample", "Add the Sample"),
                offer("get_dump", "Get All of dblp…"),
            )
        elif state.search.found.library.manifest.has_only_samples:
            self.placeholder.say(
                "No matches among the five samples",
                "The library holds only five sample records so far. Get all of dblp to search it offline.",
                offer("get_dump", "Get All of dblp…"),
                offer("search_online", "Search dblp Online…"),
                offer("clear", "Clear the Search"),
            )
        else:
            offers = offer("clear", "Clear the Search"), offer("search_online", "Search dblp Online…")
            self.placeholder.say("No matches", " ", *offers)
            state.tasks.restart(self, partial(self._explain, state.search.found))
        self.setCurrentWidget(self.placeholder)

    async def _explain(self, found: Found) -> None:
        await asyncio.sleep(SETTLING)
        self.placeholder.detail.setText(await self._state.tasks.read(found.library.why_nothing, found.result.request))
