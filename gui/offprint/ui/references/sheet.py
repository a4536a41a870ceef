"""A list of references, each beside the paper that it was found to mean."""

from dataclasses import dataclass
from html import escape

from PySide6.QtCore import Qt, Signal

from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.session.citations import label_of
from offprint.session.references import Resolution, Resolved
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.document import Document, paragraphs, toned
from offprint.ui.widgets.labels import CutLabel, heading, literal
from offprint.ui.widgets.layouts import ScrollingPage, Splitter, column, divider, row
from offprint.ui.widgets.sheet import Sheet
from offprint.ui.widgets.views.candidates import CandidateList, published_in
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

FOUND, PICKED, UNSURE, NOT_FOUND = "Found", "Your pick", "Unsure", "Not found"
_TONES = {FOUND: "good", PICKED: "good", UNSURE: "warning", NOT_FOUND: "muted"}
_LONGEST_SHOWN = 1_500


@dataclass
class _Line:
    number: int
    text: str
    resolution: Resolution
    record: Publication | None  # The one that was found, or that the user picked.

    @property
    def status(self) -> str:
        if self.record:
            return FOUND if self.record == self.resolution.record else PICKED
        return NOT_FOUND if self.resolution.verdict == "none" else UNSURE

    @property
    def paper(self) -> str:
        return f"{self.record.marked_title} ({published_in(self.record)})" if self.record else ""


_COLUMNS = (
    Column("", lambda line: f"{line.number} ", 6, number=True, tone=lambda _: "muted"),
    Column("Result", lambda line: line.status, 11, tone=lambda line: _TONES[line.status]),
    Column("Your reference", lambda line: " ".join(line.text.split())),
    Column("Paper", lambda line: line.paper),
)


class ReferenceSheet(Sheet):
    """The user settles the unsure references, and then copies the papers' citations or makes a list of them."""

    citations_wanted = Signal(list)  # Of records.
    list_wanted = Signal(list, str)  # The keys, and a name to propose.

    def __init__(self, state: State, name: str, resolved: list[Resolved]) -> None:
        super().__init__(name)
        self._state = state
        self._lines = [_Line(number, text, found, found.record) for number, (text, found) in enumerate(resolved, 1)]
        self.summary = CutLabel(muted=True)
        self.next_button = button("Next Unsure", self._show_next_unsure)
        self.list_button = button("Make a List…", self._ask_for_list)
        self.copy_button = button("Copy", lambda: self.citations_wanted.emit(self.records), primary=True)
        self.table = RowsView("References", _COLUMNS)
        self.table.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.table.verticalHeader().setDefaultSectionSize(self.table.row_height + theme.ROW_PADDING)
        self.remark, self.candidates = Document("The reference", grows=True), CandidateList()
        side = ScrollingPage("The reference and its candidates")
        side.fill(column(self.remark, self.candidates, None, margin=theme.LARGE))
        title = heading(counted(len(resolved), "reference"))
        bar = row(title, (self.summary, 1), self.next_button, self.list_button, self.copy_button, margin=theme.MEDIUM)
        split = Splitter(Qt.Orientation.Horizontal, 0, (self.table, 800), (side, 480))
        self.setLayout(column(bar, divider(), (split, 1), gap=theme.NONE))
        self.setFocusProxy(self.table)
        self.table.moved.connect(self._show_line)
        self.table.opened.connect(lambda: self.candidates.setFocus())
        self.candidates.picked.connect(self._pick)
        state.settings.changed.connect(self._show_summary)
        self.table.show_rows(self._lines)
        self.table.selectRow(next((line.number - 1 for line in self._lines if line.status == UNSURE), 0))
        self._show_summary()

    @property
    def records(self) -> list[Publication]:
        """Each paper that was found or picked, once, in the order of the list."""
        return list({line.record.key: line.record for line in self._lines if line.record}.values())

    def _show_summary(self) -> None:
        statuses = [line.status for line in self._lines]
        counts = [f"{statuses.count(status):,} {status.lower()}" for status in _TONES if status in statuses]
        self.summary.setText(" · ".join(counts).replace("your pick", "picked"))
        papers = len(self.records)
        self.copy_button.setText(f"Copy {papers:,} as {literal(label_of(self._state.settings.copy_format), 30)}")
        self.copy_button.setEnabled(papers > 0)
        self.list_button.setEnabled(papers > 0)
        self.next_button.setEnabled(UNSURE in statuses)

    def _show_line(self) -> None:
        line: _Line = self.table.item
        resolution = line.resolution
        if resolution.verdict == "found":
            lead, candidates = "The paper", resolution.candidates
        elif resolution.verdict == "unsure":
            lead, candidates = "Pick the one that you mean", resolution.candidates
        else:
            lead, candidates = "The nearest in the library" if resolution.candidates else "", resolution.candidates
        typed = escape(" ".join(line.text.split())[:_LONGEST_SHOWN])
        reason = toned(resolution.reason, "warning") if resolution.reason else ""
        self.remark.show_page(
            paragraphs(toned(f"Reference {line.number}", "caption"), typed, reason, toned(lead, "caption"))
        )
        self.candidates.show_candidates(candidates, line.record)
        self.candidates.fit(len(candidates))

    def _pick(self, record: Publication | None) -> None:
        self.table.item.record = record
        self.table.viewport().update()
        self._show_line()
        self._show_summary()

    def _show_next_unsure(self) -> None:
        here = self.table.item.number
        for line in self._lines[here:] + self._lines[:here]:
            if line.status == UNSURE:
                self.table.selectRow(line.number - 1)
                self.candidates.setFocus()
                return

    def _ask_for_list(self) -> None:
        self.list_wanted.emit([record.key for record in self.records], self.windowTitle().rpartition(".")[0])
