"""Supply what a manuscript cites."""

from collections.abc import Sequence
from pathlib import Path

from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.last_run import supply_from
from offprint.core.manuscripts.report import KeyReport, ManuscriptReport, ProblemKind, Status
from offprint.core.manuscripts.syntaxes.manuscript import Place
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication
from offprint.session.part import SessionPart

__all__ = ["BibJob", "KeyReport", "ManuscriptReport", "Manuscripts", "Place", "ProblemKind", "Status"]


class Manuscripts(SessionPart):
    """`session.manuscripts`"""

    def supply(self, job: BibJob, progress: Report = ignore) -> ManuscriptReport:
        """Write the entries that a manuscript cites, and report on each key."""
        return supply_from(self._folder, job, progress)

    def is_manuscript(self, path: Path) -> bool:
        """Whether a file is a manuscript. Markdown that cites nothing is not, since it may be a reading list."""
        from offprint.core.manuscripts.syntaxes.reading import is_for_writing

        return is_for_writing(path)

    def is_reference_list(self, path: Path) -> bool:
        """Whether a file is a PDF, a .bbl, or plain text or Markdown that holds no records that could be imported."""
        from offprint.core.checking.reference_lists import is_reference_file

        return is_reference_file(path)

    def cite_command(self, report: ManuscriptReport, records: Sequence[Publication], key_style: str) -> str:
        """The command that cites these records in a manuscript, with the keys that it already has for them."""
        from offprint.core.manuscripts.source_text import cite_command

        return cite_command(self._library, report, records, key_style)
