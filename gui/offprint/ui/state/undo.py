"""Undo and redo for corrections and lists."""

from dataclasses import dataclass

from PySide6.QtGui import QAction

from offprint.ui.state.state import Session
from offprint.ui.state.tasks import Work
from offprint.ui.widgets.parts import literal

_DEEPEST = 100


@dataclass(frozen=True)
class Step:
    name: str
    undo: Work
    redo: Work


class Undoing:
    def __init__(self, session: Session, undo: QAction, redo: QAction) -> None:
        self._session = session
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._actions = ((undo, "&Undo", self._done), (redo, "&Redo", self._undone))
        self._name_actions()

    def _name_actions(self) -> None:
        for action, verb, steps in self._actions:
            action.setEnabled(bool(steps))
            action.setText(f"{verb} {literal(steps[-1].name, 40)}" if steps else verb)

    def note(self, step: Step) -> None:
        self._done[:] = [*self._done[-_DEEPEST:], step]
        self._undone.clear()
        self._name_actions()

    def step(self, back: bool) -> None:
        taken, given = (self._done, self._undone) if back else (self._undone, self._done)

        async def step() -> None:
            async with self._session.turn:
                if taken:
                    await (taken[-1].undo if back else taken[-1].redo)()
                    given.append(taken.pop())
                    self._name_actions()
                    self._session.tell(f"{'Undone' if back else 'Redone'}: {given[-1].name}")

        self._session.tasks.start(step)
