"""The manuscripts that are open in the editor, and the papers that were offered for them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from offprint.core.records.model import Publication
from offprint.lsp.documents import Document
from offprint.session import Session
from offprint.session.manuscripts import BibJob, ManuscriptReport

if TYPE_CHECKING:
    from offprint.session.manuscripts import CiteKeys


@dataclass
class Draft:
    """One manuscript."""

    main: Path
    keys: CiteKeys | None = None
    offered: dict[str, str] = field(default_factory=dict)  # Records' keys by citation key. None ever changes.
    accepted: dict[str, str] = field(default_factory=dict)  # Those of them that are still to be supplied.
    _offering: Lock = field(default_factory=Lock)

    def offer(self, keys: CiteKeys, record: Publication, typed: str = "") -> str:
        """A new key for a paper, which no other paper is offered under."""
        with self._offering:
            key = keys.new_key(record, self.offered, typed)
            self.offered[key] = record.key
        return key


class Drafts:
    """The open documents, each with its manuscript. Only the request loop changes `documents`, by replacing it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.documents: dict[str, Document] = {}  # By URI.
        self.completed_in: dict[Path, Draft] = {}  # The manuscript of each file in which papers were offered.
        self._mains: dict[Path, Path | None] = {}
        self._drafts: dict[Path, Draft] = {}

    @property
    def _texts(self) -> dict[Path, str]:
        return {document.path: document.text for document in self.documents.values()}

    def forget_main_files(self) -> None:
        """An include may have come or gone."""
        self._mains = {}

    def of(self, document: Document) -> Draft | None:
        """The manuscript that a document is part of."""
        mains = self._mains
        if document.path not in mains:
            mains[document.path] = self.session.manuscripts.main_file(document.path, self._texts)
        main = mains[document.path]
        return self.at(main) if main else None

    def at(self, main: Path) -> Draft:
        return self._drafts.setdefault(main, Draft(main))

    def document_at(self, path: Path, like: Document) -> Document:
        """A file as the editor has it, or else as it is saved."""
        opened = (document for document in self.documents.values() if document.path == path)
        return next(opened, None) or Document.from_disk(path, like.codec)

    def read_keys(self, draft: Draft) -> CiteKeys:
        """The keys of the text as it is now."""
        draft.keys = keys = self.session.manuscripts.keys(draft.main, self._texts)
        return keys

    def recent_keys(self, draft: Draft) -> CiteKeys:
        """The keys as they were at the last pause in typing, unless a file has changed since."""
        keys = draft.keys
        return keys if keys and not keys.is_stale() else self.read_keys(draft)

    def is_scholarly(self, draft: Draft, document: Document) -> bool:
        """False for plain Markdown in which an `@` more likely names a person."""
        is_plain = draft.main.suffix.lower() in (".md", ".markdown") and "[@" not in document.text
        return not is_plain or self.recent_keys(draft).has_bibliography

    def report(self, draft: Draft) -> ManuscriptReport:
        """What would become of each key of the text as it is now."""
        job = BibJob(draft.main, dry_run=True, unsaved=self._texts, guesses=False)
        return self.session.manuscripts.supply_again(job)

    def pin(self, draft: Draft, key: str, record_key: str) -> str:
        """Supply a paper under a key. Returns what to add to the manuscript, if that does not load the file."""
        advice = self.read_keys(draft).pin(key, self.session.record(record_key))
        draft.accepted.pop(key, None)
        return advice

    def supply_saved(self, document: Document) -> None:
        """Follow the saved files, without guessing. No entry is dropped while any text is unsaved."""
        if not (draft := self.of(document)):
            return
        while draft.accepted:
            self.pin(draft, *draft.accepted.popitem())
        if self.is_scholarly(draft, document):
            drops = all(opened.is_saved() for opened in self.documents.values())
            self.session.manuscripts.supply_again(BibJob(draft.main, drops=drops, guesses=False))
