"""The entries that a manuscript can cite, and the one key under which it cites a paper."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from offprint.core.citations.keys import keys_for, usual_key, with_letters
from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.manuscripts.bibliographies import UsersEntries
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.key_lookup import Meanings
from offprint.core.manuscripts.shared_files.managed_part import PARENT, ManagedPart
from offprint.core.manuscripts.shared_files.refreshing import is_another_paper
from offprint.core.manuscripts.source_text import as_cited, command_for
from offprint.core.manuscripts.supply import DEFAULT_OUTPUT, supply
from offprint.core.manuscripts.syntaxes import reading
from offprint.core.manuscripts.syntaxes.manuscript import Place, Unsaved
from offprint.core.records.model import Publication
from offprint.core.records.text import fold, words
from offprint.core.system.watching import has_changed, stamp_of

_LEAST_TITLE_LIKENESS = 85  # In percent. Only the entries that are this near to a paper are looked up.
_MOST_ALIKE = 10


class CitableEntry(NamedTuple):
    """An entry of the user's, or one that Offprint supplied."""

    key: str
    place: Place
    stated: Publication | None  # What it says, if it can be read as a work.
    supplied: str = ""  # The key of its record, if it is Offprint's.


def _identifiers(record: Publication) -> list[str]:
    return [name.lower() for name in (record.key, record.doi, record.arxiv_number) if name]


class CiteKeys:
    """A manuscript's keys as they were when this was made."""

    def __init__(self, library: Library, main: Path, unsaved: Unsaved, matches: dict[str, str]) -> None:
        self._library = library
        self._matches = matches
        self._meanings = Meanings(library, matches)
        self._manuscript = manuscript = reading.read(main, unsaved)
        self.syntax = manuscript.syntax
        self.cited = manuscript.cited
        output = manuscript.folder / DEFAULT_OUTPUT
        manuscript.stamps[output] = stamp_of(output)
        self._part = ManagedPart(output)
        self._users = UsersEntries(manuscript, self._part)
        self._cited_as = {self.syntax.folded(key): key for key in self.cited}
        self._entries: dict[str, CitableEntry] = {}
        for own in self._users:
            self._entries.setdefault(self.syntax.folded(own.key), CitableEntry(own.key, own.place, own.record()))
        for ours in self._part.entries:
            if ours.role != PARENT and ours.key in self._part.parsed:
                entry = CitableEntry(ours.key, Place(output, ours.line), self._part.stated(ours.key), ours.record_key)
                self._entries.setdefault(self.syntax.folded(ours.key), entry)
        self._titles = {key: fold(entry.stated.title) for key, entry in self._entries.items() if entry.stated}
        self._versions: dict[str, list[Publication]] = {}  # The next key press finds much the same papers.
        self._by_identifier: dict[str, list[str]] = {}
        for key, entry in self._entries.items():
            for name in (entry.supplied.lower(), *(_identifiers(entry.stated) if entry.stated else ())):
                self._by_identifier.setdefault(name, []).append(key)

    def is_stale(self) -> bool:
        """Whether one of the manuscript's files or the library has changed since."""
        return has_changed(self._manuscript.stamps) or not self._library.is_current()

    @property
    def has_bibliography(self) -> bool:
        """Whether the manuscript names a bibliography, or Offprint has supplied it."""
        return bool(self._manuscript.bibliographies) or self._manuscript.main.name in self._part.manuscripts

    def as_cited(self, key: str) -> str:
        """A key as it stands in the text, with its `@` in Markdown and Typst."""
        return as_cited(self.syntax, key)

    def entry(self, key: str) -> CitableEntry | None:
        """The entry that the manuscript's tools would take for this key."""
        own = self._users.get(key)
        return self._entries.get(self.syntax.folded(own.key if own else key))

    @cached_property
    def _searchable(self) -> list[tuple[bytes, CitableEntry]]:
        """Each entry, the cited ones first, with its words, each after a space."""
        described = []
        for _, entry in sorted(self._entries.items(), key=lambda item: item[0] not in self._cited_as):
            texts = [entry.key]
            if work := entry.stated:
                texts += [work.title, work.venue_name, work.year_label, *(person.name for person in work.creators)]
            described.append((b" " + b" ".join(words(" ".join(texts))), entry))
        return described

    def entries_with(self, text: str) -> list[CitableEntry]:
        """The entries in whose key, title, people, venue or year each of these words begins a word."""
        starts = [b" " + word for word in words(text)]
        if text.strip() and not starts:
            return []
        return [entry for described, entry in self._searchable if all(start in described for start in starts)]

    def _record_of(self, entry: CitableEntry) -> Publication | None:
        if entry.supplied:
            record = self._library.get(entry.supplied)
            return None if record and is_another_paper(entry.stated, record) else record
        own = self._users.get(entry.key)
        return self._meanings.of_entry(own) if own else None

    def _keys_like(self, record: Publication) -> Iterator[str]:
        for name in _identifiers(record):
            yield from self._by_identifier.get(name, ())
        alike = process.extract(
            fold(record.title),
            self._titles,
            scorer=fuzz.token_set_ratio,
            score_cutoff=_LEAST_TITLE_LIKENESS,
            limit=_MOST_ALIKE,
        )
        yield from (key for _, _, key in alike)

    def entries_for(self, record: Publication, any_version: bool = True) -> list[CitableEntry]:
        """The entries that are surely this paper or a version of it. Cited ones go first, then this very version."""
        if not self._entries:
            return []
        if any_version and record.key not in self._versions:
            self._versions[record.key] = self._library.versions(record)
        versions = [record, *self._versions[record.key]] if any_version else [record]
        alike = dict.fromkeys(key for version in versions for key in self._keys_like(version))
        record_keys = [version.key for version in versions]
        same = []
        for key in alike:
            if (found := self._record_of(self._entries[key])) and found.key in record_keys:
                same.append((key not in self._cited_as, record_keys.index(found.key), key))
        return [self._entries[key] for _, _, key in sorted(same)]

    def entry_for(self, record: Publication, any_version: bool = True) -> CitableEntry | None:
        """The first of `entries_for`."""
        return next(iter(self.entries_for(record, any_version)), None)

    @cached_property
    def _given(self) -> dict[str, str]:
        return {key.lower(): record for key, record in self._library.folder.user.read().keys_by_cite_key.items()}

    def _is_taken(self, key: str, record: Publication, typed: str = "") -> bool:
        """Whether a key has an entry, or means or may mean another paper."""
        if self.entry(key) or self._given.get(key.lower(), record.key) != record.key:
            return True
        if former := self._part.former_meaning(key):
            return former[0] != record.key
        if self.syntax.folded(key) not in self._cited_as or (key == typed and len(self.cited.get(key, ())) == 1):
            return False
        meaning = self._meanings.of_key(key)
        return [paper.key for paper in ([meaning.record] if meaning.record else meaning.candidates)] != [record.key]

    def new_key(self, record: Publication, offered: Mapping[str, str] | None = None, typed: str = "") -> str:
        """A readable key that nothing else has.

        `offered` has the records' keys by the citation keys that were promised to them. `typed` is what the new key
        will replace in the text.
        """
        key, promised = usual_key(record, "word"), offered or {}
        if not self.syntax.allows(key):
            key = usual_key(replace(record, cite_key=""), "word")

        def is_taken(rival: str) -> bool:
            return promised.get(rival, record.key) != record.key or self._is_taken(rival, record, typed)

        return with_letters(key, record.key, is_taken)

    def _key_in_use(self, record: Publication, any_version: bool) -> str:
        """The key that the manuscript has for a paper; empty if it has none."""
        if entry := self.entry_for(record, any_version):
            return entry.key
        return self._keys_without_entry.get((record.key,), "")

    @cached_property
    def _keys_without_entry(self) -> dict[tuple[str, ...], str]:
        """Cited keys such as DOIs, which have no entry before the first run, by the records that they name."""
        keys = [key for key in reversed(self.cited) if not self.entry(key)]
        return {tuple(named.key for named in self._library.named(key)): key for key in keys}

    def key_for(self, record: Publication) -> str:
        """The key that the manuscript has for this paper or a version of it, else a new one to `pin`."""
        return self._key_in_use(record, any_version=True) or self.new_key(record)

    def keys_to_copy(self, records: Sequence[Publication], key_style: str, remember: bool) -> dict[str, str]:
        """The key of just this version of each paper, by its record's key. A new one needs no `pin`.

        It is the key of any other copy, or dblp's if the manuscript cannot have that. `remember` hands it out.
        """
        keys = {record.key: self._key_in_use(record, any_version=False) for record in records}
        new = [record for record in records if not keys[record.key]]
        key_of = keys_for(self._library.folder, new, key_style, remember)
        for record in new:
            key = key_of(record)
            if not self.syntax.allows(key) or self._is_taken(key, record):
                key = record.key if record.is_local else usual_key(replace(record, cite_key=""), "dblp")
            keys[record.key] = with_letters(key, record.key, lambda rival: bool(self.entry(rival)))
        return keys

    def command(self, keys: Iterable[str]) -> str:
        """The command that cites these keys, as the manuscript usually does."""
        return command_for(self._manuscript, keys)

    def pin(self, key: str, record: Publication) -> str:
        """Supply this paper under this key, cited yet or not. Raises OffprintError if the key has another paper.

        The user's own entry stays, and a published version is not given up for its preprint. Returns what to add to
        the manuscript, if that does not load the file.
        """
        if entry := self.entry(key):
            held = self._record_of(entry)
            if not held or held.key not in [version.key for version in (record, *self._library.versions(record))]:
                raise OffprintError(f"{key} now means another paper ({entry.place}). Cite “{record.title}” again.")
            if not entry.supplied or (record.type == "preprint" and held.key != record.key):
                return ""
        manuscript = self._manuscript
        job = BibJob(manuscript.main, choices={key: record.key}, unsaved=manuscript.unsaved, only_choices=True)
        report = supply(self._library, job, matches=self._matches)
        for refused in report.open_keys:
            raise OffprintError(f"{key}: {refused.reason}")
        return report.advice
