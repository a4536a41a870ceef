"""Copy, drag and export citations."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from offprint.core import limits
from offprint.core.citations import export_job
from offprint.core.citations.formats import FORMATS, label_of
from offprint.core.citations.output import Citing, Copied
from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.records.model import Publication
from offprint.core.search.engine import Request
from offprint.core.search.rows import Ranges
from offprint.core.system.files import draft_of
from offprint.core.system.progress import counted
from offprint.ui.citing.export_dialog import ExportDialog
from offprint.ui.citing.style_picker import StylePicker
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.search import Spans
from offprint.ui.state.state import State
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.menus import entry, live_menu

# Above these counts, another process does the work, since a busy thread slows each repaint.
_IN_THREAD, _STYLED_IN_THREAD = 1_500, 40


def _mime(copied: Copied) -> QMimeData:
    data = QMimeData()
    data.setText(copied.text)
    if copied.html:
        data.setHtml(f'<meta charset="utf-8">{copied.html}')
    return data


def _published(library: Library, records: Ranges | list[Publication]) -> tuple[list[Publication], int]:
    """The records with each preprint's published version in its place, and how many those are."""
    pairs = [(own, library.versions(own)[:1] if own.type == "preprint" else []) for own in records]
    swapped = {record.key: record for own, versions in pairs for record in versions or [own]}
    return list(swapped.values()), sum(bool(versions) for _, versions in pairs)


class Copying:
    """The commands that turn the selection into citations."""

    def __init__(self, state: State, window: QWidget) -> None:
        self._state = state
        self._window = window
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
            on_selection("copy_cite", "Copy \\cite{…}", run=partial(self.copy, "cite"), keys="Ctrl+K", on_rows=True),
            on_selection("copy_keys", "Copy the &Keys", run=partial(self.copy, "keys"), keys="Ctrl+Shift+K"),
            on_selection(
                "copy_published",
                "Copy the &Published Version",
                run=partial(self.copy, published=True),
                keys="Ctrl+Shift+P",
                on_rows=True,
            ),
            on_selection(
                "export",
                "&Export…",
                section=Section.FILES,
                run=self.ask_to_export,
                keys="Ctrl+Shift+E",
                icon="export",
                on_rows=True,
            ),
        )
        self.format_menu = live_menu(
            "Format", window, lambda menu: self.fill_formats(menu, self.choose_format, state.settings.copy_format)
        )
        state.settings.changed.connect(self._name_copy_command)
        self._name_copy_command()

    def _name_copy_command(self) -> None:
        self._state.commands["copy"].setText(f"&Copy {literal(label_of(self._state.settings.copy_format), 30)}")

    def fill_formats(self, menu: QMenu, chosen: Callable[[str], object], current: str | None = None) -> None:
        """With `current`, the menu shows which format is in use."""
        settings, group = self._state.settings, ""
        extra = [
            name for name in dict.fromkeys((settings.copy_format, settings.reference_style)) if name not in FORMATS
        ]
        for name in (*FORMATS, *extra):
            own = "keys" if name in ("cite", "keys") else "styled" if name in extra or FORMATS[name].style else "data"
            if group not in ("", own):
                menu.addSeparator()
            group = own
            entry(menu, label_of(name), partial(chosen, name), None if current is None else name == current)
        menu.addSeparator()
        entry(menu, "Other Style…", lambda: StylePicker(self._window, self._state, chosen).open())

    def choose_format(self, name: str) -> None:
        settings = self._state.settings
        settings.copy_format = name
        if name not in FORMATS or FORMATS[name].style:
            settings.reference_style = name

    def _order(self, library: Library, request: Request, spans: Spans, name: str) -> export_job.ExportJob:
        return export_job.ExportJob(
            library.folder, library.manifest, request, spans, name, self._state.settings.key_style
        )

    async def _cited(self, name: str, published: bool = False) -> tuple[Copied, int] | None:
        """The selection in a format, and how many of its preprints have a published version."""
        state = self._state
        async with state.library.turn:  # A correction that is under way belongs in the copy.
            await state.search.settled()
        await state.tasks.finished("enter")
        found, records = state.search.found, state.selection.records
        if not found or not len(records):
            return None
        most = _IN_THREAD if name in FORMATS and not FORMATS[name].style else _STYLED_IN_THREAD
        if len(records) > (_IN_THREAD if published else limits.COPIED_RECORDS):
            limit = (
                f"{_IN_THREAD:,} records in their published versions"
                if published
                else f"{limits.COPIED_RECORDS:,} records"
            )
            raise OffprintError(f"At most {limit} can be copied at once. File > Export writes any number.")
        if len(records) > most and not published:
            order = self._order(found.library, found.result.request, state.selection.spans, name)
            return await state.tasks.in_process("Copying", export_job.copy, order), 0

        def cite(key_style: str) -> tuple[Copied, int]:
            chosen = list(records)
            swapped, count = _published(found.library, chosen)
            return Citing(
                found.library, swapped if published else chosen, name, key_style
            ).copy(), 0 if published else count

        return await state.tasks.read(cite, state.settings.key_style)

    def _put(self, copied: Copied, name: str, preprints: int = 0) -> None:
        QGuiApplication.clipboard().setMimeData(_mime(copied))
        text = " ".join([f"Copied {counted(copied.count, 'record')} as {label_of(name)}.", *copied.warnings])
        if preprints:
            text += f" {counted(preprints, 'preprint has', 'preprints have')} been published."
            self._state.notices.tell(
                text, "warning", "Copy the Published Version", partial(self.copy, name, published=True)
            )
        else:
            self._state.notices.tell(text, "warning" if copied.warnings else "done")

    def copy(self, name: str = "", published: bool = False) -> None:
        name = name or self._state.settings.copy_format

        async def copy() -> None:
            if cited := await self._cited(name, published):
                self._put(cited[0], name, cited[1])

        self._state.tasks.restart("copy", copy)

    def copy_search(self, text: str, name: str) -> None:
        """All that a search finds, the newest first."""
        state, library = self._state, self._state.library.current

        async def copy() -> None:
            if library:
                count = len((await state.tasks.read(library.search, Request(text))).rows)
                order = self._order(library, Request(text), [(0, count)], name)
                self._put(await state.tasks.in_process("Copying", export_job.copy, order), name)

        state.tasks.restart("copy", copy)

    def drag(self) -> None:
        def start(copied: Copied) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                drag = QDrag(self._window)
                drag.setMimeData(_mime(copied))
                drag.exec(Qt.DropAction.CopyAction)

        async def prepare() -> None:
            if cited := await self._cited(self._state.settings.copy_format):
                QTimer.singleShot(
                    0, self._window, partial(start, cited[0])
                )  # A drag's event loop must not run in a task.

        self._state.tasks.restart("drag", prepare)

    def ask_to_export(self) -> None:
        async def ask() -> None:
            async with self._state.library.turn:
                await self._state.search.settled()
            if self._state.selection.spans:
                ExportDialog(self._window, self._state, self.export).open()

        self._state.tasks.start(ask)

    def export(self, path: Path, name: str, everything: bool) -> None:
        state, found = self._state, self._state.search.found
        if not found:
            return
        spans = [(0, len(found.result.rows))] if everything else state.selection.spans
        order = self._order(found.library, found.result.request, spans, name)

        async def export() -> None:
            draft = await state.tasks.read(draft_of, path)
            try:
                warnings = await state.tasks.in_process("Exporting", export_job.export, order, path, draft)
            finally:
                await asyncio.to_thread(draft.unlink, missing_ok=True)
            text = f"Exported {counted(sum(stop - start for start, stop in spans), 'record')} to {path.name}."
            state.notices.tell(" ".join([text, *warnings]), "warning" if warnings else "done")

        state.tasks.start(export)
