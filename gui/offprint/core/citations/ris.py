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


def write(citations: Iterable[Citation]) -> Iterator[str]:
    for number, (record, key, _) in enumerate(citations):
        first, _dash, last = (
            record.pages.partition("-") if re.fullmatch("[^-]+-[^-]+", record.pages) else (record.pages, "", "")
        )
        said = [
            ("TY", _TYPES[record.type]),
            ("ID", key),
            *(("AU", _name(author)) for author in record.authors),
            *(("A2", _name(editor)) for editor in record.editors),
            ("TI", record.title),
            ("T2", container(record)),
            ("T3", record.series),
            ("VL", record.volume),
            ("IS", record.number),
            ("SP", first),
            ("EP", last),
            ("PY", str(record.year or "")),
            ("PB", publisher(record)),
            ("CY", record.address),
            ("SN", record.isbn),
            ("DO", record.doi),
            ("UR", record.link),
        ]
        lines = "".join(f"{tag}  - {' '.join(text.splitlines())}\n" for tag, text in said if text)
        yield ("\n" if number else "") + lines + "ER  - \n"
