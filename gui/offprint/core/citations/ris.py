"""RIS, for EndNote, Zotero and Mendeley."""

import re
from collections.abc import Iterable, Iterator

from offprint.core.citations.citation import Citation, container, publisher
from offprint.core.records.model import Signature
from offprint.core.records.names import split

_TYPES = {
    "article": "JOUR",
    "preprint": "UNPB",
    "inproceedings": "CPAPER",
    "incollection": "CHAP",
    "proceedings": "CONF",
    "book": "BOOK",
    "phdthesis": "THES",
    "mastersthesis": "THES",
    "techreport": "RPRT",
    "data": "DATA",
    "misc": "GEN",
}


def _name(signature: Signature) -> str:
    name = split(signature)
    return ", ".join(filter(None, (name.family, name.given, name.suffix)))


def _first_and_last(pages: str) -> tuple[str, str]:
    """The ends of a range. Any other text stays whole, as the first page."""
    found = re.fullmatch("([^-]+)-([^-]+)", pages)
    return (found[1], found[2]) if found else (pages, "")


def _entry(citation: Citation) -> str:
    record = citation.record
    first_page, last_page = _first_and_last(record.pages)
    tags = [
        ("TY", _TYPES[record.type]),
        ("ID", citation.key),
        *(("AU", _name(author)) for author in record.authors),
        *(("A2", _name(editor)) for editor in record.editors),
        ("TI", record.title),
        ("T2", container(record)),
        ("T3", record.series),
        ("VL", record.volume),
        ("IS", record.number),
        ("SP", first_page),
        ("EP", last_page),
        ("PY", str(record.year or "")),
        ("PB", publisher(record)),
        ("CY", record.address),
        ("SN", record.isbn),
        ("DO", record.doi),
        ("UR", record.link),
    ]
    lines = [f"{tag}  - {' '.join(text.splitlines())}\n" for tag, text in tags if text]
    return "".join(lines) + "ER  - \n"


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """The entries, with an empty line between two."""
    for number, citation in enumerate(citations):
        yield f"\n{_entry(citation)}" if number else _entry(citation)
