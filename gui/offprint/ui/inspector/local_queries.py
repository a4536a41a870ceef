"""The process that answers the console's queries on the search result."""

import asyncio
from functools import partial

from PySide6.QtCore import QObject

from offprint.core.progress import Report
from offprint.session.system import Child
from offprint.session.triples import Answer
from offprint.ui.state.state import State


class LocalQueries(QObject):
    """Keeps the process, with its loaded triples, until the search or the library changes or a query is cancelled."""

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._process: Child[Answer] | None = None
        self._is_stale = False
        self._turn = asyncio.Lock()  # A new query waits until the one that it replaces has been stopped.
        state.search.text_changed.connect(self._outdate)
        state.library.changed.connect(self._outdate)

    async def answer(self, text: str, report: Report) -> Answer:
        """The answer to a query, once the search has been answered."""
        state = self._state
        try:
            async with self._turn:
                await state.search.settled()
                if self._process and (self._is_stale or self._process.closed):
                    await state.tasks.dismiss(self._process)
                    self._process = None
                if not self._process:
                    self._process, self._is_stale = Child(state.session.triples.query), False
                return await state.tasks.call(self._process, report, text, state.search.request)
        finally:
            self._drop_if_stale()

    def _outdate(self) -> None:
        self._is_stale = True
        self._drop_if_stale()

    def _drop_if_stale(self) -> None:
        """Give back the memory of triples that no later query will use. A query that is running may finish."""
        if self._process and self._is_stale and not self._turn.locked():
            self._state.tasks.start(partial(self._state.tasks.dismiss, self._process))
            self._process = None
