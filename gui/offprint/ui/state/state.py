"""All that the features of one window share."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.ui.state.commands import Commands
from offprint.ui.state.library import LibraryState
from offprint.ui.state.navigation import Navigation
from offprint.ui.state.notices import Notices
from offprint.ui.state.places import Places
from offprint.ui.state.search import Search
from offprint.ui.state.selection import Selection
from offprint.ui.state.settings import Settings
from offprint.ui.state.tasks import Tasks
from offprint.ui.state.undo import Undo

if TYPE_CHECKING:
    from offprint.session.online import Online

# Gives the citation keys of some records in a file of the user's. If told that they are being copied, and not
# only shown, it waits until the file is up to date, and hands out the keys that are new.
KeySource = Callable[[list[Publication], bool], Awaitable[dict[str, str]]]


class State:
    """Makes and holds the shared parts. Each follows those before it: library, search, selection, navigation."""

    def __init__(self, session: Session, settings: Settings, window: QWidget) -> None:
        self.session = session
        self.settings = settings
        self.key_sources: list[KeySource] = []
        self.tasks = Tasks()
        self.notices = Notices()
        self.places = Places()
        self.commands = Commands(window)
        self.library = LibraryState(session, self.tasks)
        self.search = Search(self.library, settings, self.tasks)
        self.selection = Selection(self.search, self.tasks)
        self.navigation = Navigation(self.search, self.selection)
        self.undo = Undo(self.library, self.tasks, self.notices, self.commands)
        # Without a parent, the garbage collector might destroy these in whichever thread it runs.
        for part in (settings, settings.store, self.tasks, self.notices, self.places, self.commands):
            part.setParent(window)
        for follower in (self.library, self.search, self.selection, self.navigation):
            follower.setParent(window)
        for signal in (self.search.text_changed, self.selection.changed, self.navigation.visited, settings.changed):
            signal.connect(self.commands.refresh)
        self.library.warned.connect(lambda text: self.notices.tell(text, "failure"))

    async def cite_keys(self, records: list[Publication], copying: bool) -> dict[str, str]:
        """The keys of these records in the file that the user is citing for; empty if there is none."""
        for source in self.key_sources:
            if keys := await source(records, copying):
                return keys
        return {}

    async def online(self) -> "Online":
        """`session.online`, which takes long to import."""
        return await asyncio.to_thread(lambda: self.session.online)

    def close(self) -> None:
        """Stop all work."""
        self.tasks.queue_write(self.session.close)
        self.tasks.close()
