"""From chosen records to the text that is copied, printed or saved."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from offprint.core.catalog.storage.tables import hash_of
from offprint.core.citations import triples as ntriples
from offprint.core.citations.csl import marked_text
from offprint.core.citations.formats import FORMATS
from offprint.core.citations.house_style import styled
from offprint.core.citations.keys import MOST_REMEMBERED, Keys, keys_for
from offprint.core.citations.privacy import without_private_text
from offprint.core.citations.proper_nouns import ProperNouns
from offprint.core.citations.results import Copied
from offprint.core.citations.venue_names import VenueNames
from offprint.core.citations.writers import format_named, references, write
from offprint.core.formats import as_typed
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.citation import DEFAULTS, IN_BOOK, Citation, Options, completed
from offprint.core.library.library import Library
from offprint.core.progress import Progress, Report, counted, ignore
from offprint.core.records.model import BIBTEX, GUESSED, OwnEntry, Publication
from offprint.core.system.files import replacing

_RECORDS_A_REPORT = 500


class Records(Protocol):
    """Records that can be counted, and read more than once."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Publication]: ...


@dataclass
class _Tally:
    """Counts the records that a warning is about, and names the first."""

    first: str = ""
    count: int = 0

    def add(self, record: Publication) -> None:
        self.first = self.first or (record.cite_key if record.is_local else "") or record.key
        self.count += 1

    def __str__(self) -> str:
        return f"{self.first} and {counted(self.count - 1, 'other')}" if self.count > 1 else self.first


class Citing:
    """One run of citing `records`. `warnings` is complete once the text has been read."""

    def __init__(
        self,
        library: Library,
        records: Records,
        format_name: str,
        key_style: str = "dblp",
        report: Report = ignore,
        options: Options = DEFAULTS,
        venue_names: Mapping[str, str] | None = None,
    ) -> None:
        """`venue_names` are those that a file already uses, by `Citation.event`."""
        self.format = format_named(format_name)
        self._library = library
        self._records = records
        self._key_style = key_style
        self._report = report
        self._options = options
        self._venue_names = VenueNames(library, options.names_venues_briefly, venue_names or {})
        self._crossref = self.format is FORMATS["bibtex-crossref"]
        self._parent = lru_cache(maxsize=4096)(library.get)
        self._keys: Keys | None = None
        self._ancestors: dict[str, Publication] = {}  # What the typed BibTeX entries inherit from, by key.
        self._guessed = _Tally()
        self._withdrawn = _Tally()
        self._transliterated = _Tally()
        self._without_note = _Tally()
        self._proper_nouns = ProperNouns(library)
        self._remember = len(records) <= MOST_REMEMBERED

    def _rows(self, stage: str) -> Iterator[Publication]:
        for number, row in enumerate(self._records):
            if number % _RECORDS_A_REPORT == 0:
                self._report(Progress(stage, number / len(self._records), number))
            yield row

    def _with_parents(self, stage: str, every_version: bool) -> Iterator[tuple[Publication, Publication | None]]:
        for row in self._rows(stage):
            versions = as_typed.versions_to_cite(row, self.format.typed_as) if row.linked else [row]
            for record in versions if every_version else versions[:1]:
                has_parent = record.part_of and record.type in IN_BOOK and not self._typed(record)
                yield record, self._parent(record.part_of) if has_parent else None

    def _shown(self, record: Publication) -> Publication:
        """The record as it may be written."""
        return record if self._options.private else without_private_text(record)

    def _typed(self, record: Publication) -> OwnEntry | None:
        return as_typed.typed_in(record, self.format.typed_as) if record.entry else None

    def _records_needing_keys(self, every_version: bool) -> Iterator[Publication]:
        for record, parent in self._with_parents("Choosing keys", every_version):
            yield record
            if parent and self._crossref:
                yield parent
            typed = self._typed(record)
            for ancestor in typed.parents if typed else ():
                if ancestor.key not in self._ancestors:
                    self._ancestors[ancestor.key] = self._shown(self._with_corrections(ancestor))
                    yield self._ancestors[ancestor.key]

    def _with_corrections(self, ancestor: Publication) -> Publication:
        """An entry carries the text of what it inherits from. The library's copy of that has the user's corrections."""
        for entry in self._library.named(ancestor.key):
            if entry.key == ancestor.key and entry.corrected and self._typed(entry):
                return entry
        return ancestor

    def _volume(self, parent: Publication, key_of: Callable[[Publication], str]) -> Citation:
        """A volume that typed entries inherit from is written as their file has it, and only once."""
        if ancestor := self._ancestors.get(parent.key):
            return Citation(ancestor, key_of(ancestor), is_ancestor=True)
        return Citation(self._shown(parent), key_of(parent))

    def _fixed_keys(self, usual_key: Callable[[Publication], str]) -> dict[str, str]:
        """The keys of `Options.keys`. Of a row's several versions, the first gets its key, unless another has it."""
        wanted, fixed = dict(self._options.keys), {}
        for row in self._records if wanted and self.format.keyed else ():
            versions = as_typed.versions_to_cite(row, self.format.typed_as) if row.linked else [row]
            if row.key in wanted and wanted[row.key] not in map(usual_key, versions):
                fixed[versions[0].key] = wanted[row.key]
        return fixed

    def citations(self, every_version: bool = False) -> Iterator[Citation]:
        """Each record, completed from its proceedings, with its key.

        With `every_version`, a row that stands for several of the user's entries gives a citation for each.
        """
        if self.format.keyed:
            needing_keys = self._records_needing_keys(every_version)
            self._keys = keys_for(self._library.folder, needing_keys, self._key_style, self._remember)
        usual_key = self._keys or (lambda record: record.key)
        fixed = self._fixed_keys(usual_key)

        def key_of(record: Publication) -> str:
            return fixed.get(record.key) or usual_key(record)

        for record, parent in self._with_parents("Writing", every_version):
            if record.order == GUESSED:
                self._guessed.add(record)
            if record.withdrawn:
                self._withdrawn.add(record)
            volume = self._volume(parent, key_of) if parent and self._crossref else None
            citation = Citation(self._shown(completed(record, parent)), "", volume)
            citation = styled(citation, self._options, self._venue_names)
            whole = citation.record
            if record.note and not whole.note and as_typed.typed_in(record, BIBTEX):
                self._without_note.add(record)
            is_ancestor = record.key in self._ancestors
            if typed := self._typed(record):
                ancestors = [self._ancestors[ancestor.key] for ancestor in typed.parents]
                cited = tuple(Citation(ancestor, key_of(ancestor)) for ancestor in ancestors)
                names = self._names_in(whole) if "title" in record.corrected else frozenset()
                yield Citation(whole, key_of(record), None, cited, is_ancestor, proper_nouns=names)
            elif is_ancestor:
                yield self._volume(record, key_of)
            else:
                if self.format.is_ascii and bibtex_writer.loses_letters(whole):
                    self._transliterated.add(record)
                yield citation._replace(key=key_of(record), proper_nouns=self._names_in(whole))

    def _names_in(self, record: Publication) -> frozenset[str]:
        return self._proper_nouns.in_title(record.title) if self.format.may_be_lowered else frozenset()

    def __iter__(self) -> Iterator[str]:
        citations = self._with_triples() if self.format is FORMATS["nt"] else self.citations(every_version=True)
        if self.format.annotated:
            citations = self._annotated(citations)
        if self.format is FORMATS["jsonl"]:
            citations = self._with_fetched(citations)
        return write(citations, self.format, self._options)

    def _with_fetched(self, citations: Iterable[Citation]) -> Iterator[Citation]:
        """Fetched abstracts, and where counts are from. These are data to export, and no part of any citation."""
        abstracts = self._library.folder.user.read().current_abstracts
        for citation in citations:
            record = citation.record
            fetched, origin = abstracts.get(self._library.moves.current(record.key)), self._library.count_origin(record)
            if not record.abstract and (text := (fetched and fetched.text) or origin.abstract):
                record = replace(record, entry=OwnEntry(abstract=text))
            yield citation._replace(record=record, counted_by=origin.of_count)

    def _with_triples(self) -> Iterator[Citation]:
        """Blank nodes are named after their record, so that several exports can be loaded as one."""
        for row in self._rows("Writing"):
            triples = ntriples.triples_of(self._library, row.key, f"r{hash_of(row.key):x}", self._options.private)
            yield Citation(row, row.key, triples=triples)

    def _annotated(self, citations: Iterable[Citation]) -> Iterator[Citation]:
        list_names, notes = self._library.lists().names_by_key(), self._library.notes()
        for citation in citations:
            key = self._library.moves.current(citation.record.key)
            if key in list_names or key in notes:
                citation = citation._replace(lists=tuple(list_names.get(key, ())), note=notes.get(key, ""))
            yield citation

    @property
    def warnings(self) -> list[str]:
        """Sentences on withdrawn works, guessed author orders, transliteration, private notes and changed keys."""
        warnings = []
        if self._withdrawn.count:
            verb = "have" if self._withdrawn.count > 1 else "has"
            warnings.append(f"{self._withdrawn} {verb} been withdrawn.")
        if self._guessed.count:
            warnings.append(f"The author order of {self._guessed} is guessed; check it against the paper.")
        if self._transliterated.count:
            warnings.append(f"{self._transliterated}: {bibtex_writer.TRANSLITERATED}")
        if self._without_note.count:
            warnings.append(f"The note of {self._without_note} may be private, so it was left out.")
        if self._keys and (lettered := self._keys.lettered) and self._key_style == "dblp":
            warnings.append(
                f"BibTeX would confuse some keys, so {counted(len(lettered), 'key')} got letters: {lettered[0]}"
            )
        return warnings

    def copy(self) -> Copied:
        """The whole text; of formatted references, as HTML too."""
        if not self.format.style:
            return Copied("".join(self), "", len(self._records), self.warnings)
        texts = list(references(self.citations(), self.format.style, self._options))
        return Copied("\n".join(map(marked_text.plain, texts)), _html(texts), len(texts), self.warnings)

    def preview(self) -> Copied:
        """What `copy` would give. No made-up key is handed out."""
        self._remember = False
        return self.copy()

    def save(self, path: Path, draft: Path | None = None) -> None:
        """Write the text to a file, which is put in place only when it is whole."""
        with replacing(path, draft) as stream:
            stream.writelines(piece.encode() for piece in self)


def _html(marked: Iterable[str]) -> str:
    texts = list(map(marked_text.as_html, marked))
    return texts[0] if len(texts) == 1 else "\n".join(f"<p>{text}</p>" for text in texts)
