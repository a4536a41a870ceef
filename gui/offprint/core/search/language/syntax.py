"""Cut a search text into parts, alternatives and groups. Any text can be cut; query.py says what the pieces mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import Struct

from offprint.core import limits
from offprint.core.records.text import fold

FIELDS = (
    "venue", "year", "type", "title", "author", "person", "source", "list", "note", "is", "key", "doi", "cited", "like",
    "area",
)  # fmt: skip
TOO_DEEP = "too deep"  # The field of whatever follows a bracket that is past the limit on nesting.

_QUOTED = r'["“”„](?:[^"“”\\]|\\.?)*+["“”]?'
_PIECE = re.compile(rf'{_QUOTED}|[^\s"“”„|()]++|[()]')
_SPACE = re.compile(r"\s*+")
_BAR = re.compile(r"\s*+\|\s*+")
_OR = re.compile(r"(?:\s++|(?<=\)))OR(?![^\s()])\s*+")
_FIELD = re.compile(rf"({'|'.join(FIELDS)}):", re.IGNORECASE)
_BRACKETS_IN_A_WORD = re.compile(r'\([^\s"“”„|()]*+\)(?!OR\b)[^\s|)]')  # As in `(un)supervised`.
_BRACKETS_IN_A_NAME = re.compile(r"\([^\s|()]*+\)")  # As in `source:(1)`.
_NEGATIVE_NUMBER = re.compile(r"-[0-9]")


@dataclass(frozen=True)
class Alternative:
    """A value or a bracketed group. It lies from `start` to `end` in the text, after any minus and `field:`."""

    field: str
    negated: bool
    start: int
    end: int
    group: "list[Part] | None" = None


class Part(Struct, frozen=True):
    """Alternatives with `|` or `OR` between them. Spaces stand between the parts of a search or a group."""

    alternatives: list[Alternative]
    negated: bool  # Whether none of them may match.
    start: int
    end: int


def parts_of(text: str) -> list[Part]:
    """The parts of a search. A bracket or quote that is still open ends with the text."""
    return _Scanner(text).parts(field="", depth=0)


def values_in(parts: Sequence[Part]) -> Iterator[Alternative]:
    """Every alternative that is no group, at any depth, in the order of the text."""
    for part in parts:
        for alternative in part.alternatives:
            if alternative.group is None:
                yield alternative
            else:
                yield from values_in(alternative.group)


class _Scanner:
    """Reads a text from left to right. `field` is that of the group being read, and `depth` counts the groups."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._place = 0

    def parts(self, field: str, depth: int) -> list[Part]:
        """The parts up to the end of the group or the text."""
        parts = []
        while self._take(_SPACE) and self._place < len(self._text):
            if depth and self._next_is(")"):
                break
            parts.append(self._part(field, depth))
        return parts

    def _part(self, field: str, depth: int) -> Part:
        start = self._place
        alternatives = [self._alternative(field, depth, minus=self._take_minus(field))]
        has_or = False
        while separator := self._take(_BAR) or self._take(_OR):
            has_or |= separator.re is _OR
            carried = alternatives[-1].field
            alternatives.append(self._alternative(field, depth, self._take_minus(carried), carried))
        first, *others = alternatives
        # The minus of `-a|b` covers both. In `-a OR b` and `-a|-b` it is a's alone.
        negated = first.negated and not has_or and not any(other.negated for other in others)
        if negated:
            first = replace(first, negated=False)
        return Part([first, *others], negated, start, self._place)

    def _alternative(self, field: str, depth: int, minus: bool, carried: str = "") -> Alternative:
        """`carried` is the field of the alternative before, which holds for a value that names none."""
        if named := self._take(_FIELD):
            field = carried = fold(named[1]).decode()  # Ignoring case, the Turkish İ and ı are an i too.
        start = self._place
        if not self._group_opens(field):
            self._skip_value(depth)
            return Alternative(carried or field, minus, start, self._place)
        if depth == limits.QUERY_NESTING:
            self._place = len(self._text)
            return Alternative(TOO_DEEP, minus, start, self._place)
        self._place += 1
        group = self.parts(field, depth + 1)
        if self._next_is(")"):
            self._place += 1
        if not group:  # An empty value, which is about to be typed.
            group = [Part([Alternative(field, False, start + 1, start + 1)], False, start + 1, start + 1)]
        return Alternative(field, minus, start, self._place, group)

    def _take_minus(self, field: str) -> bool:
        """Pass a minus that means "not"."""
        text, place = self._text, self._place
        is_hyphen = text.endswith(")", 0, place)  # As in `(k, r)-truss`.
        is_sign = text.endswith("(", 0, place) and _NEGATIVE_NUMBER.match(text, place)  # As in `(-1)`.
        opens_range = field in ("year", "cited") and _NEGATIVE_NUMBER.match(text, place)  # As in `year:2020|-1999`.
        if is_hyphen or is_sign or opens_range or not self._next_is("-"):
            return False
        self._place += 1
        return True

    def _group_opens(self, field: str) -> bool:
        ordinary = _BRACKETS_IN_A_NAME if field in ("source", "list") else _BRACKETS_IN_A_WORD
        return self._next_is("(") and not ordinary.match(self._text, self._place)

    def _skip_value(self, depth: int) -> None:
        """Go on to the next space or bar, or the bracket that closes the group. `f(x)` keeps its own brackets."""
        open_brackets = 0
        while piece := _PIECE.match(self._text, self._place):
            if piece[0] == "(":
                open_brackets += 1
            elif piece[0] == ")" and open_brackets:
                open_brackets -= 1
            elif piece[0] == ")" and depth:
                return
            self._place = piece.end()

    def _next_is(self, character: str) -> bool:
        return self._text.startswith(character, self._place)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self._place)
        if found:
            self._place = found.end()
        return found
