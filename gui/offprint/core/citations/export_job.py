"""Copy or export chosen records in another process, which opens the library for itself."""

from dataclasses import dataclass
from pathlib import Path

from offprint.core.citations.citation import DEFAULTS, Options
from offprint.core.citations.output import Citing, Copied
from offprint.core.errors import OffprintError
from offprint.core.library.folder import Folder
from offprint.core.library.library import Library
from offprint.core.library.manifest import Manifest
from offprint.core.records.model import Publication
from offprint.core.search.engine import Request
from offprint.core.search.rows import Ranges
from offprint.core.system.progress import Report


@dataclass(frozen=True)
class SearchRows:
    """Rows of a search, not yet read. They hold in one state of the library, which `manifest` names."""

    manifest: Manifest
    request: Request
    ranges: list[tuple[int, int]]

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.ranges)

    def found_in(self, library: Library) -> Ranges:
        if library.manifest != self.manifest:
            raise OffprintError("The library changed just now. Check the selection, and try again.")
        return Ranges(library.find(self.request).rows, self.ranges)


@dataclass(frozen=True)
class ExportJob:
    """Records, and how to cite them. `copy` and `export` are meant to be the work of a `Child`."""

    folder: Folder
    records: SearchRows | list[Publication]
    format: str
    key_style: str
    options: Options = DEFAULTS

    def citing(self, library: Library, report: Report) -> Citing:
        records = self.records.found_in(library) if isinstance(self.records, SearchRows) else self.records
        return Citing(library, records, self.format, self.key_style, report, self.options)

    def copy(self, report: Report) -> Copied:
        """The citations, for the clipboard."""
        return self.citing(Library(self.folder), report).copy()

    def export(self, path: Path, draft: Path, report: Report) -> list[str]:
        """Write the citations to `path`, by way of `draft`. Returns the warnings."""
        citing = self.citing(Library(self.folder), report)
        citing.save(path, draft)
        return citing.warnings
