"""Papers per year, as bars to click, drag over, or walk with the arrow keys."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from offprint.core.progress import counted
from offprint.core.records.model import TYPES
from offprint.ui.widgets import theme
from offprint.ui.widgets.views.rows_view import ENTER

_SERIES = {"inproceedings": 0, "": 0, "article": 1, "preprint": 2, "proceedings": 3}
_OTHER = 5
_LONGEST_SPAN = 100  # Years. A mistyped year further from the busiest than this gets no bar.
_WIDEST_BAR = 32


def _series_of(kind: str) -> int:
    return _SERIES.get(kind, _OTHER)


def colour_of(kind: str) -> str:
    """The colour of the bars for a type of record."""
    return theme.scheme().series[_series_of(kind)]


class YearChart(QWidget):
    """Stacked bars, `lines` lines of text high. `years_chosen` gives the first and last year of a span."""

    years_chosen = Signal(int, int)

    def __init__(self, lines: int) -> None:
        super().__init__(accessibleName="Papers per year", mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setFixedHeight(lines * self.fontMetrics().height())
        self._years: Mapping[int, Mapping[str, int]] = {}
        self._totals: dict[int, int] = {}
        self._axis = range(0)
        self._chosen: list[tuple[int, int]] = []
        self._cursor = 0
        self._anchor: int | None = None  # Where a drag or a Shift+arrow run began.

    def show_years(self, years: Mapping[int, Mapping[str, int]], chosen: list[tuple[int, int]] | None = None) -> None:
        """`years` gives the counts by type, or all under the empty name."""
        self._years, self._chosen = years, chosen or []
        self._totals = {year: sum(years[year].values()) for year in sorted(years)}
        busiest = max(years, key=self._totals.__getitem__, default=0)
        near = [year for year in years if busiest - _LONGEST_SPAN < year < busiest + _LONGEST_SPAN]
        self._axis = range(min(near), max(near) + 1) if years else range(0)
        if self._cursor not in self._axis:
            self._cursor = self._axis.stop - 1
        self.setAccessibleDescription(", ".join(f"{year}: {total}" for year, total in self._totals.items()))
        self.update()

    def choose(self, spans: list[tuple[int, int]]) -> None:
        """Mark these spans of years, and fade the others."""
        self._chosen = spans
        self.update()

    def bar(self, year: int) -> QRectF:
        """The whole height of a year's slot."""
        step = min(self.width() / max(len(self._axis), 1), _WIDEST_BAR)
        left = (self.width() - step * len(self._axis)) / 2
        return QRectF(left + step * (year - self._axis.start), 0, step, self.height() - self.fontMetrics().height() - 2)

    def _year_at(self, x: float) -> int:
        first = self.bar(self._axis.start)
        return self._axis[min(max(int((x - first.left()) // first.width()), 0), len(self._axis) - 1)]

    def _describe(self, year: int) -> str:
        lines = [f"{year}: {counted(self._totals.get(year, 0), 'paper')}"]
        for kind, count in self._years.get(year, {}).items():
            if kind:
                lines.append(f"{TYPES[kind]}: {count:,}")
        return "\n".join(lines)

    def _span(self) -> tuple[int, int]:
        anchor = self._cursor if self._anchor is None else self._anchor
        return min(anchor, self._cursor), max(anchor, self._cursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._axis:
            with QPainter(self) as painter:
                self._paint_bars(painter)
                self._paint_axis(painter)

    def _paint_bars(self, painter: QPainter) -> None:
        scheme = theme.scheme()
        chosen = self._chosen if self._anchor is None else [self._span()]
        tallest = max(total for year, total in self._totals.items() if year in self._axis)
        series, faded = [QColor(colour) for colour in scheme.series], QColor(scheme.edge)
        first = self.bar(self._axis.start)
        step, floor = first.width(), first.height()
        width = step - 1 if step > 4 else step
        for place, year in enumerate(self._axis):
            left, top = first.left() + step * place, floor
            is_chosen = chosen and any(start <= year <= end for start, end in chosen)
            if is_chosen:
                painter.fillRect(QRectF(left, 0, step, floor), QColor(scheme.selection))
            counts = self._years.get(year, {})
            for kind in sorted(counts, key=_series_of) if len(counts) > 1 else counts:
                height = max((floor - 2) * counts[kind] / tallest, 1)
                top -= height
                colour = series[_series_of(kind)] if is_chosen or not chosen else faded
                painter.fillRect(QRectF(left, top, width, height), colour)

    def _paint_axis(self, painter: QPainter) -> None:
        """The floor, the first and last year beneath it, or the keyboard's cursor."""
        scheme, first, last = theme.scheme(), self._axis[0], self._axis[-1]
        floor, width = self.bar(first).height(), self.fontMetrics().horizontalAdvance("0000") + 2
        painter.fillRect(QRectF(0, floor, self.width(), 1), QColor(scheme.edge))
        painter.setPen(QColor(scheme.muted))
        has_room_for_both = self.bar(last).left() - self.bar(first).left() > width
        below = QRectF(0, floor + 2, width, self.height() - floor - 2)
        if self.hasFocus():
            self._paint_cursor(painter, QRectF(0, floor + 2, self.width(), below.height()))
            return
        for year in (first, last) if has_room_for_both else (last,):
            below.moveLeft(min(max(self.bar(year).center().x() - width / 2, 0), self.width() - width))
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, str(year))

    def _paint_cursor(self, painter: QPainter, below: QRectF) -> None:
        """A frame for the focus, a mark on the cursor's bar, and its year and count in place of the axis' years."""
        scheme = theme.scheme()
        painter.setPen(QColor(scheme.accent))
        painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), theme.TINY, theme.TINY)
        painter.setPen(QColor(scheme.text))
        painter.drawRect(self.bar(self._cursor).adjusted(0, 1, -1, 0))
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._describe(self._cursor).partition("\n")[0])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._axis and event.button() == Qt.MouseButton.LeftButton:
            self._anchor = self._cursor = self._year_at(event.position().x())
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._axis:
            year = self._year_at(event.position().x())
            QToolTip.showText(event.globalPosition().toPoint(), self._describe(year), self)
            if event.buttons() & Qt.MouseButton.LeftButton:
                self._cursor = year
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._anchor is not None and self._axis:
            self._cursor = self._year_at(event.position().x())
            self._choose()

    def _choose(self) -> None:
        span, self._anchor = self._span(), None
        self.update()
        self.years_chosen.emit(*span)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self._axis:
            extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._anchor = (self._anchor or self._cursor) if extends else None
            self._cursor = min(max(self._cursor + step, self._axis[0]), self._axis[-1])
            self.update()
        elif self._axis and event.key() in (*ENTER, Qt.Key.Key_Space):
            self._choose()
        else:
            super().keyPressEvent(event)
