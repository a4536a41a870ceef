"""The checked references of any input, the problems first."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QTabBar

from offprint.core.progress import counted
from offprint.session.checking import (
    AMBIGUOUS,
    DIFFERS,
    DUPLICATE,
    HELD,
    NOT_FOUND,
    NOT_HELD,
    OK,
    OUTSIDE,
    PUBLISHED,
    STATUSES,
    WITHDRAWN,
    Finding,
    Problem,
    Review,
    report,
)
from offprint.session.citations import label_of
from offprint.ui.bibliography.decisions import Decisions
from offprint.ui.bibliography.entry_pane import EntryPane
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button, outlined, tool
from offprint.ui.widgets.labels import label, literal, named
from offprint.ui.widgets.layouts import Splitter, column, divider, holder, padded, row
from offprint.ui.widgets.menus import entry, live_menu
from offprint.ui.widgets.sheet import Sheet
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

ALL, SYNTAX = "all", "syntax"
_NAMES = {
    ALL: "All", DIFFERS: "Differs", PUBLISHED: "Published", DUPLICATE: "Duplicate", AMBIGUOUS: "Ambiguous",
    NOT_FOUND: "Not found", OK: "OK", SYNTAX: "Syntax", WITHDRAWN: "Withdrawn",
}  # fmt: skip
_SCOPES = {HELD: "Not in its volume", NOT_HELD: "Library may lack it", OUTSIDE: "Outside dblp"}
_MOST_KEYS_NAMED = 12
_PROBLEM_COLUMNS = (
    Column("Line", lambda problem: str(problem.line), 7, number=True),
    Column(
        "What is wrong", lambda problem: problem.cause, tone=lambda problem: "text" if problem.warning else "warning"
    ),
)


def _tone_of(finding: Finding) -> str:
    return "warning" if finding.is_problem else "good" if finding.status == OK else "muted"


def _errors_in(finding: Finding) -> str:
    if finding.status == NOT_FOUND:
        return _SCOPES.get(finding.scope, "Not read" if finding.page else "No entry")
    if not finding.is_bibtex:
        return ", ".join(error.heading for error in finding.errors)
    left = finding.left_to_user
    errors = [difference for difference in finding.differences if not difference.optional]
    kinds = dict.fromkeys(f"{error.kind}?" if error in left else error.kind for error in errors)
    return ", ".join(kinds)


class CheckSheet(Sheet):
    """The references of one input by status, beside the current one's record. The input is never changed."""

    citations_wanted = Signal(list)  # Of records.
    list_wanted = Signal(list, str)  # The keys, and a name to propose.

    def __init__(self, state: State, name: str, review: Review) -> None:
        super().__init__(name)
        self._state, self._review = state, review
        self.decisions = Decisions(review)
        self.tabs = named(QTabBar(expanding=False), "Which entries to show")
        self.table, self.pane = RowsView("Entries", ()), EntryPane(self.decisions)
        self.table.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.table.verticalHeader().setDefaultSectionSize(self.table.row_height + theme.ROW_PADDING)
        self.accept_menu = live_menu("Accept", self, self._fill_accept_menu)
        self.save_button = button(
            "Save a Fixed Copy…" if review.file else "Export a .bib…", self._ask_to_save, primary=True
        )
        self.outcome = label(wrap=True)
        accept_button = outlined(tool("Accept", self.accept_menu))
        accept_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.report_button = button("Copy Report", self._copy_report)
        self.list_button = button("Make a List…", self._ask_for_list)
        self.copy_button = button("Copy", lambda: self.citations_wanted.emit(self.decisions.records))
        foot = row(
            (self.outcome, 1), self.report_button, self.list_button, self.copy_button, accept_button, self.save_button
        )
        split = Splitter(
            Qt.Orientation.Horizontal,
            0,
            (holder(padded(column(self.table), theme.SMALL), paper=True), 720),
            (self.pane, 560),
        )
        parts = (row(self.tabs, None), divider(), (split, 1), divider(), padded(foot, theme.MEDIUM, theme.SMALL))
        self.setLayout(column(*parts, gap=theme.NONE))
        self.setFocusProxy(self.table)
        accept_button.setVisible(self.decisions.can_fix)

        counts = Counter(finding.status for finding in review.findings)
        counts.update({ALL: len(review.findings), SYNTAX: len(review.problems)})
        for status in (ALL, *STATUSES, SYNTAX):
            if counts[status]:
                self.tabs.setTabData(self.tabs.addTab(f"{_NAMES[status]}  {counts[status]:,}"), status)
        self.tabs.currentChanged.connect(self._show_entries)
        self.table.moved.connect(self._show_current)
        self.table.chosen.connect(self._toggle)
        self.table.opened.connect(lambda: self.pane.focusNextChild())
        self.pane.decided.connect(self._show_outcome)
        state.settings.changed.connect(self._show_outcome)
        self._show_entries()
        self._show_outcome()

    def _entry_columns(self) -> list[Column]:
        """The table keeps the findings as they first were, so that an entry stays in its place when it is settled."""
        now = self.decisions.current
        has_keys = any(len(finding.entry.key) > 4 or finding.is_bibtex for finding in self._review.findings)
        return [
            Column(
                "Status",
                lambda finding: _NAMES[now(finding).status],
                15,
                tone=lambda finding: _tone_of(now(finding)),
                checked=self._tick_of,
            ),
            Column("Key" if has_keys else "No.", lambda finding: finding.entry.key, 20 if has_keys else 7),
            Column("Title", lambda finding: finding.title),
            Column("Why", lambda finding: _errors_in(now(finding)), 20, tone=lambda _: "muted"),
        ]

    def _tick_of(self, finding: Finding) -> bool | None:
        """None, for no tick box, if there is nothing to accept."""
        if not self.decisions.can_fix:
            return None
        finding = self.decisions.current(finding)
        can_change = finding.fixes or (finding.status == DUPLICATE and self.decisions.merge_of(finding))
        return self.decisions.changes(finding) if can_change or self.decisions.changes(finding) else None

    def _show_entries(self) -> None:
        status = self.tabs.tabData(self.tabs.currentIndex())
        if status == SYNTAX:
            self.table.show_rows(self._review.problems, _PROBLEM_COLUMNS)
        else:
            findings = [finding for finding in self._review.problems_first if status in (ALL, finding.status)]
            self.table.show_rows(findings, self._entry_columns())
        self.table.selectRow(0)

    def _show_current(self) -> None:
        item = self.table.item
        if isinstance(item, Problem):
            self.pane.show_problem(item, self._review.file.text if self._review.file else "")
        elif item:
            self.pane.show_finding(self.decisions.current(item))
        else:
            self.pane.show_nothing()

    def _toggle(self, item: Finding | Problem, column: int) -> None:
        if column != 0 or isinstance(item, Problem) or self._tick_of(item) is None:
            return
        decisions, finding = self.decisions, self.decisions.current(item)
        accepting = not decisions.changes(finding)
        decisions.accept(finding, finding.fixes if accepting else finding.differences, accepting)
        if decisions.merge_of(finding) and (finding.status == DUPLICATE or not accepting):
            decisions.merge(finding, accepting)
        self._show_all_again()

    def _fill_accept_menu(self, menu: QMenu) -> None:
        decisions = self.decisions

        def offer(text: str, decide: Callable[[], None]) -> None:
            entry(menu, text, decide).triggered.connect(self._show_all_again)

        for optional, title in ((False, "Corrections"), (True, "Optional Additions")):
            kinds: Counter[str] = Counter()
            for finding in decisions.findings:
                kinds.update({difference.kind for difference in decisions.safe(finding, optional)})
            if kinds:
                offer(f"All {title}", partial(decisions.accept_kind, optional))
                for kind, entries in kinds.most_common():
                    text = f"    {title}: {kind} ({counted(entries, 'entry', 'entries')})"
                    offer(text, partial(decisions.accept_kind, optional, kind))
                menu.addSeparator()
        if decisions.has_duplicates:
            offer("Merge All Duplicates", decisions.merge_all)
        offer("Nothing", decisions.clear)

    def _show_all_again(self) -> None:
        self._show_current()
        self._show_outcome()

    def _show_outcome(self) -> None:
        changed = sum(map(self.decisions.changes, self.decisions.findings))
        lost = [key for merge in self.decisions.merges for key in merge.lost_keys]
        if not self.decisions.can_fix:
            findings = self.decisions.findings
            text = f"{sum(finding.agrees for finding in findings):,} of {len(findings):,} agree with their record."
            if unchecked := sum(map(len, self.decisions.review.unchecked.values())):
                text += f" {unchecked:,} could not be checked against this library."
        elif changed:
            text = f"The copy will change {counted(changed, 'entry', 'entries')}."
        else:
            text = "Tick the changes that you want. They go to a copy; your file is not touched."
        if lost:
            more = f" and {len(lost) - _MOST_KEYS_NAMED:,} more" if len(lost) > _MOST_KEYS_NAMED else ""
            text += f" These keys go away: {', '.join(lost[:_MOST_KEYS_NAMED])}{more}."
        if self.decisions.can_fix and (left := sum(map(self._has_open_question, self.decisions.findings))):
            text += f" Differences marked “?” are left to you, in {counted(left, 'entry', 'entries')}."
        if errors := sum(not problem.warning for problem in self._review.problems):
            text += f" The file has {counted(errors, 'syntax error')}."
        has_dblp = any(source.large for source in self._state.library.sources)
        if not changed and not has_dblp and any(finding.status == NOT_FOUND for finding in self._review.findings):
            text += " Entries are looked for only in your library; File > Get All of dblp would find more."
        self.outcome.setText(text)
        self.save_button.setEnabled(bool(changed) or not self.decisions.can_fix)
        papers = len(self.decisions.records)
        self.copy_button.setText(f"Copy {papers:,} as {literal(label_of(self._state.settings.copy_format), 30)}")
        self.copy_button.setEnabled(papers > 0)
        self.list_button.setEnabled(papers > 0)
        self.table.viewport().update()

    def _has_open_question(self, finding: Finding) -> bool:
        return any(difference not in self.decisions.accepted(finding) for difference in finding.left_to_user)

    def _copy_report(self) -> None:
        QGuiApplication.clipboard().setText(report(self.decisions.review))
        self._state.notices.tell("Copied the report.")

    def _ask_for_list(self) -> None:
        self.list_wanted.emit([record.key for record in self.decisions.records], self.windowTitle().rpartition(".")[0])

    def _ask_to_save(self) -> None:
        stem = self.windowTitle().rpartition(".")[0] or "references"
        title, name = (
            ("Save a Fixed Copy", f"{stem}-fixed.bib") if self._review.file else ("Export", f"{stem}-checked.bib")
        )
        ask_where_to_save(self, self._state.settings, title, name, self._save)

    def _save(self, path: Path) -> None:
        state, decisions = self._state, self.decisions

        async def save() -> None:
            if decisions.can_fix:
                await state.tasks.write(decisions.saver(path))
                state.notices.tell(f"Saved the fixed copy as {path.name}.")
            else:
                sure, kept = await state.tasks.write(partial(state.session.save_bibliography, decisions.review, path))
                state.notices.tell(f"Saved {path.name}: {sure:,} from their records, and {kept:,} kept as stated.")

        state.tasks.start(save)
