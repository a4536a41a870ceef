"""A person's conflicts of interest, and why there may be more."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialogButtonBox, QSpinBox, QWidget

from offprint.core.progress import counted
from offprint.session.people import Conflict, Identity, conflicts_as_csv, conflicts_as_lines
from offprint.ui.people import merging, text
from offprint.ui.state.state import State
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.labels import label, named
from offprint.ui.widgets.layouts import column, holder, row
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

_NAMESAKES_IN_VIEW = 3


def _evidence(conflict: Conflict) -> list[str]:
    return [f"{paper.year} {paper.marked_title}" for paper in conflict.papers]


_CONFLICT_COLUMNS = (
    Column("Name", lambda conflict: conflict.name, 24),
    Column("Affiliation", lambda conflict: conflict.affiliation, 24),
    Column("Papers", lambda conflict: str(len(conflict.papers)), 8, number=True),
    Column(
        "Shared papers",
        lambda conflict: "; ".join(_evidence(conflict)),
        tip=lambda conflict: "\n".join(_evidence(conflict)),
    ),
)
_NAMESAKE_COLUMNS = (
    Column("Namesake", lambda other: other.name, 24),
    Column("Papers", lambda other: other.output, 24),
    Column("Venues", lambda other: ", ".join(other.venues)),
)


class ConflictsDialog(Dialog):
    """A person's coauthors of the last years, with the papers that show it, and the namesakes who may be them."""

    def __init__(self, parent: QWidget, state: State, who: Identity) -> None:
        super().__init__(parent, f"Conflicts of {who.name}")
        self._state, self._who = state, who
        self.years, self.summary = named(QSpinBox(minimum=1, maximum=99), "Years"), label(muted=True)
        self.years.setValue(state.settings.conflict_years)
        self.warnings = Document("Warnings", grows=True)
        self.namesakes = RowsView("Namesakes", _NAMESAKE_COLUMNS)
        self.namesakes.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.merge_button = button("This Is the Same &Person", self._merge)
        self._doubts = holder(row((self.namesakes, 1), column(self.merge_button, None)))
        self._doubts.setSizePolicy(
            self._doubts.sizePolicy().horizontalPolicy(), self.years.sizePolicy().verticalPolicy()
        )
        self.table = RowsView("Conflicts", _CONFLICT_COLUMNS)
        for words, write in (("Copy as &Lines", conflicts_as_lines), ("Copy as C&SV", conflicts_as_csv)):
            self.buttons.addButton(button(words, partial(self.copy, write)), QDialogButtonBox.ButtonRole.ActionRole)
        bar = row(label("Coauthors of the last"), self.years, label("years"), self.summary, None)
        self.arrange(bar, self.warnings, self._doubts, (self.table, 1), characters=110, lines=34)
        self.warnings.hide()
        self._doubts.hide()
        self.years.valueChanged.connect(self._reload)
        state.library.changed.connect(self._reload)
        self._reload()

    def _reload(self) -> None:
        self.run_while_open(self._state.tasks.restart((self, "load"), self._load))

    async def _load(self) -> None:
        state, library, read = self._state, self._state.library.current, self._state.tasks.read
        state.settings.conflict_years = self.years.value()
        if not library:
            return
        conflicts = await read(library.people.conflicts, self._who.handle, self.years.value())
        since, found, warnings = conflicts.since, conflicts.found, conflicts.warnings
        page = Page()
        lines = [toned(warning, "warning") for warning in warnings]
        lines += text.merged_people(page, conflicts.merged, state)
        self.table.show_rows(found)
        self.summary.setText(
            f"{counted(len(found), 'person', 'people')}, on papers of {since} or later in this library"
        )
        self.warnings.show_page(paragraphs(*lines), page)
        self.warnings.setVisible(bool(lines))
        self.namesakes.show_rows(conflicts.namesakes)
        self.namesakes.fit(_NAMESAKES_IN_VIEW)
        self.namesakes.selectRow(0)
        self._doubts.setVisible(bool(conflicts.namesakes))

    def _merge(self) -> None:
        if other := self.namesakes.item:
            merging.merge(self._state, self._who.handle, other.handle)

    def copy(self, write: Callable[[list[Conflict]], str]) -> None:
        QGuiApplication.clipboard().setText(write(list(self.table.items.rows)))
        self._state.notices.tell(f"Copied {counted(len(self.table.items.rows), 'conflict')}.")
