"""Add and remove sources: files, folders, dumps and online searches."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtWidgets import QMenu, QWidget

from offprint import bundled
from offprint.core.errors import OffprintError
from offprint.core.library import changes
from offprint.core.online.services import RDF, XML, Dump, Release
from offprint.core.search import query
from offprint.core.system.progress import Report, counted
from offprint.ui.sources.dump_choice import DumpChoice
from offprint.ui.state.settings import most_recent
from offprint.ui.state.state import Session
from offprint.ui.state.tasks import imported
from offprint.ui.widgets.dialogs import ask_for_files, ask_for_text, confirm
from offprint.ui.widgets.parts import entry, literal

T = TypeVar("T")
_RECENT = 10
_FETCH = "offprint.core.online.fetch"


async def change(session: Session, title: str, function: Callable[..., T], *arguments: object) -> T:
    """Change the library in another process, and show it as it is afterwards."""
    try:
        outcome = await session.tasks.in_process(title, function, session.folder, *arguments)
    except BaseException:
        await asyncio.to_thread(session.folder.clear_leftovers)
        raise
    await session.reload()
    return outcome


class Adding:
    def __init__(self, session: Session, window: QWidget, show_sources: Callable[[], object]) -> None:
        self._session = session
        self._window = window
        self._show_sources = show_sources

    def _tell(self, outcome: changes.Outcome, shortfalls: Sequence[str] = ()) -> None:
        summaries = [f"{Path(source.name).name}: {source.summary}" for source in outcome.added]
        problems = [problem for source in outcome.added for problem in source.problems]
        errors = [*shortfalls, *outcome.refused, *(str(problem) for problem in problems if not problem.warning)]
        offer = ("Show Sources", self._show_sources) if problems else ("", None)
        if summaries:
            remark = f"; {counted(len(problems), 'thing')} to note" * bool(problems)
            self._session.tell("; ".join(summaries) + remark, "warning" if problems else "done", *offer)
        if errors:
            self._session.tell("\n".join(errors), "failure", *offer)

    async def _add(self, paths: Sequence[Path], replacing: str = "") -> None:
        session = self._session
        await session.tasks.finished("open")  # The default library gets its bundled records first.
        outcome = await change(session, "Adding", changes.add, paths, replacing)
        for source in outcome.added:
            if os.path.isabs(source.name):
                session.settings.recent_files = most_recent(session.settings.recent_files, source.name, _RECENT)
        self._tell(outcome)

    def add(self, paths: Sequence[Path], replacing: str = "") -> None:
        self._session.tasks.start(partial(self._add, paths, replacing))

    def add_sample(self) -> None:
        self.add([bundled.DATA])

    def ask_for_files(self, folder: bool = False, replacing: str = "") -> None:
        title = "Replace with" if replacing else "Add a Folder" if folder else "Add Files"
        ask_for_files(
            self._window, self._session.settings, title, partial(self.add, replacing=replacing), folder=folder
        )

    def fill_recent(self, menu: QMenu) -> None:
        for name in self._session.settings.recent_files:
            entry(menu, literal(name, 120), partial(self.add, [Path(name)]))

    def refresh(self, name: str) -> None:
        self.add([changes.source_path(name)])

    def remove(self, name: str) -> None:
        async def remove() -> None:
            await change(self._session, "Removing", changes.remove, name)
            self._session.tell(f"Removed {name}")

        self._session.tasks.start(remove)

    def ask_to_remove(self, name: str) -> None:
        text = f"Remove {name} from the library?\nThe file itself, your lists and your corrections stay."
        confirm(self._window, "Remove a Source", text, "Remove", partial(self.remove, name))

    def ask_for_dump(self) -> None:
        DumpChoice(self._window, self._session, self.get_dump).open()

    async def _newer_release(self, dump: Dump) -> Release | None:
        """The newest release of this form, or None, with a message, if the library has it."""
        session, releases = self._session, await imported("offprint.core.online.releases")
        await session.tasks.finished("open")
        release: Release = await session.tasks.shown("Looking for a release", partial(releases.newest_release, dump))
        if held := releases.source_holding(release, await session.read(changes.downloaded, session.folder)):
            session.tell(f"You have dblp's newest release, of {held.release}.")
            return None
        return release

    async def _get_release(self, release: Release) -> None:
        session, dumps = self._session, await imported("offprint.core.online.dumps")
        download = partial(dumps.download, release, session.folder.downloads)
        path, verified = await session.tasks.shown(f"Downloading {release.title}", download)
        outcome = await change(session, f"Adding {release.title}", changes.add_download, path, verified)
        self._tell(outcome)
        if outcome.added and not outcome.failed:
            text = f"Added {release.title}, with {counted(outcome.added[0].records, 'record')}."
            if verified:
                session.tell(f"{text} Its checksum matches.")
            else:
                session.tell(f"{text} It is unverified, because its checksum was not available.", "warning")

    def get_dump(self, dump: Dump) -> None:
        async def get() -> None:
            if release := await self._newer_release(dump):
                await self._get_release(release)

        self._session.tasks.start(get)

    def look_for_release(self) -> None:
        """Say whether dblp has a newer release than the library, and offer to get it."""
        session = self._session
        has_rdf = any(source.release and source.name.endswith(RDF.ending) for source in session.sources)

        async def look() -> None:
            if release := await self._newer_release(RDF if has_rdf else XML):
                size = f" ({release.size / 1e6:,.0f} MB)" if release.size >= 1e6 else ""
                text = f"Download {release.title}{size}, and add it in place of the last?"
                get = partial(session.tasks.start, partial(self._get_release, release))
                confirm(self._window, "A Newer Release", text, "Download and Add", get)

        session.tasks.start(look)

    def ask_for_search(self) -> None:
        prompt = "Words of a title, a person's full name, or the address of a record, person or venue on dblp:"
        ask_for_text(
            self._window, "Search dblp Online", prompt, self._session.text, "Search and Add", self.search_online
        )

    async def _fetch(self, work: Callable[[Report], Awaitable[Any]]) -> Path | None:
        session = self._session
        fetched = await session.tasks.shown("Asking dblp", work)
        outcome = changes.Outcome()
        if fetched.path:
            outcome = await change(session, "Adding", changes.add_fetched, fetched.path, fetched.supersedes)
        elif not fetched.shortfalls:
            session.tell("dblp found nothing for this search.", "warning")
        self._tell(outcome, fetched.shortfalls)
        return Path(outcome.added[0].name) if outcome.added else None

    def search_online(self, text: str) -> None:
        session = self._session

        async def search() -> None:
            if path := await self._fetch(partial((await imported(_FETCH)).fetch, session.folder, text)):
                session.go(text=query.with_values("", "source", [path.name]))

        session.tasks.start(search)

    def complete(self) -> None:
        session = self._session

        async def complete() -> None:
            keys = [key for key in await session.selected_keys() if not key.startswith("local/")]
            if not keys:
                raise OffprintError(
                    "Only a record with a dblp key can be completed from dblp. Try File > Search dblp Online."
                )
            await self._fetch(partial((await imported(_FETCH)).fetch_records, session.folder, keys))

        session.tasks.start(complete)
