"""Tell whether a file is written for BibTeX or BibLaTeX, and write values as it needs them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from offprint.core.checking.habits import Habits
from offprint.core.citations.proper_nouns import ProperNouns
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.library.library import Library
from offprint.core.records.model import Publication

_BIBLATEX_TYPES = {"thesis", "report", "collection", "mvbook"}  # Not `online`, which some BibTeX styles have too.
_BIBLATEX_SHARE = 0.2  # biber also reads BibTeX's names, so a file that is kept for it may have many of those.
_BIBLATEX_NAMES = {"journal": "journaltitle", "year": "date"}
_SYNONYMS = {**_BIBLATEX_NAMES, "number": "issue", "school": "institution"}
_RARE_LATIN = re.compile(r"[\u0180-\u024f\u1e00-\u1eff]")  # biber makes letters of their macros, which pdflatex lacks.
_DOTLESS_I_AFTER_ACCENT = re.compile(r"(\\.)\{\\i\}")


@dataclass(frozen=True)
class Dialect:
    """How new values are written in an entry."""

    biblatex: bool = False
    unicode: bool = True  # Whether the file's encoding can hold any letter.
    proper_nouns: Callable[[str], frozenset[str]] = lambda _: frozenset()  # Those of a title.
    habits: Habits | None = None

    @classmethod
    def of_file(cls, file: BibFile, entries: Sequence[Entry], library: Library, style: str | None = None) -> "Dialect":
        """Without a house `style`, venues are named as the file's entries name them."""
        share = sum(map(_needs_biblatex, entries)) / len(entries)
        biblatex = share >= _BIBLATEX_SHARE or "jabref-meta: databaseType:biblatex" in file.text
        proper_nouns = partial(ProperNouns(library).in_title, only_sure=True)
        return cls(biblatex, file.encoding.startswith("utf"), proper_nouns, Habits(library, file.text, entries, style))

    def of_entry(self, entry: Entry) -> "Dialect":
        """A single entry may be BibLaTeX in a file that is not."""
        return replace(self, biblatex=self.biblatex or _needs_biblatex(entry))

    def spelled(self, encoded: str) -> str:
        """Our LaTeX with its accents as this dialect needs them."""
        if self.biblatex and self.unicode:
            return latex_writer.for_biber(encoded)
        # A file may be given to biber though nothing in it says so. biber garbles \'{\i}; all programs read \'{i}.
        return _DOTLESS_I_AFTER_ACCENT.sub(r"\1{i}", latex_writer.in_ascii(encoded))

    def caution(self, old: str, new: str) -> str:
        """Why a field that prints `new` instead of `old` may no longer compile; empty if it will."""
        rare = set(_RARE_LATIN.findall(new)) - set(old)
        if rare and not (self.biblatex and self.unicode):
            return f"BibTeX can set {min(rare)} as it is written here, but biber cannot."
        return ""

    def values(self, record: Publication) -> dict[str, str]:
        """The LaTeX of each of a record's fields, by BibTeX's name for it."""
        names = self.proper_nouns(record.title)
        escaped = bibtex_writer.escaped_fields(record, bibtex_writer.STANDARD, names)
        values = {name: self.spelled(" ".join(value.split())) for name, value in escaped.items()}
        if self.biblatex and record.doi:
            values["url"] = bibtex_writer.fields(record, bibtex_writer.BIBLATEX).get("url", "")
        return values | {"eprint": record.eprint} | (self.habits.venue(record) if self.habits else {})

    def fields_for(self, entry: Entry, name: str) -> list[str]:
        """The fields of the entry that hold what BibTeX calls `name`, or else the one to add."""
        if name == "number" and name in entry.fields:  # Beside a number, `issue` is something else, such as Spring.
            return [name]
        present = [field for field in (name, _SYNONYMS.get(name, "")) if field in entry.fields]
        return present or [_BIBLATEX_NAMES.get(name, name) if self.biblatex else name]


def _needs_biblatex(entry: Entry) -> bool:
    has_only_date = "date" in entry.fields and "year" not in entry.fields
    has_named_parts = "family=" in entry.latex("author")
    return has_only_date or has_named_parts or "journaltitle" in entry.fields or entry.type in _BIBLATEX_TYPES
