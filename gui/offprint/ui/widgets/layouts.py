"""Rows, columns, dividers and splitters, spaced by the theme."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QSplitterHandle,
    QWidget,
)

from offprint.ui.widgets import theme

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


def padded(layout: QBoxLayout, sideways: int, vertically: int = theme.NONE) -> QBoxLayout:
    """The layout, with margins that differ between the sides and the ends."""
    layout.setContentsMargins(sideways, vertically, sideways, vertically)
    return layout


def holder(layout: QLayout, paper: bool = False) -> QWidget:
    """A widget that only holds a layout; with `paper`, on the background of what is read."""
    widget = QWidget(autoFillBackground=paper)
    if paper:
        widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setLayout(layout)
    return widget


class ScrollingPage(QScrollArea):
    """A column that scrolls up and down, and always fits the width."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, layout: QLayout, paper: bool = True) -> None:
        page = holder(layout, paper)
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(page)
        self.setAutoFillBackground(paper)
        self.setBackgroundRole(page.backgroundRole())
        for view in page.findChildren(QAbstractItemView):
            view.selectionModel().currentRowChanged.connect(partial(self._follow_cursor, view))

    def _follow_cursor(self, view: QAbstractItemView, *_: object) -> None:
        """A list that is as high as its rows has the page scroll for it."""
        if view.hasFocus() and (page := self.widget()) and view.currentIndex().isValid():
            box = view.visualRect(view.currentIndex())
            self.ensureVisible(0, view.mapTo(page, box.center()).y(), 0, box.height() // 2)


def divider() -> QFrame:
    """A thin line across."""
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
