"""Copy or export chosen records in another process, which opens the library for itself."""

from dataclasses import dataclass
from pathlib import Path

from offprint.core.citations.citation import DEFAULTS, Options
from offprint.core.citations.output import Citing, Copied
from offprint.core.errors import OffprintError
from offprint.core.library.folder import Folder, Manifest
from offprint.core.library.library import Library
from offprint.core.records.model import Publication
from offprint.core.search.engine import Request
from offprint.core.search.rows import Ranges
from offprint.core.system.progress import Report


@dataclass(frozen=True)
class ExportJob:
    """Rows of a search, and how to cite them. Rows hold in one state of the library, which `manifest` names."""

    folder: Folder
    manifest: Manifest
    request: Request
    ranges: list[tuple[int, int]]
    format: str
    key_style: str
    options: Options = DEFAULTS

    def citing(self, report: Report) -> Citing:
        library = Library(self.folder)
        if library.manifest != self.manifest:
            raise OffprintError("The library changed just now. Check the selection, and try again.")
        records = Ranges(library.find(self.request).rows, self.ranges)
        return Citing(library, records, self.format, self.key_style, report, self.options)


def copy(job: ExportJob, report: Report) -> Copied:
    """The job's citations, for the clipboard."""
    return job.citing(report).copy()


def copy_records(
    folder: Folder, records: list[Publication], format_name: str, key_style: str, options: Options, report: Report
) -> Copied:
    """The citations of records that are not rows of a search, for the clipboard."""
    return Citing(Library(folder), records, format_name, key_style, report, options).copy()


def export(job: ExportJob, path: Path, draft: Path, report: Report) -> list[str]:
    """Write the job's citations to `path`, by way of `draft`. Returns the warnings."""
    citing = job.citing(report)
    citing.save(path, draft)
    return citing.warnings
