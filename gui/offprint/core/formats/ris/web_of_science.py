"""Read the plain text that Web of Science exports, by turning each of its entries into RIS."""

import re

from rispy import WokParser

from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.own_entries import FileEntries
from offprint.core.formats.ris import reader as ris_reader

OPENING = r"(?-i:PT [JCBSP][ \t]*+\n[A-Z][A-Z0-9] )"

_ENTRY_START = re.compile(r"(?m)^(?=PT [A-Z][ \t]*+$)")
_ENTRY_END = re.compile(r"(?m)^ER\b")
_NAME_LISTS = ["AU", "AF", "CA", "BE"]
_RIS_TAGS = {
    "AU": "AU", "CA": "AU", "BE": "ED", "TI": "TI", "SO": "T2", "SE": "T3", "PY": "PY", "VL": "VL", "IS": "IS",
    "BP": "SP", "EP": "EP", "AR": "C7", "PU": "PB", "PI": "CY", "BN": "SN", "DI": "DO", "DE": "KW", "AB": "AB",
}  # fmt: skip
_PARSER = WokParser(
    mapping={tag: tag for tag in ("PT", "DT", "AF", *_RIS_TAGS)}, list_tags=_NAME_LISTS, skip_unknown_tags=True
)


def read(text: str) -> Batch:
    """The records of a file. Their entries are kept as RIS."""
    batch = Batch()
    entries = FileEntries(batch)
    heading, *blocks = _ENTRY_START.split(text)
    line = heading.count("\n") + 1
    for block in blocks:
        if not _ENTRY_END.search(block):
            batch.problems.append(Problem("the entry has no `ER` line, so it may be incomplete", line, warning=True))
        ris_reader.add_entry(_as_ris(block), line, entries, batch)
        line += block.count("\n")
    return batch


def _as_ris(block: str) -> str:
    values = _PARSER.parse(f"{block}\nER")[0]
    values["AU"] = values.get("AF") or values.get("AU", [])  # The full names, where the export has them.
    values["CA"] = [] if values["AU"] else [f"{group}," for group in values.get("CA", [])]
    lines = [f"TY  - {_ris_type(values['PT'], values.get('DT', ''), 'BP' in values)}"]
    for tag, ris_tag in _RIS_TAGS.items():
        for value in values.get(tag, []) if tag in _NAME_LISTS else [values.get(tag)]:
            if value:
                lines.append(f"{ris_tag}  - {value}")
    return "\n".join([*lines, "ER  - "])


def _ris_type(publication_type: str, document_type: str, has_pages: bool) -> str:
    if publication_type == "J":
        return "JOUR"
    if publication_type == "C" or "Proceedings Paper" in document_type:
        return "CPAPER"
    if publication_type == "P":
        return "PAT"
    return "CHAP" if has_pages and document_type != "Book" else "BOOK"
