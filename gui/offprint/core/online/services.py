"""Where dblp's services are, and which dumps they offer. Importing this loads no HTTP library."""

import datetime
import os
from dataclasses import dataclass
from pathlib import Path

_ARCHIVE = "https://drops.dagstuhl.de/storage/artifacts/dblp"
_ENDPOINT = "https://sparql.dblp.org/sparql"
_RESOLVER = "https://doi.org"


def archive_url() -> str:
    """The base address of the monthly releases."""
    return (os.environ.get("OFFPRINT_DUMPS_URL") or _ARCHIVE).rstrip("/")


def endpoint_url() -> str:
    """The address of dblp's SPARQL endpoint."""
    return os.environ.get("OFFPRINT_SPARQL_URL") or _ENDPOINT


def resolver_url() -> str:
    """The base address of the service that resolves DOIs."""
    return (os.environ.get("OFFPRINT_DOI_URL") or _RESOLVER).rstrip("/")


@dataclass(frozen=True)
class Dump:
    """A form in which all of dblp can be downloaded. Sizes are estimates, as of 2026."""

    name: str
    label: str
    ending: str
    download_bytes: int
    disk_bytes: int  # At the peak of the import, the download included.

    def received_in(self, downloads: Path) -> int:
        """The bytes of unfinished downloads of this form."""
        return sum(part.stat().st_size for part in downloads.glob(f"dblp*.{self.ending}.part"))


XML = Dump("xml", "XML: every record and person; triples are made on demand", "xml.gz", 1_000_000_000, 9_000_000_000)
RDF = Dump("rdf", "RDF: the same, with dblp's own triples", "nt.gz", 5_100_000_000, 18_000_000_000)
DUMPS = {dump.name: dump for dump in (XML, RDF)}


@dataclass(frozen=True)
class Release:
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
