"""The selected rows, and the record that the details show."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.records.model import Publication
from offprint.session.searches import Ranges
from offprint.ui.state.search import SETTLING, Search, Spans
from offprint.ui.state.tasks import Tasks

_MOST_KEPT = 2_000  # Selected records that are found again after a new search; select-all is kept at any size.


class Selection(QObject):
    """Follows the search: records that still match stay selected, and otherwise the first row is."""

    changed = Signal()
    chosen = Signal()  # By the user, rather than by a new result.
    record_changed = Signal()

    def __init__(self, search: Search, tasks: Tasks) -> None:
        super().__init__()
        self.spans: Spans = []
        self.current_row = 0
        self.record: Publication | None = None  # That of the current row, a moment after it has changed.
        self.hidden = False  # Whether a sheet covers the table.
        self._search = search
        self._tasks = tasks
        search.result_changed.connect(self._follow_result)

    @property
    def records(self) -> Ranges | list[Publication]:
        """The selected records, which are read only when they are iterated over."""
        found = self._search.found
        return Ranges(found.result.rows, self.spans) if found else []

    def is_usable(self) -> bool:
        """Whether a command on records can be given. During a search it can, and waits for the result."""
        return not self.hidden and (bool(self.spans) or self._search.pending)

    async def keys(self) -> list[str]:
        """The keys of the selected records, once the search has been answered."""
        await self._search.settled()
        return await self.keys_reader()()

    def keys_reader(self) -> Callable[[], Awaitable[list[str]]]:
        """A function that gives the keys of the records that are selected now, whatever is selected by then."""
        records = self.records

        async def read() -> list[str]:
            if len(records) > limits.LISTED_RECORDS:
                raise OffprintError(f"This works on at most {limits.LISTED_RECORDS:,} records at once. Select fewer.")
            return await self._tasks.read_rows(lambda: [record.key for record in records])

        return read

    async def settled_record(self) -> Publication | None:
        """The current record, once the search has been answered."""
        await self._search.settled()
        await self._tasks.finished(self)
        return self.record

    def choose(self, spans: Spans, current_row: int) -> None:
        """The user selected these rows."""
        self._select(spans, current_row)
        search, records = self._search, self.records
        if len(records) <= _MOST_KEPT:
            search.keep(records if isinstance(records, Ranges) else [])
        elif search.found and len(records) == len(search.found.result.rows):
            search.keep(None)
        else:
            search.keep([])
        self.chosen.emit()

    def delay_details(self) -> None:
        """Let the details follow the current row only after a moment, so that what the user just did shows first."""
        self._tasks.restart(self, partial(self._load_record, SETTLING / 2))

    def _follow_result(self) -> None:
        found = self._search.found
        if not found:
            self._select([], 0)
            return
        spans = found.kept_rows
        if not spans and found.first_rows:
            # If the selected record has just left the result, as by being starred, the next one takes its place.
            row = min(self.current_row, len(found.result.rows) - 1) if found.same_search else 0
            spans = [(row, row + 1)]
        delay = 0.0
        if self.record:
            delay = SETTLING / 2 if found.same_search else SETTLING
        self._select(spans, spans[0][0] if spans else 0, delay)

    def _select(self, spans: Spans, current_row: int, delay: float = 0) -> None:
        if spans and not any(start <= current_row < stop for start, stop in spans):
            current_row = spans[0][0]
        self.spans, self.current_row = spans, current_row
        self.changed.emit()
        self._tasks.restart(self, partial(self._load_record, delay))

    async def _load_record(self, delay: float) -> None:
        await asyncio.sleep(delay)
        record, found = None, self._search.found
        if found and self.spans:
            page = await self._tasks.read(found.result.rows.page, self.current_row, self.current_row + 1)
            record = page[0] if page else None
        if record != self.record:
            self.record = record
            self.record_changed.emit()
