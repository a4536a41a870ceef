"""Fetch citation counts from Semantic Scholar, the most cited first, and put them to use as they arrive.

Pages are appended to a table that is a source of its own, so a run that is cut off takes nothing from an earlier one.
Only when it is whole does it take that one's place.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from typing import Annotated
from urllib.parse import urlencode

import httpx
import msgspec
from filelock import FileLock, Timeout

from offprint.core.catalog.folder import Folder
from offprint.core.errors import Cancelled, OffprintError
from offprint.core.formats import citation_counts
from offprint.core.formats.citation_counts import Count
from offprint.core.formats.own_entries import abstract_in
from offprint.core.library.changing import changes
from offprint.core.library.changing.outcome import Outcome
from offprint.core.online.connection import Connection, Patience, Refused, checked_url, connect
from offprint.core.online.services import MOST_COUNTS, SCHOLAR, scholar_key, scholar_url
from offprint.core.progress import Progress, Report, counted, ignore
from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key
from offprint.core.system.coroutines import run_to_end
from offprint.core.system.files import replacing, write_text

# Clients without a key share one allowance, so being told to wait is usual. A key allows a request a second.
PATIENCE = Patience(pause=1, between_answers=1, stall=60, deadline=120, longest_wait=900, throttled_attempts=60)
_FEWEST_CITATIONS = 10
_FEWEST_FOR_AN_ABSTRACT = 500
_GROWTH = 2  # The table is imported again when it has grown so much, which keeps all imports together cheap.
_WHOLE, _PARTIAL = "semantic-scholar.tsv", "semantic-scholar_partial.tsv"  # Of one day, the later name wins.


class _Paper(msgspec.Struct, frozen=True, rename="camel"):
    citation_count: Annotated[int, msgspec.Meta(ge=0, le=999_999_999)] | None
    paper_id: str | None = None
    external_ids: dict[str, str | int | None] | None = None
    abstract: str | None = None

    def as_count(self) -> Count | None:
        """None unless it has a count, and an identifier that a record could have."""
        key, doi, arxiv = (str((self.external_ids or {}).get(name) or "")[:300] for name in ("DBLP", "DOI", "ArXiv"))
        key, doi, arxiv = (
            identifier if identifier.isprintable() and '"' not in identifier else ""
            for identifier in (dblp_key(dblp_key(key)), bare_doi(bare_doi(doi)), bare_arxiv(arxiv))
        )
        if self.citation_count is None or not (key or doi or arxiv):
            return None
        return Count(key, self.citation_count, doi, arxiv, abstract_in(self.abstract or ""))


class _Page(msgspec.Struct):
    data: list[_Paper]
    total: int = 0
    token: Annotated[str, msgspec.Meta(max_length=8_000, pattern="^[ -~]*$")] | None = None


class _Place(msgspec.Struct):
    """How far the list of papers has been read: the token of the next page, and how many papers came before it."""

    token: str = ""
    received: int = 0


class _Table:
    """The counts of the run that is under way, as they are on disk."""

    def __init__(self, folder: Folder) -> None:
        self.place = _Place()
        self.wants_abstracts = True
        self._folder = folder
        self._path = folder.downloads / _PARTIAL
        self._place_path = self._path.with_suffix(".json")
        self._held: set[int] = set()
        if self._path.exists():
            self._read()

    def __len__(self) -> int:
        return len(self._held)

    def _read(self) -> None:
        """Take up an earlier run. A line that it did not finish is cut off."""
        with self._path.open("r+b") as file:
            length = 0
            for line in file:
                if line.endswith(b"\n"):
                    length += len(line)
                    if (cells := line.decode(errors="replace").split("\t"))[3:] and cells[1].isdecimal():
                        self._hold(Count(cells[0], int(cells[1]), cells[2], cells[3]))
            file.truncate(length if self._held else 0)
        if self._held:
            with suppress(FileNotFoundError, msgspec.DecodeError):
                self.place = msgspec.json.decode(self._place_path.read_bytes(), type=_Place)

    def _hold(self, count: Count) -> bool:
        """Note that the table has this work, and return whether it is new."""
        before = len(self._held)
        self._held.add(hash(count.key or count.doi or count.arxiv))
        self.wants_abstracts &= count.citations >= _FEWEST_FOR_AN_ABSTRACT
        return len(self._held) > before

    def append(self, page: _Page, place: _Place) -> None:
        """Keep the page's new counts, and the place at which to go on."""
        text = "" if self._held else citation_counts.header(SCHOLAR, date.today())
        for paper in page.data:
            if (count := paper.as_count()) and self._hold(count):
                text += citation_counts.as_line(count)
        self.place = place
        if self._held:
            with self._path.open("ab") as file:
                file.write(text.encode(errors="replace"))
            write_text(self._place_path, msgspec.json.encode(place).decode())

    @property
    def in_use(self) -> int:
        """How many counts the library has from the unfinished run."""
        sources = self._folder.manifest().count_sources
        return sum(source.counts.works for source in sources if source.counts and source.name == str(self._path))

    def use_part(self, report: Report) -> Outcome:
        """Add the table as it stands, if it has more than the library."""
        return changes.add_fetched(self._folder, self._path, (), report) if len(self) > self.in_use else Outcome()

    def use_whole(self, report: Report) -> Outcome:
        """Add the table in place of all earlier fetched counts, and end the run."""
        whole = self._path.with_name(_WHOLE)
        with self._path.open("rb") as part, replacing(whole) as stream:
            shutil.copyfileobj(part, stream)
        outcome = changes.add_fetched(self._folder, whole, [self._path], report)
        self._path.unlink()
        self._place_path.unlink(missing_ok=True)
        return outcome


@contextmanager
def _table_of(folder: Folder) -> Iterator[_Table]:
    folder.downloads.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.downloads / "counts.lock", timeout=0)
    try:
        held = lock.acquire()
    except Timeout as error:
        raise OffprintError("Another window or command is fetching citation counts.") from error
    with held:
        yield _Table(folder)


async def _page_at(connection: Connection, token: str, with_abstracts: bool) -> _Page:
    async def read(response: httpx.Response) -> _Page:
        body = await connection.body_of(response)
        try:
            return msgspec.convert(json.loads(body), _Page)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            is_page = body.lstrip().startswith(b"<")
            what = "a web page, not citation counts" if is_page else f"something that is not citation counts ({error})"
            raise OffprintError(f"{SCHOLAR} answered with {what}.") from error

    query = {
        "fieldsOfStudy": "Computer Science",
        "minCitationCount": _FEWEST_CITATIONS,
        "sort": "citationCount:desc",
        "fields": "externalIds,citationCount" + (",abstract" if with_abstracts else ""),
    }
    if token:
        query["token"] = token
    return await connection.request(f"{scholar_url()}/paper/search/bulk?{urlencode(query)}", read)


async def _fill(table: _Table, connection: Connection) -> None:
    """Read pages up to the last. If a token has expired, the list is read from its top, and known works are passed."""
    place, held_at_restart = table.place, 0
    met: set[str | int] = set()  # The tokens and pages since the top.
    while True:
        try:
            page = await _page_at(connection, place.token, table.wants_abstracts)
        except OffprintError as error:
            may_have_expired = place.token and (isinstance(error, Refused) or not met)
            if not may_have_expired or len(table) == held_at_restart:
                raise
            place, held_at_restart, met = _Place(), len(table), set()
            continue
        contents = hash(repr([(paper.paper_id, paper.external_ids) for paper in page.data]))
        if page.token and (page.token in met or contents in met):
            raise OffprintError(f"{SCHOLAR} sends the same pages again and again.")
        met |= {page.token or "", contents}
        received, expected = place.received + len(page.data), min(page.total, MOST_COUNTS)
        is_last = not page.token or received >= MOST_COUNTS
        place = _Place() if is_last else _Place(page.token or "", received)
        if is_last and received < expected / 2:  # The total is an estimate.
            table.append(page, place)
            raise OffprintError(f"{SCHOLAR} ended its list after {received:,} of {expected:,} papers.")
        table.append(page, table.place if is_last else place)
        if is_last:
            break
        if len(table) >= _GROWTH * table.in_use and table.use_part(ignore).added:
            connection.report(Progress(f"{counted(len(table), 'citation count')} in use so far", notice=True))
        fraction = received / max(expected, received, 1)
        connection.report(Progress(f"Fetching citation counts from {SCHOLAR}", fraction, received, "papers"))
    if not len(table):
        raise OffprintError(f"{SCHOLAR} sent no citation counts.")


def get(folder: Folder, report: Report = ignore) -> Outcome:
    """Fetch and add the counts, going on from an earlier run. Whatever stops it, what has arrived is in use."""

    async def fill(table: _Table) -> None:
        async with connect(report, PATIENCE, SCHOLAR) as connection:
            if key := scholar_key():
                connection.send_only_to(checked_url(scholar_url()), "x-api-key", key)
            await _fill(table, connection)

    with _table_of(folder) as table:
        try:
            run_to_end(fill(table))
        except (KeyboardInterrupt, Cancelled):
            table.use_part(ignore)
            raise
        except OffprintError as error:
            outcome = table.use_part(report)
            kept = f"{counted(len(table), 'count')} arrived; getting counts again goes on from there."
            outcome.refused.append(f"{error}\n{kept if len(table) else 'No counts were added.'}")
            return outcome
        return table.use_whole(report)


def use_part(folder: Folder, report: Report = ignore) -> Outcome:
    """Add what a run that was killed had fetched and not yet added."""
    with _table_of(folder) as table:
        return table.use_part(report)
