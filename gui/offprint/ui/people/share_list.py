"""A person's venues or coauthors, each with a bar for its share of the papers."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import caption
from offprint.ui.widgets.layouts import column, row
from offprint.ui.widgets.views.choice_list import Choice, PaintedList, fill_rounded

_MORE = 5  # Each request for more shows this many times as many.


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


class Shares(QWidget):
    """A `ShareList` under a caption, showing its first rows and a button for more."""

    chosen = Signal(object)

    def __init__(self, name: str, first_rows: int, lead_on: bool = False) -> None:
        super().__init__()
        self.caption, self.list = caption(name), ShareList(name, lead_on)
        self.more = tool("More", self._show_more)
        self._first_rows = self._rows = first_rows
        self._choices: list[Choice] = []
        self._checked: str | int | None = None
        self.setLayout(column(row(self.caption, None, self.more), self.list, gap=theme.NONE))
        self.list.chosen.connect(self.chosen)

    def show_choices(self, choices: list[Choice]) -> None:
        """Start again with other choices."""
        self._choices, self._rows = choices, self._first_rows
        self.setVisible(bool(choices))
        self.check(None)

    def extend(self, choices: list[Choice]) -> None:
        """Take a longer list in place of the present one, and stay as the user has left it."""
        self._choices = choices
        self.check(self._checked)

    def check(self, value: str | int | None) -> None:
        """Mark the choice with this value as the filter in use."""
        self._checked = value
        shown = [choice._replace(checked=choice.value == value) for choice in self._choices[: self._rows]]
        self.list.show_rows(shown, stay=self.list.hasFocus())
        self.list.fit(self._rows)
        self.more.setVisible(len(shown) < len(self._choices))

    def _show_more(self) -> None:
        self._rows *= _MORE
        self.check(self._checked)
