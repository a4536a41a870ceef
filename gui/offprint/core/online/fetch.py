"""Fetch people, venues, searches and records from dblp into files, which are then added like any others."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.converted import person_iri, record_iri
from offprint.core.formats.rdf.graph import Graph
from offprint.core.online import descriptions, dois, patterns, services
from offprint.core.online.connection import Overtaxed
from offprint.core.online.endpoints import Endpoint, open_endpoint
from offprint.core.online.fetched import keep_record, keep_result
from offprint.core.online.services import Fetched
from offprint.core.online.wanted import Kind, Wanted, wanted_by
from offprint.core.progress import Progress, Report, counted, ignore
from offprint.core.records.identifiers import bare_arxiv

_RECORDS_A_REQUEST = 2_000
_FEWEST_A_REQUEST = 20  # If even so few are too many, the endpoint is in trouble.


async def fetch(folder: Folder, text: str, report: Report = ignore) -> Fetched:
    """Fetch what `text` names: a search, a record's key, an address on dblp, a DOI or an arXiv number."""
    if dois.doi_of(text.strip()):
        return await _fetch_work(folder, text.strip(), report)
    return await _fetch_from_dblp(folder, text, report)


async def _fetch_work(folder: Folder, identifier: str, report: Report) -> Fetched:
    """dblp's record of a DOI, if it can be had at once. Else doi.org's, which has arXiv's abstracts too."""
    if not bare_arxiv(identifier):
        with suppress(OffprintError):
            fetched = await _fetch_from_dblp(folder, identifier, report, only_once=True)
            if fetched.path:
                return fetched
    return await dois.fetch_works(folder, [identifier], report)


async def _fetch_from_dblp(folder: Folder, text: str, report: Report, only_once: bool = False) -> Fetched:
    wanted = wanted_by(text)
    if wanted.kind is Kind.RECORD:
        return await fetch_records(folder, [wanted.value], report)
    pattern = await asyncio.to_thread(patterns.pattern_for, wanted, folder)
    async with open_endpoint(services.endpoint_url(), report, only_once) as endpoint:
        graph, shortfall = await _gather(endpoint, wanted, pattern, report)
    if not graph and wanted.kind is Kind.SEARCH and not shortfall:
        return Fetched()
    if not graph:
        raise OffprintError(shortfall or f"dblp has nothing at {text.strip()}")
    data = await asyncio.to_thread(descriptions.as_ntriples, graph, graph)
    return await keep_result(folder, wanted, data, shortfall)


async def fetch_records(folder: Folder, keys: Sequence[str], report: Report = ignore) -> Fetched:
    """Fetch records by key. All single records gather in one folder, which is one source."""
    if len(keys) > limits.FETCHED_RECORDS:
        raise OffprintError(
            f"At most {limits.FETCHED_RECORDS} records can be fetched at once; get all of dblp instead."
        )
    async with open_endpoint(services.endpoint_url(), report) as endpoint:
        graph, failure = await _describe_all(endpoint, list(map(record_iri, keys)), report)
    fetched, missing = Fetched(), []
    for key in keys:
        if descriptions.has_record(graph, record_iri(key)):
            data = descriptions.as_ntriples(graph, descriptions.with_proceedings(graph, record_iri(key)))
            fetched.path = await keep_record(folder, key, data)
        else:
            missing.append(key)
    if failure:
        fetched.shortfalls = [f"{failure} {counted(len(missing), 'record')} could not be fetched."]
    else:
        fetched.shortfalls = [f"dblp has no record {key}" for key in missing]
    return fetched


async def _gather(endpoint: Endpoint, wanted: Wanted, pattern: str, report: Report) -> tuple[Graph, str]:
    """The triples of the wanted records, which `pattern` picks, and why they are not all, if they are not.

    A person takes one request. Anything else is listed first, since a large venue that is joined with its
    signatures runs out of time.
    """
    person = person_iri(wanted.value, "") if wanted.kind is Kind.PERSON else ""
    if person:
        with suppress(Overtaxed):
            return await descriptions.describe(endpoint.for_divisible_queries(), pattern, person), ""
    listed = await descriptions.list_records(endpoint, pattern, limits.FETCHED_HITS + 1)
    records = listed[: limits.FETCHED_HITS]
    graph, failure = await _describe_all(endpoint, records, report, person)
    received = sum(record in graph for record in records)
    if received < len(records):
        total = f"over {len(records):,} records" if len(listed) > len(records) else counted(len(records), "record")
        return graph, f"Only {received:,} of {total} were fetched. {failure or 'dblp sent no more.'}"
    if len(listed) > len(records):
        return graph, f"Only the newest {received:,} records were fetched. Narrow the search, or get all of dblp."
    return graph, ""


async def _describe_all(endpoint: Endpoint, records: list[str], report: Report, person: str = "") -> tuple[Graph, str]:
    """The triples of as many of these records as could be had, and the failure that stopped it, if any."""
    graph: Graph = {}
    done, step = 0, _RECORDS_A_REQUEST
    while done < len(records):
        report(Progress("Fetching from dblp", done / len(records), done))
        batch = records[done : done + step]
        divisible = len(batch) > _FEWEST_A_REQUEST
        asked = endpoint.for_divisible_queries() if divisible else endpoint
        try:
            graph |= await descriptions.describe(asked, patterns.among(batch), person)
            done += len(batch)
        except Overtaxed as error:
            if not divisible:
                return graph, str(error)
            step = max(len(batch) // 4, _FEWEST_A_REQUEST)
        except OffprintError as error:
            return graph, str(error)
    return graph, ""
