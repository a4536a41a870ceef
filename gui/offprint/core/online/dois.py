"""Fetch works that dblp lacks from doi.org, by DOI or arXiv number, and the abstracts of any works."""

import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import partial
from urllib.parse import quote

import httpx

from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.errors import OffprintError
from offprint.core.formats.csl_json import reader as csl_json_reader
from offprint.core.online import services
from offprint.core.online.connection import Connection, NotFound, Patience, Refused, connect, is_web_page
from offprint.core.online.fetched import keep_work
from offprint.core.online.services import Fetched
from offprint.core.progress import Progress, Report, counted, ignore
from offprint.core.records.identifiers import bare_arxiv, bare_doi
from offprint.core.records.model import Publication

PATIENCE = Patience(between_answers=0.25)  # doi.org allows five requests a second.
_HEADERS = {"Accept": "application/vnd.citationstyles.csl+json"}
_DROPPED = ("id", "reference")  # The first is no citation key, and the second, the work's own references, is long.


class _NoData(Refused):
    """The DOI exists, but its agency has no data for it."""


def doi_of(text: str) -> str:
    """The DOI that a text is, or that arXiv gives the preprint with this number; else empty."""
    number = bare_arxiv(text)
    return f"10.48550/arXiv.{number}" if number else bare_doi(text)


async def _read_item(connection: Connection, doi: str, response: httpx.Response) -> bytes:
    """The reply as a CSL-JSON file that holds the work under this DOI."""
    if is_web_page(response):
        raise Refused(f"doi.org has no data for {doi}: it answered with a web page.")
    body = await connection.body_of(response)
    if not body:
        raise _NoData(f"doi.org has no data for {doi}.")
    try:
        item = {name: value for name, value in json.loads(body).items() if name not in _DROPPED}
    except (ValueError, AttributeError, RecursionError) as error:
        raise httpx.DecodingError("its reply is not a whole CSL item") from error
    if not item.get("title"):
        raise Refused(f"doi.org has no title for {doi}.")
    if str(item.get("DOI")).lower() != doi.lower():  # It is an alias, by which the work must be found too.
        item["DOI"] = doi
    text = json.dumps([{"type": "document"} | item], indent=1)
    if not csl_json_reader.read(text).claims:
        raise Refused(f"doi.org's data for {doi} cannot be read.")
    return text.encode()


async def _request_item(connection: Connection, doi: str) -> bytes:
    url = f"{services.resolver_url()}/{quote(doi, safe='/:;()')}"
    return await connection.request(url, partial(_read_item, connection, doi), _HEADERS.copy)


async def first_abstract(dois: Sequence[str], report: Report = ignore) -> tuple[str, str]:
    """The first of these DOIs for which doi.org has an abstract, and that abstract; both empty if it has none.

    Raises OffprintError if there may be one that could not be had.
    """
    refusal = None
    async with connect(report, PATIENCE, "doi.org") as connection:
        for doi in dois:
            report(Progress("Asking doi.org for the abstract"))
            try:
                data = await _request_item(connection, doi)
            except (NotFound, _NoData):
                continue
            except Refused as error:
                refusal = error
                continue
            if abstract := _work_in(data).abstract:
                return doi, abstract
    if refusal:
        raise refusal
    return "", ""


async def _items(
    dois: Sequence[str], failures: list[str], report: Report
) -> AsyncGenerator[tuple[str, bytes | None], None]:
    """Each DOI with its CSL-JSON, or with None if there is no such DOI. `failures` gets a sentence on any other.

    Each DOI leads to its own agency, so only two outages in a row end the run.
    """
    if len(dois) > limits.FETCHED_RECORDS:
        dois = dois[: limits.FETCHED_RECORDS]
        failures.append(f"doi.org is asked about only {len(dois)} works at once; the rest were left out.")
    last_outage = None  # The number of the DOI that met it.
    async with connect(report, PATIENCE, "doi.org") as connection:
        for number, doi in enumerate(dois):
            report(Progress("Asking doi.org", number / len(dois), number, "works"))
            try:
                yield doi, await _request_item(connection, doi)
            except NotFound:
                yield doi, None
            except Refused as error:
                failures.append(str(error))
            except OffprintError as error:
                if last_outage == number - 1:
                    failures.append(f"{error} {counted(len(dois) - number, 'work')} could not be fetched.")
                    return
                failures.append(f"{error} {doi} could not be fetched.")
                last_outage = number


def _work_in(item: bytes) -> Publication:
    return next(work for work in csl_json_reader.read(item.decode()).claims if isinstance(work, Publication))


async def look_up(dois: Sequence[str], report: Report = ignore) -> tuple[dict[str, Publication | None], list[str]]:
    """The work of each DOI, or None if there is no such DOI; and a sentence on each failure. Nothing is kept."""
    failures: list[str] = []
    return {doi: _work_in(item) if item else None async for doi, item in _items(dois, failures, report)}, failures


async def fetch_works(folder: Folder, identifiers: Sequence[str], report: Report = ignore) -> Fetched:
    """Fetch the works with these DOIs or arXiv numbers. All such works gather in one folder, which is one source."""
    fetched, dois = Fetched(), list(dict.fromkeys(map(doi_of, identifiers)))
    async with aclosing(_items(dois, fetched.shortfalls, report)) as items:
        async for doi, item in items:
            if item:
                fetched.path = await keep_work(folder, doi, item)
            else:
                fetched.shortfalls.append(f"doi.org knows no DOI {doi}")
    return fetched
