"""Correct a record, and open its page."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offprint.core.records.identifiers import is_web_url, record_url
from offprint.core.records.merge import Correction
from offprint.ui.record.correction_dialog import CorrectionDialog
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State
from offprint.ui.state.undo import Step
from offprint.ui.widgets.controls import browse


class RecordCommands:
    """The commands on the current record."""

    def __init__(self, state: State, window: QWidget) -> None:
        self._state = state
        self._window = window
        usable = state.selection.is_usable
        state.commands.declare(
            Command(
                "correct",
                "Correct the R&ecord…",
                Section.RECORD,
                self.ask_to_correct,
                "F2",
                icon="pencil-simple",
                enabled=usable,
                on_rows=True,
            ),
            Command(
                "open_link",
                "&Open the Paper's Page",
                Section.OPEN,
                partial(state.tasks.start, self._open_link),
                "F3",
                icon="arrow-square-out",
                enabled=usable,
                on_rows=True,
            ),
        )

    async def _open_link(self) -> None:
        record = await self._state.selection.settled_record()
        if not record:
            return
        if is_web_url(record.link):
            browse(record.link)
        elif record.is_local:
            self._state.notices.tell("This record has no DOI or web address.", "warning")
        else:
            browse(record_url(record.key))

    def ask_to_correct(self) -> None:
        state = self._state

        async def ask() -> None:
            if (record := await state.selection.settled_record()) and state.library.current:
                earlier = state.library.work.current_corrections.get(record.key, Correction())
                CorrectionDialog(self._window, record, earlier, partial(self.correct, record.key)).open()

        state.tasks.start(ask)

    def correct(self, key: str, correction: Correction | None) -> None:
        async def apply(wanted: Correction | None) -> Correction | None:
            before = await self._state.tasks.write(self._state.session.correct, key, wanted)
            await self._state.library.reopened()
            return before

        async def correct() -> None:
            async with self._state.library.turn:
                before = await apply(correction)
                self._state.undo.note(Step("Correction", partial(apply, before), partial(apply, correction)))
                self._state.notices.tell(
                    "Saved your correction." if correction else "The record is again as its sources give it."
                )

        self._state.tasks.start(correct)
