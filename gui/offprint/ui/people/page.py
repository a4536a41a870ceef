"""A person's page: the head above their papers."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.core.records.names import cited, homonym_number
from offprint.session import Session
from offprint.session.people import Identity, Period, Profile, search_for
from offprint.session.search_text import query, quoted, sole_value
from offprint.session.triples import person_iri
from offprint.ui.pages.slot import Head
from offprint.ui.people import text
from offprint.ui.people.conflicts_dialog import ConflictsDialog
from offprint.ui.people.list_dialog import ListDialog
from offprint.ui.people.map_sheet import MapSheet
from offprint.ui.people.path_dialog import PathDialog
from offprint.ui.people.reviewers_sheet import ReviewersSheet
from offprint.ui.people.share_list import ShareList
from offprint.ui.people.topics_view import TopicsView
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import outlined, tool
from offprint.ui.widgets.document import Document, Page
from offprint.ui.widgets.labels import CutLabel, caption
from offprint.ui.widgets.layouts import column, holder, padded, row
from offprint.ui.widgets.views.choice_list import Choice

_ROWS = 5
_NARROWEST_WITH_LISTS, _WIDEST_LIST = 36, 20  # In heights of a line.


class _Person(NamedTuple):
    profile: Profile
    topics: list[Period]
    coauthors: list[Choice]  # The closest, each with their handle.


class PersonPage(Head):
    """Who this is; then their topics, venues and coauthors, each of which narrows their papers."""

    citations_wanted = Signal(str, str)  # Of all that a search finds, in a format.

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._person: _Person | None = None
        self._subject = ""  # How the search names that person.
        self.name, self.facts, self.namesakes = CutLabel(), Document("Person", grows=True), Document("Namesakes", True)
        self.name.setFont(theme.title_font())
        self.topics = TopicsView()
        self.venues, self.coauthors = ShareList("Main venues", False), ShareList("Coauthors", True)
        self.coauthors.setToolTip("Click for the shared papers. The arrow, a double click or Enter goes to the person.")
        self._declare_commands()
        self._lay_out()
        self.topics.chosen.connect(self._narrow)
        self.venues.chosen.connect(lambda choice: self._narrow(f"venue:{quoted(choice.value)}"))
        self.venues.opened.connect(lambda choice: self._narrow(f"venue:{quoted(choice.value)}", stays=True))
        self.coauthors.chosen.connect(lambda choice: self._narrow(search_for(choice.value)))
        self.coauthors.opened.connect(lambda choice: state.navigation.go(search_for(choice.value)))
        state.search.result_changed.connect(self._mark_chosen)

    def _lay_out(self) -> None:
        commands = self._state.commands
        actions = {"Map": "map", "Conflicts": "conflicts", "Path": "path", "Export List": "person_list"}
        buttons = [outlined(tool(words, commands.runner(name))) for words, name in actions.items()]
        self.follow_button = tool("Follow", commands["follow"])
        self._parts = []
        for view in (self.topics, self.venues, self.coauthors):
            heading = padded(row(caption(view.accessibleName())), theme.NONE if view is self.topics else theme.TINY)
            part = holder(column(heading, view, None, gap=theme.TINY))
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._parts.append(part)
        lists = row(*zip(self._parts, (13, 5, 8), strict=True), gap=theme.LARGE)
        lists.addStretch(0)
        for part in self._parts[1:]:
            part.setMaximumWidth(_WIDEST_LIST * self.fontMetrics().height())
        who = column(row((self.name, 1), *buttons, self.follow_button, gap=theme.TINY), self.facts, gap=theme.TINY)
        self.setLayout(padded(column(who, self.namesakes, lists, gap=theme.MEDIUM), theme.MEDIUM, theme.SMALL))
        self.setFocusProxy(self.facts)

    def _declare_commands(self) -> None:
        state = self._state

        def with_person(name: str, label: str, run: Callable[[Identity], object]) -> Command:
            def give() -> None:
                if self._person:
                    run(self._person.profile.identity)

            return Command(name, label, Section.PERSON, give, enabled=self._is_open)

        state.commands.declare(
            with_person(
                "person_list",
                "Export the Author's &List…",
                lambda who: ListDialog(self, state, self.citations_wanted.emit, who).open(),
            ),
            with_person("conflicts", "The Author's C&onflicts…", lambda who: ConflictsDialog(self, state, who).show()),
            with_person("path", "Path to A&nother Author…", lambda who: PathDialog(self, state, who).show()),
            with_person("map", "Coauthor &Map", lambda who: state.navigation.open_sheet(MapSheet(state, who))),
            Command(
                "reviewers",
                "Find Re&viewers",
                Section.REVIEWERS,
                lambda: state.navigation.open_sheet(ReviewersSheet(state)),
            ),
        )

    def _is_open(self) -> bool:
        return bool(self._subject) and self.subject_of(self._state.search.text) == self._subject

    def open_for_typed_name(self) -> None:
        """Go to the page of the person whom the words of the search most likely name, if they name one."""
        state = self._state

        async def visit() -> None:
            await state.search.settled()
            library, typed = state.library.current, state.search.text
            named = await state.tasks.read(library.people.named_in, typed, 1) if library else []
            if named and typed == state.search.text:
                state.navigation.go(search_for(named[0].handle))

        state.tasks.restart("visit", visit)

    # Reading and showing

    def subject_of(self, text: str) -> str | None:
        return sole_value(text, "person") or None

    def read(self, library: Session, subject: str) -> tuple[str, _Person] | None:
        people = library.people
        try:
            profile = people.profile(subject, brief=True)
        except OffprintError:
            return None
        closest = profile.coauthors[:_ROWS]
        coauthors = [Choice(other.name, other.papers, False, people.handle(other.number)) for other in closest]
        return subject, _Person(profile, people.topics(subject), coauthors)

    def show_page(self, library: Session, page: tuple[str, _Person]) -> None:
        self._subject, self._person = page
        profile = self._person.profile
        self.name.setText(f"{cited(profile.identity.name)} {homonym_number(profile.identity.name)}".strip())
        self.namesakes.hide()
        self._show_facts(profile)
        self._mark_chosen()
        self._fit()
        self._state.commands.refresh()
        self._state.tasks.restart(self, partial(self._find_namesakes, library, self._subject))

    def _show_facts(self, profile: Profile) -> None:
        page, navigation = Page(), self._state.navigation
        show_triples = partial(navigation.resource_chosen.emit, person_iri("", profile.identity.handle))
        links = [page.link("Triples", show_triples)]
        if profile.namesakes:
            links.append(page.link(counted(profile.all_namesakes, "namesake"), self._toggle_namesakes))
        self.facts.show_page(text.person_facts(page, profile, self._state, links), page)

    async def _find_namesakes(self, library: Session, name: str) -> None:
        """A common name has hundreds, so they follow the rest of the page."""
        await asyncio.sleep(SETTLING / 2)
        profile, page = await self._state.tasks.read(library.people.profile, name), Page()
        if profile.namesakes:
            self._show_facts(profile)
            self.namesakes.show_page(text.namesakes(page, profile, self._state), page)

    def _toggle_namesakes(self) -> None:
        self.namesakes.setVisible(self.namesakes.isHidden())

    def _fit(self) -> None:
        """Show the parts that have content. Where room is short, the sidebar has the venues and coauthors."""
        topics, venues, coauthors = self._parts
        has_topics = bool(self._person and self._person.topics)
        has_room = not has_topics or self.width() >= _NARROWEST_WITH_LISTS * self.fontMetrics().height()
        topics.setVisible(has_topics)
        venues.setVisible(has_room and bool(self.venues.items.rows))
        coauthors.setVisible(has_room and bool(self.coauthors.items.rows))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    # Narrowing

    def _search_for(self, clauses: str) -> str:
        return f"{search_for(self._subject)} {clauses}".strip()

    def _narrow(self, clauses: str, stays: bool = False) -> None:
        """Show the person's papers that match some clauses; or, unless it `stays`, all again if those are shown."""
        lets_go = not stays and self._state.search.text == self._search_for(clauses)
        self._state.navigation.go(self._search_for("" if lets_go else clauses))

    def _mark_chosen(self) -> None:
        if not self._person or not self._is_open():
            return
        search, profile = self._state.search.text, self._person.profile
        venues = [Choice(venue.label, venue.papers, False, venue.value) for venue in profile.venues[:_ROWS]]
        for view, field, choices in (
            (self.venues, "venue", venues),
            (self.coauthors, "person", self._person.coauthors),
        ):
            asked = query.values_of(search, field)
            marked = [choice._replace(checked=choice.value in asked) for choice in choices]
            if marked != view.items.rows:
                view.show_rows(marked, stay=view.hasFocus())
                view.fit(_ROWS)
        self.topics.show_periods(self._person.topics, query.values_of(search, "title"), self.venues.row_height)
