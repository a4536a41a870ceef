"""Stars, lists, saved searches, and the .bib files that lists are tied to."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from offprint.core.library.user import lists
from offprint.core.library.user.lists import STARRED, UserLists
from offprint.core.system.progress import counted
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.file_choice import ask_where_to_save
from offprint.ui.state.state import State
from offprint.ui.state.tasks import imported
from offprint.ui.state.undo import Step
from offprint.ui.widgets.dialogs import ask_for_text
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.menus import entry

Edit = Callable[[UserLists], UserLists]


class Listing:
    """The commands on lists and saved searches. Each change can be undone."""

    def __init__(self, state: State, window: QWidget) -> None:
        self._state = state
        self._window = window
        self._writing = asyncio.Lock()
        for signal in (state.library.lists_changed, state.library.changed):
            signal.connect(lambda: state.tasks.start(self._update_files))
        state.commands.declare(
            Command(
                "star",
                "&Star or Unstar",
                Section.LISTS,
                self.toggle,
                "Ctrl+D",
                icon="star",
                enabled=state.selection.is_usable,
                on_rows=True,
            ),
            Submenu("to_list", "Add &to a List", Section.LISTS, self.fill_targets, on_rows=True),
            Submenu("manage_lists", "&Manage Lists", Section.LISTS, self.fill_all),
            Command("save_search", "Sa&ve the Search…", Section.LISTS, self.ask_to_save_search, "Ctrl+S"),
        )

    async def _apply(self, edit: Edit) -> tuple[UserLists, UserLists]:
        before, after = await asyncio.to_thread(lists.change, self._state.folder, edit)
        self._state.library.set_lists(after)
        return before, after

    async def _edit(self, name: str, edit: Edit) -> None:
        async def revert(old: UserLists, new: UserLists) -> None:
            await self._apply(lambda shelf: shelf.reverted(old, new))

        before, after = await self._apply(edit)
        if before != after:
            self._state.undo.note(Step(name, partial(revert, before, after), partial(revert, after, before)))
        self._state.notices.tell(f"{name}: done")

    def edit(self, name: str, edit: Edit) -> None:
        async def run() -> None:
            async with self._state.library.turn:
                await self._edit(name, edit)

        self._state.tasks.start(run)

    def toggle(self, name: str = STARRED, new: bool = False) -> None:
        """Put the selected records in a list, or take them out if all are in it."""
        state = self._state

        async def toggle() -> None:
            keys = await state.selection.keys()
            async with self._state.library.turn:
                own, many = state.library.lists.new_name(name) if new else name, counted(len(keys), "Record")
                if keys and set(keys) <= set(state.library.lists.keys.get(own, ())):
                    await self._edit(f"Take {many} out of {own}", lambda shelf: shelf.removed(own, keys))
                elif keys or new:
                    await self._edit(f"Add {many} to {own}", lambda shelf: shelf.added(own, keys))

        state.tasks.start(toggle)

    def fill_targets(self, menu: QMenu) -> None:
        record = self._state.selection.record
        for name, keys in sorted(self._state.library.lists.keys.items()):
            entry(menu, literal(name), partial(self.toggle, name), bool(record and record.key in keys))
        ask = partial(ask_for_text, self._window, "New List", "Name:", "", "Create", partial(self.toggle, new=True))
        entry(menu, "&New List…", ask)

    def ask_to_save_search(self) -> None:
        text = self._state.search.text

        def save(name: str) -> None:
            self.edit(f"Save the Search {name}", lambda shelf: shelf.with_search(name, text))

        ask_for_text(self._window, "Save the Search", "Name:", text, "Save", save)

    def tie(self, name: str, path: Path | None) -> None:
        self.edit(
            f"Tie {name} to {path.name}" if path else f"Untie {name}", lambda shelf: shelf.tied(name, str(path or ""))
        )

    def _fill_one(self, menu: QMenu, name: str, is_search: bool) -> None:
        if is_search:
            forget = partial(self.edit, f"Delete the Search {name}", lambda shelf: shelf.with_search(name, None))
            entry(menu, f"Delete the Search {literal(name)}", forget)
            return

        def rename(text: str) -> None:
            self.edit(f"Rename {name}", lambda shelf: shelf.renamed(name, text))

        state, shown = self._state, literal(name)
        entry(
            menu,
            f"Rename {shown}…",
            partial(ask_for_text, self._window, "Rename the List", "Name:", name, "Rename", rename),
        )
        if file := state.library.lists.lists[name].file:
            entry(menu, f"Untie {shown} from {literal(Path(file).name)}", partial(self.tie, name, None))
        else:
            ask = partial(
                ask_where_to_save, self._window, state.settings, "Tie to a File", f"{name}.bib", overwrites=False
            )
            entry(menu, f"Tie {shown} to a .bib File…", partial(ask, partial(self.tie, name)))
        entry(menu, f"Delete {shown}", partial(self.edit, f"Delete {name}", lambda shelf: shelf.deleted(name)))

    def fill_all(self, menu: QMenu) -> None:
        for names, is_search in ((self._state.library.lists.lists, False), (self._state.library.lists.searches, True)):
            for name in sorted(names):
                self._fill_one(menu, name, is_search)
                menu.addSeparator()

    def pop_up(self, name: str, is_search: bool, point: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill_one(menu, name, is_search)
        menu.popup(point)

    async def _update_files(self) -> None:
        state = self._state
        async with self._writing:
            if state.library.current and any(own.file for own in state.library.lists.lists.values()):
                tied_files = await imported("offprint.core.bibliography.tied_files")
                await asyncio.to_thread(
                    tied_files.update_all, state.library.current, state.library.lists, state.settings.key_style
                )
