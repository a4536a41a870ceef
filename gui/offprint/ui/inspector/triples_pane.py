"""The inspector: the triples of a resource, what links to it, and where a field comes from."""

from functools import partial
from html import escape
from pathlib import Path, PurePath
from textwrap import shorten

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QWidget

from offprint.core.progress import counted
from offprint.core.records.identifiers import is_web_url
from offprint.session import Session
from offprint.session.system import write_text
from offprint.session.triples import (
    SYNTAXES,
    Description,
    Place,
    Trace,
    Triple,
    is_blank,
    is_literal,
    record_iri,
    serialise,
    value,
)
from offprint.ui.inspector import triple_lines
from offprint.ui.inspector.code_box import CodeBox
from offprint.ui.inspector.triple_lines import Line
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.history import History
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import browse, text_box, tool
from offprint.ui.widgets.document import Document, toned
from offprint.ui.widgets.labels import CutLabel, named
from offprint.ui.widgets.layouts import column, row
from offprint.ui.widgets.menus import entry, live_menu
from offprint.ui.widgets.placeholder import Placeholder
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView

_TRIPLES, _INCOMING = "triples", "incoming"
_NOWHERE = Place("")
_MOST_WITNESSES = 3


def _explained(origin: Trace) -> str:
    """What each source says of a field, with those that disagree first, as HTML."""
    lines = [toned("You corrected this field; the sources say:", "warning")] if origin.corrected else []
    for witness in sorted(origin.witnesses, key=lambda witness: witness.agrees)[:_MOST_WITNESSES]:
        said = (
            f"{toned(PurePath(witness.file).name, 'heading')}: {escape(shorten(witness.value, 100, placeholder='…'))}"
        )
        lines.append(said if witness.agrees else said + toned(" (differs from what is shown)", "warning"))
        if witness.repairs:
            lines.append(toned("Repaired: " + "; ".join(witness.repairs[:3]), "warning"))
    if not lines:
        return toned("No triple of this record states it: it comes from the key or the proceedings.", "muted")
    return "<br>".join(lines)


def _describe(library: Session, place: Place, view: str, page: int) -> tuple[Description, dict[str, str], str]:
    """A resource, the names of the IRIs in its triples, and its source text if the view is a syntax."""
    found = library.triples.look_up(place, page if view == _INCOMING else None)
    if not found.facts and view == _TRIPLES:  # What links here is then all there is to see.
        found = library.triples.look_up(place, page)
    terms = [fact.triple[2] for fact in found.facts] + [fact.triple[0] for fact in found.incoming]
    text = serialise([fact.triple for fact in found.facts], view) if view in SYNTAXES else ""
    return found, library.triples.names_of(terms), text


def _mentions(line: Line, columns: list[Column], words: list[str]) -> bool:
    text = " ".join([*line.fact.triple, *(shown.text(line) for shown in columns)]).casefold()
    return all(word in text for word in words)


class TriplesPane(QWidget):
    """Follows the selected record, and has a history of its own for the links followed from there."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._history = History(_NOWHERE)
        self._page = 0
        self._names: dict[str, str] = {}
        self._trace: Trace | None = None
        self.description: Description | None = None
        self._back = tool("Previous resource", partial(self._step, -1), "caret-left")
        self._forward = tool("Next resource", partial(self._step, 1), "caret-right")
        self.title, self.filter = CutLabel(muted=True), text_box("Filter")
        self.filter.setMaximumWidth(18 * self.fontMetrics().averageCharWidth())
        self.view = named(QComboBox(), "What to show")
        self.view.addItem("Triples", _TRIPLES)
        self.view.addItem("Incoming links", _INCOMING)
        for name, (label, _) in SYNTAXES.items():
            self.view.addItem(label, name)
        self.pagers = [
            tool(text, partial(self._turn, step), icon)
            for text, step, icon in (("Previous page", -1, "caret-up"), ("Next page", 1, "caret-down"))
        ]
        self.menu = live_menu("Triples", self, self._fill_menu)
        self.origin, self.table = Document("Origin of the field", grows=True), RowsView("Triples", [])
        self.origin.document().setDocumentMargin(theme.SMALL)
        self.source = CodeBox("Source of the triples", read_only=True)
        self._empty, self._stack = Placeholder(), QStackedWidget()
        for widget in (self.table, self.source, self._empty):
            self._stack.addWidget(widget)
        more = tool("Copy, save and options", self.menu, "dots-three")
        bar = row(
            self._back,
            self._forward,
            (self.title, 1),
            *self.pagers,
            self.view,
            self.filter,
            more,
            margin=theme.TINY,
            gap=theme.TINY,
        )
        self.setLayout(column(bar, self.origin, (self._stack, 1), gap=theme.NONE))
        self.setFocusProxy(self.table)

        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._show_lines)
        self.filter.textChanged.connect(self._show_lines)
        self.view.currentIndexChanged.connect(self._load)
        self.table.opened.connect(self._follow_line)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._pop_up)
        state.selection.record_changed.connect(self._follow_selection)
        state.library.changed.connect(self._load)
        state.navigation.resource_chosen.connect(lambda term: self.go(Place(term)))
        state.navigation.field_chosen.connect(self._trace_field)
        state.settings.changed.connect(lambda name: self._show_lines() if name == "full_iris" else None)
        self._show(None, "")

    def _follow_selection(self) -> None:
        record = self._state.selection.record
        self.go(Place(record_iri(record.key)) if record else _NOWHERE)

    def go(self, place: Place) -> None:
        self._history.go(place)
        self._page, self._trace = 0, None
        self._load()

    def _step(self, steps: int) -> None:
        self._history.step(steps)
        self.go(self._history.now)

    def _turn(self, pages: int) -> None:
        self._page += pages
        self._load()

    def _target(self, line: Line) -> str:
        return line.fact.triple[0 if self._incoming else 2]

    def _follow_line(self, line: Line) -> None:
        term = self._target(line)
        if not is_literal(term):
            self.view.setCurrentIndex(0)
            self.go(Place(term, line.fact.owner if is_blank(term) else ""))

    def _trace_field(self, field: str) -> None:
        state, library, record = self._state, self._state.library.current, self._state.selection.record

        async def find() -> None:
            if library and record:
                found = await state.tasks.read(library.triples.trace, record, field)
                self.filter.clear()
                self.view.setCurrentIndex(0)
                self.go(Place(record_iri(record.key)))
                self._trace = found

        state.tasks.restart(self, find)

    def _load(self) -> None:
        state, library = self._state, self._state.library.current
        place, view = self._history.now, self.view.currentData()

        async def load() -> None:
            found, text = None, ""
            if library and place.term:
                found, self._names, text = await state.tasks.read(_describe, library, place, view, self._page)
            self._show(found, text)

        state.tasks.restart((self, "load"), load)

    @property
    def _incoming(self) -> bool:
        view = self.view.currentData()
        return view == _INCOMING or (view == _TRIPLES and bool(self.description and not self.description.facts))

    def _show(self, found: Description | None, text: str) -> None:
        self.description = found
        self._back.setEnabled(self._history.can_step(-1))
        self._forward.setEnabled(self._history.can_step(1))
        self._page = found.page if found else 0
        for pager, step in zip(self.pagers, (-1, 1), strict=True):
            pager.setVisible(bool(found and found.pages > 1))
            pager.setEnabled(bool(found and 0 <= found.page + step < found.pages))
        self.origin.show_page(_explained(self._trace) if self._trace else "")
        self.origin.setVisible(bool(self._trace))
        self.source.setPlainText(text)
        self._show_lines()

    def _show_lines(self) -> None:
        found, header, marked = self.description, self.table.horizontalHeader(), self._trace
        if not found:
            self.title.setText("")
            self._empty.say("No triples to show", "Select a record or an author.")
            self._stack.setCurrentWidget(self._empty)
            return
        columns = triple_lines.columns(self._state.settings.full_iris, self._incoming, self._names)
        lines = [Line(fact) for fact in found.incoming] if self._incoming else triple_lines.nested(found.facts)
        total = counted(len(lines), "incoming link" if self._incoming else "triple")
        if found.pages > 1:
            total += f", page {found.page + 1:,} of {found.pages:,}"
        if not self._incoming and all(line.fact.converted for line in lines):
            total += ", converted"
        self.title.setText(f"{total} · {found.title}")
        if sought := self.filter.text().casefold().split():
            lines = [line for line in lines if _mentions(line, columns, sought)]
        if 0 <= (section := header.sortIndicatorSection()) < len(columns):
            backwards = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            lines = sorted((Line(line.fact) for line in lines), key=columns[section].text, reverse=backwards)
        self.table.items.marked = (lambda line: line.fact.triple in marked.triples) if marked else None
        self.table.show_rows(lines, columns)
        if marked:
            first = next((place for place, line in enumerate(lines) if line.fact.triple in marked.triples), 0)
            self.table.scrollTo(self.table.items.index(first, 0), self.table.ScrollHint.PositionAtTop)
        unknown = "In a library this large, links are listed only for records, people and venues."
        self._empty.say("Nothing matches the filter" if sought else "Nothing here", "" if found.complete else unknown)
        if self.view.currentData() in SYNTAXES:
            self._stack.setCurrentWidget(self.source)
        else:
            self._stack.setCurrentWidget(self.table if lines else self._empty)

    def _triples(self) -> list[Triple]:
        found = self.description
        if not found:
            return []
        facts = found.incoming if self._incoming else found.facts
        return [fact.triple for fact in facts]

    def _fill_menu(self, menu: QMenu) -> None:
        settings, line = self._state.settings, self.table.item
        term = self._target(line) if line else self._history.now.term
        if line:
            entry(menu, "Follow", partial(self._follow_line, line)).setEnabled(not is_literal(term))
            entry(menu, "Copy the Value", partial(QGuiApplication.clipboard().setText, value(term)))
        entry(menu, "Open in the Browser", lambda: browse(value(term))).setEnabled(
            bool(term) and is_web_url(value(term))
        )
        for verb, act in (("Copy as {}", self.copy), ("Save as {}…", self._ask_to_save)):
            menu.addSeparator()
            for name, (label, _) in SYNTAXES.items():
                entry(menu, verb.format(label), partial(act, name)).setEnabled(bool(self._triples()))
        menu.addSeparator()
        header = self.table.horizontalHeader()
        for place, shown in enumerate(self.table.items.columns):
            sorts = header.sortIndicatorSection() == place
            entry(
                menu,
                f"Sort by {shown.heading}",
                partial(header.setSortIndicator, -1 if sorts else place, Qt.SortOrder.AscendingOrder),
                sorts,
            )
        entry(menu, "Full IRIs", partial(setattr, settings, "full_iris", not settings.full_iris), settings.full_iris)

    def _pop_up(self, point: QPoint) -> None:
        self.menu.popup(self.table.viewport().mapToGlobal(point))

    def copy(self, syntax: str) -> None:
        state, chosen = self._state, self._triples()

        async def copy() -> None:
            QGuiApplication.clipboard().setText(await state.tasks.read(serialise, chosen, syntax))
            state.notices.tell(f"Copied {counted(len(set(chosen)), 'triple')} as {SYNTAXES[syntax][0]}.")

        state.tasks.start(copy)

    def _ask_to_save(self, syntax: str) -> None:
        state, chosen = self._state, self._triples()

        async def save(path: Path) -> None:
            await state.tasks.write(lambda: write_text(path, serialise(chosen, syntax)))
            state.notices.tell(f"Saved {counted(len(set(chosen)), 'triple')} to {path.name}.")

        name = f"triples.{SYNTAXES[syntax][1]}"
        ask_where_to_save(
            self, state.settings, "Save Triples", name, lambda path: state.tasks.start(partial(save, path))
        )
