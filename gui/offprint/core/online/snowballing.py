"""Fetch a paper's references and citing papers from dblp's endpoint, and its abstract from doi.org."""

import asyncio
from collections.abc import Sequence
from datetime import date

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.converted import record_iri
from offprint.core.formats.rdf.terms import value
from offprint.core.library.library import Library
from offprint.core.online import dois, patterns, services
from offprint.core.online.descriptions import Row, select
from offprint.core.online.endpoints import open_endpoint
from offprint.core.progress import Report, ignore
from offprint.core.records.identifiers import dblp_key
from offprint.core.records.model import Publication
from offprint.core.user.fetched import Abstract, Links, Works

_CITING = "<http://purl.org/spar/cito/hasCitingEntity>"
_CITED = "<http://purl.org/spar/cito/hasCitedEntity>"
_ITSELF, _REFERENCE, _CITER = "1", "2", "3"  # What a row is about. Rows come in this order.


def _links_pattern(record: Publication) -> str:
    """A row for the paper itself if it has an id at OpenCitations, and one for each work on either side of it."""
    picked = patterns.with_doi(record.doi) if record.is_local else patterns.among([record_iri(record.key)])
    identified = f"{picked} ?record dblp:omid ?id ."
    branches = [f'{identified} BIND("{_ITSELF}" AS ?side)']
    for side, near, far in ((_REFERENCE, _CITING, _CITED), (_CITER, _CITED, _CITING)):
        linked = f"?citation {near} ?id ; {far} ?work . OPTIONAL {{ ?paper dblp:omid ?work }}"
        branches.append(f'{identified} {linked} BIND("{side}" AS ?side)')
    return " UNION ".join(f"{{ {branch} }}" for branch in branches)


def _works(rows: list[Row], side: str, cut_short: bool) -> Works:
    keys, outside = set(), set()
    for row in rows:
        if value(row["side"]) != side:
            continue
        if row["paper"] and (key := dblp_key(value(row["paper"]))):
            keys.add(key)
        else:
            outside.add(row["work"])
    return Works(tuple(sorted(keys)), len(outside), cut_short)


async def _fetch_links(record: Publication, report: Report) -> Links:
    """One request, unless the server cuts its answer. Past the limit, works outside dblp are the first to go."""
    most = limits.FETCHED_LINKS + 1  # With the row of the paper itself.
    async with open_endpoint(services.endpoint_url(), report) as endpoint:
        columns, order = ("side", "paper", "work"), "?side DESC(?paper) ?work"
        rows = await select(endpoint, columns, _links_pattern(record), order, most + 1)
    first_side_cut = value(rows[most]["side"]) if len(rows) > most else ""
    references = _works(rows[:most], _REFERENCE, cut_short=first_side_cut == _REFERENCE)
    citing = _works(rows[:most], _CITER, cut_short=bool(first_side_cut))
    return Links(date.today(), bool(rows), references, citing)


def _dois_of(record: Publication, versions: Sequence[Publication]) -> dict[str, bool]:
    """The DOIs that may give the abstract, the paper's own first, and whether each is that of its preprint."""
    found = {record.doi.lower(): False}
    for version in (record, *versions):
        if number := version.arxiv_number:
            found.setdefault(dois.doi_of(number).lower(), record.type != "preprint")
    return {doi: of_preprint for doi, of_preprint in found.items() if doi}


async def _fetch_abstract(library: Library, record: Publication, report: Report) -> None:
    preprints = [] if record.type == "preprint" else await asyncio.to_thread(library.versions, record)
    candidates = _dois_of(record, preprints)
    if not candidates:
        return
    doi, text = await dois.first_abstract(list(candidates), report)
    abstracts = {record.key: Abstract(date.today(), text, doi, candidates.get(doi, False))}
    await asyncio.to_thread(library.folder.user.change, lambda work: work.with_fetched({}, abstracts))


async def fetch_snowball(library: Library, record: Publication, report: Report = ignore) -> list[str]:
    """Fetch and keep a paper's links and, if it has none, its abstract. Returns a sentence on each part that failed.

    One service's failure does not stop the other, and leaves what was fetched from it earlier.
    """
    failures = []
    if record.is_local and not record.doi:
        failures.append("This paper has neither a dblp key nor a DOI, so dblp cannot be asked for its citations.")
    else:
        try:
            links = {record.key: await _fetch_links(record, report)}
            await asyncio.to_thread(library.folder.user.change, lambda work: work.with_fetched(links, {}))
        except OffprintError as error:
            failures.append(f"The references and citing papers could not be fetched. {error}")
    if not record.abstract:
        try:
            await _fetch_abstract(library, record, report)
        except OffprintError as error:
            failures.append(f"The abstract could not be fetched. {error}")
    return failures
