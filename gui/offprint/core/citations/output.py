"""From chosen records to the text that is copied, printed or saved."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from offprint.core.citations import marked_text, styles
from offprint.core.citations.citation import IN_BOOK, Citation, completed
from offprint.core.citations.formats import format_named, style_file
from offprint.core.citations.keys import MOST_REMEMBERED, Keys, keys_for
from offprint.core.library.library import Library
from offprint.core.records.model import GUESSED, Publication
from offprint.core.system.files import replacing
from offprint.core.system.progress import Progress, Report, counted, ignore

_STEP = 500


class Records(Protocol):
    """Can be read more than once."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Publication]: ...


@dataclass(frozen=True)
class Copied:
    text: str
    html: str  # Empty but for formatted references.
    count: int
    warnings: list[str]


class Citing:
    """One run of citing `records`. `warnings` is complete once the text has been read."""

    def __init__(
        self, library: Library, records: Records, format_name: str, key_style: str = "dblp", report: Report = ignore
    ) -> None:
        self.format = format_named(format_name)
        self._library = library
        self._records = records
        self._key_style = key_style
        self._report = report
        self._crossref = format_name.lower() == "bibtex-crossref"
        self._parent = lru_cache(maxsize=4096)(library.get)
        self._keys: Keys | None = None
        self._guessed: list[str] = []
        self._guesses = 0
        self._withdrawn: list[str] = []
        self._remember = len(records) <= MOST_REMEMBERED

    def _reading(self, stage: str) -> Iterator[tuple[Publication, Publication | None]]:
        for number, record in enumerate(self._records):
            if number % _STEP == 0:
                self._report(Progress(stage, number / len(self._records), number))
            yield record, self._parent(record.part_of) if record.part_of and record.type in IN_BOOK else None

    def _keyed(self) -> Iterator[Publication]:
        for record, parent in self._reading("Choosing keys"):
            yield record
            if parent and self._crossref:
                yield parent

    def citations(self) -> Iterator[Citation]:
        if self.format.keyed:
            self._keys = keys_for(self._library.folder, self._keyed(), self._key_style, self._remember)
        key_of = self._keys or (lambda record: record.key)
        for record, parent in self._reading("Writing"):
            if record.order == GUESSED:
                self._guesses += 1
                self._guessed = self._guessed or [record.key]
            if record.withdrawn:
                self._withdrawn.append(record.key)
            volume = Citation(parent, key_of(parent)) if parent and self._crossref else None
            yield Citation(completed(record, parent), key_of(record), volume)

    def __iter__(self) -> Iterator[str]:
        return self.format.write(self.citations())

    @property
    def warnings(self) -> list[str]:
        found = []
        if withdrawn := self._withdrawn:
            others = f" and {counted(len(withdrawn) - 1, 'other')} have" if len(withdrawn) > 1 else " has"
            found.append(f"{withdrawn[0]}{others} been withdrawn.")
        if self._guesses:
            others = f" and {counted(self._guesses - 1, 'other')}" if self._guesses > 1 else ""
            found.append(f"The author order of {self._guessed[0]}{others} is guessed; check it against the paper.")
        if self._keys and (lettered := self._keys.lettered) and self._key_style == "dblp":
            found.append(
                f"BibTeX would confuse some keys, so {counted(len(lettered), 'key')} got letters: {lettered[0]}"
            )
        return found

    def copy(self) -> Copied:
        if not self.format.style:
            return Copied("".join(self), "", len(self._records), self.warnings)
        references = list(styles.references(self.citations(), style_file(self.format.style)))
        return Copied("\n".join(map(marked_text.plain, references)), _html(references), len(references), self.warnings)

    def preview(self) -> Copied:
        """The same, but no made-up key is handed out."""
        self._remember = False
        return self.copy()

    def save(self, path: Path, draft: Path | None = None) -> None:
        """Streamed, and put in place only when it is whole."""
        with replacing(path, draft) as stream:
            stream.writelines(piece.encode() for piece in self)


def _html(references: Iterable[str]) -> str:
    texts = list(map(marked_text.as_html, references))
    return texts[0] if len(texts) == 1 else "\n".join(f"<p>{text}</p>" for text in texts)
