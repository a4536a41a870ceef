"""Papers to choose among, when the finder is not sure."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QColor, QPainter

from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.views.choice_list import PaintedList, fill_rounded

_MOST_NAMES = 5


class _Candidate(NamedTuple):
    record: Publication
    checked: bool

    @property
    def label(self) -> str:
        return self.record.marked_title

    @property
    def shown_total(self) -> str:
        return f"{published_in(self.record)} · {byline(self.record, _MOST_NAMES)}"


def published_in(record: Publication) -> str:
    """The venue and year, such as `ICLR 2017`."""
    return f"{record.venue_name} {record.year or ''}".strip()


class CandidateList(PaintedList):
    """Each paper on two lines. A click, Space or Enter picks one; another click or Space takes that back."""

    picked = Signal(object)  # A record, or None.

    def __init__(self) -> None:
        super().__init__("Candidates", paper=True)
        self.row_height = 2 * self.fontMetrics().height() + theme.MEDIUM
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.chosen.connect(self._pick)
        self.opened.connect(self._pick_for_good)

    def show_candidates(self, records: Sequence[Publication], picked: Publication | None) -> None:
        self.show_rows([_Candidate(record, record == picked) for record in records], stay=self.hasFocus())

    def _pick(self, candidate: _Candidate) -> None:
        self.picked.emit(None if candidate.checked else candidate.record)

    def _pick_for_good(self, candidate: _Candidate) -> None:
        self.picked.emit(candidate.record)

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        candidate, scheme, line = self.items.rows[row], theme.scheme(), self.fontMetrics().height()
        if candidate.checked:
            fill_rounded(painter, box, QColor(scheme.selection))
        icon, colour = ("check-circle-fill", scheme.accent) if candidate.checked else ("circle", scheme.muted)
        icons.draw(painter, icon, colour, theme.SMALL, box.center().y())
        first = QRect(line + theme.LARGE, box.top() + theme.ROW_PADDING - 1, box.width() - line - theme.LARGE, line)
        self.paint_texts(painter, first, candidate.label, "")
        self.paint_texts(painter, first.translated(0, line + 2), candidate.shown_total, "", "muted")
