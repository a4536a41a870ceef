"""All that the features of one window share."""

from PySide6.QtWidgets import QWidget

from offprint.core.library.folder import Folder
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


class State:
    """Makes and holds the shared parts. Each follows those before it: library, search, selection, navigation."""

    def __init__(self, folder: Folder, settings: Settings, window: QWidget) -> None:
        self.folder = folder
        self.settings = settings
        self.tasks = Tasks()
        self.notices = Notices()
        self.places = Places()
        self.commands = Commands(window)
        self.library = LibraryState(folder, self.tasks)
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

    def close(self) -> None:
        """Stop all work."""
        self.library.close()
        self.tasks.close()
