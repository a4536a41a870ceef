"""Add and remove sources: files, folders, dumps and online searches."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from offprint import bundled
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.progress import Report, counted
from offprint.core.records.identifiers import bare_arxiv, bare_doi
from offprint.session.search_text import query
from offprint.session.sources import (
    BUNDLED,
    COUNTS_COST,
    NOTHING_FOUND,
    RDF,
    XML,
    Dump,
    Fetched,
    Imported,
    Outcome,
    Release,
    Source,
    source_path,
)
from offprint.ui.sources.dump_choice import DumpChoice
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.controls.file_choice import ask_for_files
from offprint.ui.state.settings import most_recent
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import ask_for_text, confirm
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.menus import entry

_RECENT = 10


class Adding(QObject):
    """The commands that bring records into the library, and take them out."""

    list_wanted = Signal(list, str)  # The keys of the user's entries that were just added, and a name to propose.

    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state = state
        self._window = window
        self._show_sources = state.commands.runner("sources")
        state.commands.declare(
            Command("add_files", "&Add Files…", Section.ADD, self.ask_for_files, "Ctrl+O", icon="file-plus"),
            Command(
                "add_folder", "Add a &Folder…", Section.ADD, partial(self.ask_for_files, folder=True), "Ctrl+Shift+O"
            ),
            Submenu("recent", "Add a Rece&nt File", Section.ADD, self._fill_recent),
            Command("add_sample", "Add the Sample Records", Section.IN_PLACE, partial(self.add, [bundled.DATA])),
            Command("get_dump", "&Get All of dblp…", Section.ONLINE, self.ask_for_dump, icon="download-simple"),
            Command("get_counts", "Get Ci&tation Counts…", Section.ONLINE, self.ask_for_counts),
            Command(
                "search_online",
                "Search dblp &Online…",
                Section.ONLINE,
                self.ask_for_search,
                "Ctrl+Shift+F",
                icon="globe",
            ),
            Command(
                "fetch_work",
                "Fetch the Work with This DOI",
                Section.IN_PLACE,
                self._fetch_work,
                enabled=self._is_work_typed,
            ),
            Command(
                "complete",
                "Complete from &dblp",
                Section.RECORD,
                self.complete,
                enabled=state.selection.is_usable,
                on_rows=True,
            ),
        )

    def _tell(self, outcome: Outcome) -> None:
        problems = [problem for source in outcome.added for problem in source.problems] + outcome.warnings
        errors = [*outcome.refused, *(str(problem) for problem in problems if not problem.warning)]
        offer = ("Show Sources", self._show_sources) if problems else ("", None)
        if outcome.added:
            records = counted(sum(source.records for source in outcome.added), "record")
            one = Path(outcome.added[0].name).name
            text = f"Added {records} from {one if len(outcome.added) == 1 else counted(len(outcome.added), 'source')}."
            if len(outcome.added) == 1 and outcome.added[0].counts:
                text = f"Added {outcome.added[0].summary}."
            elif one == BUNDLED and len(outcome.added) == 1:
                text = "Added the sample records."
            if problems:
                text += f" Sources has {counted(len(problems), 'remark')} on what was read."
            self._state.notices.tell(text, "warning" if problems else "done", *offer)
        if errors:
            self._state.notices.tell("\n".join(errors), "failure", *offer)

    async def _add(self, paths: Sequence[Path], replacing: str = "") -> None:
        state = self._state
        await state.library.opened()  # The default library gets its bundled records first.
        outcome = await state.library.change("Adding", state.session.add, paths, replacing)
        for source in outcome.added:
            if os.path.isabs(source.name):
                state.settings.recent_files = most_recent(state.settings.recent_files, source.name, _RECENT)
        self._tell(outcome)
        if outcome.added and state.library.current:
            self._offer_list(
                await state.tasks.read(state.library.current.sources.imported, outcome.added), outcome.added
            )

    def _offer_list(self, imported: Imported, sources: list[Source]) -> None:
        """If the sources were the user's own library, say how much of it is in dblp, and offer to make it a list."""
        if imported.not_from_dblp and len(imported.keys) <= limits.LISTED_RECORDS:
            papers = counted(len(imported.keys), "paper")
            text = f"Added {papers} of yours, and linked {imported.linked:,} to dblp's records."
            if remarks := sum(len(source.problems) for source in sources):
                text += f" Sources has {counted(remarks, 'remark')} on what was read."
            make_list = partial(self.list_wanted.emit, list(imported.keys), Path(sources[0].name).stem)
            self._state.notices.tell(text, "question", "Make Them a List…", make_list)

    def add(self, paths: Sequence[Path], replacing: str = "") -> None:
        self._state.tasks.start(partial(self._add, paths, replacing))

    def ask_for_files(self, folder: bool = False, replacing: str = "") -> None:
        title = "Replace with" if replacing else "Add a Folder" if folder else "Add Files"
        ask_for_files(self._window, self._state.settings, title, partial(self.add, replacing=replacing), folder=folder)

    def _fill_recent(self, menu: QMenu) -> None:
        for name in self._state.settings.recent_files:
            entry(menu, literal(name, 120), partial(self.add, [Path(name)]))

    def refresh(self, name: str) -> None:
        self.add([source_path(name)])

    def remove(self, name: str) -> None:
        async def remove() -> None:
            await self._state.library.change("Removing", self._state.session.sources.remove, name)
            self._state.notices.tell(f"Removed {Path(name).name} from the library.")

        self._state.tasks.start(remove)

    def ask_to_remove(self, name: str) -> None:
        text = f"Remove {name} from the library?\nThe file itself, your lists and your corrections stay."
        confirm(self._window, "Remove a Source", text, "Remove", partial(self.remove, name))

    def ask_for_dump(self) -> None:
        DumpChoice(self._window, self._state, self.get_dump).open()

    async def _newer_release(self, dump: Dump) -> Release | None:
        """The newest release of this form, or None, with a message, if the library has it."""
        state, online = self._state, await self._state.online()
        await state.library.opened()
        release, held = await state.tasks.shown("Looking for a release", partial(online.newest_release, dump))
        if held:
            state.notices.tell(f"You have dblp's newest release, of {held.release}.")
            return None
        return release

    async def _get_release(self, release: Release) -> bool:
        """Returns whether it was added."""
        state, online = self._state, await self._state.online()
        outcome, verified = await state.library.change(f"Getting {release.title}", online.get_release, release)
        self._tell(outcome)
        if outcome.added and not outcome.failed:
            text = f"Added {release.title}, with {counted(outcome.added[0].records, 'record')}."
            if verified:
                state.notices.tell(f"{text} Its checksum matches.")
            else:
                state.notices.tell(f"{text} It is unverified, because its checksum was not available.", "warning")
        return not outcome.failed

    def get_dump(self, dump: Dump, with_counts: bool = False) -> None:
        async def get() -> None:
            release = await self._newer_release(dump)
            has_dump = not release or await self._get_release(release)
            if with_counts and has_dump:
                await self._get_counts()

        self._state.tasks.start(get)

    def ask_for_counts(self) -> None:
        text = (
            "With citation counts, a search puts well-known papers first, and finds the most cited by their abstracts."
            f"\n\nThis fetches them for {COUNTS_COST}. They are used as they arrive. "
            "If it is interrupted, choose this again: it goes on from where it stopped."
        )
        get = partial(self._state.tasks.start, self._get_counts)
        confirm(self._window, "Get Citation Counts", text, "Get Counts", get)

    async def _get_counts(self) -> None:
        state, online = self._state, await self._state.online()

        async def keep_the_part() -> None:
            self._tell(await state.library.change("Adding citation counts", online.use_fetched_counts))

        await state.library.opened()
        try:
            self._tell(await state.library.change("Fetching citation counts", online.get_counts))
        except asyncio.CancelledError:
            state.tasks.start(keep_the_part)
            raise

    def look_for_release(self) -> None:
        """Say whether dblp has a newer release than the library, and offer to get it."""
        state = self._state
        has_rdf = any(source.release and source.name.endswith(RDF.ending) for source in state.library.sources)

        async def look() -> None:
            if release := await self._newer_release(RDF if has_rdf else XML):
                text = f"Download {release.title}, and add it in place of the last?\nIt is {release.cost}."
                get = partial(state.tasks.start, partial(self._get_release, release))
                confirm(self._window, "A Newer Release", text, "Download and Add", get)

        state.tasks.start(look)

    def ask_for_search(self) -> None:
        prompt = "Words of a title, a person's full name, a DOI, or the address of a record, person or venue on dblp:"
        ask_for_text(
            self._window, "Search dblp Online", prompt, self._state.search.text, "Search and Add", self.search_online
        )

    async def _fetch(self, work: Callable[[Report], Awaitable[Fetched]]) -> Path | None:
        state = self._state
        fetched = await state.tasks.shown("Fetching", work)
        outcome = Outcome(refused=fetched.shortfalls)
        if fetched.path:
            outcome = await state.library.change("Adding", state.session.sources.add_fetched, fetched)
        elif not fetched.shortfalls:
            state.notices.tell(NOTHING_FOUND, "warning")
        self._tell(outcome)
        return Path(outcome.added[0].name) if outcome.added else None

    def search_online(self, text: str) -> None:
        state = self._state

        async def search() -> None:
            if path := await self._fetch(partial((await state.online()).fetch, text)):
                state.navigation.go(text=query.with_values("", "source", [path.name]))

        state.tasks.start(search)

    def _is_work_typed(self) -> bool:
        text = self._state.search.text.strip()
        return bool(bare_doi(text) or bare_arxiv(text))

    def _fetch_work(self) -> None:
        """Add the work whose DOI or arXiv number is being searched for. The search then finds it."""
        state, text = self._state, self._state.search.text

        async def fetch() -> None:
            await self._fetch(partial((await state.online()).fetch, text))

        state.tasks.start(fetch)

    def complete(self) -> None:
        state = self._state

        async def complete() -> None:
            keys = [key for key in await state.selection.keys() if not key.startswith("local/")]
            if not keys:
                raise OffprintError(
                    "Only a record with a dblp key can be completed from dblp. Try File > Search dblp Online."
                )
            await self._fetch(partial((await state.online()).fetch_records, keys))

        state.tasks.start(complete)
