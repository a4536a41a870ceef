"""What dblp offers online. Importing this loads no HTTP library."""

from dataclasses import dataclass
from pathlib import Path

DBLP_ENDPOINT = "https://sparql.dblp.org/sparql"


@dataclass(frozen=True)
class Dump:
    """Sizes are estimates, as of 2026."""

    label: str
    address: str
    download_bytes: int
    disk_bytes: int  # At the peak of the import, the download included.

    def part_in(self, library: Path) -> Path:
        return library / "downloads" / f"{self.address.rpartition('/')[2]}.part"

    def received_in(self, library: Path) -> int:
        """Bytes of an unfinished download."""
        part = self.part_in(library)
        return part.stat().st_size if part.exists() else 0


DUMPS = (
    Dump("XML: every record and person; triples are made on demand", "/xml/dblp.xml.gz", 1_000_000_000, 9_000_000_000),
    Dump("RDF: the same, with dblp's own triples", "/rdf/dblp.nt.gz", 5_100_000_000, 18_000_000_000),
)
