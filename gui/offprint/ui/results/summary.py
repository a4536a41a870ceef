"""The line above the table: the active filters as chips, people whose names match, the count and the order."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from offprint.core.progress import counted
from offprint.session.people import search_for
from offprint.session.search_text import is_pasted_reference, query
from offprint.session.searches import Request, no_such_list
from offprint.ui.results.orders import fill_orders, order_name
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import label, literal, tooltip
from offprint.ui.widgets.layouts import holder, padded, row
from offprint.ui.widgets.menus import live_menu

_MOST_FILTERS = 8
_MOST_PEOPLE = 3
_LONGEST_CHIP = 28


class _Chip(NamedTuple):
    text: str
    tip: str
    pressed: Callable[[], object]


def _filter_name(clause: query.Clause) -> str:
    if clause.field == "source" and not clause.negated:
        return "source: " + " or ".join(PurePath(term.value).name for term in clause.terms)
    return query.in_words(clause)


class _Chips:
    """A fixed set of buttons of one look, as many of them shown as there are chips."""

    def __init__(self, look: str, most: int) -> None:
        self._chips: list[_Chip] = []
        self.buttons: list[QToolButton] = [tool("", partial(self._press, place)) for place in range(most)]
        for chip_button in self.buttons:
            chip_button.setProperty("chip", look)
            chip_button.hide()

    def _press(self, place: int) -> None:
        self._chips[place].pressed()

    def show(self, chips: list[_Chip], room: int) -> int:
        """Show the first chips that fit in `room` pixels, and return the room that is left."""
        self._chips = chips
        for place, chip_button in enumerate(self.buttons):
            if place < len(chips):
                chip_button.setText(chips[place].text)
                chip_button.setAccessibleName(chips[place].tip)
                chip_button.setToolTip(tooltip(chips[place].tip))
                room -= chip_button.sizeHint().width() + theme.TINY
            chip_button.setVisible(place < len(chips) and room >= 0)
        return room


class SummaryBar(QWidget):
    """Says what the table holds. A filter's chip removes it, and a person's leads to their page."""

    def __init__(self, state: State) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._state = state
        self._warning_chips: list[_Chip] = []
        self._filter_chips: list[_Chip] = []
        self._people_chips: list[_Chip] = []
        self.warnings = _Chips("warning", 1)
        self.filters, self.people = _Chips("filter", _MOST_FILTERS), _Chips("link", _MOST_PEOPLE)
        self.count = label(muted=True)
        self.order = tool("Order", live_menu("Order", self, partial(fill_orders, state)))
        chips = (*self.warnings.buttons, *self.filters.buttons, *self.people.buttons)
        self._strip = holder(row(*chips, None, gap=theme.TINY))
        self._strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        # In no layout of ours, so that a new count does not make the whole window lay itself out again.
        self._line = holder(padded(row((self._strip, 1), self.count, self.order), theme.SMALL))
        self._line.setParent(self)
        self.setFixedHeight(self.fontMetrics().height() + theme.LARGE + 1)
        state.search.result_changed.connect(self._show_result)
        state.search.text_changed.connect(self._offer_people)
        state.library.changed.connect(self._offer_people)
        state.selection.chosen.connect(self._show_count)
        self._show_result()

    def _show_count(self) -> None:
        found, selected = self._state.search.found, len(self._state.selection.records)
        if not found:
            self.count.setText("")
            return
        exact, close = found.result.exact, len(found.result.rows) - found.result.exact
        if close:
            text = f"{exact:,} exact, {close:,} close" if exact else counted(close, "close match", "close matches")
        elif exact == found.library.size:
            text = counted(exact, "paper")
        else:
            text = f"{exact:,} of {found.library.size:,}"
        self.count.setText(f"{selected:,} selected · {text}" if selected > 1 else text)

    def _show_chips(self) -> None:
        room = self.warnings.show(self._warning_chips, self.width())  # A warning shows, even if it is cut.
        room -= self.count.sizeHint().width() + self.order.sizeHint().width() + theme.HUGE
        self.people.show(self._people_chips, self.filters.show(self._filter_chips, room))

    def _show_result(self) -> None:
        search = self._state.search
        text = search.found.result.request.text if search.found else ""
        clauses = query.parse(text)
        self._filter_chips = []
        for clause in clauses:
            if clause.field != "" and not is_pasted_reference(text):
                tip = f"Remove the filter {text[clause.start : clause.end]}"
                remove = partial(search.set_text, query.without(text, [clause]))
                self._filter_chips.append(_Chip(f"{literal(_filter_name(clause), _LONGEST_CHIP)}  ×", tip, remove))
        request = search.found.result.request if search.found else Request()
        self._warning_chips = []
        if unknown := request.unknown_lists() + request.unknown_lists(ruled_out=True):
            warning = f"⚠ No list “{literal(unknown[0], _LONGEST_CHIP)}”"
            self._warning_chips.append(_Chip(warning, no_such_list(unknown), self._state.commands.runner("find")))
        if cause := request.unknown_areas():
            self._warning_chips.append(_Chip("⚠ No such area", cause, self._state.commands.runner("find")))
        self.order.setText(order_name(self._state.settings, text))
        self._show_count()
        self._show_chips()

    def _offer_people(self) -> None:
        state, library = self._state, self._state.library.current
        self._people_chips = []

        async def offer() -> None:
            await asyncio.sleep(SETTLING)
            if not library:
                return
            self._people_chips = []
            for name, handle, papers in await state.tasks.read(
                library.people.named_in, state.search.text, _MOST_PEOPLE
            ):
                visit = partial(state.navigation.go, search_for(handle))
                tip = f"Show {name}, with {counted(papers, 'paper')}"
                self._people_chips.append(_Chip(f"{literal(name, _LONGEST_CHIP)}  ›", tip, visit))
            self._show_chips()

        state.tasks.restart(self, offer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._line.setGeometry(self.rect())
        self._show_chips()
