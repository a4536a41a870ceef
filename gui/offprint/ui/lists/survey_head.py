"""What stands above a survey's papers: how far it is, and the keys that decide."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.surveys import DECISION_COLOURS, DECISIONS, survey_asked
from offprint.ui.lists.surveys import Surveying
from offprint.ui.pages.slot import Head
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.labels import CutLabel
from offprint.ui.widgets.layouts import column, row

_KEYS = "Press 1 to include, 2 to exclude, 3 for maybe, and 0 to take a decision back."


class _Bar(QWidget):
    """A strip in which each decision has its share of the papers."""

    def __init__(self) -> None:
        super().__init__()
        self.shares: list[float] = []
        self.setFixedHeight(theme.TINY)

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, left = theme.scheme(), 0.0
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), scheme.colour("line"))
            for share, colour in zip(self.shares, DECISION_COLOURS, strict=False):
                painter.fillRect(QRectF(left, 0, share * self.width(), self.height()), scheme.list_colour(colour))
                left += share * self.width()


class SurveyHead(Head):
    """Shown while the search is within a survey's undecided papers, or one of its lists."""

    def __init__(self, state: State, surveying: Surveying) -> None:
        super().__init__()
        self._state = state
        self._name = ""
        self.title, self.progress, self._bar, keys = CutLabel(), CutLabel(), _Bar(), CutLabel(muted=True)
        self.title.setFont(theme.heading_font())
        keys.setText(_KEYS)
        add = button("Add a Search…", lambda: surveying.ask_to_add_search(self._name))
        export = button("Export…", lambda: surveying.show_report(self._name))
        self.setLayout(column(row((self.title, 1), add, export), self.progress, self._bar, keys, margin=theme.MEDIUM))
        self.setFocusProxy(add)
        state.library.lists_changed.connect(self._show_progress)
        state.library.changed.connect(self._show_progress)

    def subject_of(self, text: str) -> str | None:
        return survey_asked(self._state.library.lists, text) or None

    def read(self, library: Session, subject: str) -> str:
        return subject

    def show_page(self, library: Session, page: str) -> None:
        self._name = page
        self._show_progress()

    def _show_progress(self) -> None:
        if screening := self._state.library.work.screenings.get(self._name):
            text = str(screening)
            if screening.conflicts:
                text += f"  ·  {counted(len(screening.conflicts), 'paper')} in two lists, to decide again"
            self.title.setText(self._name)
            self.progress.setText(text)
            self._bar.shares = [len(screening.keys(made)) / max(len(screening.decisions), 1) for made in DECISIONS]
            self._bar.update()
