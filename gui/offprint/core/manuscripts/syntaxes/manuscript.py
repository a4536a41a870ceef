"""What a manuscript cites and loads, gathered from all its files."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from offprint.core import limits
from offprint.core.errors import OffprintError, explain
from offprint.core.system.confinement import is_outside, refuse_if_outside
from offprint.core.system.paths import is_on_another_share
from offprint.core.system.watching import Stamp, stamp_of

# The keys that can follow an `@` as they are.
MARKDOWN_KEY = r"\w(?:\w|[:.#$%&+?<>~/-](?=\w)|[:/](?=/))*+"
TYPST_LABEL = r"[\w\u0300-\u036f:.-]+"  # An accent may be a character of its own.
TYPST_KEY = rf"(?=\w){TYPST_LABEL}(?<![:.])"

_WORDS_AFTER_AT_SIGN = re.compile(r"""(?<![\w@/\\])(?<!\w\.)@(?! )((?:[\w"'|-]|[:./+](?! )| (?! ))*+)\Z""")
_REST_OF_KEY = re.compile(r"(?:[:./-]?\w)*+", re.ASCII)
_LONGEST_WORDS = 120

Unsaved = Mapping[Path, str]  # An editor's texts, which are read in place of their files.


class Syntax(Enum):
    """What typesets a manuscript's citations."""

    BIBTEX = "LaTeX with BibTeX"
    BIBLATEX = "LaTeX with BibLaTeX"
    PANDOC = "Markdown"
    TYPST = "Typst"

    def folded(self, key: str) -> str:
        """A key in the form in which keys are compared. Only BibTeX ignores case."""
        return key.lower() if self is Syntax.BIBTEX else key

    def allows(self, key: str) -> bool:
        """Whether an entry can have this key. One that biber cannot read would cost the whole file."""
        return not re.search(r"""[\s,{}%#\\"()=]""" if self is Syntax.BIBLATEX else r'[\s,{}%#\\"]', key)


class Place(NamedTuple):
    """A line of a file, or with line 0 the whole file."""

    file: Path
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else str(self.file)


class Notice(NamedTuple):
    """Something that the writer should know, and where it is."""

    text: str
    place: Place


class OpenCitation(NamedTuple):
    """A citation that is being typed."""

    start: int  # Of the words.
    end: int  # Of what a chosen key replaces, which may reach past the cursor.
    words: str  # Up to the cursor.


def citation_after_at_sign(text: str, cursor: int) -> OpenCitation | None:
    """The few words between an `@` and the cursor. Punctuation after a word ends them."""
    found = _WORDS_AFTER_AT_SIGN.search(text, max(text.rfind("\n", 0, cursor), cursor - _LONGEST_WORDS, 0), cursor)
    rest = _REST_OF_KEY.match(text, cursor)
    return OpenCitation(found.start(1), rest.end(), found[1]) if found and rest else None


def search_path(variable: str) -> list[Path]:
    """The folders that TeX's TEXINPUTS or BIBINPUTS names."""
    return [Path(folder) for folder in os.environ.get(variable, "").split(os.pathsep) if folder]


@dataclass
class SourceFile:
    """The text of one file, with a line feed at the end of each line."""

    path: Path
    text: str

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, position: int) -> Place:
        return Place(self.path, bisect_right(self._line_starts, position))


@dataclass
class Manuscript:
    """A manuscript as a reader of its syntax found it. The readers fill it in through its methods."""

    main: Path
    syntax: Syntax
    unsaved: Unsaved = field(default_factory=dict)
    cited: dict[str, list[Place]] = field(default_factory=dict)  # In the order of first use.
    cites_everything: bool = False  # As with \nocite{*}.
    inline_keys: dict[str, Place] = field(default_factory=dict)  # Of the entries in its own text, such as \bibitem.
    bibliographies: dict[Path, Place] = field(default_factory=dict)  # Each file, and where it is named.
    bibliography_names: list[str] = field(default_factory=list)  # The same files, as the manuscript names them.
    reads_links_verbatim: bool = False  # Whether its BibTeX style would print the backslash of an escaped DOI.
    commands: Counter[str] = field(default_factory=Counter)  # How often each cite command of LaTeX is used.
    notices: list[Notice] = field(default_factory=list)
    is_whole: bool = True  # False if a part could not be read, so that it may cite more.
    has_unread_bibliography: bool = False  # Then any key may be that of an entry of the user's.
    made_files: set[str] = field(default_factory=set)  # The names of those that LaTeX writes from its text.
    stamps: dict[Path, Stamp] = field(default_factory=dict)  # Of each file that was read or looked for.
    _opened: set[str] = field(default_factory=set)
    _bytes_read: int = 0

    @property
    def folder(self) -> Path:
        return self.main.parent

    def cite(self, key: str, place: Place) -> None:
        if key == "*":
            self.cites_everything = True
        elif (places := self.cited.setdefault(key, []))[-1:] != [place]:
            places.append(place)

    def warn(self, text: str, place: Place) -> None:
        self.notices.append(Notice(text, place))

    def warn_of_unread_bibliography(self, text: str, place: Place) -> None:
        self.has_unread_bibliography = True
        self.warn(text, place)

    def _known_paths(self) -> Iterator[Path]:
        """The paths that the user has given, and those that were reached from them."""
        yield self.main
        yield from self.stamps
        yield from search_path("TEXINPUTS")
        yield from search_path("BIBINPUTS")

    def first_file(self, candidates: Iterable[Path]) -> Path | None:
        """The first of these that is a file. Those before it are watched, since they may yet be made."""
        for number, candidate in enumerate(candidates):
            path = Path(os.path.normpath(candidate))
            if number and is_outside(path.parent):  # Merely a further place to search, such as one of BIBINPUTS.
                continue
            refuse_if_outside(path)
            if is_on_another_share(path, self._known_paths()):
                raise OffprintError(
                    f"{self.main} names {path}, on another computer. Map that share to a drive letter, and name that."
                )
            self.stamps.setdefault(path, stamp_of(path))
            if os.path.isfile(path):
                return path
        return None

    def load_bibliography(self, name: str, candidates: list[Path], place: Place) -> None:
        """Note a bibliography that the manuscript calls `name`. If it is nowhere, it is the first candidate."""
        if re.search("://|`", name) and not self.first_file(candidates):
            self.warn_of_unread_bibliography(
                f"the bibliography {name} is online or computed, so it was not read", place
            )
            return
        path = self.first_file(candidates) or Path(os.path.normpath(candidates[0]))
        if path not in self.bibliographies:
            self.bibliographies[path] = place
            self.bibliography_names.append(name)

    def unsaved_text(self, path: Path) -> str | None:
        """The text that an editor has for a file, if any, with line feeds."""
        for edited, text in self.unsaved.items():
            if os.path.realpath(edited) == os.path.realpath(path):
                return re.sub(r"\r\n?", "\n", text)
        return None

    def has_read(self, path: Path) -> bool:
        return os.path.realpath(path) in self._opened

    def read(self, path: Path) -> SourceFile:
        """The text of one of its files. Raises OffprintError if they come to more than the limit."""
        from offprint.core.formats.text.decoding import text_of  # Slow to import, and a kept report needs no reading.

        refuse_if_outside(path)
        self.stamps.setdefault(path, stamp_of(path))
        self._opened.add(os.path.realpath(path))
        if (text := self.unsaved_text(path)) is not None:
            data = text.encode(errors="replace")
        else:
            with path.open("rb") as file:
                data = file.read(limits.MANUSCRIPT_BYTES + 1)
        self._bytes_read += len(data)
        if self._bytes_read > limits.MANUSCRIPT_BYTES:
            raise OffprintError(f"{path}: a manuscript's files may hold at most {limits.MANUSCRIPT_BYTES >> 20} MB")
        return SourceFile(path, text_of(data))

    def include(self, name: str, candidates: list[Path], place: Place, within: list[Path]) -> SourceFile | None:
        """The file that an include names; None if it was read before, or cannot be.

        `within` holds the files that are being read, from the main one to that which has the include.
        """
        path = self.first_file(candidates)
        if not path:
            cause = f"{name} is included, but was not found"
        elif self.has_read(path):
            if any(path.samefile(outer) for outer in within):
                self.warn(f"{name} includes itself, directly or through other files", place)
            return None
        elif len(within) > limits.NESTING:
            cause = f"{name} was not read: includes may be nested at most {limits.NESTING} deep"
        else:
            try:
                return self.read(path)
            except OSError as error:
                cause = explain(error)
        self.is_whole = False
        self.warn(cause, place)
        return None
