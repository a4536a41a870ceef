"""Stars, lists and saved searches."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from offprint.core.progress import counted
from offprint.session.lists import COLOURS, NUMBERS, STARRED, RecordList, UserLists
from offprint.session.search_text import query, quoted
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.state import State
from offprint.ui.state.tasks import Work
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
        state.commands.declare(
            Command(
                "star",
                "&Star or Unstar",
                Section.FILING,
                self.toggle,
                "Ctrl+D",
                icon="star",
                enabled=state.selection.is_usable,
                on_rows=True,
            ),
            Submenu("to_list", "Add &to a List", Section.FILING, self.fill_targets, on_rows=True),
            Submenu("manage_lists", "&Manage Lists", Section.LISTS, self.fill_all),
            Command("save_search", "Sa&ve the Search…", Section.LISTS, self.ask_to_save_search, "Ctrl+S"),
        )

    async def _apply(self, edit: Edit) -> tuple[UserLists, UserLists]:
        before, after = await self._state.tasks.write(self._state.session.lists.edit, edit)
        self._state.library.set_work(after)
        return before.current_lists, after.current_lists

    async def _revert(self, old: UserLists, new: UserLists) -> None:
        await self._apply(lambda user_lists: user_lists.reverted(old, new))

    async def make_step(self, step_name: str, message: str, edit: Edit, after_undoing: Work | None = None) -> None:
        """As `edit`, for a caller that holds the library's turn."""
        before, after = await self._apply(edit)

        async def undo() -> None:
            await self._revert(before, after)
            if after_undoing:
                await after_undoing()

        if before != after:
            self._state.undo.note(Step(step_name, undo, partial(self._revert, after, before)))
        self._state.notices.tell(message)

    def edit(self, step_name: str, message: str, edit: Edit) -> None:
        """Change the lists on disk, as a step that can be undone, and then tell the user `message`."""

        async def run() -> None:
            async with self._state.library.turn:
                await self.make_step(step_name, message, edit)

        self._state.tasks.start(run)

    def toggle(self, name: str = STARRED, new: bool = False) -> None:
        """Put the selected records in a list, or take them out if all are in it."""
        state = self._state

        async def toggle() -> None:
            keys = await state.selection.keys()
            async with state.library.turn:
                target = state.library.lists.new_name(name) if new else name
                papers, starring = counted(len(keys), "paper"), target == STARRED
                if keys and set(keys) <= set(state.library.lists.keys.get(target, ())):
                    message = f"Unstarred {papers}." if starring else f"Took {papers} out of “{target}”."
                    step_name = "Unstar" if starring else f"Take out of {target}"
                    await self.make_step(step_name, message, lambda user_lists: user_lists.removed(target, keys))
                elif keys or new:
                    message = f"Starred {papers}." if starring else f"Added {papers} to “{target}”."
                    step_name = "Star" if starring else f"Add to {target}"
                    await self.make_step(step_name, message, lambda user_lists: user_lists.added(target, keys))

        state.tasks.start(toggle)

    def ask_to_make_list(self, keys: list[str], proposed: str) -> None:
        """Ask for a name, make a list of these records, and go to it."""
        state = self._state

        async def make(typed: str) -> None:
            async with state.library.turn:
                name = state.library.lists.new_name(typed)
                message = f"Made the list “{name}”, with {counted(len(keys), 'paper')}."
                await self.make_step(f"Make {name}", message, lambda user_lists: user_lists.added(name, keys))
            state.navigation.go(text=f"list:{quoted(name)}")

        ask_for_text(
            self._window, "New List", "Name:", proposed, "Create", lambda typed: state.tasks.start(partial(make, typed))
        )

    def fill_targets(self, menu: QMenu) -> None:
        record = self._state.selection.record
        for name, target in sorted(self._state.library.lists.lists.items()):
            text = f"{literal(name)}\t{target.number}" if target.number else literal(name)
            entry(menu, text, partial(self.toggle, name), bool(record and record.key in target.keys))
        ask = partial(ask_for_text, self._window, "New List", "Name:", "", "Create", partial(self.toggle, new=True))
        entry(menu, "&New List…", ask)

    def ask_to_save_search(self) -> None:
        text = self._state.search.text

        def save(name: str) -> None:
            message = f"Saved the search as “{name}”."
            if (earlier := self._state.library.lists.searches.get(name, text)) != text:
                message += f" It takes the place of: {earlier}"
            self.edit("Save the Search", message, lambda user_lists: user_lists.with_search(name, text))

        ask_for_text(self._window, "Save the Search", "Name:", text, "Save", save)

    def tie(self, name: str, path: Path | None) -> None:
        """Keep a .bib file in step with a list, or with no `path`, stop doing so."""
        message = f"{path.name} will follow “{name}”." if path else f"“{name}” is no longer tied to a file."
        self.edit(
            f"Tie {name}" if path else f"Untie {name}",
            message,
            lambda user_lists: user_lists.tied(name, str(path or "")),
        )

    def fill_search_menu(self, name: str, menu: QMenu) -> None:
        def forget() -> None:
            message = f"Deleted the search “{name}”."
            self.edit("Delete the Search", message, lambda user_lists: user_lists.with_search(name, None))

        entry(menu, f"Delete the Search {literal(name)}", forget)

    def fill_list_menu(self, name: str, menu: QMenu) -> None:
        state, shown = self._state, literal(name)

        def rename(text: str) -> None:
            self.edit(
                f"Rename {name}", f"Renamed “{name}” to “{text}”.", lambda user_lists: user_lists.renamed(name, text)
            )

        def ask_to_tie() -> None:
            tie = partial(self.tie, name)
            ask_where_to_save(self._window, state.settings, "Tie to a File", f"{name}.bib", tie, overwrites=False)

        def delete() -> None:
            message = f"Deleted the list “{name}”. Its papers stay in the library."
            self.edit(f"Delete {name}", message, lambda user_lists: user_lists.deleted(name))

        entry(menu, f"What Am I Missing in {shown}?", partial(state.navigation.go, text=query.like_list(name)))
        entry(
            menu,
            f"Rename {shown}…",
            partial(ask_for_text, self._window, "Rename the List", "Name:", name, "Rename", rename),
        )
        self._add_look_menus(name, menu)
        if file := state.library.lists.lists.get(name, RecordList()).file:
            entry(menu, f"Untie {shown} from {literal(Path(file).name)}", partial(self.tie, name, None))
        else:
            entry(menu, f"Tie {shown} to a .bib File…", ask_to_tie)
        entry(menu, f"Delete {shown}", delete)

    def _colour(self, name: str, colour: str) -> None:
        message = f"“{name}” is now {colour}." if colour else f"“{name}” has no colour now."
        self.edit(f"Colour {name}", message, lambda user_lists: user_lists.coloured(name, colour))

    def _number(self, name: str, number: int) -> None:
        message = f"Press {number} in the table to put a paper in “{name}”." if number else f"“{name}” has no key now."
        self.edit(f"Change the Key of {name}", message, lambda user_lists: user_lists.numbered(name, number))

    def _add_look_menus(self, name: str, menu: QMenu) -> None:
        user_lists = self._state.library.lists
        record_list = user_lists.lists.get(name, RecordList())
        colours, numbers = menu.addMenu(f"Colour of {literal(name)}"), menu.addMenu(f"Number Key of {literal(name)}")
        for colour in (*COLOURS, ""):
            entry(colours, colour.title() or "None", partial(self._colour, name, colour), colour == record_list.colour)
        for number in NUMBERS:
            holder = user_lists.by_number.get(number, name)
            text = f"&{number}" if holder == name else f"&{number}, now that of {literal(holder)}"
            entry(numbers, text, partial(self._number, name, number), number == record_list.number)
        entry(numbers, "None", partial(self._number, name, 0), not record_list.number)

    def fill_all(self, menu: QMenu) -> None:
        user_lists = self._state.library.lists
        for name in sorted(user_lists.lists):
            self.fill_list_menu(name, menu)
            menu.addSeparator()
        for name in sorted(user_lists.searches):
            self.fill_search_menu(name, menu)
