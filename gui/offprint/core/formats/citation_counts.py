"""Citation counts as a table, with the columns `key` and `citations`, and perhaps `doi`, `arxiv` and `abstract`.

Lines above the header may say where the counts are from, as in `# source: Semantic Scholar` and `# date: 2026-12-01`.
"""

import csv
import io
import re
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

from offprint.core.errors import OffprintError
from offprint.core.formats.own_entries import abstract_in
from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key
from offprint.core.records.text import clean

OPENING = r"(?=[^\n]{0,200}?\bkey\b)(?=[^\n]{0,200}?\bcitations\b)\"?\w*\"?(?: *[\t,;] *\"?[\w -]*\"?){1,20} *\r?$"

_COLUMNS = ("key", "citations", "doi", "arxiv", "abstract")
_NUMBER = re.compile(r"([0-9]{1,3}(?:[,. \xa0'’][0-9]{3}){1,2}|[0-9]{1,9})(?:[.,]0)?")  # As spreadsheets write one.
_EXPONENT = re.compile(r"[0-9](?:\.[0-9]{1,8})?[eE]\+?0?[0-8]")  # R writes 100000 as 1e+05.
_UNKNOWN = ("", "na", "n/a", "nan", "null", "none", "-")
_REMARK = re.compile(r"(?im)^# *(source|date): *(.{1,100})$")


class Count(NamedTuple):
    """How often a work has been cited. It needs just one of its identifiers."""

    key: str
    citations: int
    doi: str = ""
    arxiv: str = ""
    abstract: str = ""


class CountTable(NamedTuple):
    """The counts of one file, and what it says of their source and date."""

    counts: list[Count]
    provider: str = ""
    day: date | None = None


def read(text: str, start: int) -> CountTable:
    """The table whose header is at `start`. Raises OffprintError at a line that is wrong."""
    header_line = text.count("\n", 0, start) + 1
    rows = _rows(text[text.rfind("\n", 0, start) + 1 :])
    header = [name.strip().lower() for name in rows[0][1]]
    if "key" not in header or "citations" not in header:
        raise OffprintError("a table of citation counts needs the columns key and citations")
    places = [header.index(name) if name in header else len(header) for name in _COLUMNS]
    counts = []
    for line, row in rows[1:]:
        if not "".join(row).strip() or row == rows[0][1] or row[0].startswith("#"):
            continue
        cells = row[: len(header)] + [""] * (len(header) + 1)
        key, citations, doi, arxiv, abstract = [cells[place].strip() for place in places]
        number = _NUMBER.fullmatch(citations)
        if _EXPONENT.fullmatch(citations) and float(citations).is_integer():
            number = _NUMBER.fullmatch(f"{float(citations):.0f}")
        if len(row) <= places[1] or "".join(row[len(header) :]).strip():
            raise OffprintError(f"line {header_line + line} does not have the header's {len(header)} columns")
        if not number and citations.lower() not in _UNKNOWN:
            raise OffprintError(f"line {header_line + line} has “{citations[:40]}” for its number of citations")
        if number:
            counts.append(_count(key, int(re.sub("[^0-9]", "", number[1])), doi, arxiv, abstract, header_line + line))
    if not counts:
        raise OffprintError("this table holds no citation counts")
    said = {name.lower(): clean(value) for name, value in _REMARK.findall(text, 0, start)}
    return CountTable(counts, said.get("source", ""), _day(said.get("date", "")))


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The cells of each row, after the number of lines above it."""
    separator = next(sign for sign in "\t;," if sign in text.partition("\n")[0])

    def parsed(quoting: Literal[0, 3]) -> list[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, strict=True)
        return [(reader.line_num - 1, row) for row in reader]

    try:
        with suppress(csv.Error):
            return parsed(csv.QUOTE_MINIMAL)
        return parsed(csv.QUOTE_NONE)  # Most programs write tabs with no quoting, and an abstract may begin with `"`.
    except csv.Error as error:
        raise OffprintError(f"this table cannot be read: {error}") from error


def _count(key: str, citations: int, doi: str, arxiv: str, abstract: str, line: int) -> Count:
    """The column `key` may also hold a DOI, an arXiv number or an address."""
    record_key = dblp_key(key)
    if not record_key:
        doi, arxiv = doi or key, arxiv or key
    count = Count(record_key, citations, bare_doi(doi), arxiv and bare_arxiv(arxiv), abstract and abstract_in(abstract))
    if not (count.key or count.doi or count.arxiv):
        raise OffprintError(f"line {line} has “{key[:40]}”, which is no dblp key, DOI or arXiv number")
    return count


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


def header(provider: str, day: date) -> str:
    """The first lines of a table whose other lines come from `as_line`."""
    return f"# source: {provider}\n# date: {day}\n" + "\t".join(_COLUMNS) + "\n"


def as_line(count: Count) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter="\t", lineterminator="\n").writerow(clean(str(cell)) for cell in count)
    return line.getvalue()
