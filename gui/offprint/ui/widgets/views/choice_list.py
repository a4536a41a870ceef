"""Lists of labels with counts, painted directly because they are redrawn on every key."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QMouseEvent, QPainter, QPaintEvent, QPalette, QPixmap

from offprint import bundled
from offprint.ui.widgets import theme
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

_LONGEST_LABEL = 200


class Choice(NamedTuple):
    """One row of a list."""

    label: str
    total: int | None
    checked: bool
    value: str | int

    @property
    def shown_total(self) -> str:
        return "" if self.total is None else f"{self.total:,}"


def fill_rounded(painter: QPainter, box: QRect, colour: QColor, radius: int = theme.RADIUS) -> None:
    """Paint a box with round corners and no outline."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)
    painter.restore()


class PaintedList(RowsView):
    """One column of items that have a `label`, a `shown_total` and `checked`. Subclasses paint each row."""

    def __init__(self, name: str, paper: bool = False) -> None:
        spoken = Column(name, lambda item: f"{item.label} {item.shown_total}", checked=lambda item: item.checked)
        super().__init__(name, [spoken], headings=False)
        self._hovered = -1
        self.setMouseTracking(True)
        self.setSelectionMode(RowsView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not paper:
            self.setBackgroundRole(QPalette.ColorRole.Window)
            self.viewport().setBackgroundRole(QPalette.ColorRole.Window)

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        raise NotImplementedError

    def paint_texts(self, painter: QPainter, box: QRect, label: str, total: str, tone: str = "text") -> None:
        """The label at the left of `box`, cut to leave room for the muted total at the right."""
        metrics, scheme = painter.fontMetrics(), theme.scheme()
        baseline = box.top() + (box.height() - metrics.height()) // 2 + metrics.ascent()
        total_left = box.right() - theme.TINY - metrics.horizontalAdvance(total)
        painter.setPen(QColor(scheme.muted))
        painter.drawText(QPoint(total_left, baseline), total)
        room = total_left - box.left() - theme.TINY
        painter.setPen(scheme.colour(tone))
        painter.drawText(
            box.left(), baseline, metrics.elidedText(label[:_LONGEST_LABEL], Qt.TextElideMode.ElideRight, room)
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        first, scheme = self.rowAt(event.rect().top()), theme.scheme()
        if first < 0:
            return
        focused = self.currentIndex().row() if self.hasFocus() else -1
        box = QRect(0, self.rowViewportPosition(first), self.viewport().width(), self.row_height)
        with QPainter(self.viewport()) as painter:
            for row in range(first, len(self.items.rows)):
                if box.top() > event.rect().bottom():
                    break
                if row == self._hovered:
                    fill_rounded(painter, box, QColor(scheme.hover))
                self.paint_row(painter, box, row)
                if row == focused:
                    painter.setPen(QColor(scheme.accent))
                    painter.drawRoundedRect(box.adjusted(0, 0, -1, -1), theme.TINY, theme.TINY)
                box.translate(0, self.row_height)

    def _hover(self, row: int) -> None:
        if row != self._hovered:
            self._hovered = row
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.rowAt(int(event.position().y())))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)


class ChoiceList(PaintedList):
    """Choices to tick."""

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        choice, side = self.items.rows[row], self.fontMetrics().ascent() + 1
        tick_box = QRect(theme.TINY, box.top() + (box.height() - side) // 2, side, side)
        painter.drawPixmap(
            tick_box.topLeft(), _tick_box(theme.scheme(), choice.checked, side, self.devicePixelRatioF())
        )
        self.paint_texts(painter, box.adjusted(side + theme.MEDIUM, 0, 0, 0), choice.label, choice.shown_total)


@cache
def _tick_box(scheme: theme.Scheme, checked: bool, side: int, pixel_ratio: float) -> QPixmap:
    picture = QPixmap(round(side * pixel_ratio), round(side * pixel_ratio))
    picture.setDevicePixelRatio(pixel_ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(scheme.solid if checked else theme.DISABLED))
        painter.setBrush(QColor(scheme.solid if checked else scheme.base))
        painter.drawRoundedRect(QRectF(0.5, 0.5, side - 1, side - 1), 3, 3)
        if checked:
            QIcon(str(bundled.RESOURCES / "marks" / "tick.svg")).paint(painter, QRect(0, 0, side, side))
    return picture
