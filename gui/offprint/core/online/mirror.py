"""Fetch from a mirror that offers dblp.org's own interface: its search, and XML for people and records."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library.folder import Folder
from offprint.core.online.connection import Connection, NotFound, Patience, connect
from offprint.core.online.fetched import Fetched, keep_record, keep_result
from offprint.core.online.wanted import Kind, Wanted
from offprint.core.readers import xml_elements
from offprint.core.readers.decoding import text_of
from offprint.core.readers.formats import NotData, recognise
from offprint.core.system.progress import Progress, Report, counted

PATIENCE = Patience()
_HITS_A_PAGE = 1_000

Hits = dict[str, Any]  # By the record's key.


async def _read_data(connection: Connection, response: httpx.Response) -> bytes:
    """The body, if it is dblp data. A cut reply with no stated length shows only in a root that is never closed."""
    body = await connection.body_of(response)
    head = text_of(body[:100_000])
    if body.lstrip().startswith(b"<") and xml_elements.cut_short(body[-100_000:], head):
        raise httpx.RemoteProtocolError("the reply was cut short")
    try:
        recognise(head)
    except NotData as error:
        raise OffprintError(
            f"dblp is unavailable: its reply was no data ({error}). Open {response.url} in a browser, "
            "save it, and add that file."
        ) from error
    return body


async def _read_hits(connection: Connection, response: httpx.Response) -> tuple[int, Hits]:
    """How many hits the search has in all, and those of this page."""
    body = await _read_data(connection, response)
    try:
        page = json.loads(body)["result"]["hits"]
        hits = page.get("hit", [])
        listed = hits if isinstance(hits, list) else [hits]
        return int(page["@total"]), {hit["info"].get("key") or hit["info"]["url"]: hit for hit in listed}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise httpx.DecodingError("a broken reply") from error


async def _search(connection: Connection, mirror: str, folder: Folder, wanted: Wanted) -> Fetched:
    """Fetch the hits of a venue or a search, a page at a time."""
    hits: Hits = {}
    total = 1  # Until the first page states it.
    received = 0
    cause = ""  # Of stopping before the total.
    while received < total and not cause:
        asked = urlencode({"q": wanted.as_search, "format": "json", "h": _HITS_A_PAGE, "f": received})
        try:
            stated, page = await connection.request(
                f"{mirror}/search/publ/api?{asked}", partial(_read_hits, connection)
            )
        except OffprintError as error:
            if not hits:
                raise
            cause = str(error)
            break
        total = max(total, stated) if hits else stated
        received += len(page)
        brought_nothing_new = page.keys() <= hits.keys()
        if brought_nothing_new and total:
            cause = "dblp sent no more."
        elif limits.FETCHED_HITS <= received < total:
            cause = "Narrow the search, or get all of dblp."
        hits |= page
        connection.report(Progress("Searching dblp", min(received / max(total, 1), 1), len(hits)))
    shortfall = ""
    if len(hits) < total:
        shortfall = f"Only {len(hits):,} of {counted(total, 'hit')} were fetched. {cause}".strip()
    if not hits:
        return Fetched(shortfalls=[shortfall] if shortfall else [])
    document = {"result": {"query": wanted.as_search, "hits": {"@total": str(total), "hit": list(hits.values())}}}
    return await keep_result(folder, wanted, json.dumps(document).encode(), ".json", shortfall)


async def fetch(mirror: str, folder: Folder, wanted: Wanted, report: Report) -> Fetched:
    """A person's page, or the hits of a venue or a search."""
    async with connect(report, PATIENCE) as connection:
        if wanted.kind is not Kind.PERSON:
            return await _search(connection, mirror, folder, wanted)
        page = await connection.request(f"{mirror}/pid/{quote(wanted.value)}.xml", partial(_read_data, connection))
        return await keep_result(folder, wanted, page, ".xml")


async def fetch_records(mirror: str, folder: Folder, keys: Sequence[str], report: Report) -> Fetched:
    """Fetch records by key, with one request each."""
    fetched = Fetched()
    async with connect(report, PATIENCE) as connection:
        for number, key in enumerate(keys):
            report(Progress("Fetching from dblp", number / len(keys), number))
            try:
                data = await connection.request(f"{mirror}/rec/{quote(key)}.xml", partial(_read_data, connection))
                fetched.path = await keep_record(folder, key, data, ".xml")
            except NotFound:
                fetched.shortfalls.append(f"dblp has no record {key}")
            except OffprintError as error:
                fetched.shortfalls.append(f"{error} {counted(len(keys) - number, 'record')} could not be fetched.")
                break
    return fetched
