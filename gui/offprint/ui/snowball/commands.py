"""Fetch a paper's references, citing papers and abstract, and open them in the table."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.session.search_text import quoted
from offprint.session.searches import NOT_COVERED, Neighbours, list_name
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State


def offer_to_add(side: Neighbours) -> str:
    """The words of the button or link that adds what the library lacks."""
    if len(side.lacking) > limits.FETCHED_RECORDS:
        return f"Add {limits.FETCHED_RECORDS} More from dblp"
    return f"Add {len(side.lacking)} More from dblp"


class Snowballing(QObject):
    """The commands that follow citations from the selected paper. Only `fetch` and `add_lacking` go online."""

    changed = Signal()  # A fetch began or ended.

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self.fetching: set[str] = set()  # The keys of the papers that are being asked for.
        self._state = state

        def command(
            name: str, label: str, keys: str, work: Callable[[Session, Publication], Awaitable[None]]
        ) -> Command:
            async def run() -> None:
                record = await state.selection.settled_record()
                if record and state.library.current:
                    await work(state.library.current, record)

            give = partial(state.tasks.start, run)
            return Command(name, label, Section.CITATIONS, give, keys, enabled=state.selection.is_usable, on_rows=True)

        show_references, show_citing = partial(self._show, citing=False), partial(self._show, citing=True)
        state.commands.declare(
            command("snowball", "Fetch Citations and A&bstract", "Ctrl+R", self._fetch),
            command("show_references", "Show Its &References", "Ctrl+Alt+R", show_references),
            command("show_citing", "Show What C&ites It", "Ctrl+Shift+R", show_citing),
        )

    async def _fetch(self, library: Session, record: Publication) -> None:
        state = self._state
        if record.key in self.fetching:
            return
        self.fetching.add(record.key)
        self.changed.emit()
        try:
            fetch = partial((await state.online()).fetch_citations, record)
            failures = await state.tasks.shown("Fetching citations", fetch)
        finally:
            self.fetching.discard(record.key)
            self.changed.emit()
        if failures:
            raise OffprintError("\n".join(failures))
        links = (await state.library.read_work()).current_links[record.key]
        if links.covered:
            cited, citing = counted(links.references.total, "reference"), counted(links.citing.total, "citing paper")
            state.notices.tell(f"Fetched {cited} and {citing}.")
        else:
            state.notices.tell(NOT_COVERED, "warning")

    async def _show(self, library: Session, record: Publication, citing: bool) -> None:
        state = self._state
        links = (await state.library.read_work()).current_links.get(record.key)
        if not links:

            async def fetch_and_show() -> None:
                await self._fetch(library, record)
                if record.key not in self.fetching:
                    await self._show(library, record, citing)

            text = "This paper's references and citing papers have not been fetched yet."
            state.notices.tell(text, "question", "Fetch Them", partial(state.tasks.start, fetch_and_show))
        elif not links.covered:
            state.notices.tell(NOT_COVERED, "warning")
        else:
            self.open(record.key, await state.tasks.read(library.searches.neighbours, links, citing))

    def open(self, key: str, side: Neighbours) -> None:
        """Show one side of a paper in the table, and say how much of it the table lacks."""
        state = self._state
        if side.held:
            state.navigation.go(text=f"list:{quoted(list_name(key, side.citing))}")
        if side.lacking:
            state.notices.tell(side.summary, "question", offer_to_add(side), partial(self.add_lacking, key, side))
        else:
            state.notices.tell(side.summary, "done" if side.held else "warning")

    def add_lacking(self, key: str, side: Neighbours) -> None:
        """Fetch from dblp the works on one side of a paper that the library lacks, and show that side."""
        state = self._state

        async def add() -> None:
            online, keys = await state.online(), side.lacking[: limits.FETCHED_RECORDS]
            fetched = await state.tasks.shown("Fetching", partial(online.fetch_records, keys))
            failures = fetched.shortfalls
            if fetched.path:
                failures = (await state.library.change("Adding", state.session.sources.add_fetched, fetched)).refused
                if (library := state.library.current) and (
                    links := (await state.library.read_work()).current_links.get(key)
                ):
                    self.open(key, await state.tasks.read(library.searches.neighbours, links, side.citing))
            if failures:
                raise OffprintError("\n".join(failures))

        state.tasks.start(add)
