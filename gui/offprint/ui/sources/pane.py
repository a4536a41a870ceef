"""The library's sources, with their counts and problems."""

from datetime import date
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from offprint.core.progress import counted
from offprint.session.search_text import query
from offprint.session.sources import Source
from offprint.ui.sources.commands import Adding
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.labels import named
from offprint.ui.widgets.layouts import Splitter, column, divider, row
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView


def _age(source: Source) -> str:
    if source.outdated:
        return "Read it again"
    if source.counts:
        return f"{counted(max((date.today() - source.counts.day).days, 0), 'day')} old"
    return f"{counted(source.days_old, 'day')} old" if source.release else ""


_COLUMNS = (
    Column("Source", lambda source: PurePath(source.name).name, tip=lambda source: source.name),
    Column("Age", _age, 14, tone=lambda source: "warning" if source.outdated else "muted"),
    Column(
        "Records",
        lambda source: f"{source.records:,}" if source.records or not source.counts else "",
        11,
        number=True,
    ),
    Column(
        "Problems",
        lambda source: f"{len(source.problems):,}",
        10,
        number=True,
        tone=lambda source: "warning" if source.failed else "text",
    ),
)


class SourcesPane(QWidget):
    """A table of the sources, the remarks on the current one, and what can be done with it."""

    def __init__(self, state: State, adding: Adding) -> None:
        super().__init__()
        self._state = state
        self.table = RowsView("Sources", _COLUMNS)
        self.table.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.problems = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Problems of the source")
        self.problems.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.problems.setAcceptDrops(False)
        self.buttons = [
            button("Show Its Records", lambda: self._filter(self.table.item)),
            button("Read Again", lambda: adding.refresh(self.table.item.name)),
            button("Replace…", lambda: adding.ask_for_files(replacing=self.table.item.name)),
            button("Remove…", lambda: adding.ask_to_remove(self.table.item.name)),
        ]
        self.release_button = button("Look for a Newer Release", adding.look_for_release)
        bar = row(*self.buttons, None, self.release_button, margin=theme.TINY, gap=theme.TINY)
        self.setLayout(
            column(
                bar,
                divider(),
                (Splitter(Qt.Orientation.Horizontal, 0, (self.table, 450), (self.problems, 300)), 1),
                gap=theme.NONE,
            )
        )
        self.setFocusProxy(self.table)
        self.table.moved.connect(self._show_current)
        self.table.opened.connect(self._filter)
        state.library.changed.connect(self._show)
        self._show()

    def _filter(self, source: Source) -> None:
        self._state.navigation.go(text=query.with_values(self._state.search.text, "source", [source.name]))

    def _show(self) -> None:
        sources, earlier = self._state.library.sources, {source.store for source in self.table.items.rows}
        self.table.show_rows(sources)
        self.table.selectRow(next((place for place, source in enumerate(sources) if source.store not in earlier), 0))
        self._show_current()

    def _show_current(self) -> None:
        source = self.table.item
        for source_button in self.buttons:
            source_button.setEnabled(source is not None)
        self.buttons[0].setEnabled(source is not None and bool(source.records or not source.counts))
        self.problems.setPlainText(
            "\n\n".join([f"{source.name}\n{source.summary}", *source.remarks, *map(str, source.problems)])
            if source
            else ""
        )
