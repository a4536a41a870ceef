"""A list of values to tick, each with its count."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QStyle, QStyleOptionButton

from offprint.ui.widgets import theme
from offprint.ui.widgets.rows_model import Column
from offprint.ui.widgets.rows_view import RowsView


class Choice(NamedTuple):
    label: str
    total: int | None  # None for a saved search.
    checked: bool
    value: str | int

    @property
    def shown_total(self) -> str:
        return "" if self.total is None else f"{self.total:,}"


class ChoiceList(RowsView):
    """Painted directly, since it changes with every key."""

    def __init__(self, name: str) -> None:
        spoken = Column(name, lambda own: f"{own.label} {own.shown_total}", checked=lambda own: own.checked)
        super().__init__(name, [spoken], headings=False)
        self.setSelectionMode(RowsView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        self.setMinimumHeight(self.row_height * 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, scheme, metrics, height = self.rowAt(0), theme.scheme(), self.fontMetrics(), self.row_height
        if first < 0:
            return
        box, style = QStyleOptionButton(), self.style()
        box.palette = theme.for_ticks(QPalette(self.palette()))
        side = style.pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth)
        left, right = side + theme.MEDIUM, self.viewport().width() - theme.TINY
        current, top = self.currentIndex().row() if self.hasFocus() else -1, self.rowViewportPosition(first)
        with QPainter(self.viewport()) as painter:
            for row in range(first, min(first + self.height() // height + 2, len(self.items.rows))):
                choice, baseline = self.items.rows[row], top + (height - metrics.height()) // 2 + metrics.ascent()
                if row == current:
                    painter.fillRect(0, top, self.width(), height, QColor(scheme.selection))
                box.rect = QRect(theme.TINY, top + (height - side) // 2, side, side)
                box.state = QStyle.StateFlag.State_Enabled | (
                    QStyle.StateFlag.State_On if choice.checked else QStyle.StateFlag.State_Off
                )
                style.drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)
                total = right - metrics.horizontalAdvance(choice.shown_total)
                painter.setPen(QColor(scheme.muted))
                painter.drawText(QPoint(total, baseline), choice.shown_total)
                painter.setPen(QColor(scheme.text))
                text = metrics.elidedText(choice.label[:200], Qt.TextElideMode.ElideRight, total - left - theme.TINY)
                painter.drawText(QPoint(left, baseline), text)
                top += height
