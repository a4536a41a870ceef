"""The head of the page of a venue, an edition or a span of years."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from textwrap import shorten

from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.core.records.names import cited
from offprint.session import Session
from offprint.session.people import search_for
from offprint.session.searches import CITATIONS
from offprint.session.venues import Asked, Link, VenuePage, edition_in_words, venue_asked
from offprint.ui.pages.slot import Head
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.document import Document, Page, toned
from offprint.ui.widgets.layouts import column, padded, row
from offprint.ui.widgets.views.year_chart import YearChart

_CHART_CHARACTERS = 24
_LABEL_CHARACTERS = 13
_TITLES_IN_A_LINE = 3
_SHORTEST_CUT = 32  # Characters of a title.
_BETWEEN = "\xa0· "


class VenueHead(Head):
    """The editions, side events, rising phrases, most cited papers and most frequent authors."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._venue: VenuePage | None = None
        self._credit = ""
        self._opened: set[str] = set()  # The headings of the lines that are shown in full.
        self._written_for = 0  # A width.
        self.heading, self.details = Document("Venue", grows=True), Document("About the venue", grows=True)
        self.chart = YearChart(lines=3)
        self.chart.setFixedWidth(_CHART_CHARACTERS * self.fontMetrics().horizontalAdvance("0"))
        self.chart.years_chosen.connect(self._choose_years)
        self.follow_button = tool("Follow", state.commands["follow"])
        top = row((self.heading, 1), self.chart, column(self.follow_button, None), gap=theme.MEDIUM)
        layout = column(top, self.details, gap=theme.TINY)
        self.setLayout(padded(layout, theme.MEDIUM, theme.SMALL))
        self.setFocusProxy(self.heading)

    def subject_of(self, text: str) -> Asked | str | None:
        """A venue and its years; or bare words, which have a page only to say that their edition is missing."""
        return venue_asked(text) or (text if edition_in_words(text) else None)

    def read(self, library: Session, subject: Asked | str) -> VenuePage | None:
        if isinstance(subject, str) and not library.venues.missing_edition(subject):
            return None
        asked = edition_in_words(subject) if isinstance(subject, str) else subject
        with suppress(OffprintError):  # The table says why it is empty.
            return library.venues.page(*asked) if asked else None
        return None

    def show_page(self, library: Session, page: VenuePage) -> None:
        self._venue, self._credit, self._opened = page, library.sources.counts_credit, set()
        years = {year: {"": papers} for year, papers in page.years.items()}
        self.chart.show_years(years, [(page.year, page.until or page.year)] if page.year else [])
        self._write_heading(page)
        self._write_details()

    def resizeEvent(self, event: object) -> None:
        if self.width() != self._written_for:
            self._write_details()

    def _go(self, search: str) -> None:
        self._state.navigation.go(text=search)

    def _reveal(self, key: str) -> None:
        self._state.navigation.go(self._state.search.text, key)

    def _choose_years(self, first: int, last: int) -> None:
        if venue := self._venue:
            one_edition = venue.search(None if first == venue.year and not venue.until else first)
            self._go(one_edition if first == last else venue.search(first, last))

    def _write_heading(self, venue: VenuePage) -> None:
        page = Page()

        def edition(text: str, year: int | None) -> str:
            papers = venue.years[year] if year else sum(venue.years.values())
            return page.link(text, partial(self._go, venue.search(year)), counted(papers, "paper"))

        missing = toned("The library does not have this edition", "warning")
        steps = [toned(counted(venue.papers, "paper"), "muted") if venue.papers else missing]
        if venue.year:
            steps += [edition(f"‹\xa0{venue.previous}", venue.previous)] if venue.previous else []
            steps += [edition(f"{venue.next}\xa0›", venue.next)] if venue.next else []
            steps.append(edition("All\xa0years", None))
        elif venue.years:
            first, last = min(venue.years), max(venue.years)
            steps += [toned(f"{first}–{last}", "muted")] if first < last else []
            steps.append(edition(f"Latest:\xa0{last}", last))
        self.heading.show_page(f"{toned(venue.title, 'title')}<br>{toned(_BETWEEN, 'muted').join(steps)}", page)

    def _write_details(self) -> None:
        venue, page = self._venue, Page()
        if not venue:
            return
        self._written_for = self.width()
        edition = venue.search(venue.year, venue.until)
        beside = [venue.main_event, *venue.side_events] if venue.main_event else venue.side_events
        authors = [
            Link(cited(each.name), f"{edition} {search_for(each.handle)}", each.papers) for each in venue.authors
        ]
        lines = {
            "Held with": self._links(page, "Held with", beside),
            "Rising": self._links(page, "Rising", venue.rising, f"Rising {venue.rising_period}"),
            "Fading": self._links(page, "Fading", venue.fading, f"Fading {venue.rising_period}"),
            "Most cited": self._most_cited(page, venue.most_cited),
            "Authors": self._links(page, "Authors", authors),
        }
        cells = [
            f"<tr><td nowrap>{toned(heading, 'muted')}</td><td>{line}</td></tr>"
            for heading, line in lines.items()
            if line
        ]
        self.details.setVisible(bool(cells))
        self.details.show_page(f'<table cellspacing="0">{"".join(cells)}</table>', page)

    def _fitting(self, heading: str, texts: Sequence[str], lines: int = 1) -> int:
        """How many of some texts there is room for, with a link to the rest."""
        if heading in self._opened:
            return len(texts)
        metrics = self.fontMetrics()
        width = self.width() - 2 * theme.MEDIUM - _LABEL_CHARACTERS * metrics.horizontalAdvance("0")
        room = width
        for place, text in enumerate(texts):
            needed = metrics.horizontalAdvance(text + _BETWEEN)
            for_link = metrics.horizontalAdvance("more…") if place < len(texts) - 1 else 0
            if lines > 1 and needed > room:
                lines, room = lines - 1, width
            if lines == 1 and needed + for_link > room:
                return max(place, 1)
            room -= needed
        return len(texts)

    def _joined(self, page: Page, heading: str, shown: list[str], total: int) -> str:
        if len(shown) < total:
            shown.append(page.link("more…", partial(self._open, heading), tone="muted"))
        return toned(_BETWEEN, "muted").join(shown)

    def _open(self, heading: str) -> None:
        self._opened.add(heading)
        self._write_details()

    def _links(self, page: Page, heading: str, links: Sequence[Link], tip: str = "") -> str:
        counts = [f"\xa0{link.papers:,}" if link.papers else "" for link in links]
        texts = [link.name + count for link, count in zip(links, counts, strict=True)]
        shown = []
        for link, count in zip(links[: self._fitting(heading, texts, lines=2 if tip else 1)], counts, strict=False):
            name = link.name.replace(" ", "\xa0")
            shown.append(page.link(name, partial(self._go, link.search), tip) + toned(count, "muted"))
        return self._joined(page, heading, shown, len(links))

    def _most_cited(self, page: Page, papers: Sequence[Publication]) -> str:
        longest = max(self.width() // self.fontMetrics().horizontalAdvance("0") // _TITLES_IN_A_LINE, _SHORTEST_CUT)
        names = [_short_title(paper.title, longest) for paper in papers]
        shown = []
        for paper, name in zip(papers[: self._fitting("Most cited", names)], names, strict=False):
            tip = f"{paper.title}\n{counted(paper.citations or 0, 'citation')}. {self._credit}"
            shown.append(page.link(name, partial(self._reveal, paper.key), tip))
        if shown:
            shown.append(page.link("more…", self._sort_by_citations, "List the most cited first", "muted"))
        return toned(_BETWEEN, "muted").join(shown)

    def _sort_by_citations(self) -> None:
        self._state.settings.reverse = False
        self._state.settings.order = CITATIONS


def _short_title(title: str, longest: int) -> str:
    """The name before a colon, or else the first few words."""
    name = title.partition(": ")[0]
    return shorten(name, longest, placeholder="…")
