"""Years, venues, authors and types, with live counts. Each only edits the search text."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from offprint.core.records.model import TYPES
from offprint.session import Session
from offprint.session.people import search_for
from offprint.session.search_text import query
from offprint.session.searches import Counts
from offprint.ui.filters.venue_choices import VenueChoices
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import text_box
from offprint.ui.widgets.labels import caption
from offprint.ui.widgets.layouts import column, holder, padded, row
from offprint.ui.widgets.views.choice_list import Choice, ChoiceList
from offprint.ui.widgets.views.year_chart import YearChart

_FEWEST_ROWS = 3
_USUALLY_IN_VIEW = 5
_MOST_TYPES = 3
_AFTER_PAINTING = 0.002  # Seconds. Qt paints before it runs a timer.
_MOST_AUTHORS = 30


class FilterPane(QWidget):
    """The filters on the present result."""

    counted = Signal()  # The years, venues and types now belong to it.

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._search = state.search
        self._counted: tuple[Session, Counts] | None = None  # What is shown. Venues' numbers hold in that library only.
        self._counted_text: str | None = None  # The search that those counts are of.
        self.years, self.find_box = YearChart(lines=4), text_box("Find a venue", quiet=True)
        self.find_box.setPlaceholderText("Find…")
        self.venues, self.authors, self.types = ChoiceList("Venues"), ChoiceList("Authors"), ChoiceList("Types")
        for choices in (self.venues, self.authors):
            choices.setMinimumHeight(_FEWEST_ROWS * choices.row_height)
        self.types.setFixedHeight(_MOST_TYPES * self.types.row_height)
        layout = column(gap=theme.MEDIUM)
        for heading, content, stretch in (
            (row(caption("Year")), self.years, 0),
            (row(caption("Venue"), (self.find_box, 1), gap=theme.MEDIUM), self.venues, 1),
            (row(caption("Author")), self.authors, 1),
            (row(caption("Type")), self.types, 0),
        ):
            content.setSizePolicy(
                QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored if stretch else QSizePolicy.Policy.Fixed
            )
            layout.addLayout(column(padded(heading, theme.TINY), (content, 1), gap=theme.TINY), stretch)
        self._facets = holder(padded(layout, theme.SMALL, theme.SMALL))
        self.setLayout(column(self._facets))
        self.setFocusProxy(self.years)
        self.years.years_chosen.connect(self._choose_years)
        self.find_box.textChanged.connect(self._show_venues)
        self.find_box.returnPressed.connect(self._tick_first_venue)
        self.venues.chosen.connect(self._toggle_venue)
        self.authors.chosen.connect(self._toggle_author)
        self.types.chosen.connect(self._toggle_type)
        state.search.result_changed.connect(self._follow_result)

    def _asked(self, field: str) -> list[str]:
        return query.values_of(self._search.text, field)

    def _ask(self, field: str, values: list[str]) -> None:
        self._search.set_text(query.with_values(self._search.text, field, values))

    def _follow_result(self) -> None:
        self._state.tasks.restart(self, self._count)

    async def _count(self) -> None:
        """Count the facets once the rows are on screen, so that a key shows its rows as soon as can be."""
        found = self._search.found
        text = found.result.request.text if found else None
        is_recount = found and self._counted and self._counted[0] is found.library and text == self._counted_text
        # Recounts come in runs, as while papers are filed one after another, so they wait for a pause.
        await asyncio.sleep(SETTLING if is_recount else _AFTER_PAINTING)
        self._counted = (found.library, await self._state.tasks.read_rows(found.result.count)) if found else None
        self._counted_text = text
        self._show_years()
        self._show_venues()
        self._show_types()
        has_choices = self.types.items.rows or self.venues.items.rows or self._asked("year") or self.find_box.text()
        self._facets.setVisible(bool(has_choices))
        self.counted.emit()
        await self._show_authors()

    # Years

    def _show_years(self) -> None:
        counts = self._counted[1].years if self._counted else {}
        spans = [query.year_range(value) for value in self._asked("year")]
        self.years.show_years({year: {"": count} for year, count in counts.items()}, spans)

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
            in_view = max(self.venues.rowAt(self.venues.viewport().height() - 1) + 1, _USUALLY_IN_VIEW)
            choices = VenueChoices(library.searches.venues, counts.venues, ticked, self.find_box.text(), in_view)
        self.venues.show_rows(choices, stay=self.venues.hasFocus())

    def _toggle_venue(self, choice: Choice) -> None:
        if not self._counted:
            return
        venues, number = self._counted[0].searches.venues, int(choice.value)
        values, was_ticked = [], False
        for value in self._asked("venue"):
            named = venues.named(value).tolist()
            if number in named:  # One name can stand for several venues; the others stay ticked.
                was_ticked = True
                values += [venues.search_value(other) for other in named if other != number]
            else:
                values.append(value)
        if not was_ticked:
            values.append(venues.search_value(number))
        self._ask("venue", values)

    def _tick_first_venue(self) -> None:
        unticked = next((choice for choice in self.venues.items.rows if not choice.checked), None)
        if self.find_box.text() and unticked:
            self._toggle_venue(unticked)
            self.find_box.clear()

    # Authors

    async def _show_authors(self) -> None:
        """Counting people takes longer than the other facets, so it waits for a pause in the typing."""
        found, authors = self._search.found, []
        if found and found.first_rows:
            await asyncio.sleep(SETTLING if self.authors.items.rows else 0)
            authors = await self._state.tasks.read(found.library.searches.top_authors, found.result, _MOST_AUTHORS)
        ticked = self._asked("person")
        choices = []
        for author in authors:
            name = f"{author.name} (several)" if author.pooled else author.name
            choices.append(Choice(name, author.papers, author.handle in ticked, author.handle))
        self.authors.show_rows(choices, stay=self.authors.hasFocus())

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
        self.types.show_rows(
            [Choice(TYPES[kind], counts.get(kind, 0), kind in ticked, kind) for kind in kinds], stay=True
        )

    def _toggle_type(self, choice: Choice) -> None:
        self._ask("type", sorted(self._ticked_types() ^ {str(choice.value)}))
