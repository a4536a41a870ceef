"""Longer work that takes the centre of the window, in a tab of its own."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QPalette
from PySide6.QtWidgets import QWidget


class Sheet(QWidget):
    """A feature opens one with `Navigation.open_sheet`. It stays, with what was chosen in it, until it is closed."""

    closed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__(windowTitle=title, accessibleName=title, autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._tasks: set[asyncio.Task[None]] = set()

    def run_while_open(self, task: asyncio.Task[None]) -> None:
        """Cancel this task when the sheet closes."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def closeEvent(self, event: QCloseEvent) -> None:
        for task in self._tasks:
            task.cancel()
        self.closed.emit()
