"""The library that a window shows, kept in step with its folder."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from offprint.core.errors import OffprintError, explain
from offprint.core.library import opening
from offprint.core.library.folder import Folder
from offprint.core.library.library import Library, NeedsRebuild
from offprint.core.library.manifest import Source
from offprint.core.library.user import lists, notes, same_people
from offprint.core.library.user.lists import UserLists
from offprint.ui.state.tasks import Tasks

T = TypeVar("T")
_WATCH_MILLISECONDS = 1_000


class LibraryState(QObject):
    """Opens the library, changes it, and opens it again when another window or a command has changed it."""

    changed = Signal()  # Also when it failed to open.
    lists_changed = Signal()
    notes_changed = Signal()
    warned = Signal(str)  # Of damage that was worked around.

    def __init__(self, folder: Folder, tasks: Tasks) -> None:
        super().__init__()
        self.folder = folder
        self.current: Library | None = None
        self.failure = ""  # Why there is no current library.
        self.sources: Sequence[Source] = ()
        self.lists = UserLists()
        self.notes: dict[str, str] = {}  # By the key of the record.
        self._derived_lists: dict[str, dict[str, tuple[str, ...]]] = {}
        self.turn = asyncio.Lock()  # Held by each correction or list change, so they apply in the order asked for.
        self._tasks = tasks
        self._warnings: list[str] = []
        self._stamp: object = None
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(lambda: tasks.restart("watch", self._look_for_changes))

    def open(self) -> None:
        """Start to read the library as it is now on disk."""
        self._watch.start()
        self._tasks.restart("open", self._open)

    def close(self) -> None:
        self._watch.stop()

    async def opened(self) -> None:
        """Returns when no opening is under way."""
        await self._tasks.finished("open")

    async def change(self, title: str, function: Callable[..., T], *arguments: object) -> T:
        """Run `function(folder, *arguments)` in another process, and open the library as it is afterwards."""
        try:
            outcome = await self._tasks.in_process(title, function, self.folder, *arguments)
        except BaseException:
            await self._tasks.write(self.folder.clear_leftovers)
            raise
        self.open()
        await self.opened()
        return outcome

    @property
    def keys_by_list(self) -> dict[str, tuple[str, ...]]:
        """What `list:NAME` finds: the user's lists, and the derived ones."""
        keys = self.lists.keys
        for derived in self._derived_lists.values():
            keys = derived | keys
        return keys

    def set_derived_lists(self, owner: str, keys: dict[str, tuple[str, ...]]) -> None:
        """Let searches use lists that a feature works out and that are not stored, such as what a manuscript cites."""
        if keys != self._derived_lists.get(owner, {}):
            self._derived_lists[owner] = keys
            self.lists_changed.emit()

    def set_lists(self, user_lists: UserLists) -> None:
        if user_lists != self.lists:
            self.lists = user_lists
            self.lists_changed.emit()

    def set_notes(self, texts: dict[str, str]) -> None:
        if texts != self.notes:
            self.notes = texts
            self.notes_changed.emit()

    async def _read_lists_and_notes(self) -> None:
        """What this window changes meanwhile is newer than what is read. The next look at the folder reads both."""
        lists_before, notes_before = self.lists, self.notes
        user_lists, texts = await self._tasks.read(lambda: (lists.load(self.folder), notes.load(self.folder)))
        if self.lists is lists_before:
            self.set_lists(user_lists)
        if self.notes is notes_before:
            self.set_notes(texts)

    async def _open(self) -> None:
        read = self._tasks.read
        stamp = await read(self.folder.stamp)
        self._stamp = None  # So that an opening which is cancelled half-way is tried again.
        try:
            manifest = await read(self.folder.manifest)
            self.sources = manifest.sources
            merged = await read(same_people.load, self.folder)
            if not self.current or (manifest, merged) != (self.current.manifest, self.current.same_people):
                self.current, self.failure = await self._read_or_mend(), ""
                self.changed.emit()
        except (OffprintError, OSError) as error:
            self.current, self.failure, self._stamp = None, explain(error), stamp
            self.changed.emit()
            return
        self._stamp = stamp
        await self._read_lists_and_notes()
        warnings = await read(self.current.warnings)
        if warnings and warnings != self._warnings:
            self.warned.emit("\n".join(warnings))
        self._warnings = warnings
        await read(self.folder.clear_leftovers)

    async def _read_or_mend(self) -> Library:
        try:
            return await self._tasks.read(Library, self.folder)
        except NeedsRebuild:
            await self._tasks.in_process("Preparing the library", opening.mend, self.folder)
        library = await self._tasks.read(opening.open_library, self.folder)
        self.sources = library.manifest.sources
        return library

    async def _look_for_changes(self) -> None:
        await self.opened()
        if await self._tasks.read(self.folder.stamp) != self._stamp:
            self._tasks.restart("open", self._open)
