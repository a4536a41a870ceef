"""Keep with each record of a .bib file its entry as typed, and all that BibTeX needs to read that entry alone."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from offprint.core import limits
from offprint.core.formats import own_entries
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.latex.reader import to_text
from offprint.core.records.model import BIBTEX, LOCAL, OwnEntry, Publication

_PERSONAL_FIELDS = frozenset({"abstract", "keywords", "keyword", "file", "pdf", "local-url"})
_BETWEEN_FILES = re.compile(r"(?<!\\);")
_DESCRIBED_FILE = re.compile(r"(?:[^:\\]|\\.)*+:(?!//)(?P<path>(?:[A-Za-z]:(?=[/\\]))?(?:[^:\\]|\\.)++):.*")


def with_personal_fields(record: Publication, entry: Entry) -> Publication:
    """The record with its entry's abstract, keywords and file, unless dblp exported it and nobody added any."""
    if _PERSONAL_FIELDS.isdisjoint(entry.values):
        return replace(record, entry=OwnEntry()) if record.is_local else record
    kept = OwnEntry(
        abstract=own_entries.abstract_in(_text(entry, "abstract")),
        keywords=own_entries.keywords_in([_text(entry, "keywords"), _text(entry, "keyword")]),
        file=own_entries.linked_file(_files(entry)),
    )
    return replace(record, entry=kept)


class TypedEntries:
    """The typed entries of one file. `found` holds each work, with its identified record `with_personal_fields`."""

    def __init__(self, found: Sequence[tuple[Entry, Publication]], batch: Batch) -> None:
        self._keys = {entry.start: record.key for entry, record in found}
        self._is_kept_by_hand = any(record.is_local for _, record in found)  # Then dblp's entries are the user's too.
        self._batch = batch
        self._parents: dict[int, Publication] = {}
        self._allowance = limits.WHOLE_FILE_BYTES  # For the text that is stored again with each entry that needs it.

    def attach(self, entry: Entry, record: Publication) -> Publication:
        """The record with its entry, and with the lasting key of the volume that it is part of."""
        if record.part_of.startswith(LOCAL):
            record = replace(record, part_of=self._keys.get(entry.parents[-1].start, "") if entry.parents else "")
        kept = record.entry
        if kept is None:
            return replace(record, entry=OwnEntry()) if self._is_kept_by_hand else record
        if not record.is_local or not self._has_room_for(entry):
            return replace(record, entry=kept.without_text())
        parents = tuple(map(self._parent, entry.ancestors()))
        typed = replace(kept, format=BIBTEX, text=entry.text, definitions=_definitions(entry), parents=parents)
        return replace(record, entry=typed)

    def _has_room_for(self, entry: Entry) -> bool:
        if self._allowance < 0:
            return False
        self._allowance -= sum(map(len, _definitions(entry)))
        for ancestor in entry.ancestors():
            self._allowance -= len(ancestor.text) + sum(map(len, _definitions(ancestor)))
        if self._allowance < 0:
            cause = (
                f"the strings, preambles and parents that the entries need come to over {limits.WHOLE_FILE_BYTES >> 20}"
                " MB, so from here on entries are read but not kept as typed"
            )
            self._batch.problems.append(Problem(cause, entry.line, warning=True))
        return self._allowance >= 0

    def _parent(self, entry: Entry) -> Publication:
        if entry.start not in self._parents:
            key = self._keys.get(entry.start) or f"{LOCAL}{xxh3_64_hexdigest(entry.text.encode())[:10]}/{entry.key}"
            typed = OwnEntry(BIBTEX, entry.text, _definitions(entry))
            self._parents[entry.start] = Publication(key, cite_key=entry.key, entry=typed)
        return self._parents[entry.start]


def _definitions(entry: Entry) -> tuple[str, ...]:
    return entry.strings + entry.preambles


def _text(entry: Entry, field: str) -> str:
    return to_text(entry.latex(field)[: limits.FIELD_CHARACTERS]) if field in entry.values else ""


def _files(entry: Entry) -> list[str]:
    """The links in `file`, where JabRef, Zotero and Mendeley write `description:path:type;...`, and in its like."""
    links = []
    for field in ("file", "pdf", "local-url"):
        value = re.sub(r"\{?\$\\backslash\$\}?", r"\\", entry.latex(field)[: limits.FIELD_CHARACTERS])
        for link in _BETWEEN_FILES.split(re.sub(r"\{\\([_&%#])\}", r"\1", value)):
            if described := _DESCRIBED_FILE.fullmatch(link):
                link = re.sub(r"\\([\\:;_&%#])", r"\1", described["path"])
            links.append(link)
    return links
