"""One line a record: JSON Lines, CSV and Markdown."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from offprint.core.formats.citation import Citation, container
from offprint.core.records.identifiers import is_web_url
from offprint.core.records.model import Publication
from offprint.core.records.names import cited

_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|~$#]")
_LIST_MARKER = re.compile(r"^([0-9]*)([-+.)])")  # Would start a list inside the list.
_FORMULA_START = re.compile(r"^(?=\s*[=+@-]|[\t\r])(?![+-]?[0-9.]+$)")  # But not that of a plain number.


def plain_fields(record: Publication) -> dict[str, Any]:
    """The first columns of CSV and fields of JSON Lines. Scripts rely on these names; an absent value is None."""
    return {
        "key": record.key,
        "type": record.type,
        "title": record.title,
        "authors": [cited(author.name) for author in record.authors],
        "author_order": record.order,
        "year": record.year,
        "venue": record.venue_name or None,
        "pages": record.pages or None,
        "doi": record.doi or None,
        "url": record.link or None,
        "editors": [cited(editor.name) for editor in record.editors],
        "book_title": record.book_title or None,
        "volume": record.volume or None,
        "number": record.number or None,
        "publisher": record.publisher or None,
    }


def _marks(record: Publication) -> dict[str, Any]:
    return {
        "withdrawn": record.withdrawn,
        "open_access_url": record.open_url or None,
        "abstract": record.abstract or None,
    }


def _annotations(citation: Citation) -> dict[str, Any]:
    return {"lists": list(citation.lists), "note": citation.note or None}


def write_jsonl(citations: Iterable[Citation]) -> Iterator[str]:
    for citation in citations:
        fields = plain_fields(citation.record) | _marks(citation.record) | _annotations(citation)
        fields |= {"citations": citation.record.citations, "citations_from": citation.counted_by or None}
        yield json.dumps(fields, ensure_ascii=False) + "\n"


def csv_line(cells: Iterable[object]) -> str:
    """One row of CSV. A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    texts = ("" if cell is None else str(cell) for cell in cells)
    line = io.StringIO()
    csv.writer(line).writerow(_FORMULA_START.sub("'", text) for text in texts)
    return line.getvalue().removesuffix("\r\n") + "\n"


def write_csv(citations: Iterable[Citation]) -> Iterator[str]:
    yield csv_line(plain_fields(Publication("")) | _annotations(Citation(Publication(""), "")))
    for citation in citations:
        cells = (plain_fields(citation.record) | _annotations(citation)).values()
        yield csv_line("; ".join(cell) if isinstance(cell, list) else cell for cell in cells)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _joined(parts: Iterable[str]) -> str:
    return ", ".join(filter(None, parts))


def _markdown_item(record: Publication) -> str:
    names = [cited(person.name) for person in record.creators]
    if record.partial:
        names.append("et al.")
    byline = _LIST_MARKER.sub(r"\1\\\2", _escaped(_joined(names)))
    title = _escaped(record.marked_title)
    if is_web_url(record.link):
        title = f"[{title}]({quote(record.link, safe=':/?#=&%@+,;~')})"
    venue = f"*{_escaped(container(record))}*" if container(record) else ""
    pages = record.pages or record.extra("eid")
    details = _joined([venue, _escaped(record.volume), _escaped(pages), _escaped(record.year_label)])
    sentences = [part if part[-1] in ".?!" else f"{part}." for part in (byline, title, details) if part]
    return f"- {' '.join(sentences)}\n"


def write_markdown(citations: Iterable[Citation]) -> Iterator[str]:
    for citation in citations:
        yield _markdown_item(citation.record)
