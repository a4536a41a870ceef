"""The current manuscript and its open problems, above the table."""

import os
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QComboBox, QWidget

from offprint.core.progress import counted
from offprint.core.records.entry_styles import DBLP_STYLE, ENTRY_STYLES
from offprint.session.manuscripts import KeyReport, ManuscriptReport, Place, ProblemKind, Status
from offprint.session.search_text import query
from offprint.ui.manuscripts.follower import Follower
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button, tool
from offprint.ui.widgets.labels import CutLabel, heading, label, named
from offprint.ui.widgets.layouts import column, divider, padded, row
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

_MOST_IN_VIEW = 4


class Issue(NamedTuple):
    """One line of the list: something about a manuscript that its writer should look at."""

    kind: str
    text: str
    place: Place
    key: KeyReport | None = None  # The citation key, if picking a paper would settle it.
    record_key: str = ""  # The paper to look at.
    is_alert: bool = True

    @property
    def where(self) -> str:
        return f"{self.place.file.name}:{self.place.line}" if self.place.line else self.place.file.name


def _nearby(message: str, main: Path) -> str:
    """The message without the manuscript's folder in front of the names of its files."""
    return message.replace(f"{main.parent}{os.sep}", "") if main.parent.name else message


def alerts_of(report: ManuscriptReport) -> int:
    """How many things there are to put right."""
    return sum(issue.is_alert for issue in issues_of(report)) + bool(report.advice)


def issues_of(report: ManuscriptReport, picked: Container[str] = ()) -> list[Issue]:
    """Keys without an entry first; guesses, the `picked` keys and unused entries, which need nothing done, last."""
    issues = []
    for key in report.open_keys:
        has_one_candidate = key.status is Status.AMBIGUOUS and len(key.candidates) == 1
        question = f"is it “{key.candidates[0].title}”? " if has_one_candidate else ""
        text = _nearby(f"{key.key}: {question}{key.reason}", report.main)
        issues.append(Issue(key.status.capitalize(), text, key.places[0], key))
    keys = {key.key: key for key in report.keys}
    doubtful = {problem.key for problem in report.problems if problem.kind is ProblemKind.DOUBTFUL}
    for problem in report.problems:
        about = keys.get(problem.key)
        record_key = problem.better.key if problem.better else about.match if about else ""
        to_settle = about if problem.kind is ProblemKind.DOUBTFUL else None
        text = _nearby(problem.text, report.main)
        issues.append(Issue(problem.kind.capitalize(), text, problem.place, to_settle, record_key))
    for key in report.keys:
        if key.status is Status.ADDED and key.record and key.key in picked:
            issues.append(Issue("Picked", f"{key.key} is “{key.record.title}”", key.places[0], key, is_alert=False))
        elif key.status is Status.GUESSED and key.record and key.key not in doubtful:
            issues.append(
                Issue("Guessed", f"{key.key} is taken for “{key.record.title}”", key.places[0], key, is_alert=False)
            )
    for key in report.keys:
        if key.status is Status.UNUSED:
            issues.append(
                Issue("Unused", f"{key.key} is not cited", key.places[0], record_key=key.match, is_alert=False)
            )
    return issues


_COLUMNS = (
    Column("Kind", lambda issue: issue.kind, 13, tone=lambda issue: "warning" if issue.is_alert else "muted"),
    Column("Problem", lambda issue: issue.text),
    Column("Where", lambda issue: issue.where, 18, tone=lambda _: "muted", tip=lambda issue: str(issue.place)),
)


class ManuscriptPane(QWidget):
    """One line while the user looks elsewhere; the problems too while the table shows the manuscript's papers.

    To settle a key, the search box looks for it, and the user confirms the selected paper.
    """

    def __init__(self, state: State, follower: Follower) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.settling = ""  # The citation key that a paper is being picked for.
        self.picked: set[tuple[Path, str]] = set()  # Manuscripts and keys. Each keeps a line, to put a slip right.
        self._state = state
        self._follower = follower
        self._shown: tuple[Path | None, bool, str] | None = None
        self.name, self.status, self.advice = heading(""), CutLabel(muted=True), label(wrap=True)
        self.pick_button = button("Pick the Paper…", lambda: self._act_on(self.issues.item))
        self.use_button = button("Use the Selected Paper", state.commands.runner("settle_key"), primary=True)
        self.cancel_button = button("Cancel", self.show_papers)
        self.retry_button = button("Try Again", follower.supply_all)
        self.show_button = button("Show Its Papers", self.show_papers)
        self.missing_button = button("What Am I Missing?", lambda: self.show_missing(follower.current))
        self.missing_button.setToolTip("Show papers that are like those it cites, and that it does not cite")
        self.entries = named(QComboBox(), "Style of the entries")
        self.entries.setToolTip("How this manuscript's entries are written. Its .bib file remembers that.")
        for style in ENTRY_STYLES:
            self.entries.addItem(f"{style} entries" if style == DBLP_STYLE else f"{style.capitalize()} entries", style)
        self.entries.activated.connect(self._restyle)
        self.issues = RowsView("Problems of the manuscript", _COLUMNS)
        self.issues.horizontalHeader().hide()
        self.issues.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        stop = tool("Stop writing this manuscript", self._stop, "x")
        buttons = (self.pick_button, self.use_button, self.cancel_button, self.retry_button, self.show_button)
        top = column(
            row(self.name, (self.status, 1), *buttons, self.entries, self.missing_button, stop),
            self.advice,
            gap=theme.TINY,
        )
        self.setLayout(
            column(
                padded(top, theme.SMALL, theme.TINY), padded(column(self.issues), theme.TINY), divider(), gap=theme.NONE
            )
        )
        self.setFocusProxy(self.issues)
        self.issues.opened.connect(self._act_on)
        self.issues.moved.connect(self._enable_picking)
        follower.changed.connect(self._show)
        state.search.text_changed.connect(self._follow_search)
        self._show()

    def _stop(self) -> None:
        self.settling = ""
        self._state.settings.current_manuscript = ""

    def _restyle(self) -> None:
        if path := self._follower.current:
            self._follower.supply(path, entries=self.entries.currentData())

    def show_papers(self) -> None:
        """Go to the papers that the current manuscript cites."""
        self.settling = ""
        if path := self._follower.current:
            self._state.navigation.go(text=f"list:{query.quoted(self._follower.names()[path])}")
        self._show()

    def show_missing(self, path: Path | None) -> None:
        """Go to the papers that are like those a manuscript cites, and that it does not cite."""
        if path:
            self._state.navigation.go(text=query.like_list(self._follower.names()[path]))
            self._state.commands["find"].trigger()  # Else the focus would pass from the hidden button to Stop.

    def _manuscript_in_table(self) -> Path | None:
        if not self._follower.paths:
            return None
        asked = query.lists_asked(self._state.search.text)
        return next((path for path, name in self._follower.names().items() if asked == [name.casefold()]), None)

    def _follow_search(self) -> None:
        if path := self._manuscript_in_table():
            self.settling = ""
            self._state.settings.current_manuscript = str(path)
        if self._shown != (self._follower.current, path is not None, self.settling):
            self._show()

    def _show(self) -> None:
        path, in_table = self._follower.current, self._manuscript_in_table() is not None
        self._shown = path, in_table, self.settling
        self._state.commands.refresh()
        self.setVisible(path is not None)
        if not path:
            return
        report, failure = self._follower.reports.get(path), self._follower.failures.get(path, "")
        issues = issues_of(report, {key for main, key in self.picked if main == path}) if report else []
        self.name.setText(self._follower.names()[path][-40:])
        self.status.setText(self._status(path) if report or failure else "Reading it…")
        advice = failure or (report.advice if report else "")
        self.advice.setText(f"⚠ {_nearby(advice, path)}")
        self.advice.setVisible(bool(advice) and (in_table or bool(failure)))
        self.issues.show_rows(issues, stay=True)
        self.issues.fit(_MOST_IN_VIEW)
        self.issues.setVisible(in_table and bool(issues))
        if not self.issues.item:
            self.issues.selectRow(0)
        self.use_button.setVisible(bool(self.settling))
        self.cancel_button.setVisible(bool(self.settling))
        self.retry_button.setVisible(bool(failure))
        self.show_button.setVisible(not in_table and not self.settling and not failure)
        self.missing_button.setVisible(in_table and bool(self._follower.cited_keys(path)))
        self.entries.setVisible(in_table and bool(report))
        if report:
            self.entries.setCurrentIndex(self.entries.findData(report.entries))
        self.pick_button.setVisible(in_table and any(issue.key for issue in issues))
        self._enable_picking()

    def _status(self, path: Path) -> str:
        if self.settling:
            return f"Which paper is {self.settling}? Search for it, and select it."
        if path in self._follower.failures:
            return ""
        alerts = alerts_of(self._follower.reports[path])
        problems = counted(alerts, "problem") if alerts else "no problems"
        cited = counted(len(self._follower.cited_keys(path)), "paper")
        return f"{cited} cited, {problems}. Ctrl+K copies a cite command."

    def _enable_picking(self) -> None:
        self.pick_button.setEnabled(bool(self.issues.item and self.issues.item.key))

    def _act_on(self, issue: Issue) -> None:
        if issue.key:
            self.settling = issue.key.key
            likeliest = issue.key.record or next(iter(issue.key.candidates), None)
            self._state.navigation.go(text=issue.key.key, key=likeliest.key if likeliest else "")
            self._state.commands["find"].trigger()
        elif issue.record_key:
            self._state.navigation.go(text=f"key:{issue.record_key}", key=issue.record_key)
