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
from offprint.ui.state.state import Session, Spans
from offprint.ui.widgets.parts import entry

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
    def __init__(self, session: Session, window: QWidget) -> None:
        self._session = session
        self._window = window

    def fill_formats(self, menu: QMenu, chosen: Callable[[str], object], current: str | None = None) -> None:
        """With `current`, the menu shows which format is in use."""
        settings, group = self._session.settings, ""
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
        entry(menu, "Other Style…", lambda: StylePicker(self._window, self._session, chosen).open())

    def choose_format(self, name: str) -> None:
        settings = self._session.settings
        settings.copy_format = name
        if name not in FORMATS or FORMATS[name].style:
            settings.reference_style = name

    def _order(self, library: Library, request: Request, spans: Spans, name: str) -> export_job.ExportJob:
        return export_job.ExportJob(
            library.folder, library.manifest, request, spans, name, self._session.settings.key_style
        )

    async def _cited(self, name: str, published: bool = False) -> tuple[Copied, int] | None:
        """The selection in a format, and how many of its preprints have a published version."""
        session = self._session
        async with session.turn:  # A correction that is under way belongs in the copy.
            await session.settled()
        await session.tasks.finished("enter")
        found, records = session.found, session.selected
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
            order = self._order(found.library, found.result.request, session.selection, name)
            return await session.tasks.in_process("Copying", export_job.copy, order), 0

        def cite(key_style: str) -> tuple[Copied, int]:
            chosen = list(records)
            swapped, count = _published(found.library, chosen)
            return Citing(
                found.library, swapped if published else chosen, name, key_style
            ).copy(), 0 if published else count

        return await session.read(cite, session.settings.key_style)

    def _put(self, copied: Copied, name: str, preprints: int = 0) -> None:
        QGuiApplication.clipboard().setMimeData(_mime(copied))
        text = " ".join([f"Copied {counted(copied.count, 'record')} as {label_of(name)}.", *copied.warnings])
        if preprints:
            text += f" {counted(preprints, 'preprint has', 'preprints have')} been published."
            self._session.tell(text, "warning", "Copy the Published Version", partial(self.copy, name, published=True))
        else:
            self._session.tell(text, "warning" if copied.warnings else "done")

    def copy(self, name: str = "", published: bool = False) -> None:
        name = name or self._session.settings.copy_format

        async def copy() -> None:
            if cited := await self._cited(name, published):
                self._put(cited[0], name, cited[1])

        self._session.tasks.restart("copy", copy)

    def copy_search(self, text: str, name: str) -> None:
        """All that a search finds, the newest first."""
        session, library = self._session, self._session.library

        async def copy() -> None:
            if library:
                count = len((await session.read(library.search, Request(text))).rows)
                order = self._order(library, Request(text), [(0, count)], name)
                self._put(await session.tasks.in_process("Copying", export_job.copy, order), name)

        session.tasks.restart("copy", copy)

    def drag(self) -> None:
        def start(copied: Copied) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                drag = QDrag(self._window)
                drag.setMimeData(_mime(copied))
                drag.exec(Qt.DropAction.CopyAction)

        async def prepare() -> None:
            if cited := await self._cited(self._session.settings.copy_format):
                QTimer.singleShot(
                    0, self._window, partial(start, cited[0])
                )  # A drag's event loop must not run in a task.

        self._session.tasks.restart("drag", prepare)

    def ask_to_export(self) -> None:
        async def ask() -> None:
            async with self._session.turn:
                await self._session.settled()
            if self._session.selection:
                ExportDialog(self._window, self._session, self.export).open()

        self._session.tasks.start(ask)

    def export(self, path: Path, name: str, everything: bool) -> None:
        session, found = self._session, self._session.found
        if not found:
            return
        spans = [(0, len(found.result.rows))] if everything else session.selection
        order = self._order(found.library, found.result.request, spans, name)

        async def export() -> None:
            draft = await session.read(draft_of, path)
            try:
                warnings = await session.tasks.in_process("Exporting", export_job.export, order, path, draft)
            finally:
                await asyncio.to_thread(draft.unlink, missing_ok=True)
            text = f"Exported {counted(sum(stop - start for start, stop in spans), 'record')} to {path.name}."
            session.tell(" ".join([text, *warnings]), "warning" if warnings else "done")

        session.tasks.start(export)
