"""A text as the editor has it, and the editor's positions in it.

pygls' own documents also end a line at a form feed and at U+2028, which editors do not.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec
from rapidfuzz.distance import Postfix, Prefix


class Span(NamedTuple):
    """A stretch of a text, in characters."""

    start: int
    end: int


@dataclass(frozen=True)
class Document:
    """One state of a file."""

    uri: str
    path: Path
    text: str
    codec: PositionCodec

    @classmethod
    def from_disk(cls, path: Path, codec: PositionCodec) -> "Document":
        return cls(path.as_uri(), path, path.read_bytes().decode("utf-8-sig", "replace"), codec)

    @property
    def is_bib(self) -> bool:
        return self.path.suffix.lower() == ".bib"

    def is_saved(self) -> bool:
        return self.path.is_file() and self.from_disk(self.path, self.codec).text.split() == self.text.split()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer(r"\r\n?|\n", self.text))]

    def line(self, number: int) -> Span:
        """A line without its end, counted from 0. One past the last is empty."""
        start, end = [*self._line_starts[number : number + 2], len(self.text), len(self.text)][:2]
        return Span(start, start + len(self.text[start:end].rstrip("\r\n")))

    def offset(self, position: types.Position) -> int:
        start, end = self.line(position.line)
        units = 0
        while start < end and units < position.character:
            units += self.codec.client_num_units(self.text[start])
            start += 1
        return start

    def position(self, offset: int) -> types.Position:
        number = bisect_right(self._line_starts, offset) - 1
        return types.Position(number, self.codec.client_num_units(self.text[self._line_starts[number] : offset]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Document":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return replace(self, text=change.text)
        start, end = self.offset(change.range.start), self.offset(change.range.end)
        return replace(self, text=self.text[:start] + change.text + self.text[end:])

    def difference(self, text: str) -> tuple[Span, str]:
        """The least that must be replaced, and by what, to get another text. A line end is never parted."""
        start = Prefix.similarity(self.text, text)
        start -= self.text.endswith("\r", 0, start)
        kept = Postfix.similarity(self.text[start:], text[start:])
        kept -= kept > 0 and self.text.endswith("\r", 0, len(self.text) - kept)
        return Span(start, len(self.text) - kept), text[start : len(text) - kept]

    def spans_of(self, key: str, line: Span) -> Iterator[Span]:
        """Where a key is cited in a line: after an `@`, or between the delimiters of a command's keys."""
        pattern = rf"""(?<=@){re.escape(key)}(?![:./-]?\w)|(?:^|[{{,<"])\s*+({re.escape(key)})(?=\s*+(?:[}},>"%]|$))"""
        for found in re.finditer(pattern, self.text[line.start : line.end]):
            start, end = found.span(found.lastindex or 0)
            before = self.text[line.start : line.start + found.start()]
            if not (found.lastindex and re.search(r"\\(?!\w*(?:[cC]ite|cquote))[A-Za-z]+\*?$", before)):
                yield Span(line.start + start, line.start + end)
