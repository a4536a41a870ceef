"""The line above the table: the active filters as chips, people whose names match, and the count."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from offprint.core.people.identity import search_for, suggestions
from offprint.core.search import query
from offprint.ui.state.navigation import PERSON
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import label, literal, tooltip
from offprint.ui.widgets.layouts import holder, row

_MOST_CHIPS = 8
_MOST_PEOPLE = 3
_FEW = 3  # With fewer matches, dblp's online search is offered.

Chip = tuple[str, str, Callable[[], object]]  # Its text, its tooltip, and what a click does.


class SummaryBar(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._chips: list[Chip] = []
        self._filters: list[Chip] = []
        self.chips = [tool("", partial(self._press, place)) for place in range(_MOST_CHIPS)]
        self.count = label(muted=True)
        self._online = tool("Search dblp Online…", state.commands.runner("search_online"))
        self._strip = holder(row(*self.chips, None, gap=theme.TINY))
        self._strip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row((self._strip, 1), self._online, self.count)
        layout.setContentsMargins(theme.SMALL, theme.NONE, theme.SMALL, theme.NONE)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + theme.LARGE)
        state.search.result_changed.connect(self._show_result)
        state.selection.changed.connect(self._show_count)
        self._colour_chips()
        self._show_result()

    def _press(self, place: int) -> None:
        self._chips[place][2]()

    def _colour_chips(self) -> None:
        own = self._scheme = theme.scheme()
        self._strip.setStyleSheet(
            f"QToolButton {{ background: {own.selection}; color: {own.text}; border: 1px solid {own.selection};"
            f" border-radius: {theme.SMALL}px; padding: 1px {theme.TINY}px }}"
            f" QToolButton:hover, QToolButton:focus {{ border-color: {own.accent} }}"
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "_scheme", theme.scheme()) != theme.scheme():
            self._colour_chips()

    def _show_count(self) -> None:
        found, selected = self._state.search.found, len(self._state.selection.records)
        chosen = f"{selected:,} selected · " if selected > 1 else ""
        self.count.setText(f"{chosen}{len(found.result.rows):,} of {found.library.size:,}" if found else "")

    def _show_chips(self, chips: list[Chip]) -> None:
        self._chips = chips
        for place, own in enumerate(self.chips):
            if place < len(chips):
                self._dress(own, *chips[place][:2])
            own.setVisible(place < len(chips))

    @staticmethod
    def _dress(chip: QToolButton, text: str, tip: str) -> None:
        chip.setText(text)
        chip.setAccessibleName(tip)
        chip.setToolTip(tooltip(tip))

    def _show_result(self) -> None:
        state, found = self._state, self._state.search.found
        text = found.result.request.text if found else ""
        clauses = query.parse(text)
        self._filters = []
        for clause in clauses:
            if clause.field != "":
                values = " or ".join(term.value for term in clause.terms)
                field = "" if clause.field in (*query.FACETS, "person", None) else f"{clause.field}: "
                name = "not " * clause.negated + field + (PurePath(values).name if clause.field == "source" else values)
                remove = partial(state.search.set_text, query.without(text, [clause]))
                self._filters.append(
                    (f"{literal(name, 28)}  ×", f"Remove the filter {text[clause.start : clause.end]}", remove)
                )
        self._show_chips(self._filters)
        self._show_count()
        typed = [term.value for own in clauses if own.field in ("", "author") and not own.negated for term in own.terms]
        self._online.setVisible(bool(found and typed and 0 < len(found.result.rows) < _FEW))
        state.tasks.restart(self, partial(self._offer_people, " ".join(typed)))

    async def _offer_people(self, typed: str) -> None:
        state = self._state
        state.navigation.offered = ""
        if typed and state.library.current:
            await asyncio.sleep(SETTLING)
            people = await state.tasks.read(suggestions, state.library.current, typed, _MOST_PEOPLE)
            state.navigation.offered = people[0][1] if people else ""
            offers: list[Chip] = [
                (
                    f"{literal(name, 28)} ({papers:,})  ›",
                    f"Show the person {name}",
                    partial(state.navigation.go, PERSON, handle, search_for(handle)),
                )
                for name, handle, papers in people
            ]
            self._show_chips(self._filters + offers)
