"""Read a manuscript in whichever syntax its file's name says."""

from importlib import import_module
from pathlib import Path

from offprint.core.errors import OffprintError
from offprint.core.manuscripts.manuscript import Manuscript

# The module and function for each ending. A module is imported only when it is needed, since some load slowly.
_READERS = {
    **dict.fromkeys((".tex", ".ltx", ".latex", ".rnw"), ("latex", "read")),
    ".aux": ("latex_runs", "read_aux"),
    ".bcf": ("latex_runs", "read_bcf"),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", "_quarto.yml", "_quarto.yaml"), ("markdown", "read")),
    ".typ": ("typst", "read"),
}


def _reader_for(path: Path) -> tuple[str, str] | None:
    return _READERS.get(path.suffix.lower()) or _READERS.get(path.name)


def is_manuscript(path: Path) -> bool:
    """Whether a file is named as a manuscript is. It is not read."""
    return _reader_for(path) is not None


def read(main: Path) -> Manuscript:
    """What the manuscript with this main file cites and loads. As in LaTeX, `.tex` may be left off."""
    if not main.suffix and not main.is_dir():
        main = main.with_suffix(".tex")
    reader = _reader_for(main)
    if not reader:
        raise OffprintError(f"{main} is not a manuscript. Give a .tex, .aux, .bcf, .md, .qmd or .typ file.")
    if main.exists() and not main.is_file():
        raise OffprintError(f"{main} is not a file")
    module, function = reader
    manuscript: Manuscript = getattr(import_module(f"offprint.core.manuscripts.{module}"), function)(main)
    return manuscript


def is_for_writing(path: Path) -> bool:
    """Whether a file is a manuscript. Markdown that cites nothing is not, since it may be a reading list."""
    if not is_manuscript(path) or not path.is_file():
        return False
    return path.suffix.lower() not in (".md", ".markdown") or bool(read(path).cited)
