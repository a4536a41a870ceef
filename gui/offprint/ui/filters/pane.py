"""Years, venues, areas, authors and types, with live counts. Each only edits the search text."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from offprint.core.records.model import TYPES
from offprint.core.records.text import words
from offprint.session import Session
from offprint.session.people import search_for
from offprint.session.search_text import query
from offprint.session.searches import AuthorCount, Counts, Result
from offprint.ui.filters.areas import AreaFacet
from offprint.ui.filters.facet import Facet
from offprint.ui.filters.venue_choices import VenueChoices
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import caption
from offprint.ui.widgets.layouts import column, holder, padded, row
from offprint.ui.widgets.views.choice_list import Choice
from offprint.ui.widgets.views.year_chart import YearChart

_AUTHORS_TRIED = 300  # Of the papers that have a sought name, the people who are compared with it.


def _top_authors(library: Session, result: Result, sought: str, most: int) -> list[AuthorCount]:
    """The people with most papers in a result, of those whose names have words that begin as the sought ones do."""
    beginnings = words(sought)
    if not beginnings:
        has_close_too = 0 < result.exact < len(result.rows)
        return library.searches.top_authors(library.searches.answer(result.request) if has_close_too else result, most)
    text = query.with_clause(result.request.text, " ".join(f"author:{word.decode()}" for word in beginnings))
    authors = []
    for author in library.searches.top_authors(
        library.searches.answer(replace(result.request, text=text)), _AUTHORS_TRIED
    ):
        if all(any(word.startswith(beginning) for word in words(author.name)) for beginning in beginnings):
            authors.append(author)
    return authors


class FilterPane(QWidget):
    """The filters on the present result."""

    counted = Signal()  # The years, venues and types now belong to it.

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._search = state.search
        self._counted: tuple[Session, Counts] | None = None  # What is shown. Venues' numbers hold in that library only.
        self._counted_text: str | None = None  # The search that those counts are of.
        self.years = YearChart(lines=4)
        self.venues, self.authors = Facet("Venue", 8, "Find a venue"), Facet("Author", 6, "Find an author")
        self.areas, self.types = AreaFacet(state), Facet("Type", 3)
        self.save_area = tool("Save as area…", state.commands.runner("save_area"))
        self.venues.add_link(self.save_area)
        self._chart = holder(column(padded(row(caption("Year")), theme.TINY), self.years, gap=theme.TINY))
        self.setLayout(column(self._chart, self.venues, self.areas, self.authors, self.types, None, margin=theme.SMALL))
        self.setFocusProxy(self.years)
        self.years.years_chosen.connect(self._choose_years)
        self.venues.wanted.connect(self._show_venues)
        self.authors.wanted.connect(lambda: state.tasks.restart(self.authors, self._show_authors))
        self.types.wanted.connect(self._show_types)
        self.venues.chosen.connect(self._toggle_venue)
        self.authors.chosen.connect(self._toggle_author)
        self.types.chosen.connect(self._toggle_type)
        state.search.result_changed.connect(self._follow_result)

    def _asked(self, field: str) -> list[str]:
        return query.values_of(self._search.text, field)

    def _ask(self, field: str, values: list[str]) -> None:
        self._search.set_text(query.with_values(self._search.text, field, values))

    def _follow_result(self) -> None:
        self._state.tasks.cancel(self.authors)
        self._state.tasks.restart(self, self._count)

    async def _count(self) -> None:
        """Count the facets once the rows are on screen: Qt paints before it begins a task."""
        found = self._search.found
        text = found.result.request.text if found else None
        if found and self._counted and self._counted[0] is found.library and text == self._counted_text:
            await asyncio.sleep(SETTLING)  # Recounts come in runs, as while papers are filed one after another.
        self._counted = (found.library, await self._state.tasks.read_rows(found.result.count)) if found else None
        self._counted_text = text
        self._show_years()
        self._show_venues()
        self.areas.show_counts(self._counted[1].areas if self._counted else {})
        self._show_types()
        self.counted.emit()
        # Counting people takes longer than the other facets, so it waits for a pause in the typing.
        delay = SETTLING if self.authors.list.items.rows and found and found.first_rows else 0
        self._state.tasks.restart(self.authors, partial(self._show_authors, delay))

    # Years

    def _show_years(self) -> None:
        counts = self._counted[1].years if self._counted else {}
        spans = [query.year_range(value) for value in self._asked("year")]
        self.years.show_years({year: {"": count} for year, count in counts.items()}, spans)
        self._chart.setVisible(bool(counts))

    def _choose_years(self, first: int, last: int) -> None:
        value = str(first) if first == last else f"{first}-{last}"
        self._ask("year", [] if self._asked("year") == [value] else [value])

    # Venues

    def _show_venues(self) -> None:
        choices: Sequence[Choice] = ()
        if self._counted:
            library, counts = self._counted
            ticked: set[int] = set()
            for value in self._asked("venue"):
                ticked.update(library.searches.venues.named(value).tolist())
            choices = VenueChoices(library.searches.venues, counts.venues, ticked, self.venues.sought, self.venues.rows)
        self.venues.show_choices(choices)
        self.save_area.setVisible(len(self._asked("venue")) > 1)

    def _toggle_venue(self, choice: Choice) -> None:
        if not self._counted:
            return
        venues, number = self._counted[0].searches.venues, int(choice.value)
        values, was_ticked, sizes = [], False, self._counted[1].venues
        for value in self._asked("venue"):
            named = venues.named(value).tolist()
            if number in named:  # One name can stand for several venues; the others stay ticked.
                was_ticked = True
                values += [venues.search_value(other) for other in named if other != number and sizes[other]]
            else:
                values.append(value)
        if not was_ticked:
            values.append(venues.search_value(number))
        self._ask("venue", values)

    # Authors

    async def _show_authors(self, delay: float = 0) -> None:
        await asyncio.sleep(delay)
        found, facet, authors = self._search.found, self.authors, []
        if found and found.first_rows:
            authors = await self._state.tasks.read(
                _top_authors, found.library, found.result, facet.sought, facet.rows + 1
            )
        ticked = self._asked("person")
        choices = []
        for author in authors:
            name = f"{author.name} (several)" if author.pooled else author.name
            choices.append(Choice(name, author.papers, author.handle in ticked, author.handle))
        facet.show_choices(choices)

    def _toggle_author(self, choice: Choice) -> None:
        """Each ticked author narrows the result further, to the papers that all of them wrote."""
        text, handle = self._search.text, str(choice.value)
        asking = []
        for clause in query.parse(text):
            if clause.field == "person" and not clause.negated and handle in [term.value for term in clause.terms]:
                asking.append(clause)
        self._search.set_text(query.without(text, asking) if asking else query.with_clause(text, search_for(handle)))

    # Types

    def _ticked_types(self) -> set[str]:
        return {kind for value in self._asked("type") for kind in query.type_names(value)}

    def _show_types(self) -> None:
        counts = self._counted[1].types if self._counted else {}
        ticked = self._ticked_types()
        kinds = sorted(counts.keys() | ticked, key=lambda kind: (-counts.get(kind, 0), kind))
        if not ticked <= set(kinds[: self.types.rows]):
            kinds.sort(key=lambda kind: kind not in ticked)
        self.types.show_choices([Choice(TYPES[kind], counts.get(kind, 0), kind in ticked, kind) for kind in kinds])

    def _toggle_type(self, choice: Choice) -> None:
        self._ask("type", sorted(self._ticked_types() ^ {str(choice.value)}))
