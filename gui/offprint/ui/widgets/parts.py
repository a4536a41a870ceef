"""Layouts, labels, buttons and menus in the house style."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QSplitterHandle,
    QToolButton,
    QWidget,
)

from offprint.core.records.identifiers import is_web_url
from offprint.ui.widgets import icons, theme

Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | tuple[QWidget, int] | None  # A number is a share of the spare room; None is that room.


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: int, gap: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        elif isinstance(part, tuple):
            box.addWidget(*part)
        else:
            box.addWidget(part)
    return box


def column(*parts: Part, margin: int = theme.NONE, gap: int = theme.SMALL) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, gap)


def row(*parts: Part, margin: int = theme.NONE, gap: int = theme.SMALL) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, gap)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def named(widget: Widget, name: str) -> Widget:
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", muted: bool = False, wrap: bool = False) -> QLabel:
    own = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    own.setText(text)
    if muted:
        own.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if wrap:
        own.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return own


def heading(text: str) -> QLabel:
    own = label(text)
    own.setFont(theme.heading_font())
    return own


class CutLabel(QLabel):
    """One line that never widens its window."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def divider() -> QFrame:
    line = QFrame(frameShape=QFrame.Shape.HLine)
    line.setForegroundRole(QPalette.ColorRole.Mid)
    line.setFixedHeight(1)
    return line


class _Handle(QSplitterHandle):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.contentsRect(), self.palette().mid())


class Splitter(QSplitter):
    """Parts with their first sizes, a line between them, and the place of the one that takes spare room."""

    def __init__(self, orientation: Qt.Orientation, stretching: int, *parts: tuple[QWidget, int]) -> None:
        super().__init__(orientation, childrenCollapsible=False, handleWidth=1)
        for widget, _ in parts:
            self.addWidget(widget)
        self.setStretchFactor(stretching, 1)
        self.setSizes([size for _, size in parts])

    def createHandle(self) -> QSplitterHandle:
        return _Handle(self.orientation(), self)


def text_box(name: str) -> QLineEdit:
    box = named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)
    box.setAcceptDrops(False)  # A dropped file is for the window.
    for clear in box.findChildren(QToolButton):
        clear.setAccessibleName("Clear")
    return box


def literal(text: str, most: int = 70) -> str:
    """For a button or menu, where `&` would mark a shortcut."""
    return (text if len(text) <= most else text[: most - 1] + "…").replace("&", "&&")


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    own = QPushButton(text, autoDefault=False)
    own.clicked.connect(lambda: pressed())
    return own


def tool(text: str, pressed: Callable[[], object] | QAction | QMenu, icon: str = "") -> QToolButton:
    """A flat button; with an icon, the text is only its name and tooltip."""
    own = named(QToolButton(autoRaise=True), text)
    if isinstance(pressed, QAction):
        own.setDefaultAction(pressed)
        return own
    own.setText(text)
    if icon:
        own.setToolTip(text)
        icons.set_icon(own, icon)
    if isinstance(pressed, QMenu):
        own.setMenu(pressed)
        own.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        own.clicked.connect(lambda: pressed())
    return own


def entry(menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: chosen())
    return action


def live_menu(title: str, parent: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    """A menu that is filled each time that it opens."""
    menu = QMenu(title, parent)

    def refill() -> None:
        menu.clear()
        fill(menu)
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    menu.aboutToShow.connect(refill)
    return menu


def browse(url: str) -> None:
    if is_web_url(url):
        QDesktopServices.openUrl(QUrl(url))
