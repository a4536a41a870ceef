"""Text boxes and buttons, and opening the browser."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QToolButton

from offprint.core.records.identifiers import is_web_url
from offprint.ui.widgets import icons
from offprint.ui.widgets.labels import named


def text_box(name: str, quiet: bool = False) -> QLineEdit:
    """A line to type in. A `quiet` one has no frame until it is used."""
    box = named(QLineEdit(placeholderText=name), name)
    box.setProperty("quiet", quiet)
    box.setAcceptDrops(False)  # A dropped file is for the window.
    add_clear_button(box, "Clear")
    return box


def add_clear_button(box: QLineEdit, name: str) -> QAction:
    """Give a box a button that shows while it has text. Qt's own takes 50 ms to look for an icon of the system's."""
    clear = QAction(name, box, visible=False)
    icons.set_icon(clear, "x", "muted")
    box.addAction(clear, QLineEdit.ActionPosition.TrailingPosition)
    for clear_button in box.findChildren(QToolButton):
        clear_button.setAccessibleName(name)
    clear.triggered.connect(box.selectAll)
    clear.triggered.connect(box.del_)  # Unlike `clear`, this counts as the user's edit.
    box.textChanged.connect(lambda: clear.setVisible(bool(box.text())))
    return clear


def button(text: str, pressed: Callable[[], object], primary: bool = False) -> QPushButton:
    """A button with words. The `primary` one of a pane is coloured."""
    widget = QPushButton(text, autoDefault=False)
    widget.setProperty("primary", primary)
    widget.clicked.connect(lambda: pressed())
    return widget


def tool(text: str, pressed: Callable[[], object] | QAction | QMenu, icon: str = "") -> QToolButton:
    """A flat button that calls a function, gives a command or opens a menu. With an icon, the text is its tooltip."""
    widget = named(QToolButton(autoRaise=True), text)
    side = widget.fontMetrics().height() + 2
    widget.setIconSize(QSize(side, side))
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
        widget.setProperty("opens", not icon)
    else:
        widget.clicked.connect(lambda: pressed())
    return widget


def outlined(widget: QToolButton) -> QToolButton:
    """The tool button, looking like a push button, with its text beside its icon."""
    widget.setProperty("outlined", True)
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def browse(url: str) -> None:
    """Open an http or https address in the browser, and ignore any other."""
    if is_web_url(url):
        QDesktopServices.openUrl(QUrl(url))
