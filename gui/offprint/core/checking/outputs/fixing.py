"""Write a fixed copy of a bibliography by splicing, so that all else stays byte for byte."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from offprint.core.checking.findings import TYPE, Difference
from offprint.core.checking.habits import VENUE_FIELDS, string_names
from offprint.core.checking.outputs.duplicates import Merge
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.bib_file import BibFile, Splice
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.bibtex.syntax import Field
from offprint.core.formats.latex import writer as latex_writer

Accepted = Iterable[tuple[Entry, Sequence[Difference]]]

_TYPE = re.compile(r"\w+")
_HEAD = re.compile(r"([^\s=]++)( *+)=( *+)")
_UP_TO_COMMA = re.compile(r"(?:\s++|%[^\r\n]*+)*+,")
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n?|\n)){0,2}")


def fixed(file: BibFile, accepted: Accepted, merges: Iterable[Merge] = ()) -> bytes:
    """The file with these differences applied to their entries, and these duplicates merged."""
    changes = {entry.start: (entry, list(differences)) for entry, differences in accepted}
    splices, strings = [], string_names(file.text)
    for merge in merges:
        _, differences = changes.setdefault(merge.kept.start, (merge.kept, []))
        changed = {difference.field for difference in differences}
        differences += [addition for addition in merge.additions if addition.field not in changed]
        for entry in merge.removed:
            changes.pop(entry.start, None)
            splices.append(_without_entry(file.text, entry))
    for entry, differences in changes.values():
        splices += _splices(file.text, entry, differences, strings)

    pieces = [file.spliced(splices)]
    for preamble in _preambles("".join(splice.text for splice in splices), file):
        pieces.append(file.line_end + preamble.replace("\n", file.line_end))
    return file.encode("".join(pieces))


def save_fixed(file: BibFile, accepted: Accepted, path: Path, merges: Iterable[Merge] = ()) -> None:
    """Write `fixed` to a path, which must not be the original's."""
    file.save_copy(fixed(file, accepted, merges), path)


def _preambles(new_text: str, file: BibFile) -> Iterator[str]:
    """What the file lacks for the new text to compile."""
    if latex_writer.NEEDS_PREAMBLE.search(new_text) and latex_writer.PREAMBLE.strip() not in file.text:
        yield latex_writer.PREAMBLE
    if (
        bibtex_writer.NEEDS_LINK_PREAMBLE.search(new_text)
        and latex_writer.LINK_PREAMBLE.partition("\n")[0] not in file.text
    ):
        yield latex_writer.LINK_PREAMBLE
    letters = {letter for letter in latex_writer.NEEDS_DECLARATION.findall(new_text) if letter not in file.text}
    if letters:
        yield latex_writer.declarations(sorted(letters))


def _splices(
    text: str, entry: Entry, differences: Sequence[Difference], strings: Mapping[str, tuple[str, int]]
) -> Iterator[Splice]:
    def value(change: Difference) -> str:
        """In braces, unless it is a venue for which a `@string` above the entry has a name."""
        name, place = strings.get(change.latex, ("", 0))
        return name if name and place <= entry.start and change.field in VENUE_FIELDS else f"{{{change.latex}}}"

    removed = [change.field for change in differences if not change.latex and change.field in entry.fields]
    old_venue = next((entry.fields[name] for name in removed if name in VENUE_FIELDS), None)
    added = [change for change in differences if change.latex and change.field not in entry.fields]
    new_venue = next((change for change in added if change.field in VENUE_FIELDS), None)
    if old_venue and new_venue:
        yield _renamed(text, old_venue, new_venue, value(new_venue))
        removed.remove(old_venue.name)
        differences = [change for change in differences if change.field not in (old_venue.name, new_venue.field)]
    if any(difference.field == "author" for difference in differences):  # The new list has them all.
        yield from (_without_field(text, entry, repeat) for repeat in entry.repeats if repeat.name == "author")
    for difference in differences:
        field = entry.fields.get(difference.field)
        if difference.field == TYPE and (word := _TYPE.search(text, entry.start)):
            yield Splice(*word.span(), _cased_like(word[0], difference.latex))
        elif field and difference.latex:
            yield Splice(field.start, field.end, value(difference))
        elif field:
            yield _without_field(text, entry, field)
        elif difference.latex:
            yield _with_field(text, entry, difference.field, value(difference), removed)


def _cased_like(model: str, name: str) -> str:
    """The name of a type or field, in capitals or with a capital if the model has them."""
    if model.isupper():
        return name.upper()
    return name.capitalize().replace("Inproc", "InProc") if model[0].isupper() else name


def _head_like(text: str, model: Field, name: str) -> str:
    """A field's name and `=`, spaced like another field's. Where that is padded, the values stay in line."""
    head = _HEAD.fullmatch(text, model.name_start, model.start)
    if not head:
        return f"{name} = "
    model_name, before, after = head.groups()
    name = _cased_like(model_name, name)
    if len(before) > 1:
        return f"{name} ".ljust(len(model_name + before)) + f"={after}"
    if len(after) > 1:
        return f"{name}{before}= ".ljust(len(head[0]))
    return f"{name}{before}={after}"


def _renamed(text: str, old: Field, new: Difference, value: str) -> Splice:
    """Puts a field in the place of another. A value that is the same stays as typed, so a `@string` does too."""
    value = text[old.start : old.end] if old.latex == new.latex else value
    return Splice(old.name_start, old.end, _head_like(text, old, new.field) + value)


def _with_field(text: str, entry: Entry, name: str, value: str, removed: list[str]) -> Splice:
    """Adds a field after the last one that stays, and laid out like it."""
    kept = [field for field in entry.fields.values() if field.name not in removed]
    if kept:
        space = text[_start_of_space(text, kept[-1].name_start) : kept[-1].name_start]
        head = _head_like(text, min(kept, key=lambda field: len(field.name)), name)  # Any padding shows there.
        return Splice(kept[-1].end, kept[-1].end, f",{space or ' '}{head}{value}")
    heading = re.split("[{(]", entry.text, maxsplit=1)[0]
    after_key = entry.start + entry.text.index(entry.key, len(heading) + 1) + len(entry.key)
    return Splice(after_key, after_key, f", {name} = {value}")


def _without_field(text: str, entry: Entry, field: Field) -> Splice:
    comma = _UP_TO_COMMA.match(text, field.end)
    start = _start_of_space(text, field.name_start)
    line_before = text[entry.start : start].splitlines()[-1]
    if "%" in line_before:  # The line end may close a comment, which would else swallow what follows.
        start = field.name_start
    return Splice(start, comma.end() if comma else field.end, "")


def _without_entry(text: str, entry: Entry) -> Splice:
    blank = _BLANK_LINES.match(text, entry.end)
    return Splice(entry.start, blank.end() if blank else entry.end, "")


def _start_of_space(text: str, position: int) -> int:
    """Where the white space before `position` starts."""
    while text[position - 1].isspace():
        position -= 1
    return position
