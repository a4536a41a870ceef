"""Review a checked bibliography side by side, and save a fixed copy."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QHeaderView, QWidget

from offprint.core.bibliography.findings import NOT_FOUND, OK, TYPE, Difference, Finding, Review
from offprint.core.bibliography.fixing import save_fixed
from offprint.core.errors import OffprintError, explain
from offprint.core.system.progress import counted
from offprint.ui.state.file_choice import ask_where_to_save
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import label
from offprint.ui.widgets.layouts import Splitter, column, holder
from offprint.ui.widgets.rows_model import Column
from offprint.ui.widgets.rows_view import RowsView

_TOGETHER = {
    TYPE,
    "journal",
    "journaltitle",
    "booktitle",
}  # An entry of one type with another's venue would not compile.


class ReviewDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, review: Review) -> None:
        super().__init__(parent, f"Check of {review.file.path.name}")
        self._state, self._review = state, review
        self._accepted: dict[int, set[str]] = {finding.entry.start: set() for finding in review.findings}
        self.findings = RowsView(
            "Entries",
            (
                Column(
                    "Status",
                    lambda own: own.status,
                    15,
                    tone=lambda own: "muted" if own.status == OK else "text",
                    checked=self._whole,
                ),
                Column("Key", lambda own: own.entry.key, 26),
                Column("Title", lambda own: f"[Withdrawn] {own.title}" if own.withdrawn else own.title),
            ),
        )
        self.differences = RowsView(
            "Differences",
            (
                Column("Field", lambda own: own.field, 15, checked=lambda own: own.field in self._fields()),
                Column("Your entry", lambda own: own.theirs or "(none)"),
                Column("The library", lambda own: own.ours or "(none)"),
            ),
        )
        self.differences.setWordWrap(True)
        self.differences.verticalHeader().setSectionResizeMode(
            QHeaderView.ResizeMode.ResizeToContents
        )  # A few rows only.
        self.findings.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        summary = [
            review.summary,
            *map(str, review.problems[:3]),
        ]
        if NOT_FOUND in review.summary and not any(source.large for source in state.library.sources):
            summary.append("Entries are looked for only in your library. File > Get All of dblp would find more.")
        self.remark, self.outcome = label(wrap=True, muted=True), label(wrap=True)
        below = holder(column(self.remark, (self.differences, 1), margin=theme.TINY))
        split = Splitter(Qt.Orientation.Vertical, 0, (self.findings, 250), (below, 250))
        self.save_button = button("&Save a Fixed Copy…", self._ask_to_save)
        for own in (
            button("Accept &All", partial(self.accept_all, True)),
            button("Accept &None", partial(self.accept_all, False)),
            self.save_button,
        ):
            self.buttons.addButton(own, QDialogButtonBox.ButtonRole.ActionRole)
        self.arrange(label("\n".join(summary), wrap=True), (split, 1), self.outcome, characters=120, lines=38)
        self.findings.moved.connect(self._show_finding)
        self.findings.chosen.connect(self._toggle_finding)
        self.differences.chosen.connect(self._toggle_difference)
        self.findings.show_rows(
            sorted(review.findings, key=lambda own: (not own.withdrawn, not own.differences, own.status == OK))
        )
        self.findings.selectRow(0)
        self._show_accepted()

    def _fields(self) -> set[str]:
        return self._accepted[self.findings.item.entry.start] if self.findings.item else set()

    def _whole(self, finding: Finding) -> bool | None:
        return bool(self._accepted[finding.entry.start]) if finding.differences else None

    def _show_finding(self) -> None:
        if finding := self.findings.item:
            match = f"matches {finding.match}" if finding.match else "no match"
            self.remark.setText(f"Line {finding.entry.line}: {match}. {finding.remark}")
            self.differences.show_rows(finding.differences)

    def _show_accepted(self) -> None:
        count = sum(map(bool, self._accepted.values()))
        self.outcome.setText(f"Changes to {counted(count, 'entry', 'entries')} accepted. Your file is not touched.")
        self.save_button.setEnabled(bool(count))
        for view in (self.findings, self.differences):
            view.viewport().update()

    def _toggle_finding(self, finding: Finding, place: int) -> None:
        if place == 0:
            self._accepted[finding.entry.start] = (
                set() if self._whole(finding) else {own.field for own in finding.differences}
            )
            self._show_accepted()

    def _toggle_difference(self, difference: Difference) -> None:
        accepted, fields = self._fields(), _TOGETHER if difference.field in _TOGETHER else {difference.field}
        (accepted.difference_update if difference.field in accepted else accepted.update)(fields)
        self._show_accepted()

    def accept_all(self, accepted: bool) -> None:
        for finding in self._review.findings:
            self._accepted[finding.entry.start] = {own.field for own in finding.fixes if accepted}
        self._show_accepted()

    def _ask_to_save(self) -> None:
        name = f"{self._review.file.path.stem}-fixed.bib"
        ask_where_to_save(self, self._state.settings, "Save a Fixed Copy", name, self.save)

    def save(self, path: Path) -> None:
        accepted = [
            (finding.entry, [own for own in finding.differences if own.field in self._accepted[finding.entry.start]])
            for finding in self._review.findings
        ]

        async def save() -> None:
            try:
                await self._state.tasks.read(save_fixed, self._review.file, accepted, path)
                self.outcome.setText(f"Saved {path}")
            except (OffprintError, OSError) as error:
                self.outcome.setText(f"⚠ {explain(error)}")

        self.run_while_open(self._state.tasks.restart((self, "save"), save))
