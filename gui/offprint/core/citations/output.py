"""From chosen records to the text that is copied, printed or saved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from offprint.core.citations import marked_text, short_venues
from offprint.core.citations.citation import DEFAULTS, IN_BOOK, Citation, Options, completed
from offprint.core.citations.formats import FORMATS, format_named, references
from offprint.core.citations.keys import MOST_REMEMBERED, Keys, keys_for
from offprint.core.library.library import Library
from offprint.core.records.model import GUESSED, Publication
from offprint.core.system.files import replacing
from offprint.core.system.progress import Progress, Report, counted, ignore

_RECORDS_A_REPORT = 500


class Records(Protocol):
    """Records that can be counted, and read more than once."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Publication]: ...


@dataclass(frozen=True)
class Copied:
    """Citations for the clipboard, and what the user should know of them."""

    text: str
    html: str  # Empty but for formatted references.
    count: int
    warnings: list[str]


@dataclass
class _Tally:
    """Counts the records that a warning is about, and names the first."""

    first: str = ""
    count: int = 0

    def add(self, record: Publication) -> None:
        self.first = self.first or record.key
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
    ) -> None:
        self.format = format_named(format_name)
        self._library = library
        self._records = records
        self._key_style = key_style
        self._report = report
        self._options = options
        self._crossref = self.format is FORMATS["bibtex-crossref"]
        self._parent = lru_cache(maxsize=4096)(library.get)
        self._keys: Keys | None = None
        self._guessed = _Tally()
        self._withdrawn = _Tally()
        self._remember = len(records) <= MOST_REMEMBERED

    def _with_parents(self, stage: str) -> Iterator[tuple[Publication, Publication | None]]:
        for number, record in enumerate(self._records):
            if number % _RECORDS_A_REPORT == 0:
                self._report(Progress(stage, number / len(self._records), number))
            has_parent = record.part_of and record.type in IN_BOOK
            yield record, self._parent(record.part_of) if has_parent else None

    def _records_needing_keys(self) -> Iterator[Publication]:
        for record, parent in self._with_parents("Choosing keys"):
            yield record
            if parent and self._crossref:
                yield parent

    def citations(self) -> Iterator[Citation]:
        """Each record, completed from its proceedings, with its key."""
        if self.format.keyed:
            self._keys = keys_for(self._library.folder, self._records_needing_keys(), self._key_style, self._remember)
        key_of = self._keys or (lambda record: record.key)
        for record, parent in self._with_parents("Writing"):
            if record.order == GUESSED:
                self._guessed.add(record)
            if record.withdrawn:
                self._withdrawn.add(record)
            volume = Citation(parent, key_of(parent)) if parent and self._crossref else None
            whole = completed(record, parent)
            if self._options.short_venues:
                whole = short_venues.shortened(whole)
            yield Citation(whole, key_of(record), volume)

    def __iter__(self) -> Iterator[str]:
        return self.format.write(self.citations(), self._options)

    @property
    def warnings(self) -> list[str]:
        """Sentences on withdrawn works, guessed author orders and keys that got letters."""
        warnings = []
        if self._withdrawn.count:
            verb = "have" if self._withdrawn.count > 1 else "has"
            warnings.append(f"{self._withdrawn} {verb} been withdrawn.")
        if self._guessed.count:
            warnings.append(f"The author order of {self._guessed} is guessed; check it against the paper.")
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
