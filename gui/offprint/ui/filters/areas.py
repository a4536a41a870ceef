"""The areas of a result as choices to tick, and the commands for the user's own areas."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from offprint.core.progress import counted
from offprint.session.search_text import query
from offprint.session.venues import all_areas
from offprint.ui.filters.facet import Facet
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.state import State
from offprint.ui.state.undo import Step
from offprint.ui.widgets.dialogs import ask_for_text
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.menus import entry
from offprint.ui.widgets.views.choice_list import Choice

_FIRST_ROWS = 4


class AreaFacet(Facet):
    """Ticking an area writes `area:`."""

    def __init__(self, state: State) -> None:
        super().__init__("Area", _FIRST_ROWS)
        self._state = state
        self._counts: Mapping[str, int] = {}
        self.chosen.connect(self._toggle)
        self.wanted.connect(lambda: self.show_counts(self._counts))
        state.commands.declare(
            Command(
                "save_area",
                "Save Ticked Venues as an Area…",
                Section.LISTS,
                self._ask_for_name,
                enabled=lambda: bool(self._asked("venue")),
            ),
            Submenu("delete_area", "Delete an Area", Section.LISTS, self._offer_own_areas),
        )

    def _asked(self, field: str) -> list[str]:
        return query.values_of(self._state.search.text, field)

    def show_counts(self, counts: Mapping[str, int]) -> None:
        """The user's own areas come first, and then the largest. A ticked one stays in view."""
        self._counts = counts
        areas, ticked = all_areas(self._state.library.work.areas), set(map(str.casefold, self._asked("area")))
        choices = [
            Choice(area.label, counts.get(area.name, 0), name in ticked, area.name)
            for name, area in sorted(areas.items(), key=lambda each: (bool(each[1].keys), -counts.get(each[1].name, 0)))
            if area.name in counts or name in ticked
        ]
        if any(choice.checked for choice in choices[self.rows :]):
            choices.sort(key=lambda choice: not choice.checked)
        self.show_choices(choices)

    def _toggle(self, choice: Choice) -> None:
        search, name = self._state.search, str(choice.value)
        others = [value for value in self._asked("area") if value.casefold() != name.casefold()]
        search.set_text(query.with_values(search.text, "area", others if choice.checked else [*others, name]))

    def _ask_for_name(self) -> None:
        venues = self._asked("venue")
        prompt = f"Name an area for {counted(len(venues), 'venue')}, or one to add them to."
        ask_for_text(self.window(), "Save as an Area", prompt, "", "Save", partial(self._save, venues))

    def _save(self, venues: Sequence[str], name: str) -> None:
        async def save() -> None:
            present = all_areas(self._state.library.work.areas).get(name.casefold())
            message = f"Saved. area:{query.quoted(name)} finds its papers."
            await self._change(f"Save {name}", message, name, [*(present.own if present else ()), *venues])
            text = query.with_values(self._state.search.text, "venue", [])
            self._state.navigation.go(query.with_values(text, "area", [name]))

        self._state.tasks.start(save)

    def _offer_own_areas(self, menu: QMenu) -> None:
        for area in all_areas(self._state.library.work.areas).values():
            if area.own:
                what = f"your venues in {area.label}" if area.keys else area.name
                delete = partial(self._change, f"Delete {what}", f"Deleted {what}.", area.name, ())
                entry(menu, literal(what), partial(self._state.tasks.start, delete))

    async def _change(self, step_name: str, message: str, name: str, venues: Sequence[str]) -> None:
        """Make these the user's venues in an area, as a step that can be undone."""
        state = self._state

        async def write(wanted: Sequence[str]) -> Sequence[str]:
            before, after = await state.tasks.write(state.session.venues.set_area, name, wanted)
            state.library.set_work(after)
            area = all_areas(before.areas).get(name.casefold())
            return area.own if area else ()

        async with state.library.turn:
            earlier = await write(venues)
        state.undo.note(Step(step_name, partial(write, earlier), partial(write, venues)))
        state.notices.tell(message)
