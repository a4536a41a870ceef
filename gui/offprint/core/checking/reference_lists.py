"""Find each reference of a list that was pasted, or saved as text or Markdown."""

import io
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.pdf import reader as pdf
from offprint.core.formats.recognising import NotData, recognise
from offprint.core.formats.text.decoding import text_of
from offprint.core.library.library import Library
from offprint.core.matching.splitting import split_references
from offprint.core.progress import Progress, Report
from offprint.core.search.resolving.resolver import Resolution

_TEXT_ENDINGS = (".txt", ".text", ".md", ".markdown")
_HEAD_BYTES = 64_000


class Resolved(NamedTuple):
    """A reference as it was typed, and what it was found to mean."""

    text: str
    resolution: Resolution


def is_reference_file(path: Path) -> bool:
    """Whether a file is a PDF, a .bbl, or plain text or Markdown that holds no records that could be imported."""
    if path.suffix.lower() in (".pdf", ".bbl"):
        return path.is_file()
    if path.suffix.lower() not in _TEXT_ENDINGS or not path.is_file():
        return False
    with path.open("rb") as file:
        head = text_of(file.read(_HEAD_BYTES))
    try:
        recognise(head)
    except NotData:
        return True
    return False


def _is_paper(library: Library, text: str) -> bool:
    """Whether a text surely cites a paper. A volume does not count, since a paper's reference may end in one."""
    record = library.resolve(text).record
    return record is not None and record.type not in ("proceedings", "book")


def _read_references(library: Library, file: BinaryIO, name: str) -> list[str]:
    """The references in a file, which messages call `name`. The library settles doubts about where one ends."""
    data = file.read(limits.REFERENCE_LIST_BYTES + 1)
    if pdf.is_pdf(data) or name.lower().endswith(".pdf"):
        return [reference.text for reference in pdf.read_bytes(data + file.read(limits.PDF_BYTES), name)]
    if len(data) > limits.REFERENCE_LIST_BYTES:
        megabytes = limits.REFERENCE_LIST_BYTES // limits.MEGABYTE
        raise OffprintError(f"A list of references may have at most {megabytes} MB.")
    references = split_references(text_of(data), partial(_is_paper, library))
    if not references:
        raise OffprintError(f"{name} holds no references.")
    return references


def resolve_list(library: Library, source: Path | str | BinaryIO, report: Report) -> list[Resolved]:
    """Resolve the references in a file, in pasted text, or on standard input."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            references = _read_references(library, file, str(source))
    elif isinstance(source, str):
        references = _read_references(library, io.BytesIO(source.encode(errors="replace")), "The pasted text")
    else:
        references = _read_references(library, source, "Standard input")
    resolved = []
    for done, text in enumerate(references):
        report(Progress("Finding", done / len(references), done))
        resolved.append(Resolved(text, library.resolve(text)))
    return resolved
