"""Fetch searches, people and records from dblp into files, which are then added like any others."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlencode, urlsplit

import httpx

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.files import replacing
from offprint.core.library.folder import Folder
from offprint.core.online.connection import Connection, NotFound, Patience, body_of, connect, dblp_url
from offprint.core.progress import Progress, Report, counted, ignore
from offprint.core.readers.contents import text_of
from offprint.core.readers.formats import NotData, recognise
from offprint.core.records.identifiers import dblp_key, is_web_url, person_id
from offprint.core.records.text import fold
from offprint.core.storage.tables import hash_of

_PAGE = 1_000
_PATIENCE = Patience()


@dataclass
class Fetched:
    path: Path | None = None  # To be added; None if nothing came.
    supersedes: Path | None = None  # The partial result of an earlier try.
    shortfalls: list[str] = field(default_factory=list)  # Why this is not the whole.


def _file(folder: Folder, kind: str, text: str, ending: str) -> Path:
    return folder / "online" / f"{kind}{fold(text)[:50].decode().replace(' ', '-')}-{hash_of(text) >> 40:06x}{ending}"


def _save(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        stream.write(data)


async def _data(response: httpx.Response) -> bytes:
    body = await body_of(response)
    try:
        recognise(text_of(body[:100_000]))
    except NotData as error:
        raise OffprintError(
            f"dblp is unavailable: its reply was no data ({error}). Open {response.url} in a browser, "
            "save it, and add that file."
        ) from error
    return body


async def _hits(response: httpx.Response) -> tuple[int, dict[str, Any]]:
    """The total, and this page's hits by key."""
    body = await _data(response)
    try:
        said = json.loads(body)["result"]["hits"]
        hits = said.get("hit", [])
        listed = hits if isinstance(hits, list) else [hits]
        return int(said["@total"]), {hit["info"].get("key") or hit["info"]["url"]: hit for hit in listed}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise httpx.DecodingError("a broken reply") from error


def _query_in(text: str) -> str:
    """The search that a pasted address stands for; any other text is a search already."""
    if not is_web_url(text):
        return text
    address = urlsplit(text)
    if "dblp" in address.netloc:
        if asked := parse_qs(address.query).get("q"):
            return asked[0]
        if stream := re.fullmatch(r"/db/(\w+/[^/]+)(?:/(?:index\.\w+)?)?", address.path):
            return f"stream:streams/{stream[1]}:"
        if contents := re.fullmatch(r"/(db/[^.]+)(?:\.\w+)?", address.path):
            return f"toc:{contents[1]}.bht:"
    raise OffprintError(f"{text} is not the address of a record, person, venue or search on dblp")


async def _search(connection: Connection, folder: Folder, query: str) -> Fetched:
    hits: dict[str, Any] = {}
    total, received, cause = 1, 0, ""
    while received < total and not cause:
        asked = urlencode({"q": query, "format": "json", "h": _PAGE, "f": received})
        try:
            stated, page = await connection.get(f"{dblp_url()}/search/publ/api?{asked}", _hits)
        except OffprintError as error:
            if not hits:
                raise
            cause = str(error)
            break
        total = max(total, stated) if hits else stated
        received += len(page)
        if page.keys() <= hits.keys() and total:
            cause = "dblp sent no more."
        elif limits.FETCHED_HITS <= received < total:
            cause = "Narrow the search, or get all of dblp."
        hits |= page
        connection.report(Progress("Searching dblp", min(received / max(total, 1), 1), len(hits)))
    whole, part = (_file(folder, "search-", query, ending) for ending in (".json", "-partial.json"))
    fetched = Fetched(supersedes=part)
    if len(hits) < total:
        fetched = Fetched(shortfalls=[f"Only {len(hits):,} of {counted(total, 'hit')} were fetched. {cause}".strip()])
    if hits:
        fetched.path = part if fetched.shortfalls else whole
        document = {"result": {"query": query, "hits": {"@total": str(total), "hit": list(hits.values())}}}
        await asyncio.to_thread(lambda: _save(part if fetched.shortfalls else whole, json.dumps(document).encode()))
    return fetched


async def fetch(folder: Folder, text: str, report: Report = ignore, patience: Patience = _PATIENCE) -> Fetched:
    """`text` is a search, a record's key, or an address on dblp."""
    text = text.strip()
    if not text:
        raise OffprintError("Give words to search for, or an address on dblp.")
    if key := dblp_key(text):
        return await fetch_records(folder, [key], report, patience)
    async with connect(report, patience) as connection:
        if not (pid := person_id(text)):
            return await _search(connection, folder, _query_in(text))
        path = _file(folder, "person-", pid, ".xml")
        await asyncio.to_thread(_save, path, await connection.get(f"{dblp_url()}/pid/{quote(pid)}.xml", _data))
        return Fetched(path)


async def fetch_records(
    folder: Folder, keys: Sequence[str], report: Report = ignore, patience: Patience = _PATIENCE
) -> Fetched:
    """All single records gather in one folder, which is one source."""
    if len(keys) > limits.FETCHED_RECORDS:
        raise OffprintError(
            f"At most {limits.FETCHED_RECORDS} records can be fetched at once; get all of dblp instead."
        )
    fetched = Fetched()
    async with connect(report, patience) as connection:
        for number, key in enumerate(keys):
            report(Progress("Fetching from dblp", number / len(keys), number))
            path = _file(folder, "records/", key, ".xml")
            try:
                await asyncio.to_thread(_save, path, await connection.get(f"{dblp_url()}/rec/{quote(key)}.xml", _data))
                fetched.path = path.parent
            except NotFound:
                fetched.shortfalls.append(f"dblp has no record {key}")
            except OffprintError as error:
                fetched.shortfalls.append(f"{error} {counted(len(keys) - number, 'record')} could not be fetched.")
                break
    return fetched
