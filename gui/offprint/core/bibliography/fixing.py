"""Write a fixed copy of a bibliography by splicing, so that all else stays byte for byte."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from offprint.core.bibliography.bib_file import BibFile
from offprint.core.bibliography.differences import TYPE, Difference
from offprint.core.citations import latex
from offprint.core.errors import OffprintError
from offprint.core.readers.bibtex_entries import Entry
from offprint.core.system.files import replacing

Accepted = Iterable[tuple[Entry, Sequence[Difference]]]
_NAME = re.compile(r"(\s*)[^\s,=]+\s*=\s*$")
_COMMA = re.compile(r"(?:\s*,)?")
_TYPE = re.compile(r"\w+")


def _splices(file: BibFile, entry: Entry, changes: Sequence[Difference]) -> Iterator[tuple[int, int, str]]:
    text = file.text

    def name_before(start: int) -> re.Match[str]:
        found = _NAME.search(text, max(entry.start, start - 200), start)
        assert found
        return found

    removed = {change.field for change in changes if not change.latex}
    kept = [field for name, field in entry.fields.items() if name not in removed]
    for change in changes:
        value = "{" + change.latex + "}"
        own = entry.fields.get(change.field)
        if change.field == TYPE and (kind := _TYPE.search(text, entry.start)):
            yield *kind.span(), change.latex
        elif own and change.latex:
            yield own.start, own.end, value
        elif own and (comma := _COMMA.match(text, own.end)):
            yield name_before(own.start).start(), comma.end(), ""
        elif change.latex and kept:
            yield kept[-1].end, kept[-1].end, f",{name_before(kept[-1].start)[1] or ' '}{change.field} = {value}"


def fixed(file: BibFile, accepted: Accepted) -> bytes:
    splices = [splice for entry, changes in accepted for splice in _splices(file, entry, changes)]
    pieces, position = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [file.text[position:start], text]
        position = end
    pieces.append(file.text[position:])
    if any(latex.NEEDS_PREAMBLE.search(text) for _, _, text in splices) and latex.PREAMBLE.strip() not in file.text:
        pieces.append(file.line_end + latex.PREAMBLE.replace("\n", file.line_end))
    return file.encode("".join(pieces))


def save_fixed(file: BibFile, accepted: Accepted, path: Path) -> None:
    if path.exists() and file.path.exists() and path.samefile(file.path):
        raise OffprintError(f"{path} is the original, which is never changed. Choose another name for the fixed copy.")
    with replacing(path) as stream:
        stream.write(fixed(file, accepted))
