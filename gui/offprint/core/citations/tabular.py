"""One line a record: JSON Lines, CSV and Markdown."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from offprint.core.citations.citation import Citation, container
from offprint.core.records.identifiers import is_web_url
from offprint.core.records.model import Publication
from offprint.core.records.names import cited

_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|~$#]")


def plain_fields(record: Publication) -> dict[str, Any]:
    """Scripts rely on these names; an absent value is None."""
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
    return {"withdrawn": record.withdrawn, "open_access_url": record.open_url or None}


def write_jsonl(citations: Iterable[Citation]) -> Iterator[str]:
    for citation in citations:
        yield json.dumps(plain_fields(citation.record) | _marks(citation.record), ensure_ascii=False) + "\n"


def csv_line(cells: Iterable[object]) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    texts = ("" if cell is None else str(cell) for cell in cells)
    line = io.StringIO()
    csv.writer(line).writerow(re.sub(r"^(?=\s*[=+@-]|[\t\r])(?![+-]?[0-9.]+$)", "'", text) for text in texts)
    return line.getvalue().removesuffix("\r\n") + "\n"


def write_csv(citations: Iterable[Citation]) -> Iterator[str]:
    yield csv_line(plain_fields(Publication("")))
    for citation in citations:
        cells = plain_fields(citation.record).values()
        yield csv_line("; ".join(cell) if isinstance(cell, list) else cell for cell in cells)


def _escaped(parts: Sequence[str]) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", ", ".join(filter(None, parts)))


def write_markdown(citations: Iterable[Citation]) -> Iterator[str]:
    for record, _, _ in citations:
        title = _escaped([record.marked_title])
        if is_web_url(record.link):
            title = f"[{title}]({quote(record.link, safe=':/?#=&%@+,;~')})"
        names = _escaped([cited(person.name) for person in record.creators] + ["et al."] * record.partial)
        place = _escaped([container(record)])
        details = _escaped([record.volume, record.pages, str(record.year or "")])
        where = ", ".join(filter(None, (place and f"*{place}*", details)))
        parts = filter(None, (re.sub(r"^([0-9]*)([-+.)])", r"\1\\\2", names), title, where))
        yield "- " + " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts) + "\n"
