"""Read the references of any input: a PDF, a .bbl, a list, BibTeX, RIS, CSL-JSON or a manuscript."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace
from xopen import xopen

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats import recognising
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.csl_json import reader as csl_json_reader
from offprint.core.formats.pdf import reader as pdf
from offprint.core.formats.ris import reader as ris_reader
from offprint.core.formats.ris import web_of_science
from offprint.core.formats.text.decoding import text_of
from offprint.core.library.library import Library
from offprint.core.manuscripts.bibliographies import UsersEntries, UsersEntry
from offprint.core.manuscripts.syntaxes import reading
from offprint.core.matching.splitting import references_in
from offprint.core.records.model import Publication

_TEXT_ENDINGS = (".txt", ".text", ".md", ".markdown")
_ENDINGS = (".pdf", ".bbl", ".bib", ".ris", ".json", ".qmd", ".typ", *_TEXT_ENDINGS)
_READERS = {"RIS": ris_reader.read, "CSL-JSON": csl_json_reader.read, "Web of Science": web_of_science.read}
_HEAD_BYTES = 64_000
_UNREAD = "The program could not read this as a reference, so it was not looked up."
_NEXT_ITEM = re.compile(r"\\bibitem\b|\\end\s*\{thebibliography\}")


@dataclass(frozen=True)
class Stated:
    """One reference as it was read. Plain text has neither `typed` nor `entry`."""

    text: str
    key: str  # Its citation key, or else its label or number in the list.
    line: int = 0
    page: int = 0
    typed: Publication | None = None
    entry: Entry | None = None
    absence: str = ""  # Why there is nothing to check, as for a cited key that has no entry.
    has_label: bool = True


@dataclass
class Input:
    """The references of one input."""

    name: str
    references: list[Stated]
    problems: list[Problem] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # Those that hold them, which are no evidence for themselves.
    bib_file: BibFile | None = None  # The one that holds them all, and of which a fixed copy can be made.
    entries: list[Entry] = field(default_factory=list)  # All of that file's.
    is_manuscript: bool = False


def is_reference_file(path: Path) -> bool:
    """Whether a file is a PDF, a .bbl, or plain text or Markdown that holds no records that could be imported."""
    if path.suffix.lower() in (".pdf", ".bbl"):
        return path.is_file()
    if path.suffix.lower() not in _TEXT_ENDINGS or not path.is_file():
        return False
    with path.open("rb") as file:
        return _format_of(file.read(_HEAD_BYTES)) is None


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The paths, with those files in place of each folder that may hold references. Of LaTeX, only main files do."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        inside = [file for file in sorted(path.rglob("*")) if _may_hold_references(file, path)]
        if not inside:
            raise OffprintError(f"{path}: this folder has no paper, bibliography or manuscript")
        files += inside
    return files


def _may_hold_references(file: Path, folder: Path) -> bool:
    if not file.is_file() or any(part.startswith(".") for part in file.relative_to(folder).parts):
        return False
    if file.suffix.lower() != ".tex":
        return file.suffix.lower() in _ENDINGS
    with file.open("rb") as stream:
        return b"\\documentclass" in stream.read(_HEAD_BYTES)


def read_file(library: Library, path: Path) -> Input:
    """Raises OffprintError if the file has no reference that can be read."""
    if reading.is_for_writing(path):
        return _read_manuscript(path)
    if ".bib" in map(str.lower, path.suffixes[-2:]) and path.suffix.lower() not in _ENDINGS[:2]:
        return read_bibtex(BibFile.read(path))
    with xopen(path, "rb", threads=0) if path.is_file() else path.open("rb") as file:
        return read_stream(library, file, str(path), path)


def read_stream(library: Library, file: BinaryIO, name: str, path: Path | None = None) -> Input:
    """The references in a file that messages call `name`. The library settles doubts about where one ends."""
    data = file.read(limits.REFERENCE_LIST_BYTES + 1)
    if pdf.is_pdf(data) or name.lower().endswith(".pdf"):
        printed = pdf.read(data + file.read(limits.PDF_BYTES), name)
    elif (kind := _format_of(data)) and (kind is recognising.BIBTEX or kind.label in _READERS):
        data += file.read(limits.WHOLE_FILE_BYTES)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise OffprintError(f"{name}: a bibliography may hold at most {limits.WHOLE_FILE_BYTES >> 20} MB")
        if kind is recognising.BIBTEX:
            return read_bibtex(BibFile.read(path) if path and path.is_file() else BibFile(Path(name), text_of(data)))
        return _read_records(text_of(data), kind, name, path)
    elif kind and path and kind is not recognising.D2R:
        raise OffprintError(f"{name}: {kind.label} cannot be checked. Give a PDF, a list, BibTeX, RIS or CSL-JSON.")
    elif len(data) > limits.REFERENCE_LIST_BYTES:
        megabytes = limits.REFERENCE_LIST_BYTES // limits.MEGABYTE
        raise OffprintError(f"A list of references may have at most {megabytes} MB.")
    else:
        printed = references_in(text_of(data), partial(_is_paper, library))
    if not printed:
        raise OffprintError(f"{name} holds no references.")
    references = []
    for number, item in enumerate(printed, 1):
        key, absence = item.label or str(number), _UNREAD if item.is_unread else ""
        references.append(Stated(item.text, key, item.line, item.page, absence=absence, has_label=bool(item.label)))
    return Input(name, references, files=[path] if path else [])


def _format_of(data: bytes) -> recognising.Format | None:
    try:
        return recognising.recognise(text_of(data[:_HEAD_BYTES]))[0]
    except recognising.NotData:
        return None


def _is_paper(library: Library, text: str) -> bool:
    """Whether a text surely cites a paper. A volume does not count, since a paper's reference may end in one."""
    record = library.resolve(text).record
    return record is not None and record.type not in ("proceedings", "book")


def _problems_in(batch: Batch, name: str, references: list[Stated]) -> list[Problem]:
    problems = sorted((replace(problem, file=name) for problem in batch.problems), key=lambda problem: problem.line)
    if not references:
        raise OffprintError(str(problems[0]) if problems else f"{name}: this file has no entries")
    return problems


def read_bibtex(file: BibFile) -> Input:
    batch, name = Batch(), str(file.path)
    works = list(bibtex_reader.records(file.text, name, batch))
    references = [Stated(entry.text, entry.key, entry.line, typed=typed, entry=entry) for entry, typed in works]
    problems = _problems_in(batch, name, references)
    return Input(name, references, problems, [file.path], file, [entry for entry, _ in works])


def _read_records(text: str, kind: recognising.Format, name: str, path: Path | None) -> Input:
    batch = _READERS[kind.label](text)
    references: list[Stated] = []
    position, line = 0, 1
    for typed in batch.claims:
        if isinstance(typed, Publication):
            if (start := text.find(_text_of_record(typed).strip(), position)) >= 0:
                position, line = start + 1, line + text.count("\n", position, start)
            references.append(_of_record(typed, typed.cite_key or str(len(references) + 1), line))
    return Input(name, references, _problems_in(batch, name, references), [path] if path else [])


def _text_of_record(typed: Publication) -> str:
    return (typed.entry and typed.entry.text) or typed.title


def _of_record(typed: Publication, key: str, line: int) -> Stated:
    return Stated(_text_of_record(typed), key, line, typed=typed, has_label=bool(typed.cite_key))


def _read_manuscript(main: Path) -> Input:
    """Just the entries that a manuscript cites, in the order of their first use."""
    manuscript = reading.read(main)
    entries = UsersEntries(manuscript)
    references: dict[str, Stated] = {}
    files = set()
    for key in [*manuscript.cited, *(entries.keys() if manuscript.cites_everything else ())]:
        if entry := entries.get(key):
            references.setdefault(entry.key, _of_cited(entry))
            files.add(entry.place.file)
        else:
            place = manuscript.cited[key][0]
            absence = f"It is cited at {place}, but no bibliography has an entry with this key."
            references[key] = Stated(key, key, place.line, absence=absence)
    if not references:
        raise OffprintError(f"{main} cites nothing.")
    problems = [Problem(text, place.line, str(place.file), manuscript.is_whole) for text, place in manuscript.notices]
    return Input(str(main), list(references.values()), problems, [main, *files], is_manuscript=True)


def _of_cited(entry: UsersEntry) -> Stated:
    key, line, typed = entry.key, entry.place.line, entry.record()
    if typed and entry.parsed:
        return Stated(entry.parsed.text, key, line, typed=typed, entry=entry.parsed)
    if typed:
        return _of_record(typed, key, line)
    text = "\n".join(text_of(entry.place.file.read_bytes()).splitlines()[line - 1 :])
    if item := re.search(rf"\\bibitem\s*(?:\[(?s:.*?)\])?\s*\{{{re.escape(key)}\}}", text):
        body = _NEXT_ITEM.split(text[item.end() :], maxsplit=1)[0]
        for reference in references_in(f"\\bibitem{{{key}}} {body}"):
            return Stated(reference.text, key, line)
    return Stated(key, key, line, absence=f"Its entry at {entry.place} is in a form that cannot be checked.")
