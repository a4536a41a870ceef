"""RIS, for EndNote, Zotero and Mendeley."""

import re
from collections.abc import Iterable, Iterator

from offprint.core.formats import as_typed
from offprint.core.formats.citation import Citation, container, publisher
from offprint.core.records.model import RIS, Publication, Signature
from offprint.core.records.names import split

_TYPES = {
    "article": "JOUR",
    "preprint": "JOUR",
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
_NAMED_KINDS = ("phdthesis", "mastersthesis", "preprint")  # Their RIS type says too little.


def _name(signature: Signature) -> str:
    name = split(signature)
    return ", ".join(filter(None, (name.family, name.given, name.suffix)))


def _first_and_last(pages: str) -> tuple[str, str]:
    """The ends of a range. Any other text stays whole, as the first page."""
    found = re.fullmatch("([^-]+)-([^-]+)", pages)
    return (found[1], found[2]) if found else (pages, "")


def _larger_works(record: Publication) -> list[tuple[str, str]]:
    """The journal, book, conference and series, under the tags that they have in this type of entry."""
    if record.type == "book":
        return [("T2", record.series)]
    if record.type == "inproceedings":
        conference = record.venue_name if record.venue_name != container(record) else ""
        return [("T2", conference), ("C3", container(record)), ("T3", record.series)]
    return [("T2", container(record)), ("T3", record.series)]


def _entry(citation: Citation) -> str:
    record = citation.record
    first_page, last_page = _first_and_last(record.pages)
    editor_tag = "A3" if record.type == "book" else "A2"  # A book's A2 is the editor of its series.
    tags = [
        ("TY", _TYPES[record.type]),
        ("ID", citation.key),
        *(("AU", _name(author)) for author in record.authors),
        *((editor_tag, _name(editor)) for editor in record.editors),
        ("TI", record.title),
        *_larger_works(record),
        ("VL", record.volume),
        ("IS", record.number),
        ("SP", first_page),
        ("EP", last_page),
        ("C7", record.extra("eid")),
        ("PY", str(record.year or "")),
        ("PB", publisher(record)),
        ("M3", record.type_label if record.type in _NAMED_KINDS else ""),
        ("CY", record.address),
        ("SN", record.isbn),
        ("DO", record.doi),
        ("UR", record.link),
    ]
    lines = [f"{tag}  - {' '.join(text.splitlines())}\n" for tag, text in tags if text]
    text = "".join(lines) + "ER  - \n"
    typed = as_typed.typed_in(record, RIS)
    return as_typed.ris(citation, typed, text) if typed else text


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """The entries, with an empty line between two."""
    for number, citation in enumerate(citations):
        yield f"\n{_entry(citation)}" if number else _entry(citation)
