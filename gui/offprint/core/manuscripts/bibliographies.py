"""The entries that a manuscript has without Offprint: those of its bibliographies, and those in its text."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from offprint.core import limits
from offprint.core.errors import OffprintError, explain
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.bib_keys import BibKeys, keys_needed_by
from offprint.core.formats.bibtex.entries import Entry, definitions
from offprint.core.formats.csl_json import reader as csl_json_reader
from offprint.core.formats.ris import reader as ris_reader
from offprint.core.formats.text.decoding import plain_lines
from offprint.core.manuscripts.shared_files.managed_part import ManagedPart
from offprint.core.manuscripts.syntaxes.manuscript import Manuscript, Place, SourceFile, Syntax
from offprint.core.records.model import Publication

_STRINGS_OF_TEX_ITSELF = re.compile(r"IEEE(?:conf)?(?:abrv|full)|mrabbrev")  # These hold no entries.
_ID = re.compile(r'^ID  - (\S+)|"id"\s*+:\s*+(?:"([^"\n]++)"|([0-9]++))', re.MULTILINE)


@dataclass(frozen=True)
class UsersEntry:
    """An entry of the user's. `parsed` is set for one of a .bib file, `read` for one in CSL-JSON or RIS."""

    key: str
    place: Place
    parsed: Entry | None = None
    read: Publication | None = None

    def record(self) -> Publication | None:
        """What the entry says, if it can be read as a work."""
        return bibtex_reader.record_of(self.parsed, str(self.place.file)) if self.parsed else self.read


class UsersEntries:
    """All entries that a manuscript can cite without our part of the output. Failures become its notices.

    The members of a `@set` that the manuscript cites are added to what it cites.
    """

    def __init__(self, manuscript: Manuscript, output: ManagedPart | None = None) -> None:
        self._manuscript = manuscript
        self._entries: list[UsersEntry] = []
        self._by_key: dict[str, UsersEntry] = {}
        self.lacks_a_file = False
        self._add_places(manuscript.inline_keys)
        bib_texts = {}
        for path, named_at in manuscript.bibliographies.items():
            if (output and is_same_file(path, output.path)) or (text := self._text_of(path, named_at)) is None:
                continue
            if path.suffix.lower() in (".json", ".ris"):
                self._add_records(SourceFile(path, text))
            elif path.suffix.lower() in (".yaml", ".yml"):
                self._add_yaml(text, Place(path, 1))
            else:
                bib_texts[path] = text
        if output:
            bib_texts[output.path] = output.users_text
        self._add_bib_files(bib_texts)
        if manuscript.syntax is Syntax.BIBLATEX:
            self._cite_members_of_sets()

    def _text_of(self, path: Path, named_at: Place) -> str | None:
        if (unsaved := self._manuscript.unsaved_text(path)) is not None:
            return unsaved
        if not os.path.isfile(path):
            if not _STRINGS_OF_TEX_ITSELF.fullmatch(path.stem) and path.name not in self._manuscript.made_files:
                self.lacks_a_file = True
                self._manuscript.warn_of_unread_bibliography(f"the bibliography {path} was not found", named_at)
            return None
        try:
            return plain_lines(BibFile.read(path).text)
        except OSError as error:  # It may have any key, so none can be supplied safely.
            raise OffprintError(explain(error)) from error

    def _add(self, entry: UsersEntry, aliases: Iterable[str] = ()) -> None:
        self._entries.append(entry)
        for key in (entry.key, *aliases):
            self._by_key.setdefault(self._manuscript.syntax.folded(key), entry)

    def _add_places(self, places: dict[str, Place]) -> None:
        for key, place in places.items():
            self._add(UsersEntry(key, place))

    def _add_yaml(self, text: str, start: Place) -> None:
        from offprint.core.manuscripts.syntaxes import metadata

        if len(text.encode(errors="replace")) > limits.YAML_BIBLIOGRAPHY_BYTES:
            megabytes = limits.YAML_BIBLIOGRAPHY_BYTES // limits.MEGABYTE
            raise OffprintError(f"{start.file}: a bibliography in YAML may hold at most {megabytes} MB")
        self._add_places(metadata.bibliography_keys(metadata.parse(text, self._manuscript, start), start))

    def _add_records(self, file: SourceFile) -> None:
        batch = ris_reader.read(file.text) if file.path.suffix.lower() == ".ris" else csl_json_reader.read(file.text)
        records = {}
        for claim in batch.claims:
            if isinstance(claim, Publication):
                records[claim.cite_key or f"DBLP:{claim.key}"] = claim
        for found in _ID.finditer(file.text):
            key = found[1] or found[2] or found[3]
            self._add(UsersEntry(key, file.place(found.start()), read=records.get(key)))

    def _add_bib_files(self, texts: dict[Path, str]) -> None:
        has_several = sum(map(bool, map(str.strip, texts.values()))) > 1
        strings = definitions(texts.values()) if has_several else None
        for path, text in texts.items():
            keys = BibKeys(text, strings)
            for error in keys.errors:
                self._manuscript.warn(error.cause.removesuffix("; the record was skipped"), Place(path, error.line))
            for key, line in keys.lines.items():
                parsed = keys.entries.get(key)
                has_aliases = parsed and "ids" in parsed.fields and self._manuscript.syntax is Syntax.BIBLATEX
                aliases = parsed.latex("ids").split(",") if parsed and has_aliases else []
                self._add(UsersEntry(key, Place(path, line), parsed), map(str.strip, aliases))

    def _cite_members_of_sets(self) -> None:
        manuscript = self._manuscript
        waiting = [*manuscript.cited, *(self._by_key if manuscript.cites_everything else ())]
        for key in waiting:
            if (entry := self.get(key)) and entry.parsed:
                for member in keys_needed_by(entry.parsed, ("entryset", "related")):
                    if member not in manuscript.cited:
                        manuscript.cite(member, entry.place)
                        waiting.append(member)

    def get(self, key: str) -> UsersEntry | None:
        """The entry that the manuscript's tools would take for this key."""
        return self._by_key.get(self._manuscript.syntax.folded(key))

    def __iter__(self) -> Iterator[UsersEntry]:
        return iter(self._entries)

    def keys(self) -> list[str]:
        return list(self._by_key)

    def unused(self, cited: Iterable[str]) -> list[UsersEntry]:
        """The entries that are neither cited nor needed by a cited one, as a `crossref` is."""
        used = set()
        waiting = list(cited)
        for key in waiting:
            entry = self.get(key)
            if entry and entry.key not in used:
                used.add(entry.key)
                waiting += keys_needed_by(entry.parsed) if entry.parsed else []
        return list({entry.key: entry for entry in self._entries if entry.key not in used}.values())


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, which need not exist."""
    return "\0" not in str(one) and os.path.realpath(one) == os.path.realpath(other)
