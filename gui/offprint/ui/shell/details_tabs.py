"""The tabs at the right: the record, and the page of a person or venue."""

from PySide6.QtWidgets import QTabWidget

from offprint.session.search_text import values_of
from offprint.ui.people.pane import AuthorPane
from offprint.ui.record.pane import RecordPane
from offprint.ui.state.navigation import PERSON, RECORD, VENUE
from offprint.ui.state.state import State


class DetailsTabs(QTabWidget):
    """Shows the tab that the visit is on, and makes a visit of a tab that the user chooses."""

    def __init__(self, state: State, record: RecordPane, author: AuthorPane) -> None:
        super().__init__(documentMode=True)
        self._state = state
        self._author = author
        self.tabBar().setAccessibleName("Details")
        self.tabBar().setExpanding(False)
        self.addTab(record, "Paper")
        self.addTab(author, "Author")
        self.currentChanged.connect(self._follow_tab)
        state.navigation.visited.connect(self._show_visit)

    def _show_visit(self) -> None:
        kind = self._state.navigation.visit.kind
        self._state.tasks.cancel(self)
        self.setCurrentIndex(int(kind != RECORD))
        if kind != RECORD:
            self.setTabText(1, "Venue" if kind == VENUE else "Author")

    def _follow_tab(self) -> None:
        on_author = self.currentWidget() is self._author
        if on_author == (self._state.navigation.visit.kind != RECORD):
            self._state.tasks.cancel(self)
        elif on_author:
            self.visit_likeliest_person()
        else:
            self._state.navigation.go(RECORD)

    def visit_likeliest_person(self) -> None:
        """Show the person whose name is being searched for, or else one of the selected record's authors."""
        self._state.tasks.restart(self, self._visit_likeliest_person)

    async def _visit_likeliest_person(self) -> None:
        state = self._state
        await state.search.settled()
        library = state.library.current
        named = await state.tasks.read(library.people.named_in, state.search.text, 1) if library else []
        if named:
            state.navigation.go(PERSON, named[0].handle)
            return
        if state.navigation.visit.kind != RECORD:
            return
        if searched := values_of(state.search.text, "person"):
            state.navigation.go(PERSON, searched[0])
            return
        record = await state.selection.settled_record()
        people = record.creators if record else ()
        kind, handle = self._author.subject or (PERSON, "")
        if people and not any(handle in (person.name, person.pid or person.name) for person in people):
            kind, handle = PERSON, people[0].pid or people[0].name
        state.navigation.go(kind, handle)
