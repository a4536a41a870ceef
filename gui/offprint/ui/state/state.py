"""What the panes share: the library, the search and its result, the selection, and the history."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from offprint.core import limits
from offprint.core.errors import OffprintError, explain
from offprint.core.library import opening
from offprint.core.library.folder import Folder, Source
from offprint.core.library.library import Library, NeedsRebuild
from offprint.core.library.user import lists
from offprint.core.records.model import Publication
from offprint.core.search.engine import Request, Result
from offprint.core.search.facets import Counts
from offprint.core.search.rows import Ranges
from offprint.ui.state.history import History
from offprint.ui.state.settings import Settings
from offprint.ui.state.tasks import Tasks

T = TypeVar("T")
Spans = list[tuple[int, int]]

PAGE = 40
RECORD, PERSON, VENUE = "record", "person", "venue"
_MOST_KEPT = 2_000  # Selected records that are found again after a new search; select-all is kept at any size.
SETTLING = 0.2  # Seconds before the details follow a search, which leaves typing the whole processor.
_WATCH_MILLISECONDS = 1_000


@dataclass(frozen=True)
class Found:
    """A result, with the library that it came from."""

    library: Library
    result: Result
    counts: Counts
    first_page: list[Publication]
    same_search: bool  # Only the library or the order has changed.


@dataclass(frozen=True)
class Visit:
    """What the details pane shows, and the table beside it."""

    kind: str = RECORD
    handle: str = ""  # Of the person, or the venue's key.
    text: str = ""
    key: str = ""


@dataclass(frozen=True)
class Notice:
    text: str
    level: str = "done"  # Or `warning`; or `failure`, which stays until it is dismissed.
    offer: str = ""
    accept: Callable[[], object] | None = None


def _spans(places: Sequence[int]) -> Spans:
    runs = ([place for _, place in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1] + 1) for run in runs]


class Session(QObject):
    library_changed = Signal()  # Also when it failed to open.
    shelf_changed = Signal()
    text_changed = Signal(str)
    result_changed = Signal()
    selection_changed = Signal()
    record_changed = Signal()
    visited = Signal()
    field_chosen = Signal(str)
    resource_chosen = Signal(str)
    noticed = Signal(object)

    def __init__(self, folder: Folder, settings: Settings) -> None:
        super().__init__()
        self.folder = folder
        self.settings = settings
        self.tasks = Tasks()
        for owned in (self.tasks, settings, settings.store):
            owned.setParent(self)
        self.library: Library | None = None
        self.failure = ""  # Why there is no library.
        self.sources: Sequence[Source] = ()
        self.shelf = lists.UserLists()
        self.text = ""
        self.found: Found | None = None
        self.selection: Spans = []
        self.current = 0
        self.record: Publication | None = None
        self.offered = ""  # The handle of the likeliest person whose name is being typed.
        self.turn = asyncio.Lock()  # Held by each correction or list change, so they apply in the order asked for.
        self.history = History(Visit())
        # What the user selected. It outlasts searches that hide it; None stands for everything.
        self._chosen: Ranges | list[str] | None = []
        self._stamp: object = None
        self._searches = ThreadPoolExecutor(4, "search")  # One slow phrase must not hold up the next key.
        self._counting = ThreadPoolExecutor(1, "facets")
        self._details = ThreadPoolExecutor(2, "details")
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(lambda: self.tasks.restart("watch", self._look_for_changes))
        settings.changed.connect(self._follow_settings)

    def close(self) -> None:
        self._watch.stop()
        self.tasks.close()
        for pool in (self._searches, self._counting, self._details):
            pool.shutdown(wait=False, cancel_futures=True)

    async def read(self, work: Callable[..., T], *arguments: object) -> T:
        """Run a short piece of reading off the GUI thread."""
        return await asyncio.get_running_loop().run_in_executor(self._details, work, *arguments)

    async def read_rows(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._searches, work, *arguments)

    def tell(self, text: str, level: str = "done", offer: str = "", accept: Callable[[], object] | None = None) -> None:
        self.noticed.emit(Notice(text, level, offer, accept))

    # The library

    def open(self) -> None:
        self._watch.start()
        self.tasks.restart("open", self._open)

    async def reload(self) -> None:
        """Returns when the table shows the library as it is now on disk."""
        self.open()
        await self.settled()

    async def _open(self) -> None:
        stamp, self._stamp = await self.read(self.folder.stamp), None
        try:
            manifest = await self.read(self.folder.manifest)
            self.sources = manifest.sources
            if not self.library or manifest != self.library.manifest:
                self.library, self.failure = await self._snapshot(), ""
                self.library_changed.emit()
        except (OffprintError, OSError) as error:
            self.library, self.found, self.failure = None, None, explain(error)
            self._stamp = stamp
            self.tasks.cancel("search")
            self._select([], 0)
            self.library_changed.emit()
            self.result_changed.emit()
            return
        self._stamp = stamp
        self._search(same_search=True)
        self.set_shelf(await self.read(lists.load, self.folder))
        await self.read(self.folder.clear_leftovers)

    async def _snapshot(self) -> Library:
        try:
            return await self.read(Library, self.folder)
        except NeedsRebuild:
            await self.tasks.in_process("Preparing the library", opening.mend, self.folder)
        library = await self.read(opening.open_library, self.folder)
        self.sources = library.manifest.sources
        return library

    async def _look_for_changes(self) -> None:
        """Another window or a command may use the same library."""
        await self.tasks.finished("open")
        if await self.read(self.folder.stamp) != self._stamp:
            self.tasks.restart("open", self._open)

    def set_shelf(self, shelf: lists.UserLists) -> None:
        if shelf != self.shelf:
            self.shelf = shelf
            self.shelf_changed.emit()
            if "list:" in self.text.lower():
                self._search(same_search=True)

    # The search

    def search(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.text_changed.emit(text)
            self._search(same_search=False)

    async def settled(self) -> None:
        """Returns when the result and the selection belong to the text as it is now."""
        await self.tasks.finished("open")
        await self.tasks.finished("search")

    @property
    def request(self) -> Request:
        own = self.settings
        return Request(self.text, own.order, own.reverse, own.fold_preprints, self.shelf.keys)

    def _follow_settings(self, name: str) -> None:
        if name in ("order", "reverse", "fold_preprints"):
            self._search(same_search=False)

    def _search(self, same_search: bool, again: bool = False) -> None:
        library, request = self.library, self.request
        shown = self.found and (self.found.library, self.found.result.request) == (library, request)
        if not library or (shown and not again):
            self.tasks.cancel("search")
            return

        def answer(chosen: Ranges | list[str] | None) -> tuple[Found, list[str] | None, Spans]:
            result = library.search(request)
            counting, page = self._counting.submit(result.count), result.rows.page(0, PAGE)
            keys = [record.key for record in chosen] if isinstance(chosen, Ranges) else chosen
            spans = [(0, len(result.rows))] if keys is None else _spans(result.rows.places(keys)) if keys else []
            return Found(library, result, counting.result(), page, same_search), keys, spans

        async def run() -> None:
            while True:  # Once more if the user selected something else meanwhile.
                chosen = self._chosen
                found, keys, spans = await self.read_rows(answer, chosen)
                if chosen is self._chosen:
                    break
            self.found, self._chosen = found, keys
            spans = (spans or [(0, 1)]) if found.first_page else []
            self._select(spans, spans[0][0] if spans else 0, 0 if same_search or not self.record else SETTLING)
            self.result_changed.emit()

        self.tasks.restart("search", run)

    # The selection

    @property
    def selected(self) -> Ranges | list[Publication]:
        return Ranges(self.found.result.rows, self.selection) if self.found else []

    async def selected_keys(self) -> list[str]:
        await self.settled()
        records = self.selected
        if len(records) > limits.LISTED_RECORDS:
            raise OffprintError(f"This works on at most {limits.LISTED_RECORDS:,} records at once. Select fewer.")
        return await self.read(lambda: [record.key for record in records])

    async def current_record(self) -> Publication | None:
        await self.settled()
        await self.tasks.finished("record")
        return self.record

    def choose(self, spans: Spans, current: int) -> None:
        """The user selected these rows."""
        self._select(spans, current)
        chosen, total = self.selected, len(self.found.result.rows) if self.found else 0
        if len(chosen) > _MOST_KEPT:
            self._chosen = None if len(chosen) == total else []
        else:
            self._chosen = chosen if isinstance(chosen, Ranges) else []
        if self.visit.kind != RECORD:
            self.go(RECORD)

    def _select(self, spans: Spans, current: int, delay: float = 0) -> None:
        self.selection = spans
        self.current = current if not spans or any(start <= current < stop for start, stop in spans) else spans[0][0]
        self.selection_changed.emit()
        self.tasks.restart("record", partial(self._load_record, delay))

    async def _load_record(self, delay: float) -> None:
        await asyncio.sleep(delay)
        rows = self.found.result.rows if self.found and self.selection else None
        page = await self.read(rows.page, self.current, self.current + 1) if rows else []
        if (record := page[0] if page else None) != self.record:
            self.record = record
            self.record_changed.emit()

    # The history

    @property
    def visit(self) -> Visit:
        return self.history.now

    def go(self, kind: str | None = None, handle: str = "", text: str | None = None, key: str = "") -> None:
        """Follow a link: show another page, or with no `kind` the same; and perhaps search, and select a record."""
        page = self.visit if kind is None else Visit(kind, handle)
        self._leave()
        self.history.go(replace(page, text=self.text if text is None else text, key=key))
        self._arrive()

    def step(self, steps: int) -> None:
        """Back or forward."""
        if self.history.can_step(steps):
            self._leave()
            self.history.step(steps)
            self._arrive()

    def _leave(self) -> None:
        self.history.now = replace(self.visit, text=self.text, key=self.record.key if self.record else "")

    def _arrive(self) -> None:
        if self.visit.key and not (self.record and self.record.key == self.visit.key and self.text == self.visit.text):
            self._chosen = [self.visit.key]
            self.search(self.visit.text)
            self._search(same_search=True, again=True)
        self.search(self.visit.text)
        self.visited.emit()
