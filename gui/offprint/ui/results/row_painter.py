"""Paints the publication table's rows, with the search's words marked."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QFontMetricsF, QPainter

from offprint.core.records.model import Publication
from offprint.core.records.names import cited
from offprint.session.searches import CITATIONS
from offprint.ui.results.highlights import Highlights
from offprint.ui.results.model import FIELDS, PublicationModel
from offprint.ui.state.search import Spans
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.views.choice_list import fill_rounded
from offprint.ui.widgets.views.list_dot import paint_list_dot
from offprint.ui.widgets.views.rows_view import QuietTable

_CUT = Qt.TextElideMode.ElideRight
_LONGEST = 400  # Characters; no column shows more.
_MOST_NAMES = 40  # Likewise.
_MOST_DOTS = 6  # The tooltip names every list.


class RowPainter:
    """Draws whole rows. Qt's own painting calls Python ten times a cell, which is slower than any search."""

    def __init__(self, model: PublicationModel, view: QuietTable) -> None:
        self.highlights = Highlights()
        self.compact = False  # One line a row, with the authors in a column of their own.
        self._model = model
        self._view = view
        # Without kerning and ligatures, text is drawn sooner, and is as wide as the sum of its letters.
        self._font = QFont(view.font())
        self._font.setKerning(False)
        self._font.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
        self._metrics = QFontMetrics(self._font)
        self._line = self._metrics.height()
        self._small_font = theme.small_font()
        self._small_metrics = QFontMetrics(self._small_font)
        exact_metrics = QFontMetricsF(self._font)
        # Given Qt's method itself, lru_cache would read its docstring, which PySide takes 50 ms to make.
        self._letter_width = lru_cache(maxsize=4_096)(lambda letter: exact_metrics.horizontalAdvance(letter))

    @property
    def row_height(self) -> int:
        return self._line + theme.ROW_PADDING if self.compact else 2 * self._line + theme.SMALL + 3

    @property
    def gutter(self) -> int:
        """The room for the star, left of the title."""
        return self._line + theme.SMALL

    def _width(self, text: str) -> float:
        """What Qt would measure, many times sooner."""
        return sum(map(self._letter_width, text))

    def fitted(self, text: str, room: int) -> str:
        """The text, cut with an ellipsis if it is wider than `room`."""
        text = text[:_LONGEST]
        return text if self._width(text) < room - 2 else self._metrics.elidedText(text, _CUT, room)

    def names(self, record: Publication, room: int) -> str:
        """As many creators as fit, then how many more there are. One whom the search names is always among them."""
        people = record.creators

        def name(place: int) -> str:
            return cited(people[place].name)[:_LONGEST] + ("?" if people[place].uncertain else "")

        names = list(map(name, range(min(len(people), _MOST_NAMES))))
        whole = ", ".join(names) + (" et al." if record.partial else "")
        if len(people) <= _MOST_NAMES and self._width(whole) < room:
            return whole

        shown = set(self.highlights.best_named(people))
        spare = room - self._width(f", …, +{len(people)}") - sum(self._width(f"{name(place)}, ") for place in shown)
        for place, text in enumerate(names):
            if place not in shown:
                spare -= self._width(f"{text}, ")
                if spare < 0 and shown:
                    break
                shown.add(place)
        parts = []
        for place in sorted(shown):
            if place and place - 1 not in shown:
                parts.append("…")
            parts.append(name(place))
        more = f" +{len(people) - len(shown)}" if len(people) > len(shown) else ""
        return self.fitted(", ".join(parts), room - int(self._width(more))) + more

    def paint(self, painter: QPainter, area: QRect, selection: Spans) -> None:
        view, scheme = self._view, theme.scheme()
        first = view.rowAt(area.top())
        if first < 0:
            return
        painter.setFont(self._font)
        focused = view.currentIndex().row() if view.hasFocus() else -1
        columns = {
            field.name: (view.columnViewportPosition(column) + theme.TINY, view.columnWidth(column) - theme.SMALL)
            for column, field in enumerate(FIELDS)
            if not view.isColumnHidden(column)
        }
        model, first_place = self._model, self._model.result_row(first)
        selection = [(start, stop) for start, stop in selection if stop > first_place]
        box = QRect(0, view.rowViewportPosition(first), view.viewport().width(), self.row_height)
        for row in range(first, model.rowCount()):
            if box.top() > area.bottom():
                break
            if model.divider and model.is_divider(row):
                self._paint_divider(painter, box, model.divider[1])
            elif any(start <= model.result_row(row) < stop for start, stop in selection):
                painter.fillRect(box, QColor(scheme.selection))
            elif self.compact and row % 2:
                painter.fillRect(box, QColor(scheme.stripe))
            if not self.compact:
                painter.fillRect(0, box.bottom(), box.width(), 1, QColor(scheme.line))
            if row == focused:
                painter.fillRect(0, box.top(), 3, box.height(), QColor(scheme.accent))
            if record := self._model.record(row):
                self._paint_record(painter, box, record, columns, scheme)
            box.translate(0, self.row_height)

    def _paint_divider(self, painter: QPainter, box: QRect, text: str) -> None:
        scheme, words = theme.scheme(), box.adjusted(theme.TINY + self.gutter, 0, 0, 0)
        painter.fillRect(box, QColor(scheme.window))
        painter.setPen(QColor(scheme.muted))
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, self.fitted(text, words.width()))

    def _paint_record(
        self,
        painter: QPainter,
        box: QRect,
        record: Publication,
        columns: dict[str, tuple[int, int]],
        scheme: theme.Scheme,
    ) -> None:
        """`columns` gives the left edge and the width of each field that is shown."""
        top = box.top() + (theme.ROW_PADDING // 2 if self.compact else theme.TINY)
        left, room = columns["title"]
        if record.key in self._model.starred:
            icons.draw(painter, "star-fill", scheme.star, left + 2, top + self._line // 2)
        left, room = left + self.gutter, room - self.gutter
        if self.compact:
            room = self._paint_marks(painter, record, left + room, top, scheme) - left
        else:
            below = top + self._line + 1
            names_end = self._paint_marks(painter, record, box.right() - theme.SMALL, below, scheme)
            painter.setPen(QColor(scheme.muted))
            self._paint_text(painter, self.names(record, min(names_end - left, room)), "authors", left, below, scheme)
        painter.setPen(QColor(scheme.text))
        self._paint_text(painter, self.fitted(record.title, room), "title", left, top, scheme)

        painter.setPen(QColor(scheme.muted))
        for field in FIELDS[1:]:
            if field.name in columns:
                left, room = columns[field.name]
                text = self.names(record, room) if field.name == "authors" else self.fitted(field.text(record), room)
                if field.name == CITATIONS:
                    left += max(room - theme.SMALL - round(self._width(text)), 0)
                if text:
                    self._paint_text(painter, text, field.name, left, top, scheme)

    def _paint_text(self, painter: QPainter, text: str, column: str, left: int, top: int, scheme: theme.Scheme) -> None:
        for start, end in self.highlights.stretches(text, column):
            before, width = round(self._width(text[:start])), round(self._width(text[start:end]))
            painter.fillRect(left + before, top, width, self._line, QColor(scheme.mark))
        painter.drawText(left, top + self._metrics.ascent(), text)

    def _paint_marks(self, painter: QPainter, record: Publication, right: int, top: int, scheme: theme.Scheme) -> int:
        """Draw the record's lists, note and marks leftwards from `right`, and return where they begin."""
        for shown in reversed(self._model.lists_of(record)[:_MOST_DOTS]):
            paint_list_dot(painter, QRect(right - self._line, top, self._line, self._line), shown.colour, shown.number)
            right -= self._line + theme.TINY
        if self._model.note_of(record):
            icons.draw(painter, "note", scheme.muted, right - self._line, top + self._line // 2)
            right -= self._line + theme.TINY
        for mark in reversed(self._model.marks(record)):
            width = self._small_metrics.horizontalAdvance(mark.text) + theme.MEDIUM
            box = QRect(right - width, top, width, self._line)
            fill_rounded(painter, box, QColor(scheme.alert if mark.tone == "warning" else scheme.hover))
            painter.setFont(self._small_font)
            painter.setPen(scheme.colour(mark.tone))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark.text)
            painter.setFont(self._font)
            right -= width + theme.TINY
        return right
