"""Longer work that takes the centre of the window, in a tab of its own."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QPalette
from PySide6.QtWidgets import QWidget

from offprint.ui.widgets.task_owner import TaskOwner


class Sheet(QWidget, TaskOwner):
    """A feature opens one with `Navigation.open_sheet`. It stays, with what was chosen in it, until it is closed."""

    closed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__(windowTitle=title, accessibleName=title, autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.cancel_tasks()
        self.closed.emit()
