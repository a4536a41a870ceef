"""The SPARQL client: for dblp's endpoint, at the pace that it asks for, and for any other."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import httpx
import pyoxigraph
from filelock import FileLock, Timeout

from offprint.core.catalog.storage.tables import hash_of
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf import answers
from offprint.core.formats.rdf.answers import Answer
from offprint.core.formats.rdf.terms import PREFIXES
from offprint.core.online import services
from offprint.core.online.connection import Connection, Patience, checked_url, connect, is_web_page
from offprint.core.progress import Progress, Report, ignore
from offprint.core.system.user_folders import cache_folder

PACE_SECONDS = 10.0  # Between two requests to dblp's endpoint, as its robots.txt asks.
DBLP_PATIENCE = Patience(pause=10, between_answers=0, stall=60)
OTHER_PATIENCE = Patience(stall=120, attempts=1)
_ACCEPT = "application/sparql-results+json, application/n-triples;q=0.9, text/turtle;q=0.8"


def with_prefixes(query: str) -> str:
    """Declares the known prefixes that the query uses, on its first line, so that line numbers hold."""
    used = set(re.findall(r"(?<![\w:/-])(\w+):", query))
    declared = set(re.findall(r"(?i)\bprefix\s+(\w+):", query))
    lacking = sorted((used - declared) & PREFIXES.keys())
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}> " for name in lacking) + query


def _parse_answer(body: bytes, media_type: str) -> Answer:
    try:
        if "triples" in media_type or "turtle" in media_type:
            quads = pyoxigraph.parse(body, pyoxigraph.RdfFormat.TURTLE)
            return Answer(answers.TRIPLE_COLUMNS, [tuple(map(str, quad.triple)) for quad in quads])
        return answers.from_json(json.loads(body))
    except (SyntaxError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise httpx.DecodingError("its reply is not a whole SPARQL result") from error


def _seconds_to_wait(stamp: Path) -> float:
    """What is left of the pause since the stamp was touched. A stamp from the future means that the clock was set."""
    if not stamp.exists():
        return 0
    return PACE_SECONDS - abs(time.time() - stamp.stat().st_mtime)


@asynccontextmanager
async def _paced(url: str, report: Report) -> AsyncIterator[None]:
    """Waits until the endpoint may be asked again. A file's date keeps the pace across windows and commands."""
    stamp = cache_folder() / f"asked-{hash_of(url):016x}"
    stamp.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(stamp.with_suffix(".lock"), timeout=0)
    while True:
        with suppress(Timeout), lock:
            if (seconds := _seconds_to_wait(stamp)) <= 0:
                report(Progress("Asking dblp"))
                try:
                    yield
                finally:
                    stamp.touch()
                return
            report(Progress(f"Waiting {seconds:.0f} s, as dblp asks between requests"))
        await asyncio.sleep(min(PACE_SECONDS, 0.25))


class Endpoint:
    """A SPARQL 1.1 endpoint that is being talked to. Get one from `open_endpoint`."""

    def __init__(self, connection: Connection, url: str, is_dblp: bool, divisible: bool = False) -> None:
        self._connection = connection
        self._url = url
        self._is_dblp = is_dblp
        self._divisible = divisible

    def for_divisible_queries(self) -> "Endpoint":
        """The endpoint for a caller who can ask for less. It raises Overtaxed rather than repeat a heavy query."""
        return Endpoint(self._connection, self._url, self._is_dblp, divisible=True)

    async def ask(self, query: str) -> Answer:
        """The whole answer. The prefixes that Offprint knows need no declaration."""
        query = with_prefixes(query)
        if self._is_dblp:  # The one way that is known to work there; a form is what most other servers take.
            media_type, content = "application/sparql-query", query
        else:
            media_type, content = "application/x-www-form-urlencoded", urlencode({"query": query})
        headers = {"Accept": _ACCEPT, "Content-Type": media_type}
        return await self._connection.request(
            self._url, self._read, headers.copy, "POST", content.encode(), self._divisible
        )

    async def _read(self, response: httpx.Response) -> Answer:
        body = await self._connection.body_of(response)
        if is_web_page(response) or body.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
            raise OffprintError(f"{self._url} is unavailable: it answered with a web page, not a SPARQL result.")
        return await asyncio.to_thread(_parse_answer, body, response.headers.get("Content-Type", ""))


@asynccontextmanager
async def open_endpoint(url: str, report: Report = ignore, only_once: bool = False) -> AsyncIterator[Endpoint]:
    """dblp's endpoint is asked at its pace, and again after trouble unless `only_once`; any other is asked once."""
    dblp_url = services.endpoint_url()
    is_dblp = checked_url(url).rstrip("/") == dblp_url.rstrip("/")
    patience, server = (DBLP_PATIENCE, "dblp") if is_dblp else (OTHER_PATIENCE, url)
    if only_once:
        patience = replace(patience, attempts=1)
    async with connect(report, patience, server) as connection:
        if is_dblp:
            connection.turn = partial(_paced, dblp_url, report)
        yield Endpoint(connection, url, is_dblp)


async def ask(url: str, query: str, report: Report = ignore) -> Answer:
    """Run one query on the endpoint at `url`."""
    async with open_endpoint(url, report) as endpoint:
        return await endpoint.ask(query)
