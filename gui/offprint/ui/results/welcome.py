"""What a new user is told beneath the sample records."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.labels import heading, label
from offprint.ui.widgets.layouts import column, row


class Welcome(QWidget):
    """Says that the table holds only samples, and offers the ways to get more. Hidden once there is more."""

    def __init__(self, state: State) -> None:
        super().__init__(autoFillBackground=True)
        self._state = state
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.title = heading("These are five sample records")
        advice = "Next, get all of dblp: over 8 million records, about 1 GB to download, then yours to search offline."
        self.get_button = button("Get All of dblp…", state.commands.runner("get_dump"), primary=True)
        add_button = button("Add Files…", state.commands.runner("add_files"))
        parts = self.title, label(advice, muted=True, wrap=True), row(self.get_button, add_button, None)
        self.setLayout(column(*parts, margin=theme.LARGE))
        self.hide()
        state.search.result_changed.connect(self._show_if_needed)

    def _show_if_needed(self) -> None:
        found = self._state.search.found
        self.setVisible(bool(found and found.first_rows and found.library.sources.only_samples))
