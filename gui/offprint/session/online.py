"""Ask dblp, doi.org and Semantic Scholar. Nothing else in a session goes online."""

import asyncio
from collections.abc import Sequence

from offprint.core.catalog.manifest import Source
from offprint.core.formats.rdf.answers import Answer
from offprint.core.library.changing import changes
from offprint.core.library.changing.outcome import Outcome
from offprint.core.online import counts, dois, endpoints, fetch, snowballing
from offprint.core.online.archive import getting, releases
from offprint.core.online.services import Dump, Fetched, Release
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication
from offprint.core.system.coroutines import run_to_end
from offprint.session.part import SessionPart


class Online(SessionPart):
    """`session.online`. What its coroutines fetch is added by `session.sources`."""

    async def fetch(self, text: str, progress: Report = ignore) -> Fetched:
        """The records of a search, person, venue or key from dblp, or a work by its DOI or arXiv number."""
        return await fetch.fetch(self._access.folder, text, progress)

    async def fetch_records(self, keys: Sequence[str], progress: Report = ignore) -> Fetched:
        """dblp's records with these keys."""
        return await fetch.fetch_records(self._access.folder, keys, progress)

    async def fetch_works(self, identifiers: Sequence[str], progress: Report = ignore) -> Fetched:
        """What doi.org has for these DOIs and arXiv numbers."""
        return await dois.fetch_works(self._access.folder, identifiers, progress)

    def look_up(
        self, identifiers: Sequence[str], progress: Report = ignore
    ) -> tuple[dict[str, Publication | None], list[str]]:
        """doi.org's work for each DOI, or None if it has no such DOI; and a sentence on each failure."""
        return run_to_end(dois.look_up(identifiers, progress))

    async def fetch_citations(self, record: Publication, progress: Report = ignore) -> list[str]:
        """Fetch and keep a paper's references, citing papers and abstract. Returns a sentence on each failure."""
        return await snowballing.fetch_snowball(await asyncio.to_thread(self._access.library), record, progress)

    async def newest_release(self, dump: Dump, progress: Report = ignore) -> tuple[Release, Source | None]:
        """dblp's newest release in this form, and the source that holds it if the library has it already."""
        release = await releases.newest_release(dump, progress)
        downloaded = await asyncio.to_thread(changes.downloaded, self._access.folder)
        return release, releases.source_holding(release, downloaded)

    def get_release(self, release: Release, progress: Report = ignore) -> tuple[Outcome, bool]:
        """Add a release while it downloads, in place of the earlier ones. An earlier attempt is carried on.

        Also returns whether its checksum could be verified.
        """
        return getting.get(self._folder, release, progress)

    def get_counts(self, progress: Report = ignore) -> Outcome:
        """Fetch citation counts, and add them as they arrive. A run that was cut off or cancelled is carried on."""
        return counts.get(self._folder, progress)

    def use_fetched_counts(self, progress: Report = ignore) -> Outcome:
        """After `get_counts` was killed, add the last counts that it had fetched. This asks nothing online."""
        return counts.use_part(self._folder, progress)

    async def query(self, endpoint: str, sparql: str, progress: Report = ignore) -> Answer:
        """The answer of any SPARQL 1.1 endpoint."""
        return await endpoints.ask(endpoint, sparql, progress)
