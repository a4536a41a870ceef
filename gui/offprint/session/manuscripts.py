"""Supply what a manuscript cites."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from offprint.core.errors import OffprintError
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.report import KeyReport, ManuscriptReport, ProblemKind, Status
from offprint.core.manuscripts.syntaxes.manuscript import OpenCitation, Place, Syntax, Unsaved
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication
from offprint.session.part import AnyPath, SessionPart

if TYPE_CHECKING:
    from offprint.core.library.library import Library
    from offprint.core.manuscripts.cite_keys import CitableEntry, CiteKeys
    from offprint.core.search.requests import Result

__all__ = [  # `CitableEntry` and `CiteKeys` are for annotations only, since they load the library's code.
    "BibJob", "CitableEntry", "CiteKeys", "KeyReport", "ManuscriptReport", "Manuscripts", "OpenCitation", "Place",
    "ProblemKind", "Status", "Syntax",
]  # fmt: skip


class Cited(NamedTuple):
    """What to type in a manuscript to cite some papers."""

    command: str
    keys: dict[str, str]  # By the key of the record.
    warnings: list[str]


class Manuscripts(SessionPart):
    """`session.manuscripts`"""

    def supply(self, job: BibJob, progress: Report = ignore) -> ManuscriptReport:
        """Write the entries that a manuscript cites, and report on each key."""
        from offprint.core.manuscripts.last_run import supply_from

        return supply_from(self._folder, job, progress)

    @cached_property
    def _matches(self) -> "WeakKeyDictionary[Library, dict[str, str]]":
        """The records that were found for the user's entries, in each state of the library."""
        return WeakKeyDictionary()

    def supply_again(self, job: BibJob) -> ManuscriptReport:
        """`supply` for a program that keeps running: the library stays open, and nothing is kept on disk."""
        from offprint.core.manuscripts.supply import supply

        library = self._library
        return supply(library, job, matches=self._matches.setdefault(library, {}))

    def keys(self, main: AnyPath, unsaved: Unsaved | None = None) -> "CiteKeys":
        """The entries that a manuscript can cite, and keys for new ones. `unsaved` texts stand in for their files."""
        from offprint.core.manuscripts.cite_keys import CiteKeys

        library = self._library
        return CiteKeys(library, Path(main).absolute(), unsaved or {}, self._matches.setdefault(library, {}))

    @cached_property
    def _recent_keys(self) -> dict[Path, "CiteKeys"]:
        return {}

    def recent_keys(self, main: Path) -> "CiteKeys":
        """`keys`, which are read again only if a file of the manuscript or the library has changed."""
        if main not in self._recent_keys or self._recent_keys[main].is_stale():
            self._recent_keys[main] = self.keys(main)
        return self._recent_keys[main]

    def key_for(self, main: AnyPath, record: Publication) -> str:
        """The key that the manuscript has for this paper or a version of it; else a new one, such as `he2016deep`."""
        return self.keys(main).key_for(record)

    def cite(self, main: AnyPath, record: Publication) -> str:
        """What `key_for` gives, once the paper is supplied under it in offprint.bib, unless the user's entry has it."""
        return self.cite_all(main, [record]).keys[record.key]

    def cite_all(self, main: AnyPath, records: Sequence[Publication]) -> Cited:
        """`cite` for several papers, with the command that cites them in the manuscript's syntax."""
        keys, warnings = self.keys(main), []
        given: dict[str, str] = {}
        for record in records:
            keys = self.keys(main) if given else keys  # The last paper may have taken a key.
            key = given[record.key] = keys.key_for(record)
            warnings.append(keys.pin(key, record))
            if record.withdrawn:
                warnings.append(f"{key} has been withdrawn.")
        return Cited(keys.command(given.values()), given, list(dict.fromkeys(filter(None, warnings))))

    def main_file(self, path: Path, unsaved: Unsaved | None = None) -> Path | None:
        """The main file of the manuscript that a file is part of, which may be itself; None for any other file."""
        from offprint.core.manuscripts.syntaxes.reading import main_file

        return main_file(path, unsaved or {})

    def citation_at(self, path: Path, text: str, cursor: int) -> OpenCitation | None:
        """The citation that is being typed at this place of a file's text, if any."""
        from offprint.core.manuscripts.syntaxes.reading import citation_at

        return citation_at(path, text, cursor)

    def missing(self, main: AnyPath, text: str = "", progress: Report = ignore) -> "Result":
        """The papers most like those that a manuscript cites, and not among them. `text` narrows them, as a search."""
        from offprint.core.search.language.query import like_list, with_clause
        from offprint.session.searches import request_on

        path = Path(main).absolute()
        cited = self.supply(BibJob(path, dry_run=True), progress).cited_records
        if not cited:
            raise OffprintError(f"{main}: it cites no paper that the library has")
        search, lists = with_clause(text, like_list(str(path))), {str(path): cited}
        return self._library.search(request_on(self._folder.user.read(), search, more_lists=lists))

    def is_manuscript(self, path: Path) -> bool:
        """Whether a file is a manuscript. Markdown that cites nothing is not, since it may be a reading list."""
        from offprint.core.manuscripts.syntaxes.reading import is_for_writing

        return is_for_writing(path)

    def is_reference_list(self, path: Path) -> bool:
        """Whether a file is a PDF, a .bbl, or plain text or Markdown that holds no records that could be imported."""
        from offprint.core.checking.inputs import is_reference_file

        return is_reference_file(path)
