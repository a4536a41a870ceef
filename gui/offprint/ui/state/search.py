"""The search text, and its result."""

import asyncio
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QObject, Signal

from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.session.searches import FEW_MATCHES, RELEVANCE, Ranges, Request, Result
from offprint.ui.state.library import LibraryState
from offprint.ui.state.settings import Settings
from offprint.ui.state.tasks import Tasks

Spans = list[tuple[int, int]]  # Runs of rows, each from its start up to its stop.
Kept = Ranges | list[str] | None  # Records to find again in the next result, or their keys. None stands for all.

PAGE = 8  # Rows are read in pages of this many.
_PAINTING = 0.02  # Seconds that the exact matches have for being painted before close ones are sought.
SETTLING = 0.2  # Seconds before the details follow a search, which leaves typing the whole processor.


class Found(Struct, frozen=True):
    """A result, with the library that it came from."""

    library: Session
    result: Result
    first_rows: list[Publication]
    kept_rows: Spans  # Where the records of `Search.kept` stand in it.
    same_search: bool  # Only the library or the lists have changed.


def _spans_of(rows: Sequence[int]) -> Spans:
    spans: Spans = []
    for row in rows:
        if spans and spans[-1][1] == row:
            spans[-1] = (spans[-1][0], row + 1)
        else:
            spans.append((row, row + 1))
    return spans


class Search(QObject):
    """Answers the search text whenever it, the order or the library changes. Only the newest answer is shown."""

    text_changed = Signal(str)
    result_changed = Signal()

    def __init__(self, library: LibraryState, settings: Settings, tasks: Tasks) -> None:
        super().__init__()
        self.text = ""
        self.found: Found | None = None
        self.rows_in_view = PAGE  # How many rows the table needs at once.
        self.kept: Kept = []  # What the user selected. It outlasts searches that hide it.
        self._kept_under = ""  # The search text when they selected it.
        self._library = library
        self._settings = settings
        self._tasks = tasks
        library.changed.connect(self._follow_library)
        library.lists_changed.connect(self._follow_lists)
        settings.changed.connect(self._follow_setting)

    @property
    def request(self) -> Request:
        settings, order = self._settings, self._settings.order or RELEVANCE
        return self._library.request(self.text, order, settings.reverse, settings.fold_preprints)

    @property
    def pending(self) -> bool:
        """Whether the text has not been answered yet."""
        return not self._library.failure and (not self.found or self.found.result.request.text != self.text)

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._search_unless_shown(same_search=False)
            self.text_changed.emit(text)

    def keep(self, kept: Kept) -> None:
        """The user selected these. In another search they stay selected only where they match exactly."""
        self.kept, self._kept_under = kept, self.text

    def reveal(self, text: str, key: str) -> None:
        """Search for `text`, and select the record with this key in the result."""
        self.kept, self._kept_under = [key], text
        self.set_text(text)
        self._search(same_search=True, revealing=True)

    async def settled(self) -> None:
        """Returns when the result and the selection belong to the text and the library as they are now."""
        await self._library.opened()
        await self._tasks.finished(self)

    def _follow_library(self) -> None:
        if self._library.current:
            self._search(same_search=True)
        else:
            self._tasks.cancel(self)
            self.found = None
            self.result_changed.emit()

    def _follow_lists(self) -> None:
        if "list:" in self.text.lower() or (self.found and self.found.result.request.areas != self._library.work.areas):
            self._search_unless_shown(same_search=True)

    def follow_notes(self) -> None:
        """Search again, if the text asks about notes."""
        if "note:" in self.text.lower():
            self._search_unless_shown(same_search=True)

    def _follow_setting(self, name: str) -> None:
        if name in ("order", "reverse", "fold_preprints"):
            self._search_unless_shown(same_search=False)

    def _search_unless_shown(self, same_search: bool) -> None:
        found = self.found
        is_shown = found and found.library is self._library.current and found.result.request == self.request
        if found and is_shown and found.result.exact >= FEW_MATCHES:  # Else close matches may be still to come.
            self._tasks.cancel(self)
        else:
            self._search(same_search)

    def _search(self, same_search: bool, revealing: bool = False) -> None:
        library, request = self._library.current, self.request
        if not library:
            return
        if self.found and self.found.result.request.text != request.text and not revealing:
            same_search = False
        answer = self._tasks.begin_reading_rows(library.searches.answer, request)
        task = self._tasks.restart(self, partial(self._answer, library, answer, same_search))
        task.add_done_callback(lambda _: answer.cancel())

    async def _answer(self, library: Session, answer: Future[Result], same_search: bool) -> None:
        """Show the exact matches at once, and then any close ones. With no exact match, the table waits for those."""
        found, keys = await self._look_up(library, answer.result, same_search)
        exact, kept = found.result, self.kept
        if exact.exact >= FEW_MATCHES or (exact.exact and not same_search):
            self._show(found, keys)
            if exact.exact >= FEW_MATCHES:
                return
            await asyncio.sleep(_PAINTING)
            kept, same_search = self.kept, True
        widened = await self._tasks.read_slowly(library.searches.with_close_matches, exact)
        if widened is not exact or kept is not self.kept:
            found, keys = await self._look_up(library, lambda: widened, same_search)
        if found is not self.found:
            self._show(found, keys)

    async def _look_up(
        self, library: Session, search: Callable[[], Result], same_search: bool
    ) -> tuple[Found, list[str] | None]:
        """A result with all that the window shows of it at first, and the keys of the kept records."""

        def look_up(kept: Kept) -> tuple[Found, list[str] | None]:
            result = search()
            page = result.rows.page(0, math.ceil(self.rows_in_view / PAGE) * PAGE)
            keys = [record.key for record in kept] if isinstance(kept, Ranges) else kept
            if keys is None:
                kept_rows = [(0, result.exact or len(result.rows))] if page else []
            else:
                places = result.rows.places(keys) if keys else []
                if result.request.text != self._kept_under:
                    places = [place for place in places if place < result.exact]
                kept_rows = _spans_of(places)
            return Found(library, result, page, kept_rows, same_search), keys

        while True:  # Once more if the user selected something else meanwhile.
            kept = self.kept
            answer = await self._tasks.read_rows(look_up, kept)
            if kept is self.kept:
                return answer

    def _show(self, found: Found, keys: list[str] | None) -> None:
        self.found, self.kept = found, keys
        self.result_changed.emit()
