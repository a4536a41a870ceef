"""The places at the top of the sidebar."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QMenu

from offprint.session.search_text import query
from offprint.ui.state.places import Place
from offprint.ui.state.state import State
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.views.choice_list import PaintedList, fill_rounded
from offprint.ui.widgets.views.list_dot import paint_list_dot

_FIRST_PLACES = 10  # So that the filters beneath stay in view.


class _Row(NamedTuple):
    place: Place
    checked: bool  # Whether the user is there.
    folds: bool = False  # Whether this is no place, but the row that shows more or fewer.

    @property
    def label(self) -> str:
        """With the colour and the key, for a screen reader."""
        place = self.place
        return ", ".join(filter(None, (place.label, place.colour, f"key {place.number}" if place.number else "")))

    @property
    def shown_total(self) -> str:
        """With the alerts, for a screen reader."""
        return (
            f"{self.place.total:,}, {self.place.alerts:,} to look at" if self.place.alerts else _short(self.place.total)
        )


def _short(total: int) -> str:
    if not total:
        return ""
    return f"{total / 1e6:.1f}M" if total >= 1e6 else f"{total:,}"


class PlaceList(PaintedList):
    """A click goes to a place, by putting its search in the search box. The place that the search is in is marked."""

    def __init__(self, state: State) -> None:
        super().__init__("Places")
        self._state = state
        self._shows_all = False
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.row_height += theme.TINY
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.chosen.connect(self._go)
        self.opened.connect(self._go)
        state.places.changed.connect(self._show_places)
        state.search.text_changed.connect(self._show_places)
        self._show_places()

    def _here(self, places: list[Place]) -> int:
        """The row of the place that is searched for, or of the list that is searched within; else the first."""
        text = self._state.search.text
        for row, place in enumerate(places):
            if place.text == text:
                return row
        if lists := query.lists_asked(text):
            for row, place in enumerate(places):
                if query.lists_asked(place.text) == lists:
                    return row
        return 0

    def _show_places(self) -> None:
        places = self._state.places.all
        here = self._here(places)
        rows = [_Row(place, row == here) for row, place in enumerate(places)]
        if len(rows) > _FIRST_PLACES + 1:
            rows = self._shortened(rows)
        if rows != self.items.rows:
            self.show_rows(rows, stay=True)
            self.fit(len(rows))

    def _shortened(self, rows: list[_Row]) -> list[_Row]:
        """The first places and the present one, and a row for the others that has their alerts."""
        if self._shows_all:
            return [*rows, _Row(Place("Fewer", "caret-up", ""), False, folds=True)]
        others = rows[_FIRST_PLACES:]
        more = Place("More…", "caret-down", "", alerts=sum(row.place.alerts for row in others if not row.checked))
        return [*rows[:_FIRST_PLACES], *(row for row in others if row.checked), _Row(more, False, folds=True)]

    def _go(self, row: _Row) -> None:
        if row.folds:
            self._shows_all = not self._shows_all
            self._show_places()
            return
        self._state.navigation.go(text=row.place.text)

    def _offer_menu(self, point: QPoint) -> None:
        index = self.indexAt(point)
        row = self.items.rows[index.row()] if index.isValid() else self.item
        if row and row.place.fill_menu:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            row.place.fill_menu(menu)
            menu.popup(self.mapToGlobal(point))

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        (place, is_here, _), scheme, metrics = self.items.rows[row], theme.scheme(), self.fontMetrics()
        if is_here:
            fill_rounded(painter, box, QColor(scheme.selection))
        middle = box.center().y() + 1
        if place.colour or place.number:
            square = QRect(theme.TINY, middle - metrics.height() // 2, metrics.height(), metrics.height())
            paint_list_dot(painter, square, place.colour, place.number)
        else:
            icons.draw(painter, place.icon, scheme.accent if is_here else scheme.muted, theme.TINY, middle)
        box = box.adjusted(metrics.height() + theme.MEDIUM - 2, 0, 0, 0)
        if place.alerts:
            text = _short(place.alerts)
            badge = QRect(0, 0, metrics.horizontalAdvance(text) + theme.MEDIUM, metrics.height())
            badge.moveCenter(box.center())
            badge.moveRight(box.right() - 2)
            fill_rounded(painter, badge, QColor(scheme.solid), metrics.height() // 2)
            painter.setPen(QColor(Qt.GlobalColor.white))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
            box.setRight(badge.left())
        self.paint_texts(painter, box, place.label, "" if place.alerts else _short(place.total))
