"""Text boxes and buttons, and opening the browser."""

from collections.abc import Callable

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QToolButton

from offprint.core.records.identifiers import is_web_url
from offprint.ui.widgets import icons
from offprint.ui.widgets.labels import named


def text_box(name: str) -> QLineEdit:
    box = named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)
    box.setAcceptDrops(False)  # A dropped file is for the window.
    for clear in box.findChildren(QToolButton):
        clear.setAccessibleName("Clear")
    return box


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.clicked.connect(lambda: pressed())
    return widget


def tool(text: str, pressed: Callable[[], object] | QAction | QMenu, icon: str = "") -> QToolButton:
    """A flat button; with an icon, the text is only its name and tooltip."""
    widget = named(QToolButton(autoRaise=True), text)
    if isinstance(pressed, QAction):
        widget.setDefaultAction(pressed)
        return widget
    widget.setText(text)
    if icon:
        widget.setToolTip(text)
        icons.set_icon(widget, icon)
    if isinstance(pressed, QMenu):
        widget.setMenu(pressed)
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        widget.clicked.connect(lambda: pressed())
    return widget


def browse(url: str) -> None:
    if is_web_url(url):
        QDesktopServices.openUrl(QUrl(url))
