"""The page of a person or a venue."""

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from offprint.core.errors import OffprintError
from offprint.session import Session
from offprint.session.people import Coauthor, Identity, Profile, VenueProfile, Years, search_for
from offprint.session.search_text import quoted, year_range
from offprint.ui.people import text
from offprint.ui.people.conflicts_dialog import ConflictsDialog
from offprint.ui.people.list_dialog import ListDialog
from offprint.ui.people.map_sheet import MapSheet
from offprint.ui.people.map_view import MapView
from offprint.ui.people.path_dialog import PathDialog
from offprint.ui.people.reviewers_sheet import ReviewersSheet
from offprint.ui.people.share_list import Shares
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.navigation import PERSON, RECORD, VENUE
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button, tool
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.labels import caption
from offprint.ui.widgets.layouts import ScrollingPage, column, holder, row
from offprint.ui.widgets.views.choice_list import Choice
from offprint.ui.widgets.views.year_chart import YearChart

_ON_SMALL_MAP = 14
_FEWEST_ON_MAP = 3


def _choices(people: list[Coauthor]) -> list[Choice]:
    return [Choice(person.name, person.papers, False, person.number) for person in people]


class AuthorPane(ScrollingPage):
    """Who this is; then their years, venues and coauthors, each of which filters the table."""

    citations_wanted = Signal(str, str)  # Of all that a search finds, in a format.

    def __init__(self, state: State, follow: QWidget) -> None:
        """`follow` is the button that follows the person or venue."""
        super().__init__("Author")
        self._follow = follow
        self.subject: tuple[str, str] | None = None  # The kind and handle of the page that was last shown.
        self._state = state
        self._library: Session | None = None  # That the page was read from.
        self._profile: Profile | None = None
        self._clause = ""  # Finds all the papers of the page.
        self._filters: dict[str, str] = {}  # The clause chosen here for the year, the venue and a person.
        self.head, self.legend, self.foot = (Document(name, grows=True) for name in ("Person", "Legend", "Namesakes"))
        self.years, self.map = YearChart(lines=6), MapView()
        self.venues, self.people = Shares("Venues", 5), Shares("Coauthors", 8, lead_on=True)
        self.people.list.setToolTip("Click to filter. The arrow, a double click or Enter goes to the person.")
        self._declare_commands()
        give = state.commands.runner
        buttons = (
            button("Export List", give("person_list")),
            button("Conflicts", give("conflicts")),
            button("Path", give("path")),
        )
        self._buttons = holder(row(*buttons, None, gap=theme.TINY))
        self._chart = holder(column(caption("Years"), self.years, self.legend, gap=theme.TINY))
        enlarge = tool("Open the map large", give("map"), "arrows-out-simple")
        self._small_map = holder(column(row(caption("Who writes with whom"), None, enlarge), self.map, gap=theme.TINY))
        top = column(row((self.head, 1), column(follow, None), gap=theme.TINY), self._buttons)
        parts = (top, self._chart, self.venues, self.people, self._small_map, self.foot)
        self.fill(column(*parts, None, margin=theme.LARGE, gap=theme.LARGE))
        self.setFocusProxy(self.head)

        self.years.years_chosen.connect(self._filter_years)
        self.venues.chosen.connect(self._filter_venue)
        self.people.chosen.connect(lambda choice: state.tasks.restart("visit", partial(self._filter_person, choice)))
        self.people.list.opened.connect(lambda choice: self._visit(choice.value))
        self.map.person_chosen.connect(self._visit)
        state.navigation.visited.connect(self._load)
        state.library.changed.connect(self._load)
        state.search.text_changed.connect(self._follow_search)
        self._say("No author chosen", "Choose a name in a record, or type one in the search box.")

    def _declare_commands(self) -> None:
        state = self._state

        def with_person(name: str, label: str, run: Callable[[Identity], object]) -> Command:
            def give() -> None:
                if self._profile:
                    run(self._profile.identity)

            return Command(name, label, Section.PERSON, give, enabled=lambda: self._profile is not None)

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

    # Reading and showing

    def _load(self) -> None:
        state, visit, library = self._state, self._state.navigation.visit, self._state.library.current
        subject = self.subject if visit.kind == RECORD else (visit.kind, visit.handle)
        if not subject or not subject[1] or (subject, library) == (self.subject, self._library):
            state.tasks.cancel(self)
            return
        kind, handle = subject

        async def load() -> None:
            try:
                if not library:
                    raise OffprintError(state.library.failure)
                if kind == VENUE:
                    self._show_venue(await state.tasks.read(library.people.venue, handle))
                else:
                    self._show_person(
                        library, await state.tasks.read(partial(library.people.profile, brief=True), handle)
                    )
            except OffprintError as error:
                self._say("Not in the library", str(error))
            if subject != self.subject:
                self.verticalScrollBar().setValue(0)
            self.subject, self._library = subject, library

        state.tasks.restart(self, load)

    def _arrange(self, clause: str, years: Years, person: Profile | None) -> None:
        self._clause, self._filters, self._profile = clause, {}, person
        self._state.tasks.cancel(self.map)
        self._state.commands.refresh()
        self._buttons.setVisible(person is not None)
        self._follow.setVisible(bool(clause))
        self._small_map.hide()
        self.years.show_years(years)
        self.legend.show_page(text.legend(years))
        self._chart.setVisible(bool(years))

    def _say(self, title: str, detail: str) -> None:
        self._arrange("", {}, None)
        self.head.show_page(paragraphs(toned(title, "heading"), toned(detail, "muted")))
        self.venues.show_choices([])
        self.people.show_choices([])
        self.foot.show_page("")

    def _show_person(self, library: Session, person: Profile) -> None:
        state, page = self._state, Page()
        self._arrange(search_for(person.identity.handle), person.years, person)
        self.head.show_page(text.person_head(page, person, state), page)
        self.venues.show_choices([Choice(venue.label, venue.papers, False, venue.value) for venue in person.venues])
        self.people.caption.setText("Coauthors")
        self.people.show_choices(_choices(person.coauthors))
        self.foot.show_page("")
        state.tasks.restart(self.map, partial(self._show_rest, library, person.identity.handle))

    async def _show_rest(self, library: Session, handle: str) -> None:
        """All coauthors, their map and the namesakes, which stand below what is in view at first."""
        state, page = self._state, Page()
        await asyncio.sleep(SETTLING / 2)
        person = await state.tasks.read(library.people.profile, handle)
        self.people.caption.setText(f"Coauthors ({len(person.coauthors):,})")
        self.people.extend(_choices(person.coauthors))
        self.foot.show_page(text.namesakes(page, person, state), page)
        if len(person.coauthors) >= _FEWEST_ON_MAP:
            self.map.show_map(
                await state.tasks.read(library.people.coauthor_map, handle, person.coauthors[:_ON_SMALL_MAP])
            )
            self._small_map.show()

    def _show_venue(self, venue: VenueProfile) -> None:
        page = Page()
        self._arrange(f"venue:{quoted(venue.venue.value)}", venue.years, None)
        self.head.show_page(text.venue_head(page, venue), page)
        self.venues.show_choices([])
        self.people.caption.setText("Most frequent authors")
        self.people.show_choices(_choices(venue.authors))
        self.foot.show_page(text.volumes(page, venue, self._state.navigation), page)

    # Filtering

    def _search_text(self) -> str:
        return " ".join([self._clause, *self._filters.values()])

    def _toggle_filter(self, field: str, clause: str) -> bool:
        """Narrow the table to the page's papers that match `clause` too, or stop doing so. Returns whether it does."""
        is_on = self._filters.pop(field, None) != clause
        if is_on:
            self._filters[field] = clause
        if self.subject:
            self._state.navigation.go(*self.subject, text=self._search_text())
        return is_on

    def _follow_search(self, search: str) -> None:
        if self._filters and search != self._search_text():
            self._filters = {}
            self.years.choose([])
            self.venues.check(None)
            self.people.check(None)

    def _filter_years(self, first: int, last: int) -> None:
        value = str(first) if first == last else f"{first}-{last}"
        self.years.choose([year_range(value)] if self._toggle_filter("year", f"year:{value}") else [])

    def _filter_venue(self, choice: Choice) -> None:
        is_on = self._toggle_filter("venue", f"venue:{quoted(str(choice.value))}")
        self.venues.check(choice.value if is_on else None)

    async def _handle_of(self, person: int) -> str:
        """A person's number holds only in the snapshot that the page was read from."""
        assert self._library
        return await self._state.tasks.read(self._library.people.handle, person)

    async def _filter_person(self, choice: Choice) -> None:
        handle = await self._handle_of(int(choice.value))
        self.people.check(choice.value if self._toggle_filter("person", search_for(handle)) else None)

    def _visit(self, person: int) -> None:
        state = self._state

        async def visit() -> None:
            handle = await self._handle_of(person)
            state.navigation.go(PERSON, handle, search_for(handle))

        state.tasks.restart("visit", visit)
