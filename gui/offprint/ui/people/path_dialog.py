"""The path from one person to another."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offprint.core.progress import counted
from offprint.session.people import Identity, search_for
from offprint.ui.state.state import State
from offprint.ui.widgets.controls import text_box
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.layouts import row
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

_SUGGESTIONS = 20


class PathDialog(Dialog):
    """The shortest chain of shared papers from one person to another, whom the user names."""

    def __init__(self, parent: QWidget, state: State, who: Identity) -> None:
        super().__init__(parent, f"Coauthor Path from {who.name}")
        self._state, self._who = state, who
        self.find_box, self.path = text_box("The other person's name"), Document("Path")
        columns = (
            Column("Name", lambda person: person.name),
            Column("Papers", lambda person: f"{person.papers:,}", 8, number=True),
        )
        self.people = RowsView("People", columns)
        self.people.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.arrange(self.find_box, row((self.people, 2), (self.path, 3)), characters=100, lines=26)
        for signal in (self.find_box.textChanged, self.find_box.returnPressed):
            signal.connect(lambda: self.run_while_open(state.tasks.restart((self, "suggest"), self._suggest)))
        self.people.moved.connect(lambda: self.run_while_open(state.tasks.restart((self, "path"), self._find)))

    async def _suggest(self) -> None:
        if library := self._state.library.current:
            self.people.show_rows(
                await self._state.tasks.read(library.people.suggest, self.find_box.text(), _SUGGESTIONS)
            )
            self.path.show_page("")
            self.people.selectRow(0)

    async def _find(self) -> None:
        state, library, other = self._state, self._state.library.current, self.people.item
        if not library or not other:
            return

        def find() -> tuple[str, Page]:
            steps = library.people.path(self._who.handle, other.handle)
            page = Page()
            if steps is None:
                return toned("No chain of shared papers in this library joins the two.", "muted"), page
            lines = [toned(counted(len(steps), "step"), "muted"), toned(self._who.name, "heading")]
            for step in steps:
                show = partial(state.navigation.go, text=f"key:{step.paper.key}", key=step.paper.key)
                lines.append(
                    "↓ "
                    + page.link(f"{step.paper.marked_title[:200]} ({step.paper.year or 'no year'})", show, tone="muted")
                )
                visit = partial(state.navigation.go, search_for(step.handle))
                lines.append(f"<b>{page.link(step.name, visit)}</b>")
            return paragraphs(*lines), page

        self.path.show_page(*await state.tasks.read(find))
