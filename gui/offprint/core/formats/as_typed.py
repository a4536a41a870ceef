"""Write one of the user's own entries as it was typed, with only its corrections and, if need be, another key."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from offprint.core.formats.bibtex.syntax import Field, read_block
from offprint.core.formats.citation import IN_BOOK, Citation
from offprint.core.formats.ris.reader import TAG
from offprint.core.records.merge import dblp_version
from offprint.core.records.model import BIBTEX, OwnEntry, Publication

BLOCK_HEAD = re.compile(r"@\s*+(?P<type>[^\s{(]++)\s*+(?P<opening>[{(])")
_STRING_NAME = re.compile(r"(?i)@\s*+string\s*+[{(]\s*+([^\s=]++)")


# For each field of a record that can be corrected, what holds it in a format. In BibTeX, the first is the usual name.
_BIBTEX_FIELDS: dict[str, tuple[str, ...]] = {
    "type": (),  # It is the word after the `@`.
    "authors": ("author",),
    "year": ("year", "date"),
    "venue": ("journal", "journaltitle"),
    "book_title": ("booktitle",),
    "number": ("number", "issue"),
    "school": ("school", "institution"),
}
_RIS_CONTAINERS = ("T2", "T3", "C3", "BT", "JF", "JO", "JA", "J2")
_RIS_TAGS = {
    "type": ("TY",),
    "authors": ("AU", "A1"),
    "title": ("TI", "T1", "CT"),
    "year": ("PY", "Y1", "DA"),
    "venue": _RIS_CONTAINERS,
    "book_title": _RIS_CONTAINERS,
    "series": _RIS_CONTAINERS,
    "volume": ("VL",),
    "number": ("IS", "CP"),
    "pages": ("SP", "EP"),
    "publisher": ("PB",),
    "school": ("PB",),
    "doi": ("DO",),
    "url": ("UR",),
}
_CSL_VARIABLES = {
    "authors": ("author",),
    "year": ("issued",),
    "venue": ("container-title",),
    "book_title": ("container-title",),
    "series": ("collection-title",),
    "volume": ("volume", "collection-number"),
    "number": ("issue", "number"),
    "pages": ("page",),
    "school": ("publisher",),
    "doi": ("DOI",),
    "url": ("URL",),
}

_Splice = tuple[int, int, str]  # The start and end of some text, and what takes its place.


def typed_in(record: Publication, format_name: str) -> OwnEntry | None:
    """The record's entry, if that was typed in this format."""
    return record.entry if record.entry and format_name and record.entry.format == format_name else None


def versions_to_cite(row: Publication, format_name: str) -> list[Publication]:
    """What stands for a row in a format: the user's linked entries that were typed in it, or else the row itself."""
    entries = [entry for entry in row.linked if typed_in(entry, format_name)]
    if format_name == BIBTEX:  # A library of format 1 holds BibTeX entries without their text.
        entries += [entry for entry in row.linked if entry.cite_key and not entry.entry]
    if not entries:
        return [row]
    unlinked = dblp_version(row)
    is_also_in_users_file = row.entry or unlinked.cite_key
    return [unlinked, *entries] if is_also_in_users_file else entries


def with_ancestors_last(citations: Iterable[Citation]) -> Iterator[Citation]:
    """The citations and all that they inherit from, each once. BibTeX wants an entry after all that refer to it."""
    last: dict[str, Citation] = {}
    for citation in citations:
        if citation.is_ancestor:
            last[citation.key.lower()] = citation
        else:
            yield citation
        for ancestor in citation.ancestors:
            last.setdefault(ancestor.key.lower(), ancestor._replace(ancestors=citation.ancestors))
    yield from last.values()


class Definitions:
    """The `@string` and `@preamble` blocks that one .bib text has so far."""

    def __init__(self) -> None:
        self._in_force: dict[str, str] = {}  # A string's block by its name, and a preamble by itself.

    def lacking(self, entry: OwnEntry) -> str:
        """The blocks that must stand before this entry. Two files may give one name different values."""
        blocks = []
        redefined = False
        for block in entry.definitions:
            string = _STRING_NAME.match(block)
            name = string[1].lower() if string else block
            if self._in_force.get(name) != block or (redefined and string):  # It may use the redefined one.
                redefined = redefined or name in self._in_force
                self._in_force[name] = block
                blocks.append(f"{block}\n")
        return "".join(blocks) + "\n" if blocks else ""


def bibtex(citation: Citation, entry: OwnEntry, corrected: Mapping[str, str]) -> str:
    """`corrected` holds the LaTeX of each field of the record that the user corrected."""
    record, text = citation.record, entry.text
    head = BLOCK_HEAD.match(text)
    renamed = {one.record.cite_key.lower(): one.key for one in citation.ancestors if one.key != one.record.cite_key}
    if not head or not (corrected or renamed or citation.key != record.cite_key):
        return f"{text}\n"
    typed = read_block(text, head["type"].lower(), head.start("opening")).fields
    key_start = text.index(record.cite_key, head.end())
    key_end = key_start + len(record.cite_key)
    splices = [(key_start, key_end, citation.key)]
    if "type" in corrected:
        splices.append((*head.span("type"), corrected["type"]))
    values = _corrected_values(record, {field.name: field for field in typed}, corrected)
    for field in typed:
        if field.name in ("crossref", "xdata") and renamed:
            keys = [renamed.get(key.strip().lower(), key.strip()) for key in field.latex.split(",")]
            values[field.name] = ",".join(keys)
    splices += _field_splices(text, typed, values, key_end)
    for start, end, new in sorted(splices, key=lambda splice: splice[:2])[::-1]:
        text = text[:start] + new + text[end:]
    return f"{text}\n"


def _corrected_values(record: Publication, typed: Mapping[str, Field], corrected: Mapping[str, str]) -> dict[str, str]:
    """The LaTeX of each corrected field, under the name that the entry has for it."""
    values = {}
    for field, value in corrected.items():
        names = _BIBTEX_FIELDS.get(field, (field,))
        if field == "venue" and record.type in IN_BOOK:
            names = () if record.book_title else ("booktitle",)
        elif field == "school" and record.type == "techreport":
            names = names[::-1]
        for name in [name for name in names if name in typed] or names[:1]:
            values[name] = value
    if "subtitle" in typed and "title" in values:  # The record's title holds both.
        values["subtitle"] = ""
    if values.get("date") and "date" in typed:
        month_and_day = re.fullmatch(r"[0-9]{4}(-[0-9-]+)", typed["date"].latex)
        values["date"] += month_and_day[1] if month_and_day else ""
    return values


def _field_splices(text: str, typed: Sequence[Field], values: Mapping[str, str], key_end: int) -> Iterator[_Splice]:
    """A field that is emptied stays, as `{}`, so that it is not inherited."""
    remaining = dict(values)
    for field in typed:
        if field.name in values:
            yield field.start, field.end, f"{{{remaining.pop(field.name, '')}}}"
    end, indent = key_end, " "
    if typed:
        before = text[: typed[-1].name_start]
        end, indent = typed[-1].end, before[len(before.rstrip()) :] or " "
    yield end, end, "".join(f",{indent}{name} = {{{value}}}" for name, value in remaining.items())


def ris(citation: Citation, entry: OwnEntry, written_anew: str) -> str:
    """`written_anew` is the corrected record as RIS, from which the corrected tags are taken."""
    record = citation.record
    groups = {_RIS_TAGS[field] for field in record.corrected}
    if record.cite_key and citation.key != record.cite_key:
        groups.add(("ID",))
    *lines, end = entry.text.split("\n")
    typed: list[str] = []  # Each tag with all of its lines.
    for line in lines:
        if typed and not TAG.match(line):
            typed[-1] += f"{line}\n"
        else:
            typed.append(f"{line}\n")
    for tags in sorted(groups):
        new = [line for line in written_anew.splitlines(keepends=True) if line.startswith(tags)]
        places = [place for place, field in enumerate(typed) if field.lstrip().startswith(tags)]
        first = places[0] if places else len(typed)
        typed[first:] = new + [field for field in typed[first:] if not field.lstrip().startswith(tags)]
    return "".join(typed) + f"{end}\n"


def csl_json(citation: Citation, entry: OwnEntry, written_anew: Mapping[str, Any]) -> str:
    """`written_anew` is the corrected record as an item, from which the corrected variables are taken."""
    record = citation.record
    item = json.loads(entry.text, strict=False)
    names = [name for field in record.corrected for name in _CSL_VARIABLES.get(field, (field,))]
    if "id" not in item or (record.cite_key and citation.key != record.cite_key):
        names.append("id")
        if "citation-key" in item:
            item["citation-key"] = citation.key
    if not names:
        return entry.text
    for name in names:
        if name in written_anew:
            item[name] = written_anew[name]
        else:
            item.pop(name, None)
    return json.dumps(item, ensure_ascii=False, indent=2).encode(errors="replace").decode()
