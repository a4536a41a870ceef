"""Correct a record."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offprint.core.library import changes
from offprint.core.records.merge import Correction
from offprint.ui.record.correction_dialog import CorrectionDialog
from offprint.ui.sources.commands import change
from offprint.ui.state.state import Session
from offprint.ui.state.undo import Step, Undoing


class Correcting:
    def __init__(self, session: Session, window: QWidget, undoing: Undoing) -> None:
        self._session = session
        self._window = window
        self._undoing = undoing

    def ask(self) -> None:
        session = self._session

        async def ask() -> None:
            if (record := await session.current_record()) and session.library:
                earlier = session.library.corrections.get(record.key, Correction())
                CorrectionDialog(self._window, record, earlier, partial(self.correct, record.key)).open()

        session.tasks.start(ask)

    def correct(self, key: str, correction: Correction | None) -> None:
        async def apply(wanted: Correction | None) -> None:
            await change(self._session, "Correcting", changes.correct, key, wanted)

        async def correct() -> None:
            async with self._session.turn:
                before = await change(self._session, "Correcting", changes.correct, key, correction)
                self._undoing.note(Step("Correction", partial(apply, before), partial(apply, correction)))
                self._session.tell(f"Corrected {key}" if correction else f"{key} is as its sources give it")

        self._session.tasks.start(correct)
