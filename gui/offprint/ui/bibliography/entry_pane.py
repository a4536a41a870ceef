"""One checked entry: what it was matched to, how it differs, and what to do about it."""

from functools import partial
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.session.checking import Difference, Finding, Problem, Span
from offprint.ui.bibliography.decisions import Decisions
from offprint.ui.widgets import theme
from offprint.ui.widgets.document import Document, paragraphs, toned
from offprint.ui.widgets.labels import caption, label, literal, named
from offprint.ui.widgets.layouts import ScrollingPage, column, holder, padded, row
from offprint.ui.widgets.views.candidates import CandidateList, published_in

_LONGEST = 3_000
_LINES_AROUND = 3


def _marked(spans: list[Span], tone: str) -> str:
    if not spans:
        return toned("(nothing)", "muted")
    return "".join(
        toned(span.text[:_LONGEST], tone) if span.changed else escape(span.text[:_LONGEST]) for span in spans
    )


def _comparison(difference: Difference, with_caution: bool, sides: tuple[str, str] = ("Yours", "Library")) -> str:
    """The entry's text above the library's, with the words marked that differ."""
    words = difference.words
    rows = [(sides[0], _marked(words.old, "removed")), (sides[1], _marked(words.new, "added"))]
    cells = "".join(f"<tr><td nowrap>{toned(side, 'muted')}</td><td>{text}</td></tr>" for side, text in rows)
    caution = paragraphs(toned(difference.caution, "warning")) if with_caution else ""
    return f'<table cellspacing="0">{cells}</table>{caution}'


def _code(text: str) -> str:
    return "".join(f"<div>{toned(line or ' ', 'code')}</div>" for line in text[:_LONGEST].splitlines())


class EntryPane(ScrollingPage):
    """Its ticks and choices go straight to the `Decisions`."""

    decided = Signal()

    def __init__(self, decisions: Decisions) -> None:
        super().__init__("The entry")
        self._decisions = decisions
        self.ticks: dict[Difference, QCheckBox] = {}
        self.candidates: CandidateList | None = None
        self.fill(column())

    def _fill(self, *parts: QWidget) -> None:
        if earlier := self.takeWidget():
            earlier.deleteLater()  # Not at once: one of its widgets may be sending the signal that led here.
        self.fill(column(*parts, None, margin=theme.LARGE))

    def _document(self, name: str, html: str) -> Document:
        document = Document(name, grows=True)
        document.show_page(html)
        return document

    def show_nothing(self) -> None:
        self.ticks, self.candidates = {}, None
        self._fill()

    def show_problem(self, problem: Problem, text: str) -> None:
        """A syntax error, with the lines of the file's `text` around it."""
        self.show_nothing()
        lines = []
        for number, line in enumerate(text.splitlines(), 1):
            if abs(number - problem.line) <= _LINES_AROUND:
                shown = toned(f"{number:>4}  {line[:_LONGEST]}", "code")
                lines.append(
                    f'<div><span class="marked">{shown}</span></div>'
                    if number == problem.line
                    else f"<div>{shown}</div>"
                )
        head = paragraphs(toned(f"Line {problem.line}", "title"), toned(problem.cause, "warning"))
        self._fill(self._document("The error", head + "".join(lines)))

    def show_finding(self, finding: Finding) -> None:
        self.ticks, self.candidates = {}, None
        parts: list[QWidget] = [self._document("The match", self._head(finding))]
        if finding.candidates:
            parts += [caption("Which paper is meant?"), self._candidate_list(finding)]
        elif finding.record and (finding.is_picked or not finding.sure_record):
            parts.append(self._confirming(finding))
        if self._decisions.merge_of(finding):
            parts += [caption("Cited more than once"), self._merging(finding)]
        groups = {
            "Corrections": self._decisions.safe(finding, optional=False),
            "Left to you: yours may be right": finding.left_to_user,
            "Optional additions": [
                change for change in finding.differences if change.optional and change not in finding.fixes
            ],
        }
        if not self._decisions.can_fix:
            groups = {}
            for error in finding.errors:
                html = _comparison(error, error.caution not in ("", finding.remark), ("Reference", "Record"))
                parts += [caption(error.heading), self._document(f"The difference in {error.label}", html)]
        for title, differences in groups.items():
            if differences:
                parts += [caption(title), *(self._difference(finding, difference) for difference in differences)]
        if finding.is_bibtex:
            parts += [caption("As you typed it"), self._document("Your entry", _code(finding.entry.text))]
        self._fill(*parts)
        self._tick_accepted(finding)

    def _head(self, finding: Finding) -> str:
        place = f"page {finding.page}" if finding.page else f"line {finding.line}"
        name = finding.entry.key if finding.is_bibtex else f"Reference {finding.entry.key}"
        parts = [f"{toned(name, 'title')} {toned(place, 'muted')}"]
        if not finding.is_bibtex:
            parts.append(escape(finding.quoted[:_LONGEST]))
        if record := finding.record:
            about = toned(f"{byline(record)} · {published_in(record)}", "muted")
            parts += [toned("The record", "caption"), f"{escape(record.title)}<br>{about}"]
        if finding.remark:
            parts.append(toned(finding.remark, "warning" if finding.is_problem else "muted"))
        if finding.unconfirmed:
            parts.append(toned(f"The record cannot confirm its {' or '.join(finding.unconfirmed)}.", "muted"))
        return paragraphs(*parts)

    def _candidate_list(self, finding: Finding) -> CandidateList:
        def choose(record: Publication | None) -> None:
            self._decisions.choose(finding, next((one for one in finding.candidates if one.record == record), None))
            self.show_finding(self._decisions.current(finding))
            if self.candidates:
                self.candidates.setFocus()
            self.decided.emit()

        self.candidates = CandidateList()
        self.candidates.show_candidates([candidate.record for candidate in finding.candidates], finding.record)
        self.candidates.fit(len(finding.candidates))
        self.candidates.picked.connect(choose)
        return self.candidates

    def _confirming(self, finding: Finding) -> QCheckBox:
        def confirm(confirmed: bool) -> None:
            self._decisions.confirm(finding, confirmed)
            self.decided.emit()

        tick = QCheckBox("Copy and list this record all the same")
        tick.setChecked(finding.is_picked)
        tick.toggled.connect(confirm)
        return tick

    def _merging(self, finding: Finding) -> QWidget:
        decisions, merge = self._decisions, self._decisions.merge_of(finding)
        assert merge
        entries = sorted((merge.kept, *merge.removed), key=lambda entry: entry.start)
        tick, kept, outcome = QCheckBox("Merge them into"), named(QComboBox(), "The entry to keep"), label(wrap=True)
        kept.addItems([f"{entry.key} (line {entry.line})" for entry in entries])
        kept.setCurrentIndex(entries.index(merge.kept))
        tick.setChecked(decisions.is_merged(finding))

        def explain() -> None:
            lost = merge.keeping(entries[kept.currentIndex()]).lost_keys
            outcome.setText(
                f"These keys then go away, so stop citing them: {', '.join(lost)}" if lost else "No key goes away."
            )

        def decide() -> None:
            decisions.merge(finding, tick.isChecked(), entries[kept.currentIndex()])
            explain()
            self.decided.emit()

        explain()
        tick.toggled.connect(decide)
        kept.currentIndexChanged.connect(decide)
        return holder(column(row(tick, (kept, 1)), outcome, gap=theme.TINY))

    def _difference(self, finding: Finding, difference: Difference) -> QWidget:
        said_above = {"", *(shown.caution for shown in self.ticks)}
        html = _comparison(difference, with_caution=difference.caution not in said_above)
        tick = self.ticks[difference] = QCheckBox(literal(difference.field))
        tick.clicked.connect(partial(self._accept, finding, difference))
        comparison = column(self._document(f"The difference in {difference.field}", html))
        return holder(column(tick, padded(comparison, theme.LARGE + 2), gap=theme.TINY))

    def _accept(self, finding: Finding, difference: Difference, _checked: bool = False) -> None:
        self._decisions.accept(finding, [difference], self.ticks[difference].isChecked())
        self._tick_accepted(finding)
        self.decided.emit()

    def _tick_accepted(self, finding: Finding) -> None:
        for difference, tick in self.ticks.items():
            tick.setChecked(difference in self._decisions.accepted(finding))
