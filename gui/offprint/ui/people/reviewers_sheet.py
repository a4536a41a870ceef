"""Find reviewers: a topic's authors, without some people and those in conflict with them."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSpinBox

from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.people import Reviewer, Reviewers, Suggested, reviewers_as_csv, search_for
from offprint.session.searches import Request
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button, text_box
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.labels import CutLabel, caption, heading, label, named
from offprint.ui.widgets.layouts import ScrollingPage, Splitter, column, divider, holder, padded, row
from offprint.ui.widgets.sheet import Sheet
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

NamesByHandle = dict[str, str]

_CANDIDATES = 100
_SUGGESTIONS = 6
_LEFT_OUT_IN_VIEW = 6
_HINT = (
    "Name the paper's authors. They and their recent coauthors are left out. Enter adds a name, or several with commas."
)


def _columns(remark: str, tone: str) -> tuple[Column, ...]:
    return (
        Column("Name", lambda person: person.name, 26),
        Column("Papers", lambda person: f"{person.papers:,}", 8, number=True),
        Column("Affiliation", lambda person: person.affiliation),
        Column(remark, lambda person: person.remark, tone=lambda _: tone),
    )


def _look_up(library: Session, texts: list[str]) -> tuple[NamesByHandle, dict[str, str]]:
    """The people whom these texts mean, and what is wrong with each text that does not mean one person."""
    people, complaints = {}, {}
    for text in texts:
        try:
            person = library.people.identity(text)
            people[person.handle] = person.name
        except OffprintError as error:
            complaints[text] = str(error)
    return people, complaints


def _reviewers(library: Session, topic: Request, handles: list[str], years: int) -> Reviewers:
    known, complaints = _look_up(library, handles)
    found = library.people.reviewers(topic, list(known), years, _CANDIDATES)
    return replace(found, warnings=[*complaints.values(), *found.warnings])


class ReviewersSheet(Sheet):
    """Starts from the present search. The user names people on the left, and the table follows."""

    def __init__(self, state: State) -> None:
        super().__init__("Reviewers")
        self._state = state
        self._named: NamesByHandle = {}
        self.topic, self.summary = text_box("Topic, as a search"), CutLabel(muted=True)
        self.topic.setText(state.search.text)
        self.copy_button = button("Copy as CSV", self._copy, primary=True)
        self.name_box, self.complaint = text_box("Add a person"), label(wrap=True)
        suggestion_columns = (
            Column("Name", lambda person: person.name),
            Column("Papers", lambda person: f"{person.papers:,}", 7, number=True, tone=lambda _: "muted"),
        )
        self.suggested = RowsView("People of that name", suggestion_columns, headings=False)
        self.suggested.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.people, self.warnings = Document("People named", grows=True), Document("Warnings", grows=True)
        self.years = named(QSpinBox(minimum=1, maximum=99), "Years")
        self.years.setValue(state.settings.conflict_years)
        self.table = RowsView("Possible reviewers", _columns("To check", "warning"))
        self.left_out = RowsView("Left out", _columns("Why", "muted"))
        self._lay_out()

        self.name_box.textChanged.connect(self._follow_name)
        self.name_box.returnPressed.connect(lambda: self.run_while_open(state.tasks.start(self._add_typed)))
        for signal in (self.suggested.chosen, self.suggested.opened):
            signal.connect(self._add_suggested)
        for view in (self.table, self.left_out):
            view.opened.connect(self._visit)
        for change in (self.topic.textChanged, self.years.valueChanged, state.library.changed):
            change.connect(self._reload)
        self._set_people({})

    def _lay_out(self) -> None:
        side = ScrollingPage("People to stay clear of")
        years = row(label("Coauthors of the last"), self.years, label("years"), None)
        parts = (self.people, self.name_box, self.complaint, self.suggested, years, self.warnings)
        side.fill(column(caption("No conflict with"), *parts, None, margin=theme.LARGE))
        title = padded(row(caption("Left out")), theme.TINY)
        self._left_out_part = holder(column(divider(), title, self.left_out))
        tables = holder(column((self.table, 1), self._left_out_part, gap=theme.NONE))
        bar = row(heading("Reviewers for"), (self.topic, 1), (self.summary, 1), self.copy_button, margin=theme.MEDIUM)
        split = Splitter(Qt.Orientation.Horizontal, 1, (side, 340), (tables, 940))
        self.setLayout(column(bar, divider(), (split, 1), gap=theme.NONE))
        for widget in (self.complaint, self.suggested, self._left_out_part):
            widget.hide()
        self.setFocusProxy(self.name_box if self.topic.text() else self.topic)

    # Naming people

    def _follow_name(self) -> None:
        self.complaint.hide()
        self.run_while_open(self._state.tasks.restart((self, "suggest"), self._suggest))

    async def _suggest(self) -> None:
        if library := self._state.library.current:
            found = await self._state.tasks.read(library.people.suggest, self.name_box.text(), _SUGGESTIONS)
            self.suggested.show_rows(found)
            self.suggested.fit(_SUGGESTIONS)
            self.suggested.setVisible(bool(found))

    async def _add_typed(self) -> None:
        """Add each whole name that was typed, or else the only person whom the words can mean. The rest stays typed."""
        state, typed = self._state, self.name_box.text()
        await state.tasks.finished((self, "suggest"))
        if not state.library.current:
            return
        names = [name.strip() for name in re.split(r"[,;\n]| and ", typed) if name.strip()]
        people, complaints = await state.tasks.read(_look_up, state.library.current, names)
        offered = self.suggested.items.rows
        if people or not offered:
            self._add(people, rest=", ".join(complaints))
            self.complaint.setText("\n".join(complaints.values()))
            self.complaint.setVisible(bool(complaints))
        elif len(offered) == 1:
            self._add_suggested(offered[0])
        else:
            self.suggested.selectRow(0)
            self.suggested.setFocus()

    def _add_suggested(self, person: Suggested) -> None:
        self._add({person.handle: person.name})

    def _add(self, people: NamesByHandle, rest: str = "") -> None:
        self.name_box.setText(rest)
        self.name_box.setFocus()
        self._set_people(self._named | people)

    def _remove(self, handle: str) -> None:
        self._set_people({other: name for other, name in self._named.items() if other != handle})

    def _set_people(self, people: NamesByHandle) -> None:
        self._named = people
        page, lines = Page(), []
        for handle, name in people.items():
            lines.append(f"{toned(name, 'heading')} &nbsp;{page.link('Remove', partial(self._remove, handle))}")
        self.people.show_page(paragraphs(*lines) or toned(_HINT, "muted"), page)
        self._reload()

    # The result

    def _reload(self) -> None:
        self.run_while_open(self._state.tasks.restart((self, "load"), self._load))

    async def _load(self) -> None:
        state, library = self._state, self._state.library.current
        state.settings.conflict_years = self.years.value()
        if not library:
            return
        found = Reviewers([], [], 0, [])
        if self.topic.text().strip():
            topic = replace(state.search.request, text=self.topic.text())
            found = await state.tasks.read_slowly(_reviewers, library, topic, list(self._named), self.years.value())
            top = "the first " if len(found.free) == _CANDIDATES else ""
            authors, papers = counted(len(found.free), "author"), counted(found.papers, "paper")
            self.summary.setText(f"{papers} · {top}{authors} · {len(found.left_out):,} left out")
        else:
            self.summary.setText("Type a topic to see its authors.")
        self.table.show_rows(found.free)
        self.left_out.show_rows(found.left_out)
        for view in (self.table, self.left_out):
            for number, shown in enumerate(view.items.columns[1:], 1):
                view.setColumnHidden(number, not any(map(shown.text, view.items.rows)))
        self.left_out.fit(_LEFT_OUT_IN_VIEW)
        self._left_out_part.setVisible(bool(found.left_out))
        self.warnings.show_page(paragraphs(*(toned(warning, "warning") for warning in found.warnings)))
        self.warnings.setVisible(bool(found.warnings))
        self.copy_button.setEnabled(bool(found.free))

    def _visit(self, person: Reviewer) -> None:
        self._state.navigation.go(f"{search_for(person.handle)} {self.topic.text()}")

    def _copy(self) -> None:
        people = self.table.items.rows
        QGuiApplication.clipboard().setText(reviewers_as_csv(people))
        self._state.notices.tell(f"Copied {counted(len(people), 'possible reviewer')}.")
