"""A part of a pane that folds away, and is remembered as open or shut."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from offprint.ui.state.settings import Settings
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.layouts import column, row


class Fold(QWidget):
    """A heading to click, with `content` beneath it while it is open."""

    toggled = Signal()

    def __init__(self, title: str, content: QWidget, settings: Settings) -> None:
        super().__init__()
        self._title = title
        self._content = content
        self._settings = settings
        self.heading = tool(title, self._toggle)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setLayout(column(row(self.heading, None), content, gap=theme.TINY))
        self._show()

    @property
    def is_open(self) -> bool:
        return self._title in self._settings.unfolded

    def _toggle(self) -> None:
        self._settings.unfolded = sorted(set(self._settings.unfolded) ^ {self._title})
        self._show()
        self.toggled.emit()

    def _show(self) -> None:
        icons.set_icon(self.heading, "caret-down" if self.is_open else "caret-right")
        self.heading.setAccessibleDescription("Open" if self.is_open else "Folded")
        self._content.setVisible(self.is_open)
