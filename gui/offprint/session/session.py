"""The session: the everyday jobs as its methods, and the rarer ones under nouns.

What is slow to import is imported when it is first used, so that a small job starts at once.
"""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from offprint.core.catalog.folder import Folder
from offprint.core.progress import Report, ignore
from offprint.core.records.corrections import checked_correction
from offprint.core.records.merge import Correction
from offprint.core.records.model import Publication
from offprint.core.system.user_folders import chosen_library
from offprint.core.system.watching import Stamp
from offprint.core.user.work import UserWork
from offprint.session.part import Access, AnyPath, Key, SessionPart, listed

if TYPE_CHECKING:
    from offprint.core.checking.findings import Review
    from offprint.core.library.changing.outcome import Outcome
    from offprint.core.search.requests import Result
    from offprint.session.checking import Resolved
    from offprint.session.citations import Citations
    from offprint.session.lists import Lists
    from offprint.session.manuscripts import Manuscripts
    from offprint.session.online import Online
    from offprint.session.people import People
    from offprint.session.searches import Searches
    from offprint.session.sources import Sources
    from offprint.session.surveys import Surveys
    from offprint.session.triples import Triples
    from offprint.session.venues import Venues


class Session(SessionPart):
    """One library. Each call sees it as it is then, also if another program has changed it.

    Long work calls `progress` now and then, and stops if that raises `Cancelled`. A failure that the user can mend
    is an OffprintError or an OSError. Threads may share a session, and it can be sent to another process.
    """

    def __init__(self, library: AnyPath | Access | None = None) -> None:
        """Nothing is read yet."""
        super().__init__(library if isinstance(library, Access) else Access(Folder(chosen_library(library))))
        self.path = self._access.folder.path
        self._reported: set[str] = set()

    def __repr__(self) -> str:
        return f"<Session on {self.path}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Bring today's automatic backup up to date. Every change has been saved already."""
        self._access.folder.user.back_up()

    # The library as a whole

    def prepare(self, progress: Report = ignore) -> None:
        """Start the library if it is new, and migrate it if it is of an earlier format."""
        self._access.prepared_folder(progress)

    def load(self, progress: Report = ignore) -> list[str]:
        """Open the index now, and rebuild it first if need be. Returns a sentence on each damage worked around."""
        damage = self._access.library(progress).warnings()
        found = [*self._access.migration_warnings, *damage]
        self._reported.update(found)
        return found

    def unreported_damage(self) -> list[str]:
        """A sentence on each loss of the user's work that this session has worked around, unless `load` gave it."""
        found = [*self._access.migration_warnings, self._access.folder.user.last_warning]
        return [warning for warning in found if warning and warning not in self._reported]

    def snapshot(self) -> Session | None:
        """A session that goes on reading the library as it is now; None if it must first be rebuilt by `load`."""
        from offprint.core.library.library import Library, NeedsRebuild

        try:
            return Session(Access(self._access.folder, Library(self._access.folder)))
        except NeedsRebuild:
            return None

    def is_current(self) -> bool:
        """Whether a snapshot still has the records and people that the library has."""
        return self._library.is_current()

    def stamps(self, with_work: bool = True) -> dict[Path, Stamp]:
        """What to give `wait_for_change` to learn of the next change to the records, or also to the user's work."""
        return self._access.folder.stamps(with_work)

    @property
    def size(self) -> int:
        """How many records there are."""
        return self._library.size

    def add(self, paths: Sequence[AnyPath], replacing: str = "", progress: Report = ignore) -> Outcome:
        """Add files and folders, each as a source in place of its earlier copy, and of the source `replacing`."""
        from offprint.core.library.changing import changes

        return changes.add(self._folder, [Path(path) for path in listed(paths)], replacing, progress)

    # Finding

    def find(self, text: str) -> Result:
        """The papers that some remembered words or a reference may mean, the likeliest first."""
        return self._library.find(self.searches.request(text, "relevance", literal=False))

    def search(self, text: str = "", order: str = "", reverse: bool = False) -> Result:
        """Just the records that match a search. By default the newest come first."""
        return self._library.search(self.searches.request(text, order, reverse))

    def record(self, key: str) -> Publication:
        """The record that a key, a DOI or a URL of either names. Raises OffprintError if none or several do."""
        return self._named(key)

    def versions(self, record: Publication) -> list[Publication]:
        """A preprint's published versions, the nearest in time first; or a published paper's preprints."""
        return self._library.versions(record)

    def check_unsaved(self, path: Path, text: str, progress: Report = ignore) -> Review:
        """Like `check`, for the text that an editor has for a .bib file."""
        from offprint.core.checking.check import check
        from offprint.core.formats.bibtex.bib_file import BibFile

        return check(self._library, BibFile(path, text), progress)

    def resolve(self, references: Path | str | BinaryIO, progress: Report = ignore) -> list[Resolved]:
        """The paper that each reference of a list means. A text is the list itself, and not the name of a file."""
        from offprint.session.checking import Resolved

        review = (
            self.check_text(references, progress) if isinstance(references, str) else self.check(references, progress)
        )
        return [Resolved(finding.text, finding.resolution) for finding in review.findings]

    # Citing and checking

    def cite(self, keys: Sequence[Key], format: str = "bibtex", key_style: str = "dblp", entries: str = "dblp") -> str:
        """The citations of the records with these keys, DOIs or URLs. A doubtful one gives a warning."""
        from offprint.core.formats.citation import Options

        records = {record.key: record for record in map(self._named, listed(keys))}
        copied = self.citations.copy(list(records.values()), format, key_style, Options(entries=entries))
        for warning in copied.warnings:
            warnings.warn(warning, stacklevel=2)
        return copied.text

    def check(
        self, path: AnyPath | BinaryIO, progress: Report = ignore, online: bool = False, entries: str | None = None
    ) -> Review:
        """A finding on each reference of a PDF, .bbl, list, .bib, RIS or CSL-JSON file, or that a manuscript cites.

        The file is not changed. With `online`, doi.org is asked about the identifiers that the library cannot judge.
        `entries` is the house style of the fixes, which else follow the habits of the file.
        """
        from offprint.core.checking.check import check

        source = Path(path) if isinstance(path, str | os.PathLike) else path
        return check(
            self._library,
            source,
            progress,
            partial(self.online.look_up, progress=progress) if online else None,
            style=entries,
        )

    def check_text(self, text: str, progress: Report = ignore) -> Review:
        """Like `check`, for pasted references."""
        from offprint.core.checking.check import check

        return check(self._library, io.BytesIO(text.encode(errors="replace")), progress, name="The pasted text")

    def save_bibliography(self, review: Review, path: AnyPath, entries: str = "dblp") -> tuple[int, int]:
        """Write a .bib file for checked references. Returns how many are from their records, and how many as stated."""
        from offprint.core.checking.outputs.new_bibliography import save_bibliography

        return save_bibliography(self._library, review, Path(path), entries)

    # The user's work

    def work(self) -> UserWork:
        """All that the user has made, as it is now."""
        return self._folder.user.read()

    def add_to_list(self, name: str, keys: Sequence[Key]) -> None:
        """Put records in a list, which is made if there is none of that name."""
        self.lists.change(name, add=keys)

    def remove_from_list(self, name: str, keys: Sequence[Key]) -> None:
        self.lists.change(name, remove=keys)

    def note(self, key: Key) -> str:
        """A record's note; empty if it has none."""
        notes = self.work().current_notes
        return notes.get(self._row_key(key, notes), "")

    def set_note(self, key: Key, text: str) -> None:
        """Write a record's note. An empty text deletes it."""
        self.save_note(self._row_key(key, self.work().current_notes), text)

    def save_note(self, row_key: str, text: str, edited_from: str | None = None) -> UserWork:
        """For an editor: `edited_from` is the note as it last saw it, and what others wrote since then is kept."""
        return self._folder.user.change(lambda work: work.with_edited_note(row_key, text, edited_from))[1]

    def correct(self, key: str, correction: Correction | None, progress: Report = ignore) -> Correction | None:
        """Set or withdraw a record's correction, and return the one that it had."""
        from offprint.core.library.changing import changes

        work, checked = self.work(), correction and checked_correction(correction)
        row_key = self._row_key(key, work.current_corrections)
        changes.edit_work(self._folder, lambda now: now.with_correction(row_key, checked), progress)
        return work.current_corrections.get(row_key)

    def backup(self, path: AnyPath) -> str:
        """Save all the user's work as one JSON file, and return what that holds in words."""
        from offprint.core.user import backups

        return backups.write(self.work(), Path(path))

    def restore(self, path: AnyPath, progress: Report = ignore) -> tuple[str, list[str]]:
        """Add a backup to the user's work. Returns what it held in words, and a remark on each thing that differed."""
        from offprint.core.library.changing import changes

        return changes.restore(self._folder, Path(path), progress)

    # The nouns

    @cached_property
    def sources(self) -> Sources:
        """What the library is made of."""
        from offprint.session.sources import Sources

        return Sources(self._access)

    @cached_property
    def online(self) -> Online:
        """What dblp and doi.org can be asked."""
        from offprint.session.online import Online

        return Online(self._access)

    @cached_property
    def searches(self) -> Searches:
        """Counts, suggestions and the steps of a search."""
        from offprint.session.searches import Searches

        return Searches(self._access)

    @cached_property
    def lists(self) -> Lists:
        """Lists, saved searches and their news."""
        from offprint.session.lists import Lists

        return Lists(self._access)

    @cached_property
    def surveys(self) -> Surveys:
        """Searches and decisions that a methods section can report."""
        from offprint.session.surveys import Surveys

        return Surveys(self._access)

    @cached_property
    def citations(self) -> Citations:
        """Citations with their warnings, and exports."""
        from offprint.session.citations import Citations

        return Citations(self._access)

    @cached_property
    def people(self) -> People:
        """Authors, coauthors, conflicts and reviewers."""
        from offprint.session.people import People

        return People(self._access)

    @cached_property
    def venues(self) -> Venues:
        """The pages of venues and editions, and areas."""
        from offprint.session.venues import Venues

        return Venues(self._access)

    @cached_property
    def triples(self) -> Triples:
        """The RDF behind the records, and SPARQL."""
        from offprint.session.triples import Triples

        return Triples(self._access)

    @cached_property
    def manuscripts(self) -> Manuscripts:
        """The bibliographies of manuscripts."""
        from offprint.session.manuscripts import Manuscripts

        return Manuscripts(self._access)
