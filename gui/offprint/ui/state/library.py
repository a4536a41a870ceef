"""The library that a window shows, kept in step with its folder."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from offprint.core.errors import OffprintError, explain
from offprint.session import Session
from offprint.session.lists import UserLists, UserWork
from offprint.session.searches import Request, request_on
from offprint.session.sources import Source
from offprint.ui.state.tasks import Tasks

T = TypeVar("T")
_ATTEMPTS = 3  # Another program may change the library between its being mended and opened.


class LibraryState(QObject):
    """Opens the library, changes it, and opens it again when another window or a command has changed it."""

    changed = Signal()  # Also when it failed to open.
    lists_changed = Signal()
    notes_changed = Signal()
    warned = Signal(str)  # Of damage that was worked around.

    def __init__(self, session: Session, tasks: Tasks) -> None:
        super().__init__()
        self.current: Session | None = None  # A snapshot.
        self.failure = ""  # Why there is none.
        self.sources: Sequence[Source] = ()
        self.work = UserWork()
        self.turn = asyncio.Lock()  # Held by each correction or list change, so they apply in the order asked for.
        self._session = session
        self._tasks = tasks
        self._derived_lists: dict[str, dict[str, tuple[str, ...]]] = {}
        self._warnings: list[str] = []

    @property
    def lists(self) -> UserLists:
        return self.work.current_lists

    @property
    def notes(self) -> dict[str, str]:
        """By the key of the record."""
        return self.work.current_notes

    def open(self) -> None:
        """Start to read the library as it is now on disk. If none is open, that begins before the event loop runs."""
        self._tasks.stop_watching(self)
        begun = None if self.current else self._tasks.begin_reading_rows(self._session.snapshot)
        self._tasks.restart("open", partial(self._open, begun))

    async def opened(self) -> None:
        """Returns when no opening is under way."""
        await self._tasks.finished("open")

    async def reopened(self) -> None:
        """Returns when the library has been read as it is now."""
        self.open()
        await self.opened()

    async def change(self, title: str, method: Callable[..., T], *arguments: object) -> T:
        """Call a method of the session in another process, and open the library as it is afterwards."""
        try:
            outcome = await self._tasks.in_process(title, method, *arguments)
        except BaseException:
            await self._tasks.write(self._session.sources.clear_leftovers)
            raise
        await self.reopened()
        return outcome

    def request(self, text: str, order: str = "", reverse: bool = False, fold_preprints: bool = False) -> Request:
        """A search that can ask for the user's lists and notes, and for the derived lists."""
        derived = {name: keys for lists in self._derived_lists.values() for name, keys in lists.items()}
        return request_on(self.work, text, order, reverse, fold_preprints, derived)

    def set_derived_lists(self, owner: str, keys: dict[str, tuple[str, ...]]) -> None:
        """Let searches use lists that a feature works out and that are not stored, such as what a manuscript cites."""
        if keys != self._derived_lists.get(owner, {}):
            self._derived_lists[owner] = keys
            self.lists_changed.emit()

    def set_work(self, work: UserWork) -> None:
        """Show the user's work as it has just been read or written."""
        before, self.work = self.work, work
        if (before.current_lists, before.current_links) != (
            work.current_lists,
            work.current_links,
        ) or before.areas != work.areas:
            self.lists_changed.emit()
        if before.current_notes != work.current_notes:
            self.notes_changed.emit()

    async def read_work(self) -> UserWork:
        """The user's work as it is on disk, unless this window has changed it meanwhile."""
        before = self.work
        work = await self._tasks.read(self._session.work)
        if self.work is before:
            self.set_work(work)
        return self.work

    async def _prepare(self) -> list[str]:
        """A job of its own, so that Cancel ends it with a failure, and does not leave the opening unfinished."""
        try:
            return await asyncio.ensure_future(self._tasks.in_process("Preparing the library", self._session.load))
        except asyncio.CancelledError:
            if (opening := asyncio.current_task()) and opening.cancelling():
                raise
            raise OffprintError("Preparing it was cancelled. That is tried again when Offprint next starts.") from None

    async def _open(self, begun: Future[Session | None] | None) -> None:
        read, session, warnings = self._tasks.read, self._session, []
        stamps = await read(session.stamps)
        try:
            if not self.current or not await read(self.current.is_current):
                self.sources = await read(session.sources.as_listed)
                # `begun` started before the stamps were read, so the watch would miss a change between the two.
                snapshot = await asyncio.wrap_future(begun) if begun else None
                if not snapshot or not await read(snapshot.is_current):
                    snapshot = await read(session.snapshot)
                for _ in range(_ATTEMPTS):
                    if not snapshot:
                        warnings = await self._prepare()
                        snapshot = await read(session.snapshot)
                if not snapshot:
                    raise OffprintError("The library's index could not be built. `offprint repair` may tell why.")
                self.sources = await read(session.sources.as_listed)
                self.current, self.failure = snapshot, ""
                self.changed.emit()
            await self.read_work()
            warnings = list(dict.fromkeys(warnings + await read(self.current.load)))
        except (OffprintError, OSError) as error:
            self.current, self.failure = None, explain(error)
            self.changed.emit()
        if warnings and warnings != self._warnings:
            self.warned.emit("\n".join(warnings))
        self._warnings = warnings
        self._tasks.watch(self, stamps, self.open)
