"""Undo and redo for corrections and lists."""

from collections.abc import Awaitable, Callable
from functools import partial

from msgspec import Struct
from PySide6.QtGui import QKeySequence

from offprint.ui.state.commands import Command, Commands, Section
from offprint.ui.state.library import LibraryState
from offprint.ui.state.notices import Notices
from offprint.ui.state.tasks import Tasks
from offprint.ui.widgets.labels import literal

_DEEPEST = 100


class Step(Struct, frozen=True):
    """A change that has been made, named as in the Edit menu."""

    name: str
    undo: Callable[[], Awaitable[object]]
    redo: Callable[[], Awaitable[object]]


class Undo:
    """The steps that can be undone and redone, and the two commands for that."""

    def __init__(self, library: LibraryState, tasks: Tasks, notices: Notices, commands: Commands) -> None:
        self._library = library
        self._notices = notices
        self._commands = commands
        self._done: list[Step] = []
        self._undone: list[Step] = []
        commands.declare(
            Command(
                "undo",
                "&Undo",
                Section.UNDO,
                partial(tasks.start, self._undo),
                "Ctrl+Z",
                enabled=lambda: bool(self._done),
            ),
            Command(
                "redo",
                "&Redo",
                Section.UNDO,
                partial(tasks.start, self._redo),
                "Ctrl+Shift+Z",
                standard_keys=QKeySequence.StandardKey.Redo,
                enabled=lambda: bool(self._undone),
            ),
        )

    def note(self, step: Step) -> None:
        """Remember a step that has just been made."""
        self._done = [*self._done[-_DEEPEST:], step]
        self._undone = []
        self._name_commands()

    def _name_commands(self) -> None:
        for name, verb, steps in (("undo", "&Undo", self._done), ("redo", "&Redo", self._undone)):
            self._commands[name].setText(f"{verb} {literal(steps[-1].name, 40)}" if steps else verb)
        self._commands.refresh()

    async def _undo(self) -> None:
        async with self._library.turn:
            if self._done:
                await self._done[-1].undo()
                self._undone.append(self._done.pop())
                self._name_commands()
                self._notices.tell(f"Undid “{self._undone[-1].name}”.")

    async def _redo(self) -> None:
        async with self._library.turn:
            if self._undone:
                await self._undone[-1].redo()
                self._done.append(self._undone.pop())
                self._name_commands()
                self._notices.tell(f"Redid “{self._done[-1].name}”.")
