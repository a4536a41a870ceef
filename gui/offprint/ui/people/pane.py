"""The page of a person or a venue."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QScrollArea

from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.people.identity import POOLED, Identity, find_person, handle_of, search_for
from offprint.core.people.network import CoauthorMap, coauthor_map
from offprint.core.people.profile import Coauthor, Profile, VenueProfile, Years, profile, venue_profile
from offprint.core.records.identifiers import person_url, venue_url
from offprint.core.records.model import LOCAL, TYPES, Publication
from offprint.core.records.names import cited, homonym_number
from offprint.core.search.engine import Request
from offprint.core.search.query import quoted
from offprint.core.system.progress import counted
from offprint.ui.people.coauthor_map import MapView
from offprint.ui.people.dialogs import ConflictsDialog, PathDialog, ask_to_copy_list
from offprint.ui.state.navigation import PERSON, RECORD, VENUE, Visit
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.labels import heading
from offprint.ui.widgets.layouts import column, holder
from offprint.ui.widgets.rows_model import Column
from offprint.ui.widgets.rows_view import RowsView
from offprint.ui.widgets.year_chart import YearChart, colour_of

_LATEST = 3
_COLUMNS = (
    Column("Name", lambda own: own.name, tone=lambda _: "accent", tip=lambda own: f"Go to {own.name}"),
    Column(
        "Papers", lambda own: f"{own.papers:,}", 8, True, tone=lambda _: "accent", tip=lambda _: "Show these papers"
    ),
    Column("Last", lambda own: str(own.last_year or ""), 7, True, tone=lambda _: "muted"),
)


def _person(library: Library, handle: str) -> tuple[Profile, CoauthorMap, list[Publication]]:
    person = find_person(library, handle)
    own = profile(library, person)
    latest = library.search(Request(search_for(own.identity.handle))).rows.page(0, _LATEST)
    return own, coauthor_map(library, person, own.coauthors), latest


def _section(title: str, lines: list[str], between: str = "<br>") -> str:
    return paragraphs(f"{toned(title, 'heading')}<br>{between.join(lines)}") if lines else ""


def _legend(years: Years) -> str:
    kinds = sorted({kind for counts in years.values() for kind in counts})
    marks = (f'<span style="color: {colour_of(kind)}">■</span>&nbsp;{toned(TYPES[kind], "muted")}' for kind in kinds)
    return paragraphs(" &nbsp;".join(marks))


class AuthorPane(QScrollArea):
    citations_wanted = Signal(str, str)  # Of all that a search finds, in a format.

    def __init__(self, state: State) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Author")
        self._state = state
        self._shown: tuple[str, str, Library | None] = ("", "", None)
        self._clause = ""  # Finds all the papers of the page.
        self._handle = ""
        self.top, self.middle, self.bottom = (Document(name, grows=True) for name in ("Person", "Venues", "Namesakes"))
        self.years, self.map = YearChart(lines=6), MapView()
        self._people_heading, self._map_heading = heading(""), heading("Closest coauthors, by community")
        self.people = RowsView("Coauthors", _COLUMNS)
        parts = (
            self.top,
            self.years,
            self.middle,
            self._people_heading,
            self.people,
            self._map_heading,
            self.map,
            self.bottom,
        )
        self.setWidget(sheet := holder(column(*parts, None, margin=theme.MEDIUM)))
        sheet.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusProxy(self.top)
        self.years.years_chosen.connect(self._filter_years)
        self.map.person_chosen.connect(lambda person: self._follow(person, go=True, narrow=False))
        self.people.chosen.connect(lambda own, place: self._follow(own.number, go=place == 0, narrow=True))
        self.people.opened.connect(lambda own, place: self._follow(own.number, go=place == 0, narrow=True))
        state.navigation.visited.connect(self._load)
        state.library.changed.connect(self._load)
        self._say("No author chosen", "Choose a name in a record, or type one in the search box.")

    @property
    def subject(self) -> tuple[str, str] | None:
        """The kind and handle of the page that was last shown."""
        return self._shown[:2] if self._shown[1] else None

    def _load(self) -> None:
        state, visit = self._state, self._state.navigation.visit
        if visit.kind == RECORD:
            visit = Visit(*self._shown[:2])
        library = state.library.current
        if not visit.handle or (visit.kind, visit.handle, library) == self._shown:
            state.tasks.cancel(self)
            return

        async def load() -> None:
            try:
                if not library:
                    raise OffprintError(state.library.failure)
                if visit.kind == VENUE:
                    self._show_venue(await state.tasks.read(venue_profile, library, visit.handle))
                else:
                    self._show_person(*await state.tasks.read(_person, library, visit.handle))
            except OffprintError as error:
                self._say("Not in the library", str(error))
            if (visit.kind, visit.handle) != self._shown[:2]:
                self.verticalScrollBar().setValue(0)
            self._shown = visit.kind, visit.handle, library

        state.tasks.restart(self, load)

    def _say(self, title: str, detail: str) -> None:
        self._arrange("", {}, "", [], CoauthorMap([], []))
        self.top.show_page(paragraphs(toned(title, "heading"), toned(detail, "muted")))
        for own in (self.middle, self.bottom):
            own.show_page("")

    def _arrange(self, clause: str, years: Years, title: str, people: list[Coauthor], own_map: CoauthorMap) -> None:
        self._clause = clause
        self.years.show_years(years)
        self.years.setVisible(bool(years))
        self._people_heading.setText(title)
        self.people.show_rows(people)
        self.people.fit(8)
        self.map.show_map(own_map)
        for widget in (self._people_heading, self.people):
            widget.setVisible(bool(people))
        for part in (self._map_heading, self.map):
            part.setVisible(len(own_map.nodes) > 2)

    def _narrowing(self, clause: str = "") -> Callable[[], None]:
        return partial(self._state.navigation.go, self._shown_kind(), self._handle, f"{self._clause} {clause}".strip())

    def _shown_kind(self) -> str:
        return VENUE if self._clause.startswith("venue:") else PERSON

    def _filter_years(self, first: int, last: int) -> None:
        self._narrowing(f"year:{first}" if first == last else f"year:{first}-{last}")()

    def _follow(self, person: int, go: bool, narrow: bool) -> None:
        """Go to a person, or narrow the table to the papers that they have on this page, or both."""
        state, library = self._state, self._shown[2]

        async def follow() -> None:
            handle = await state.tasks.read(handle_of, library, person)
            text = f"{self._clause} {search_for(handle)}" if narrow else search_for(handle)
            state.navigation.go(PERSON if go else self._shown_kind(), handle if go else self._handle, text)

        state.tasks.restart("visit", follow)

    def _paper(self, page: Page, record: Publication, text: str) -> str:
        show = partial(self._state.navigation.go, RECORD, text=self._clause, key=record.key)
        return page.link(text, show, record.title)

    def _identity(self, page: Page, who: Identity) -> str:
        links = [page.web_link("dblp", person_url(who.pid, cited(who.name)))]
        links += [page.web_link(f"ORCID {who.orcid}", f"https://orcid.org/{who.orcid}")] if who.orcid else []
        links += [
            page.web_link(url.partition("://")[2].removeprefix("www.").partition("/")[0] or url, url)
            for url in who.links[:3]
        ]
        return paragraphs(
            f"{toned(cited(who.name), 'title')} {toned(homonym_number(who.name), 'muted')}",
            toned(POOLED, "warning") if who.pooled else "",
            toned(f"Also {', '.join(who.other_names)}", "muted") if who.other_names else "",
            "<br>".join(map(escape, who.affiliations[:3])),
            " · ".join(links),
        )

    def _show_person(self, own: Profile, own_map: CoauthorMap, latest: list[Publication]) -> None:
        who = own.identity
        self._handle = who.handle
        self._arrange(
            search_for(who.handle), own.years, counted(len(own.coauthors), "coauthor"), own.coauthors, own_map
        )
        page = Page()
        text = self._identity(page, who)
        places = f" · first author of {own.first:,} and last of {own.last:,}, among {own.ordered:,} in a known order"
        text += paragraphs(
            page.link(counted(own.papers, "publication"), self._narrowing(), "Show them in the table")
            + toned(places * bool(own.ordered), "muted"),
            " · ".join(
                [
                    page.link(
                        "Copy the list…", partial(ask_to_copy_list, self, self._state, self.citations_wanted.emit, who)
                    ),
                    page.link("Conflicts…", lambda: ConflictsDialog(self, self._state, who).show()),
                    page.link("Path to…", lambda: PathDialog(self, self._state, who).show()),
                ]
            ),
        )
        self.top.show_page(text, page)

        page = Page()
        venues = [
            page.link(venue.label, self._narrowing(f"venue:{quoted(venue.value)}"))
            + toned(f"\xa0{venue.papers:,}", "muted")
            for venue in own.venues
        ]
        self.middle.show_page(_legend(own.years) + _section("Venues", venues, " &nbsp; "), page)

        page = Page()
        papers = [
            f"{toned(str(paper.year or ''), 'muted')} {self._paper(page, paper, paper.marked_title[:200])}"
            for paper in latest
        ]
        namesakes = [
            page.link(other.name, partial(self._state.navigation.go, PERSON, other.handle))
            + toned(
                f" {counted(other.papers, 'paper')}, {other.years[0]}–{other.years[1]}: {', '.join(other.venues)}",
                "muted",
            )
            for other in own.namesakes
        ]
        title = counted(own.all_namesakes, "namesake") + ", the most prolific" * (own.all_namesakes > len(namesakes))
        self.bottom.show_page(_section("Latest", papers) + _section(title, namesakes), page)

    def _show_venue(self, own: VenueProfile) -> None:
        venue = own.venue
        self._handle = venue.key
        self._arrange(
            f"venue:{quoted(venue.value)}", own.years, "Most frequent authors", own.authors, CoauthorMap([], [])
        )
        page = Page()
        links = [page.link(counted(venue.papers, "publication"), self._narrowing(), "Show them in the table")]
        links += [] if venue.key.startswith(LOCAL) else [page.web_link(f"{venue.key} on dblp", venue_url(venue.key))]
        self.top.show_page(paragraphs(toned(venue.label, "title"), " · ".join(links)), page)
        self.middle.show_page(_legend(own.years))
        page = Page()
        volumes = [
            f"{toned(str(volume.year or ''), 'muted')} {self._paper(page, volume, volume.marked_title[:200])}"
            for volume in own.volumes
        ]
        if own.all_volumes > len(volumes):
            volumes.append(page.link(f"All {own.all_volumes:,}", self._narrowing("type:proceedings")))
        self.bottom.show_page(_section("Proceedings", volumes), page)
