"""Where the services are, and what they offer. Importing this loads no HTTP library."""

import datetime
import os
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from offprint.core.errors import OffprintError
from offprint.core.progress import duration_text, size_text

_ARCHIVE = "https://drops.dagstuhl.de/storage/artifacts/dblp"
_ENDPOINT = "https://sparql.dblp.org/sparql"
_RESOLVER = "https://doi.org"
_SCHOLAR_API = "https://api.semanticscholar.org/graph/v1"
_SLOW_BYTES_A_SECOND = 250_000  # What other clients have seen of the archive.

NOTHING_FOUND = "dblp found nothing for this search."
SCHOLAR = "Semantic Scholar"
MOST_COUNTS = 1_000_000  # So many of the most cited papers are fetched, a thousand a request.
COUNTS_COST = f"up to {MOST_COUNTS:,} papers from {SCHOLAR}, which takes 20 minutes or more"


def archive_url() -> str:
    """The base address of the monthly releases."""
    return (os.environ.get("OFFPRINT_DUMPS_URL") or _ARCHIVE).rstrip("/")


def endpoint_url() -> str:
    """The address of dblp's SPARQL endpoint."""
    return os.environ.get("OFFPRINT_SPARQL_URL") or _ENDPOINT


def resolver_url() -> str:
    """The base address of the service that resolves DOIs."""
    return (os.environ.get("OFFPRINT_DOI_URL") or _RESOLVER).rstrip("/")


def scholar_url() -> str:
    """The base address of Semantic Scholar's interface."""
    return (os.environ.get("OFFPRINT_SCHOLAR_URL") or _SCHOLAR_API).rstrip("/")


def scholar_key() -> str:
    """The user's own key to Semantic Scholar; empty if they have given none."""
    key = os.environ.get("OFFPRINT_SCHOLAR_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise OffprintError("OFFPRINT_SCHOLAR_KEY holds characters that no key has.")
    return key


def download_cost(byte_count: int) -> str:
    """The size of a download from the archive, and how long that may take."""
    duration = duration_text(byte_count / _SLOW_BYTES_A_SECOND)
    return f"{size_text(byte_count)}, which takes {duration} if the archive sends {size_text(_SLOW_BYTES_A_SECOND)}/s"


class Dump(Struct, frozen=True):
    """A form in which all of dblp can be downloaded. Sizes are estimates, as of 2026."""

    name: str
    label: str
    ending: str
    download_bytes: int
    disk_bytes: int  # At the peak of the import, the download included.

    def received_in(self, downloads: Path) -> int:
        """The bytes of unfinished downloads of this form."""
        return sum(part.stat().st_size for part in downloads.glob(f"dblp*.{self.ending}.part"))


XML = Dump("xml", "XML: every record and person; triples are made on demand", "xml.gz", 1_100_000_000, 9_000_000_000)
RDF = Dump("rdf", "RDF: the same, with dblp's own triples", "nt.gz", 5_100_000_000, 18_000_000_000)
DUMPS = {dump.name: dump for dump in (XML, RDF)}


class Release(Struct, frozen=True):
    """One month's file of all of dblp in the archive."""

    dump: Dump
    url: str
    date: datetime.date
    size: int = 0  # In bytes, if the server has said.

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def title(self) -> str:
        return f"dblp's release of {self.date}"

    @property
    def cost(self) -> str:
        return download_cost(self.size or self.dump.download_bytes)


@dataclass
class Fetched:
    """What a fetch left on disk, to be added to the library."""

    path: Path | None = None  # None if nothing came.
    supersedes: list[Path] = field(default_factory=list)  # What earlier fetches of the same thing may have left.
    shortfalls: list[str] = field(default_factory=list)  # Why this is not the whole.
