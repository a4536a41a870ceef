"""Read a manuscript in whichever syntax its file's name says."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.manuscripts.syntaxes.manuscript import Manuscript, OpenCitation, Unsaved

_LATEX = (".tex", ".ltx", ".latex", ".rnw")
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_QUARTO_PROJECTS = ("_quarto.yml", "_quarto.yaml")
_NAMED_ROOT = re.compile(r"^%[ \t]*+![ \t]*+tex[ \t]++root[ \t]*+=[ \t]*+([^\r\n]*\S)", re.IGNORECASE | re.MULTILINE)
_WHOLE_DOCUMENT = re.compile(r"^[ \t]*+\\documentclass(?![^\n]*\{subfiles\})", re.MULTILINE)
_INCLUDES = re.compile(r"\{\{<\s*+include|#include|\bchild\s*+[=:]|\bchapters:")
_FOLDERS_UP = 3
_MOST_FILES_A_FOLDER = 200


def _reader_for(path: Path) -> Callable[[Path, Unsaved], Manuscript] | None:
    """A reader is imported only when it is needed, since some load slowly."""
    ending = path.suffix.lower()
    if ending in _LATEX:
        from offprint.core.manuscripts.syntaxes import latex

        return latex.read
    if ending in (".aux", ".bcf"):
        from offprint.core.manuscripts.syntaxes import latex_runs

        return latex_runs.read_aux if ending == ".aux" else latex_runs.read_bcf
    if ending in _MARKDOWN or path.name in _QUARTO_PROJECTS:
        from offprint.core.manuscripts.syntaxes import markdown

        return markdown.read
    if ending == ".typ":
        from offprint.core.manuscripts.syntaxes import typst

        return typst.read
    return None


def read(main: Path, unsaved: Unsaved | None = None) -> Manuscript:
    """What the manuscript with this main file cites and loads. As in LaTeX, `.tex` may be left off."""
    if not main.suffix and not main.is_dir():
        main = main.with_suffix(".tex")
    reader = _reader_for(main)
    if not reader:
        raise OffprintError(f"{main} is not a manuscript. Give a .tex, .aux, .bcf, .md, .qmd or .typ file.")
    if main.exists() and not main.is_file():
        raise OffprintError(f"{main} is not a file")
    return reader(main, unsaved or {})


def is_for_writing(path: Path) -> bool:
    """Whether a file is a manuscript. Markdown that cites nothing is not, since it may be a reading list."""
    if not _reader_for(path) or not path.is_file():
        return False
    return path.suffix.lower() not in (".md", ".markdown") or bool(read(path).cited)


def _endings_like(path: Path) -> tuple[str, ...]:
    """The endings of the files that are written in the same syntax; none if this is no file to write in."""
    return next((endings for endings in (_LATEX, _MARKDOWN, (".typ",)) if path.suffix.lower() in endings), ())


def citation_at(path: Path, text: str, cursor: int) -> OpenCitation | None:
    """The citation that is being typed at this place of a file's text, if any."""
    from offprint.core.manuscripts.syntaxes import latex, markdown, typst

    finders = {_LATEX: latex.citation_at, _MARKDOWN: markdown.citation_at, (".typ",): typst.citation_at}
    finder = finders.get(_endings_like(path))
    return finder(text, cursor) if finder else None


def _start_of(path: Path, unsaved: Unsaved) -> str:
    if path in unsaved:
        return unsaved[path]
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(limits.MANUSCRIPT_BYTES)
    return ""


def _including(part: Path, unsaved: Unsaved) -> Iterator[Path]:
    """The files that include this one, from its own folder upwards."""
    endings = _endings_like(part)
    sign = _WHOLE_DOCUMENT if endings == _LATEX else _INCLUDES
    projects = _QUARTO_PROJECTS if endings == _MARKDOWN else ()
    for folder in part.parents[: _FOLDERS_UP + 1]:
        files = [path for path in folder.glob("*") if path.suffix.lower() in endings or path.name in projects]
        for path in sorted(files, key=lambda path: (path.stem != "main", path))[:_MOST_FILES_A_FOLDER]:
            with suppress(OffprintError, OSError):
                may_include = path != part and path.is_file() and sign.search(_start_of(path, unsaved))
                if may_include and read(path, unsaved).has_read(part):
                    yield path


def main_file(path: Path, unsaved: Unsaved) -> Path | None:
    """The main file of the manuscript that a file is part of, which may be itself; None if it is of no manuscript."""
    if not _endings_like(path):
        return None
    if _endings_like(path) == _LATEX:
        text = _start_of(path, unsaved)
        if (named := _NAMED_ROOT.search(text)) and os.path.isfile(root := path.parent / named[1]):
            return Path(os.path.normpath(root))
        if _WHOLE_DOCUMENT.search(text):
            return path
    chain = [path]
    while outer := next((file for file in _including(chain[-1], unsaved) if file not in chain), None):
        chain.append(outer)
        if _endings_like(outer) in (_LATEX, ()):
            break
    return chain[-1]
