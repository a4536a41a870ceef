"""A person's venues or coauthors, each with a bar for its share of the papers."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.views.choice_list import PaintedList, fill_rounded


class ShareList(PaintedList):
    """Choices with the largest total first. Where they `lead_on`, each has an arrow that opens it."""

    def __init__(self, name: str, lead_on: bool) -> None:
        super().__init__(name, paper=True)
        self._arrow_room = self.fontMetrics().height() + theme.SMALL if lead_on else 0
        self.row_height += theme.TINY // 2
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        choice, scheme = self.items.rows[row], theme.scheme()
        if choice.checked:
            fill_rounded(painter, box, QColor(scheme.selection))
        if self._arrow_room:
            icons.draw(
                painter, "caret-right", scheme.accent, box.right() - self._arrow_room + theme.TINY, box.center().y() + 1
            )
        box = box.adjusted(theme.TINY, 0, -self._arrow_room, 0)
        longest = box.width() // 5
        length = max(longest * choice.total // self.items.rows[0].total, 2)
        bars_end = box.right() - self.fontMetrics().horizontalAdvance(self.items.rows[0].shown_total) - theme.MEDIUM
        fill_rounded(
            painter, QRect(bars_end - length, box.center().y() - 2, length, theme.TINY + 2), QColor(scheme.series[0]), 2
        )
        self.paint_texts(painter, box, "", choice.shown_total)
        box.setRight(bars_end - length)
        self.paint_texts(painter, box, choice.label, "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if point.x() > self.width() - self._arrow_room and self.indexAt(point).isValid():
            self.opened.emit(self.items.rows[self.indexAt(point).row()], 0)
        else:
            super().mouseReleaseEvent(event)
