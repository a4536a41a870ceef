"""Write a fixed copy of a bibliography by splicing, so that all else stays byte for byte."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from offprint.core.bibliography.bib_file import BibFile
from offprint.core.bibliography.differences import VENUE_FIELDS
from offprint.core.bibliography.duplicates import Merge
from offprint.core.bibliography.findings import TYPE, Difference
from offprint.core.citations import latex
from offprint.core.readers.bibtex_entries import Entry
from offprint.core.readers.bibtex_syntax import Field

Accepted = Iterable[tuple[Entry, Sequence[Difference]]]

_TYPE = re.compile(r"\w+")
_UP_TO_COMMA = re.compile(r"(?:\s++|%[^\r\n]*+)*+,")
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n?|\n)){0,2}")


class _Splice(NamedTuple):
    """Text that takes the place of a stretch of the file."""

    start: int
    end: int
    text: str


def fixed(file: BibFile, accepted: Accepted, merges: Iterable[Merge] = ()) -> bytes:
    """The file with these differences applied to their entries, and these duplicates merged."""
    changes = {entry.start: (entry, list(differences)) for entry, differences in accepted}
    splices = []
    for merge in merges:
        _, differences = changes.setdefault(merge.kept.start, (merge.kept, []))
        changed = {difference.field for difference in differences}
        differences += [addition for addition in merge.additions if addition.field not in changed]
        for entry in merge.removed:
            changes.pop(entry.start, None)
            splices.append(_without_entry(file.text, entry))
    for entry, differences in changes.values():
        splices += _splices(file.text, entry, differences)

    pieces = []
    position = 0
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        pieces += [file.text[position : splice.start], splice.text]
        position = splice.end
    pieces.append(file.text[position:])
    for preamble in _preambles("".join(splice.text for splice in splices), file):
        pieces.append(file.line_end + preamble.replace("\n", file.line_end))
    return file.encode("".join(pieces))


def save_fixed(file: BibFile, accepted: Accepted, path: Path, merges: Iterable[Merge] = ()) -> None:
    """Write `fixed` to a path, which must not be the original's."""
    file.save_copy(fixed(file, accepted, merges), path)


def _preambles(new_text: str, file: BibFile) -> Iterator[str]:
    """What the file lacks for the new text to compile."""
    if latex.NEEDS_PREAMBLE.search(new_text) and latex.PREAMBLE.strip() not in file.text:
        yield latex.PREAMBLE
    letters = {letter for letter in latex.NEEDS_DECLARATION.findall(new_text) if letter not in file.text}
    if letters:
        yield latex.declarations(sorted(letters))


def _splices(text: str, entry: Entry, differences: Sequence[Difference]) -> Iterator[_Splice]:
    removed = {difference.field for difference in differences if not difference.latex}
    if any(difference.field == "author" for difference in differences):  # The new list has them all.
        yield from (_without_field(text, entry, repeat) for repeat in entry.repeats if repeat.name == "author")
    for difference in differences:
        field = entry.fields.get(difference.field)
        if difference.field == TYPE and (word := _TYPE.search(text, entry.start)):
            yield _Splice(*word.span(), difference.latex)
        elif field and difference.latex:
            yield _Splice(field.start, field.end, f"{{{difference.latex}}}")
        elif field:
            yield _without_field(text, entry, field)
        elif difference.latex:
            yield _with_field(text, entry, f"{difference.field} = {_value(text, entry, difference.latex)}", removed)


def _value(text: str, entry: Entry, latex: str) -> str:
    """How to write a new field's value. A venue that moves from another field is as typed, so a `@string` stays."""
    for name, field in entry.fields.items():
        if name in VENUE_FIELDS and field.latex == latex:
            return text[field.start : field.end]
    return f"{{{latex}}}"


def _with_field(text: str, entry: Entry, assignment: str, removed: set[str]) -> _Splice:
    """Adds a field after the last one that stays, and indented like it."""
    for field in reversed(entry.fields.values()):
        if field.name not in removed:
            space = text[_start_of_space(text, field.name_start) : field.name_start]
            return _Splice(field.end, field.end, f",{space or ' '}{assignment}")
    heading = re.split("[{(]", entry.text, maxsplit=1)[0]
    after_key = entry.start + entry.text.index(entry.key, len(heading) + 1) + len(entry.key)
    return _Splice(after_key, after_key, f", {assignment}")


def _without_field(text: str, entry: Entry, field: Field) -> _Splice:
    comma = _UP_TO_COMMA.match(text, field.end)
    start = _start_of_space(text, field.name_start)
    line_before = text[entry.start : start].splitlines()[-1]
    if "%" in line_before:  # The line end may close a comment, which would else swallow what follows.
        start = field.name_start
    return _Splice(start, comma.end() if comma else field.end, "")


def _without_entry(text: str, entry: Entry) -> _Splice:
    blank = _BLANK_LINES.match(text, entry.end)
    return _Splice(entry.start, blank.end() if blank else entry.end, "")


def _start_of_space(text: str, position: int) -> int:
    """Where the white space before `position` starts."""
    while text[position - 1].isspace():
        position -= 1
    return position
