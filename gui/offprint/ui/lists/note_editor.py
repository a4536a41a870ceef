"""The box in which the selected paper's note is written."""

import asyncio
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from offprint.core.errors import OffprintError, explain
from offprint.session.lists import UserWork, merged_edits
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State
from offprint.ui.widgets import theme

_FEWEST_LINES, _MOST_LINES = 2, 12


@dataclass
class _Draft:
    """A note that the disk does not have yet."""

    text: str
    edited_from: str
    failed: bool = False


class NoteEditor(QPlainTextEdit):
    """Saves as the user types, and takes in what another window writes in the same note."""

    wanted = Signal()  # The user asks to write a note.
    left = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(placeholderText="Your note (Ctrl+N)", tabChangesFocus=True)
        self.setAccessibleName("Your note")
        self.setProperty("field", True)
        self.setAcceptDrops(False)  # A dropped file is for the window.
        self.viewport().setAcceptDrops(False)
        self._state = state
        self._key = ""
        self._seen = ""  # The note as it was last read from the disk, or sent there.
        self._is_typed_in = False  # Since then.
        self._drafts: dict[str, _Draft] = {}
        self.textChanged.connect(self._save_soon)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        state.selection.record_changed.connect(self._follow_record)
        state.library.notes_changed.connect(self._update_search)
        state.library.notes_changed.connect(self._follow_notes)
        begin = partial(state.tasks.start, self._begin)
        state.commands.declare(
            Command(
                "note",
                "&Write a Note",
                Section.FILING,
                begin,
                "Ctrl+N",
                enabled=state.selection.is_usable,
                on_rows=True,
            )
        )
        self._fit()

    async def _begin(self) -> None:
        self.wanted.emit()
        if await self._state.selection.settled_record():
            self.setFocus()
            self.moveCursor(QTextCursor.MoveOperation.End)

    # Showing

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), _FEWEST_LINES), _MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + theme.LARGE + theme.TINY)

    def _show(self, text: str) -> None:
        self.textChanged.disconnect(self._save_soon)
        self.setPlainText(text)
        self.textChanged.connect(self._save_soon)

    def _follow_record(self) -> None:
        record = self._state.selection.record
        key = record.key if record else ""
        if key != self._key:
            self._save()
            draft = self._drafts.get(key)
            self._key, self._seen = key, draft.text if draft else self._state.library.notes.get(key, "")
            self._show(self._seen)

    def _update_search(self) -> None:
        """Not while a note is being written: its paper might leave the table, and the typing go to the next one."""
        if self.window().focusWidget() is not self and self._key not in self._drafts:
            self._state.search.follow_notes()

    def _follow_notes(self) -> None:
        stored = self._state.library.notes.get(self._key, "")
        if self._key in self._drafts or stored == self._seen:
            return
        text = merged_edits(self._seen, self.toPlainText(), stored) if self._is_typed_in else stored
        self._seen, position = stored, self.textCursor().position()
        self._show(text)
        cursor = self.textCursor()
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)

    # Saving

    def _save_soon(self) -> None:
        """At once, or else when the write that is under way has ended."""
        self._is_typed_in = True
        draft = self._drafts.get(self._key)
        if not draft or draft.failed:
            self._save()

    def _save(self) -> None:
        """Send what has been typed to the disk, and again whatever could not be written before."""
        unsent = {key: draft for key, draft in self._drafts.items() if draft.failed}
        if self._is_typed_in and self._key:
            text = self.toPlainText()
            edited_from = unsent[self._key].edited_from if self._key in unsent else self._seen
            unsent[self._key] = _Draft(text, edited_from)
            self._seen = text if text.strip() else ""
        self._is_typed_in = False
        for key, draft in unsent.items():
            self._drafts[key], draft.failed = draft, False
            saving = self._state.tasks.queue_write(self._state.session.save_note, key, draft.text, draft.edited_from)
            self._state.tasks.start(partial(self._await_saving, key, draft, saving))

    async def _await_saving(self, key: str, draft: _Draft, saving: Future[UserWork]) -> None:
        try:
            saved = await asyncio.shield(asyncio.wrap_future(saving))
        except (OffprintError, OSError) as error:
            draft.failed = True
            self._state.notices.tell(
                f"Your note is not saved yet. {explain(error)}", "failure", "Try Again", self._save
            )
            return
        self._state.library.set_work(saved)
        if self._drafts.get(key) is draft:
            del self._drafts[key]
        self._follow_notes()
        if self._is_typed_in:
            self._save_soon()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._is_typed_in:
            self._save()
        super().focusOutEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        """This is also how the box learns that its window closes."""
        self._save()
        super().hideEvent(event)

    # Escape goes back to the table, where elsewhere it clears the search.

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.left.emit()
            return True
        return super().event(event)
