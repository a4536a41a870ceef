"""Show each failure in the window, and keep the unexpected ones in a log."""

import logging
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from offprint.core.errors import OffprintError, explain
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State

log = logging.getLogger("offprint")


class Failures:
    """Hears of every task that fails."""

    def __init__(self, state: State, log_file: Path) -> None:
        self._notices = state.notices
        self._log_file = log_file
        state.tasks.failed.connect(self.report)
        state.commands.declare(Command("log", "Show the &Log File", Section.ABOUT, self._show_log))

    def report(self, error: BaseException) -> None:
        """Tell a failure that the user can mend as it is, and any other calmly, with the details in the log."""
        if isinstance(error, OffprintError | OSError):
            self._notices.tell(explain(error), "failure")
        else:
            log.error("Unexpected error", exc_info=error)
            text = f"{explain(error)} Your library is safe. The details are in {self._log_file}."
            self._notices.tell(text, "failure", "Show the Log", self._show_log)

    def _show_log(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._log_file))
