"""Copy, drag and export citations."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.core.records.merge import dblp_version
from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.session.citations import FORMATS, Copied, Options, SearchRows, label_of
from offprint.session.searches import Request
from offprint.session.system import draft_of
from offprint.ui.citing.export_dialog import ExportDialog
from offprint.ui.citing.style_picker import StylePicker
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.controls.format_choice import is_styled, options_of
from offprint.ui.state.search import Found, Spans
from offprint.ui.state.state import State
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.menus import entry, live_menu

_IN_THREAD, _STYLED_IN_THREAD = 1_500, 40
_MOST_KEYS_TOLD = 2

# Gives the command that cites some records by some keys in a file of the user's, or None if it has no say.
CiteCommand = Callable[[list[Publication], dict[str, str]], Awaitable[str | None]]


def _mime(copied: Copied) -> QMimeData:
    data = QMimeData()
    data.setText(copied.text)
    if copied.html:
        data.setHtml(f'<meta charset="utf-8">{copied.html}')
    return data


def _group_of(format_name: str) -> str:
    if format_name in ("cite", "keys"):
        return "keys"
    return "styles" if is_styled(format_name) else "data"


def _rows_of(found: Found, spans: Spans) -> SearchRows:
    return found.library.citations.rows_of(found.result.request, spans)


class Copying:
    """The commands that turn the selection into citations."""

    def __init__(self, state: State, window: QWidget) -> None:
        self._state = state
        self._window = window
        self.cite_command: CiteCommand | None = None  # Asked before the usual `\cite` is written.
        on_selection = partial(Command, section=Section.COPY, enabled=state.selection.is_usable)
        state.commands.declare(
            on_selection("copy", "&Copy", run=self.copy, keys="Ctrl+C", icon="copy", on_rows=True),
            Submenu("copy_as", "Copy &As", Section.COPY, lambda menu: self.fill_formats(menu, self.copy), on_rows=True),
            on_selection(
                "copy_reference",
                "Copy a &Formatted Reference",
                run=lambda: self.copy(state.settings.reference_style),
                keys="Ctrl+Shift+C",
                on_rows=True,
            ),
            on_selection(
                "copy_list",
                "Copy as a Reference &List",
                run=self._copy_reference_list,
                keys="Ctrl+Shift+L",
                on_rows=True,
            ),
            on_selection("copy_cite", "Copy \\cite{…}", run=partial(self.copy, "cite"), keys="Ctrl+K", on_rows=True),
            on_selection("copy_keys", "Copy the &Keys", run=partial(self.copy, "keys"), keys="Ctrl+Shift+K"),
            on_selection(
                "copy_published",
                "Copy the &Published Version",
                run=partial(self.copy, published=True),
                keys="Ctrl+Alt+P",
                on_rows=True,
            ),
            on_selection(
                "export",
                "&Export…",
                section=Section.EXPORT,
                run=self.ask_to_export,
                keys="Ctrl+Shift+E",
                icon="export",
                on_rows=True,
            ),
        )
        state.commands.declare(
            on_selection(
                "copy_dblp",
                "Copy dblp's Version of Your Entry",
                section=Section.IN_PLACE,
                run=partial(state.tasks.start, self._copy_dblp_version),
            )
        )
        self.format_menu = live_menu(
            "Format", window, lambda menu: self.fill_formats(menu, self.choose_format, state.settings.copy_format)
        )
        state.settings.changed.connect(self._name_copy_command)
        self._name_copy_command()

    def _name_copy_command(self) -> None:
        self._state.commands["copy"].setText(f"&Copy {literal(label_of(self._state.settings.copy_format), 30)}")

    def fill_formats(self, menu: QMenu, chosen: Callable[[str], object], current: str | None = None) -> None:
        """An entry for each format. With `current`, the menu shows which is in use."""
        settings, last_group = self._state.settings, ""
        for name in dict.fromkeys([*FORMATS, settings.copy_format, settings.reference_style]):
            if last_group not in ("", _group_of(name)):
                menu.addSeparator()
            last_group = _group_of(name)
            entry(menu, literal(label_of(name)), partial(chosen, name), None if current is None else name == current)
        menu.addSeparator()
        entry(menu, "Other Style…", lambda: StylePicker(self._window, self._state, chosen).open())

    def choose_format(self, name: str) -> None:
        settings = self._state.settings
        settings.copy_format = name
        if is_styled(name):
            settings.reference_style = name

    async def _keys(self, records: list[Publication], name: str) -> dict[str, str]:
        """The keys of the manuscript or tied file that the user is citing for, if the format shows keys."""
        return await self._state.cite_keys(records, True) if name in FORMATS and FORMATS[name].keyed else {}

    async def _cite(
        self, library: Session, records: SearchRows | list[Publication], name: str, as_list: bool = False
    ) -> Copied:
        """A few records are cited in a thread, and more in another process, since a busy thread slows each repaint."""
        tasks, settings = self._state.tasks, self._state.settings
        keys = await self._keys(records, name) if isinstance(records, list) else {}
        arguments = records, name, settings.key_style, options_of(settings, as_list, keys)
        if len(records) > (_STYLED_IN_THREAD if is_styled(name) else _IN_THREAD):
            return await tasks.in_process("Copying", library.citations.copy, *arguments)
        copied = await tasks.read(library.citations.copy, *arguments)
        if name == "cite" and self.cite_command and isinstance(records, list):
            return Copied(await self.cite_command(records, keys) or copied.text, "", copied.count, copied.warnings)
        return copied

    async def _cited(self, name: str, published: bool = False, as_list: bool = False) -> tuple[Copied, int] | None:
        """The selection in a format, and how many of the preprints in that have a published version."""
        state = self._state
        async with state.library.turn:  # A correction that is under way belongs in the copy.
            await state.search.settled()
        await state.tasks.finished("enter")
        found, selected = state.search.found, state.selection.records
        if not found or not len(selected):
            return None
        most = _IN_THREAD if published else limits.COPIED_RECORDS
        if len(selected) > most:
            raise OffprintError(f"At most {most:,} records can be copied like this. File > Export writes any number.")
        if len(selected) > _IN_THREAD:
            return await self._cite(found.library, _rows_of(found, state.selection.spans), name, as_list), 0
        records = await state.tasks.read(lambda: list(selected))
        versions, replaceable = await state.tasks.read(found.library.citations.published, records)
        if published:
            return await self._cite(found.library, versions, name, as_list), 0
        return await self._cite(found.library, records, name, as_list), replaceable

    def _put(
        self, copied: Copied, name: str, replaceable: int = 0, copy_published: Callable[[], object] | None = None
    ) -> None:
        """Fill the clipboard, and say so. If some preprints are `replaceable`, offer `copy_published`."""
        QGuiApplication.clipboard().setMimeData(_mime(copied))
        what = (
            copied.text
            if name == "cite" and copied.count <= _MOST_KEYS_TOLD
            else f"{counted(copied.count, 'record')} as {label_of(name)}"
        )
        text = " ".join([f"Copied {what}.", *copied.warnings])
        if replaceable:
            text += f" {counted(replaceable, 'preprint has', 'preprints have')} been published."
            self._state.notices.tell(text, "warning", "Copy the Published Version", copy_published)
        else:
            self._state.notices.tell(text, "warning" if copied.warnings else "done")

    def copy(self, name: str = "", published: bool = False, as_list: bool = False) -> None:
        """Copy the selection, by default in the format on the Copy button."""
        name = name or self._state.settings.copy_format

        async def copy() -> None:
            if cited := await self._cited(name, published, as_list):
                copied, replaceable = cited
                self._put(copied, name, replaceable, partial(self.copy, name, True, as_list))

        self._state.tasks.restart("copy", copy)

    def _copy_reference_list(self) -> None:
        self.copy(self._state.settings.reference_style, as_list=True)

    async def _copy_dblp_version(self) -> None:
        if record := await self._state.selection.settled_record():
            self.copy_records([dblp_version(record)])

    def copy_records(self, records: list[Publication]) -> None:
        """Copy these records, in the format on the Copy button."""
        state, name = self._state, self._state.settings.copy_format

        async def copy() -> None:
            if library := state.library.current:
                self._put(await self._cite(library, records, name), name)

        state.tasks.restart("copy", copy)

    def copy_search(self, text: str, name: str) -> None:
        """Copy all that the table would show for a search, the newest first."""
        state, library = self._state, self._state.library.current
        request = Request(text, fold_preprints=state.settings.fold_preprints)

        async def copy() -> None:
            if library:
                count = len(await state.tasks.read(library.searches.answer, request))
                rows = library.citations.rows_of(request, [(0, count)])
                self._put(await self._cite(library, rows, name), name)

        state.tasks.restart("copy", copy)

    def drag(self) -> None:
        def start(copied: Copied) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                drag = QDrag(self._window)
                drag.setMimeData(_mime(copied))
                drag.exec(Qt.DropAction.CopyAction)

        async def prepare() -> None:
            if cited := await self._cited(self._state.settings.copy_format):
                # A drag's event loop must not run in a task.
                QTimer.singleShot(0, self._window, partial(start, cited[0]))

        self._state.tasks.restart("drag", prepare)

    def ask_to_export(self) -> None:
        async def ask() -> None:
            async with self._state.library.turn:
                await self._state.search.settled()
            if self._state.selection.spans:
                ExportDialog(self._window, self._state, self.export).open()

        self._state.tasks.start(ask)

    def export(self, path: Path, name: str, everything: bool, options: Options) -> None:
        """Write the selection, or with `everything` all exact matches, to a file."""
        state, found = self._state, self._state.search.found
        if not found:
            return
        spans = [(0, found.result.exact or len(found.result.rows))] if everything else state.selection.spans
        rows = _rows_of(found, spans)

        def few_records() -> list[Publication]:
            few = spans if len(rows) <= _IN_THREAD else []
            return [record for start, stop in few for record in found.result[start:stop]]

        async def export() -> None:
            keys = await self._keys(await state.tasks.read(few_records), name)
            arguments = path, rows, name, state.settings.key_style, replace(options, keys=tuple(keys.items()))
            draft = await state.tasks.read(draft_of, path)
            try:
                warnings = await state.tasks.in_process("Exporting", state.session.citations.export, *arguments, draft)
            finally:
                await state.tasks.write(partial(draft.unlink, missing_ok=True))
            text = f"Exported {counted(len(rows), 'record')} to {path.name}."
            state.notices.tell(" ".join([text, *warnings]), "warning" if warnings else "done")

        state.tasks.start(export)
