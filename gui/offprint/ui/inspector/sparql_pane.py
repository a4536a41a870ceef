"""The SPARQL console."""

import asyncio
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QWidget

from offprint import bundled
from offprint.core.errors import OffprintError, QuerySyntaxError
from offprint.core.progress import Narrator, Progress, counted
from offprint.session.sources import endpoint_url
from offprint.session.system import write_text
from offprint.session.triples import PREFIXES, Answer, TooManyRecords, answer_as_text, value
from offprint.ui.inspector.code_box import CodeBox
from offprint.ui.inspector.local_queries import LocalQueries
from offprint.ui.inspector.triple_lines import shown, tone
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.settings import most_recent
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button, tool
from offprint.ui.widgets.labels import CutLabel, literal, named, tooltip
from offprint.ui.widgets.layouts import Splitter, column, divider, row
from offprint.ui.widgets.menus import entry, live_menu
from offprint.ui.widgets.placeholder import Placeholder
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

LOCAL = "The current search result"
_REMEMBERED = 30
_ROWS_SAMPLED = 200


def _examples() -> dict[str, str]:
    """Each example by the comment on its first line."""
    texts = [path.read_text("utf-8") for path in sorted((bundled.RESOURCES / "sparql").glob("*.rq"))]
    return {text.partition("\n")[0].removeprefix("# "): text for text in texts}


def _term_column(heading: str, place: int, full_iris: bool) -> Column:
    return Column(
        heading,
        lambda terms: shown(terms[place], full_iris),
        tone=lambda terms: tone(terms[place]),
        tip=lambda terms: terms[place] and value(terms[place]),
    )


def _name_column(place: int, names: dict[str, str]) -> Column:
    return Column("(name)", lambda terms: names.get(terms[place], ""))


class SparqlPane(QWidget):
    """A query beside its answer. It runs on the triples of the search result, or at an endpoint."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.examples: dict[str, str] = {}
        self.answer: Answer | None = None
        self._running: asyncio.Task[None] | None = None
        self._narrator = Narrator()
        self._local = LocalQueries(state, self)
        self._variables: list[int] = []  # For each column of the table, its place in the answer's rows.
        self.editor, self.table, self.notice = CodeBox("SPARQL query"), RowsView("Answer", []), Placeholder()
        self.target = named(QComboBox(editable=True), "Where the query runs: here, or an endpoint's address")
        self.target.addItems([LOCAL, *dict.fromkeys([endpoint_url(), *state.settings.endpoints])])
        self.target.setToolTip("Type the address of any SPARQL 1.1 endpoint")
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setMinimumContentsLength(20)
        self.run_button, self.status = button("Run", self.run_or_cancel, primary=True), CutLabel(muted=True)
        self.run_button.setToolTip(
            tooltip(f"{QKeySequence('Ctrl+Return').toString(QKeySequence.SequenceFormat.NativeText)} runs the query")
        )
        menus = (("Examples", self._fill_examples), ("History", self._fill_history), ("Export", self._fill_exports))
        tools = [tool(name, live_menu(name, self, fill)) for name, fill in menus]
        self._stack = QStackedWidget()
        self._stack.addWidget(self.notice)
        self._stack.addWidget(self.table)
        split = Splitter(Qt.Orientation.Horizontal, 1, (self.editor, 380), (self._stack, 350))
        split.setStretchFactor(0, 1)
        bar = row(self.run_button, self.target, (self.status, 1), *tools, margin=theme.TINY, gap=theme.TINY)
        self.setLayout(column(bar, divider(), (split, 1), gap=theme.NONE))
        self.setFocusProxy(self.editor)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.run, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.table.chosen.connect(self._follow)
        self.table.opened.connect(self._follow)
        self.notice.say("", f"Known prefixes: {', '.join(PREFIXES)}")

    def showEvent(self, event: object) -> None:
        async def load() -> None:
            self.examples = await self._state.tasks.read(_examples)
            if not self.editor.toPlainText():
                self.editor.setPlainText(next(iter(self.examples.values())))

        if not self.examples:
            self._state.tasks.start(load)

    def _fill_examples(self, menu: QMenu) -> None:
        for name, text in self.examples.items():
            entry(menu, name, partial(self.editor.setPlainText, text))

    def _fill_history(self, menu: QMenu) -> None:
        for text in self._state.settings.queries:
            entry(menu, literal(" ".join(text.split())), partial(self.editor.setPlainText, text))

    def _fill_exports(self, menu: QMenu) -> None:
        for form in ("csv", "json"):
            entry(menu, f"Save as {form.upper()}…", partial(self._ask_to_save, form)).setEnabled(
                self.answer is not None
            )

    def _follow(self, terms: tuple[str, ...], column: int) -> None:
        term = terms[self._variables[column]]
        if term.startswith("<"):
            self._state.navigation.resource_chosen.emit(term)

    def run_or_cancel(self) -> None:
        if self._running:
            self._state.tasks.cancel(self)
        else:
            self.run()

    def run(self) -> None:
        self._state.tasks.restart(self, self._run)

    def _run_on_dblp(self) -> None:
        self.target.setCurrentText(endpoint_url())
        self.run()

    def _show_stage(self, progress: Progress) -> None:
        self.notice.say("", self._narrator.line(progress))

    async def _answer(self, text: str, target: str) -> Answer:
        state = self._state
        if target == LOCAL:
            return await self._local.answer(text, self._show_stage)
        answer = await (await state.online()).query(target, text, self._show_stage)
        state.settings.endpoints = most_recent(state.settings.endpoints, target, _REMEMBERED)
        return answer

    async def _show_answer(self, answer: Answer) -> None:
        """A variable that holds records or people gets a second column, for their titles and names."""
        state, names = self._state, {}
        if state.library.current:
            terms = (term for terms in answer.rows for term in terms)
            names = await state.tasks.read(state.library.current.triples.names_of, terms)
        columns, self._variables = [], []
        for place, heading in enumerate(answer.columns):
            columns.append(_term_column(heading, place, state.settings.full_iris))
            self._variables.append(place)
            if any(terms[place] in names for terms in answer.rows[:_ROWS_SAMPLED]):
                columns.append(_name_column(place, names))
                self._variables.append(place)
        self.table.show_rows(answer.rows, columns)
        self._stack.setCurrentWidget(self.table)

    async def _run(self) -> None:
        settings, text, task = self._state.settings, self.editor.toPlainText(), asyncio.current_task()
        settings.queries = most_recent(settings.queries, text, _REMEMBERED)
        self._running, self._narrator, self.answer = task, Narrator(), None
        self.run_button.setText("Cancel")
        self.status.setText("Running…")
        self.notice.say("")
        self._stack.setCurrentWidget(self.notice)
        outcome = "Cancelled"
        try:
            answer = self.answer = await self._answer(text, self.target.currentText().strip() or LOCAL)
            await self._show_answer(answer)
            outcome = counted(len(answer.rows), "row")
        except OffprintError as error:
            outcome = ""
            offers = [("Run on dblp's Endpoint", self._run_on_dblp)] if isinstance(error, TooManyRecords) else []
            self.notice.say("No answer", str(error), *offers)
            if isinstance(error, QuerySyntaxError):
                line, letter = error.place
                cursor = QTextCursor(self.editor.document().findBlockByNumber(line - 1))
                cursor.movePosition(QTextCursor.MoveOperation.Right, n=letter - 1)
                self.editor.setTextCursor(cursor)
        finally:
            if self._running is task:
                if outcome:
                    self.notice.say("")
                self._running = None
                self.run_button.setText("Run")
                self.status.setText(outcome)

    def _ask_to_save(self, form: str) -> None:
        state, answer = self._state, self.answer

        async def save(path: Path) -> None:
            if answer:
                await state.tasks.write(lambda: write_text(path, answer_as_text(answer, form)))
                state.notices.tell(f"Saved {counted(len(answer.rows), 'row')} to {path.name}.")

        ask_where_to_save(
            self,
            state.settings,
            "Save the Answer",
            f"answer.{form}",
            lambda path: state.tasks.start(partial(save, path)),
        )
