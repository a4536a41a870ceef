"""Split a .bib file into entries whose fields have their strings filled in and know where they stand."""

import logging
import re
from dataclasses import dataclass, field

from bibtexparser import model
from bibtexparser.splitter import Splitter

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.readers.batch import Batch, Problem
from offprint.core.records.text import MONTHS

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Each failed block becomes a Problem instead.

_MARK = re.compile(r'(?<!\\)[{}"]')
_BARE = re.compile(r'[^\s#{}",=]+')
_SPACE = re.compile(r"(?:\s++|%[^\n]*+)*+")
_COMMENT = re.compile(r"(?m)(?<=[}\"],)[ \t]*+%[^\n{}]*$|^[ \t]*+%+[ \t]*+(?:@|[\w-]++[ \t]*+=|[^\n{}]*$).*")
# The splitter takes a line that starts with `@ {` for a new entry; dblp wraps titles so.
_LONE_AT = re.compile(r"@(?=[ \t]*[{(])")
_AT = "\uf8ef"


@dataclass
class Field:
    """`start` and `end` are those of the value, with its braces or quotes, in the file's text."""

    latex: str
    start: int
    end: int


@dataclass
class Entry:
    type: str
    key: str
    line: int
    start: int
    end: int
    fields: dict[str, Field] = field(default_factory=dict)  # By name in lower case; of a repeated one, the first.


class _Values:
    """Evaluates `{text} # name # "text"`."""

    def __init__(self) -> None:
        self.strings = {month: month for month in MONTHS}
        self.undefined: list[str] = []

    def evaluate(self, source: str) -> str:
        pieces = []
        position = size = 0
        while position < len(source):
            if source[position] in '{"':
                end = _closing(source, position)
                pieces.append(source[position + 1 : end - 1].replace(_AT, "@"))
            elif bare := _BARE.match(source, position):
                end = bare.end()
                if not bare[0].isdigit() and bare[0].lower() not in self.strings:
                    self.undefined.append(bare[0])
                pieces.append(self.strings.get(bare[0].lower(), bare[0]))
            else:
                raise OffprintError(f"`{source[position : position + 30]}` is not a value")
            size += len(pieces[-1])
            if size > max(limits.FIELD_CHARACTERS, len(source)):
                raise OffprintError(f"its strings expand to more than {limits.FIELD_CHARACTERS:,} characters")
            position = _after_space(source, end)
            if source[position : position + 1] not in ("", "#"):
                raise OffprintError(f"a comma is missing before `{source[position : position + 30].split()[0]}`")
            position = _after_space(source, position + 1)
        return "".join(pieces)


def _after_space(source: str, position: int) -> int:
    found = _SPACE.match(source, position)
    return max(found.end() if found else 0, position)


def _closing(source: str, start: int) -> int:
    depth = 0
    for mark in _MARK.finditer(source, start):
        depth += {"{": 1, "}": -1, '"': 0}[mark[0]]
        if depth > limits.NESTING:
            raise OffprintError(f"it is nested more than {limits.NESTING} levels deep")
        if depth == 0 and mark.start() > start and mark[0] == ('"' if source[start] == '"' else "}"):
            return mark.end()
    raise OffprintError("a brace or quote is never closed")


def entries(text: str, batch: Batch) -> list[Entry]:
    """The sound entries in file order, repeated keys included. The others are noted in `batch`."""
    # Lines that people comment out with % become spaces, so that every position stays what it was.
    text = _COMMENT.sub(lambda found: " " * len(found[0]), text.replace("\r", " " if "\n" in text else "\n"))
    text = _LONE_AT.sub(_AT, text)
    values = _Values()
    found = []
    position = 0
    for block in Splitter(text).split().blocks:
        line = (block.start_line or 0) + 1
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block is not None:
            block = block.ignore_error_block
        try:
            if isinstance(block, model.String):
                values.strings[block.key.lower()] = values.evaluate(block.value.strip().rstrip(",").rstrip())
            elif isinstance(block, model.Entry):
                start = text.index(block.raw or "", position)
                position = start + len(block.raw or "")
                found.append(_entry(block, line, start, values))
            elif isinstance(block, model.ParsingFailedBlock):
                raise OffprintError(
                    str(getattr(block.error, "abort_reason", block.error)).replace(
                        "Unexpectedly reached end of file.", "the file is cut short"
                    )
                )
        except OffprintError as error:
            batch.skip(f"{(block.raw or '')[:60].split(',')[0].strip()}: {error}".replace("\n", " "), line)
        batch.problems += [
            Problem(f"the string `{name}` is not defined; its name stands in for it", line, warning=True)
            for name in values.undefined
        ]
        values.undefined.clear()
    return found


def _entry(block: model.Entry, line: int, start: int, values: _Values) -> Entry:
    raw = block.raw or ""
    if len(raw) > limits.RECORD_BYTES:
        raise OffprintError(f"it is longer than {limits.RECORD_BYTES >> 20} MB")
    entry = Entry(block.entry_type.lower(), block.key.strip(), line, start, start + len(raw))
    position = raw.find(",")
    for item in block.fields:
        source = item.value.strip()
        position = raw.index(source, raw.index("=", position) + 1)
        value = Field(values.evaluate(source), start + position, start + position + len(source))
        name = item.key.strip().lower()
        first = entry.fields.setdefault(name, value)
        if name in ("author", "editor") and value.latex not in first.latex:  # Some exports give each a line.
            first.latex += f" and {value.latex}"
        position += len(source)
    return entry
