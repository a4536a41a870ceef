"""Years, venues, types and lists, with live counts. Each only edits the search text."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from offprint.core.library.library import Library
from offprint.core.records.model import TYPES
from offprint.core.search import query
from offprint.core.storage.arrays import Array
from offprint.ui.filters.choice_list import Choice, ChoiceList
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import text_box
from offprint.ui.widgets.labels import heading
from offprint.ui.widgets.layouts import column
from offprint.ui.widgets.year_chart import YearChart

_IN_VIEW = 6  # A ticked venue further down than this moves to the top.


class _VenueChoices(Sequence[Choice]):
    """Makes only the choices that are drawn, of up to tens of thousands."""

    def __init__(self, library: Library, counts: Array, ticked: set[int], sought: str) -> None:
        venues = library.venues
        self._venues, self._counts, self._ticked = venues, counts, ticked
        order = np.flatnonzero((counts > 0) & venues.containing(sought))
        order = order[np.argsort(-counts[order], kind="stable")]
        first = sorted({*ticked, *venues.named(sought.strip()).tolist()} - {*order[:_IN_VIEW].tolist()})
        self._order = np.concatenate([np.array(first, np.intp), order[~np.isin(order, first)]]).tolist()

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, place: int) -> Choice:  # type: ignore[override]
        number = self._order[place]
        return Choice(self._venues.label(number), int(self._counts[number]), number in self._ticked, number)


class FilterPane(QWidget):
    list_menu_wanted = Signal(str, bool, QPoint)  # The name, whether it is a saved search, and where.

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.years, self.find_box = YearChart(lines=5), text_box("Find a venue")
        self.venues, self.types, self.lists = ChoiceList("Venues"), ChoiceList("Types"), ChoiceList("Lists")
        self._lists_heading = heading("Lists")
        self.setLayout(
            column(
                *(heading("Year"), self.years, heading("Venue"), self.find_box, (self.venues, 1)),
                *(heading("Type"), self.types, self._lists_heading, self.lists),
                margin=theme.SMALL,
            )
        )
        self.setFocusProxy(self.years)
        self.years.years_chosen.connect(self._choose_years)
        self.find_box.textChanged.connect(self._show_venues)
        self.find_box.returnPressed.connect(self._tick_first_venue)
        for view, toggle in (
            (self.venues, self._toggle_venue),
            (self.types, self._toggle_type),
            (self.lists, self._toggle_list),
        ):
            view.chosen.connect(toggle)
        self.lists.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.lists.customContextMenuRequested.connect(self._ask_for_list_menu)
        state.search.result_changed.connect(self._show_result)
        state.library.lists_changed.connect(self._show_lists)
        self._show_result()

    def _asked(self, field: str) -> list[str]:
        return query.values_of(self._state.search.text, field)

    def _ask(self, field: str, values: list[str]) -> None:
        self._state.search.set_text(query.with_values(self._state.search.text, field, values))

    def _show_result(self) -> None:
        found = self._state.search.found
        years, counts = (found.counts.years, found.counts.types) if found else ({}, {})
        self.years.show_years(
            {year: {"": n} for year, n in years.items()}, list(map(query.year_range, self._asked("year")))
        )
        ticked = {kind for value in self._asked("type") for kind in query.type_names(value)}
        kinds = sorted(counts.keys() | ticked, key=lambda kind: (-counts.get(kind, 0), kind))
        self.types.show_rows(
            [Choice(TYPES[kind], counts.get(kind, 0), kind in ticked, kind) for kind in kinds], stay=True
        )
        self.types.fit(5)
        self._show_venues()
        self._show_lists()

    def _show_venues(self) -> None:
        choices: Sequence[Choice] = ()
        if found := self._state.search.found:
            venues = found.library.venues
            ticked = {number for value in self._asked("venue") for number in venues.named(value).tolist()}
            choices = _VenueChoices(found.library, found.counts.venues, ticked, self.find_box.text())
        self.venues.show_rows(choices, stay=self.venues.hasFocus())

    def _show_lists(self) -> None:
        shelf, text = self._state.library.lists, self._state.search.text
        ticked = {value.casefold() for value in self._asked("list")}
        choices = [
            Choice(name, len(keys), name.casefold() in ticked, name) for name, keys in sorted(shelf.keys.items())
        ]
        choices += [Choice(name, None, own == text, own) for name, own in sorted(shelf.searches.items())]
        if choices != self.lists.items.rows:
            self.lists.show_rows(choices, stay=True)
            self.lists.fit(4)
            for own in (self.lists, self._lists_heading):
                own.setVisible(bool(choices))

    def _choose_years(self, first: int, last: int) -> None:
        value = str(first) if first == last else f"{first}-{last}"
        self._ask("year", [] if self._asked("year") == [value] else [value])

    def _toggle_venue(self, choice: Choice) -> None:
        if found := self._state.search.found:
            venues, number = found.library.venues, int(choice.value)
            named = {value: venues.named(value).tolist() for value in self._asked("venue")}
            kept = [value for value, numbers in named.items() if number not in numbers]
            twins = [other for numbers in named.values() if number in numbers for other in numbers if other != number]
            self._ask("venue", kept + list(map(venues.search_value, twins if len(kept) < len(named) else [number])))

    def _tick_first_venue(self) -> None:
        if self.find_box.text() and (choice := next((own for own in self.venues.items.rows if not own.checked), None)):
            self._toggle_venue(choice)
            self.find_box.clear()

    def _toggle_type(self, choice: Choice) -> None:
        self._ask(
            "type",
            sorted({kind for value in self._asked("type") for kind in query.type_names(value)} ^ {str(choice.value)}),
        )

    def _toggle_list(self, choice: Choice) -> None:
        if choice.total is None:
            self._state.search.set_text("" if choice.checked else str(choice.value))
        else:
            others = [value for value in self._asked("list") if value.casefold() != choice.label.casefold()]
            self._ask("list", others if choice.checked else [*others, choice.label])

    def _ask_for_list_menu(self, point: QPoint) -> None:
        index = self.lists.indexAt(point)
        if choice := self.lists.items.rows[index.row()] if index.isValid() else self.lists.item:
            self.list_menu_wanted.emit(choice.label, choice.total is None, self.lists.mapToGlobal(point))
