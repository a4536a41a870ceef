"""Read a manuscript in whichever syntax its file's name says."""

from collections.abc import Callable
from pathlib import Path

from offprint.core.errors import OffprintError
from offprint.core.manuscripts.syntaxes.manuscript import Manuscript, Unsaved

_LATEX = (".tex", ".ltx", ".latex", ".rnw")
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
_QUARTO_PROJECTS = ("_quarto.yml", "_quarto.yaml")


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
