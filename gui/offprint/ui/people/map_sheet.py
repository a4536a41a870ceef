"""The coauthor map, large."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from offprint.core.records.names import cited
from offprint.session.people import Identity, search_for
from offprint.ui.people.map_view import MapView
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.labels import heading, label
from offprint.ui.widgets.layouts import ScrollingPage, column
from offprint.ui.widgets.sheet import Sheet

_ABOUT = (
    "Colours group those who write together on this author's papers, and each number counts the papers shared with "
    "the author. Point at a name to see its links; click it to go to that person."
)


class MapSheet(Sheet):
    """One person's closest coauthors, with whole names."""

    def __init__(self, state: State, who: Identity) -> None:
        super().__init__(f"Coauthors of {cited(who.name)}")
        self._state, self._who, self._people = state, who, (state.library.current or state.session).people
        self.map = MapView(large=True)
        page = ScrollingPage("Coauthor map")
        title = heading(f"The closest coauthors of {cited(who.name)}")
        page.fill(column(title, label(_ABOUT, muted=True, wrap=True), (self.map, 1), margin=theme.LARGE))
        self.setLayout(column(page))
        self.setFocusProxy(self.map)
        self.map.person_chosen.connect(self._visit)
        self.run_while_open(state.tasks.start(self._load))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # Also as a shortcut, which would clear the search.
            if event.type() == QEvent.Type.KeyPress:
                self.close()
            return True
        return super().event(event)

    async def _load(self) -> None:
        self.map.show_map(await self._state.tasks.read(self._people.coauthor_map, self._who.handle))

    def _visit(self, person: int) -> None:
        async def visit() -> None:
            handle = await self._state.tasks.read(self._people.handle, person)
            self._state.navigation.go(search_for(handle))

        self._state.tasks.restart("visit", visit)
