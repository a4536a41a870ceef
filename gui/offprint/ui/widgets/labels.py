"""Labels, tooltips and menu texts in which a record's or a user's text stays plain text."""

import html
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from offprint.ui.widgets import theme

Widget = TypeVar("Widget", bound=QWidget)
_LONGEST_TIP = 2_000


def named(widget: Widget, name: str) -> Widget:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def tooltip(text: str) -> str:
    """Plain text as a tooltip. Qt guesses whether a tooltip is HTML, so this one always is."""
    if not text:
        return ""
    return "<p>" + html.escape(text[:_LONGEST_TIP]).replace("\n", "<br>") + "</p>"


def literal(text: str, most: int = 70) -> str:
    """For a button or menu, where `&` would mark a shortcut."""
    return (text if len(text) <= most else text[: most - 1] + "…").replace("&", "&&")


def label(text: str = "", muted: bool = False, wrap: bool = False) -> QLabel:
    """Plain text. One that wraps can also be selected."""
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if wrap:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def caption(text: str) -> QLabel:
    """A quiet heading over a list or chart."""
    widget = label(text, muted=True)
    font = theme.small_font()
    font.setBold(True)
    widget.setFont(font)
    return widget


def heading(text: str) -> QLabel:
    widget = label(text)
    widget.setFont(theme.heading_font())
    return widget


class CutLabel(QLabel):
    """One line that never widens its window."""

    def __init__(self, muted: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
