"""Messages, and the progress of long work."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from offprint.ui.state.notices import Notice
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button, tool
from offprint.ui.widgets.labels import CutLabel, label, literal, named, tooltip
from offprint.ui.widgets.layouts import holder, row

_QUIET_MILLISECONDS = 500
_SHOWN_MILLISECONDS = {"done": 5_000, "warning": 15_000, "question": 60_000}
_MOST_LINES, _LONGEST_LINE = 4, 400


class Banner(QWidget):
    """A failure, which stays until it is dismissed."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._accept: Callable[[], object] | None = None
        self.message, self._offer = label(wrap=True), button("", self._take_offer)
        self.message.setMinimumWidth(1)
        self.setLayout(row((self.message, 1), self._offer, tool("Dismiss", self.hide, "x"), margin=theme.SMALL))
        self.hide()
        state.notices.told.connect(self._show)

    def _show(self, notice: Notice) -> None:
        if notice.level == "failure":
            lines = [line[:_LONGEST_LINE] for line in notice.text.splitlines()]
            more = [f"and {len(lines) - _MOST_LINES:,} more"] if len(lines) > _MOST_LINES else []
            self.message.setText("\n".join(lines[:_MOST_LINES] + more))
            self._accept = notice.accept
            self._offer.setText(notice.offer)
            self._offer.setVisible(bool(notice.offer))
            self.show()

    def _take_offer(self) -> None:
        self.hide()
        if self._accept:
            self._accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.scheme().alert))


class StatusBar(QStatusBar):
    """The latest message, for a few seconds; and any job that has taken more than a moment, with Cancel."""

    def __init__(self, state: State) -> None:
        super().__init__(sizeGripEnabled=False)
        self._tasks = state.tasks
        self._accept: Callable[[], object] | None = None
        self.message, self.offer, self.stage = CutLabel(), tool("Offer", self._take_offer), CutLabel()
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedSize(6 * theme.HUGE, theme.TINY)
        self.cancel = tool("Cancel", self._cancel)
        self.progress = holder(row(self._bar, (self.stage, 1), self.cancel))
        line = holder(row(self.offer, (self.message, 1), (self.progress, 2)))
        line.setContentsMargins(theme.SMALL, theme.NONE, theme.SMALL, theme.NONE)
        line.setFixedHeight(self.fontMetrics().height() + theme.SMALL + 2)
        self.addWidget(line, 1)
        self._fading, self._ticking = QTimer(self, singleShot=True), QTimer(self, interval=_QUIET_MILLISECONDS)
        self._fading.timeout.connect(lambda: self._show(Notice("")))
        self._ticking.timeout.connect(self._show_progress)
        state.notices.told.connect(self._show)
        self._tasks.jobs_changed.connect(self._follow_jobs)
        self.offer.setProperty("chip", "link")
        self.offer.hide()
        self.progress.hide()

    def _show(self, notice: Notice) -> None:
        if notice.level != "failure":
            self.message.setText(f"⚠ {notice.text}" if notice.level == "warning" else notice.text)
            self.message.setToolTip(tooltip(notice.text))
            self._accept = notice.accept
            self.offer.setText(literal(notice.offer))
            self.offer.setAccessibleName(notice.offer)
            self.offer.setVisible(bool(notice.offer))
            if notice.text:
                self._fading.start(_SHOWN_MILLISECONDS[notice.level])

    def _take_offer(self) -> None:
        if self._accept:
            self._accept()

    def _follow_jobs(self) -> None:
        if not self._tasks.jobs:
            self._ticking.stop()
            self.progress.hide()
        elif not self._ticking.isActive():
            self._ticking.start()

    def _show_progress(self) -> None:
        if jobs := self._tasks.jobs:
            job = jobs[-1]
            others = f" (and {len(jobs) - 1} more)" if len(jobs) > 1 else ""
            self.stage.setText(job.narrator.line(job.progress) + others)
            self._bar.setRange(0, 0 if job.progress.fraction is None else 1_000)
            self._bar.setValue(int(1_000 * (job.progress.fraction or 0)))
            self.progress.show()

    def _cancel(self) -> None:
        if jobs := self._tasks.jobs:
            jobs[-1].task.cancel()
            self._show(Notice("Cancelled."))
