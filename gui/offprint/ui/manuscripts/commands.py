"""Add and remove manuscripts, settle their keys, and cite for them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from offprint.core.records.model import Publication
from offprint.session.search_text import quoted
from offprint.ui.manuscripts.follower import Follower
from offprint.ui.manuscripts.pane import ManuscriptPane, alerts_of
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.controls.file_choice import ask_for_files
from offprint.ui.state.places import Group, Place
from offprint.ui.state.state import State
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.menus import entry

if TYPE_CHECKING:
    from offprint.session.manuscripts import CiteKeys

_KINDS = "Manuscripts (*.tex *.md *.qmd *.Rmd *.typ *.aux *.bcf)"


class Manuscripts:
    """Each manuscript is a place in the sidebar, and a list of the papers that it cites."""

    def __init__(self, state: State, window: QWidget) -> None:
        self._state = state
        self._window = window
        self.follower = Follower(state, window)
        self.pane = ManuscriptPane(state, self.follower)
        state.commands.declare(
            Command(
                "add_manuscript", "Follow a &Manuscript…", Section.FILES, self._ask_for_file, "Ctrl+M", icon="file-text"
            ),
            Submenu("manuscripts", "Manuscripts", Section.IN_PLACE, self._fill_all),
            Command(
                "settle_key",
                "Use the Selected Paper for a Citation Key",
                Section.IN_PLACE,
                partial(state.tasks.start, self._settle),
                "Ctrl+U",
                enabled=lambda: bool(self.pane.settling) and state.selection.is_usable(),
            ),
        )
        self.follower.changed.connect(self._offer_places)
        state.library.lists_changed.connect(self._offer_places)
        self._offer_places()

    def _ask_for_file(self) -> None:
        ask_for_files(
            self._window, self._state.settings, "Follow a Manuscript", lambda paths: self.add(paths[0]), kind=_KINDS
        )

    def add(self, path: Path) -> None:
        """Follow the manuscript with this main file, make it the current one, and go to its papers."""
        settings, path = self._state.settings, path.absolute()
        settings.manuscripts = list(dict.fromkeys([*settings.manuscripts, str(path)]))
        settings.current_manuscript = str(path)
        self.follower.supply(path)
        self.pane.show_papers()

    def _remove(self, path: Path) -> None:
        settings = self._state.settings
        settings.manuscripts = [name for name in settings.manuscripts if Path(name) != path]
        self._state.notices.tell(f"{path.name} is no longer followed. Its files stay as they are.")

    def _fill_menu(self, path: Path, menu: QMenu) -> None:
        name, settings = literal(self.follower.names()[path]), self._state.settings
        is_current = path == self.follower.current
        entry(
            menu,
            f"Cite for {name}",
            partial(setattr, settings, "current_manuscript", "" if is_current else str(path)),
            is_current,
        )
        if report := self.follower.reports.get(path):
            switch = partial(self.follower.supply, path, short_venues=not report.short_venues)
            entry(menu, f"Short Venue Names in {name}", switch, report.short_venues)
        entry(menu, f"What Am I Missing in {name}?", partial(self.pane.show_missing, path))
        entry(menu, f"Stop Following {name}", partial(self._remove, path))

    def _fill_all(self, menu: QMenu) -> None:
        for path in self.follower.paths:
            self._fill_menu(path, menu)
            menu.addSeparator()

    def _offer_places(self) -> None:
        follower, places, lists = self.follower, [], {}
        for path, name in follower.names().items():
            lists[name] = follower.cited_keys(path)
            alerts = int(path in follower.failures)
            if report := follower.reports.get(path):
                alerts = alerts_of(report)
            icon = "pen-nib" if path == follower.current else "file-text"
            places.append(
                Place(name, icon, f"list:{quoted(name)}", len(lists[name]), alerts, partial(self._fill_menu, path))
            )
        self._state.places.set(Group.MANUSCRIPTS, places)
        self._state.library.set_derived_lists("manuscripts", lists)

    async def _settle(self) -> None:
        key, path = self.pane.settling, self.follower.current
        if (record := await self._state.selection.settled_record()) and path and key:
            self.pane.picked.add((path, key))
            self.follower.supply(path, {key: record.key})
            self.pane.show_papers()

    async def _keys(self) -> "CiteKeys | None":
        """Those of the current manuscript, if there is one and it can be read."""
        path, library = self.follower.current, self._state.library.current
        if not path or not library or path not in self.follower.reports:
            return None
        return await self._state.tasks.read(library.manuscripts.recent_keys, path)

    async def cite_keys(self, records: list[Publication], copying: bool) -> dict[str, str]:
        """The keys that these records have in the current manuscript, or would get."""
        if copying and self.follower.current:
            await self.follower.settled()
        state, keys = self._state, await self._keys()
        return await state.tasks.read(keys.keys_to_copy, records, state.settings.key_style, copying) if keys else {}

    async def cite_command(self, records: list[Publication], cited: dict[str, str]) -> str | None:
        """The command that cites these records in the current manuscript, if there is one and these are its keys."""
        keys = await self._keys()
        return keys.command(cited.values()) if keys and cited == await self.cite_keys(records, False) else None
