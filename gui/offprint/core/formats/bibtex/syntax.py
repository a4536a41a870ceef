"""The grammar of one `@` block of a .bib file: what BibTeX accepts, what biber accepts, and a few common slips."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from offprint.core import limits

_WORD = r"""[^\s"#%'(),={}@]++"""
_SPACE = re.compile(r"(?:\s++|%[^\r\n]*+)*+")  # biber allows a comment wherever a space may stand.
_BARE_VALUE = re.compile(_WORD)
_FIELD_NAME = re.compile(rf"{_WORD}(?:[^\S\r\n]++{_WORD})*+")
_KEYS = {"}": re.compile(r"[^\s,{}]*+(?=\s*+[,}%])"), ")": re.compile(r"[^\s,{}]*+(?=\s*+[,%])|[^\s,{})]*+(?=\s*+\))")}
_KEY_WITH_SPACES = re.compile(r"[^,=@\r\n]++(?=,)")
_KEY_WITHOUT_COMMA = re.compile(r"[^\s,={}]++\s++(?=[^\s=])")
_DELIMITER = re.compile(r'[{}"]')
_DELIMITER_OR_ESCAPE = re.compile(r'\\.|[{}"]')
# Nearly every field is plain: a number, or one pair of braces or quotes with little nesting. One match reads it,
# several times faster than the steps.
_NO_BRACE = r"[\0-z]*+[^{}]*+"  # The first range adds nothing, but is matched three times as fast.
_ONE_DEEP = rf"{_NO_BRACE}(?:\{{{_NO_BRACE}\}}{_NO_BRACE})*+"
_TWO_DEEP = rf"{_NO_BRACE}(?:\{{{_ONE_DEEP}\}}{_NO_BRACE})*+"
_BALANCED = rf"{_NO_BRACE}(?:\{{{_TWO_DEEP}\}}{_NO_BRACE})*+"
_QUOTED = rf'[^{{}}"]*+(?:\{{{_BALANCED}\}}[^{{}}"]*+)*+'
_PLAIN_NAME = "[A-Za-z][A-Za-z0-9_-]*+"
_PLAIN_VALUE = rf'(?:\{{{_BALANCED}\}}|"{_QUOTED}"|[0-9]++)'
_PLAIN_FIELD = re.compile(rf"\s*+,\s*+({_PLAIN_NAME})\s*+=\s*+({_PLAIN_VALUE})(?=\s*+[,}})])")
_FIELDS_NAMING_NO_PARENT = rf"(?:\s*+,\s*+(?!(?ai:crossref|xdata)){_PLAIN_NAME}\s*+=\s*+{_PLAIN_VALUE})*+"
_NAME_AND_LATEX = re.compile(
    rf',\s*+({_PLAIN_NAME})\s*+=\s*+[{{"]?+((?<=\{{){_BALANCED}|(?<="){_QUOTED}|[0-9]++)',
)

# An entry of plain fields, from its opening brace. Nothing is wrong with it, and it uses no string.
PLAIN_ENTRY = re.compile(
    rf"\{{\s*+(?P<key>[^\s,{{}}%]++){_FIELDS_NAMING_NO_PARENT}"
    rf"(?:\s*+,\s*+(?ai:crossref)\s*+=\s*+\{{(?P<crossref>[^{{}}]*+)\}}{_FIELDS_NAMING_NO_PARENT})?\s*+,?+\s*+\}}"
)


class BibSyntaxError(Exception):
    """What is wrong with a block, and where in the file's text."""

    def __init__(self, cause: str, position: int, at_end: bool = False) -> None:
        super().__init__(cause)
        self.position = position
        self.at_end = at_end  # Whether the text ended within the block.


class Piece(NamedTuple):
    """One of the parts of a value that `#` joins."""

    text: str
    is_string_name: bool = False


class Field(Struct, gc=False):
    """One `name = value`. The positions are in the file's text; `start` and `end` include braces or quotes."""

    name: str  # In lower case.
    latex: str
    name_start: int
    start: int
    end: int


@dataclass
class Block:
    """What stands between the outer braces of an `@` block."""

    key: str = ""
    fields: list[Field] = field(default_factory=list)
    # The values that use strings, by the field's place in `fields`. Their `latex` is still to be filled in.
    unexpanded: dict[int, list[Piece]] = field(default_factory=dict)
    slips: list[BibSyntaxError] = field(default_factory=list)  # Understood here, though BibTeX would complain.
    end: int = 0


def read_block(text: str, kind: str, opening: int) -> Block:
    """The block of this kind whose brace or parenthesis stands at `opening`. Raises BibSyntaxError."""
    try:
        return _BlockReader(text, opening, _DELIMITER).read(kind)
    except BibSyntaxError as error:
        # To BibTeX, a backslash escapes nothing. People who believe that it does still mean something clear.
        try:
            block = _BlockReader(text, opening, _DELIMITER_OR_ESCAPE).read(kind)
        except BibSyntaxError:
            raise error from None
        block.slips.append(BibSyntaxError("a backslash does not hide a brace or quote from BibTeX", error.position))
        return block


def plain_fields(entry: str, start: int) -> list[Field]:
    """The fields in the text of a plain entry, which stands at `start` in its file."""
    fields = []
    position = entry.find(",")
    while found := _PLAIN_FIELD.match(entry, position):
        fields.append(_plain_field(found, start))
        position = found.end()
    return fields


def plain_values(entry: str) -> dict[str, str] | None:
    """The LaTeX of a plain entry's fields by name, far quicker than from `plain_fields`. None if a name is repeated."""
    pairs = _NAME_AND_LATEX.findall(entry)
    values = dict(pairs)
    if not "".join(values).islower():
        values = {name.lower(): latex for name, latex in pairs}
    return values if len(values) == len(pairs) else None


def _plain_field(found: re.Match[str], offset: int = 0) -> Field:
    name, value = found.groups()
    latex = value if value[0].isdigit() else value[1:-1]
    return Field(name.lower(), latex, offset + found.start(1), offset + found.start(2), offset + found.end())


def end_of_group(text: str, start: int, delimiters: re.Pattern[str] = _DELIMITER) -> int:
    """The position after the brace or quote that closes the one at `start`. Raises BibSyntaxError.

    The limit on nesting also keeps a file full of unclosed braces from being scanned to its end for each.
    """
    is_quoted = text[start] == '"'
    depth = 0
    for delimiter in delimiters.finditer(text, start + 1):
        if delimiter[0] == "{":
            depth += 1
            if depth >= limits.NESTING:
                raise BibSyntaxError(f"braces are nested more than {limits.NESTING} levels deep", start)
        elif delimiter[0] == "}":
            if depth == 0 and is_quoted:
                raise BibSyntaxError("a quote is never closed", start)
            if depth == 0:
                return delimiter.end()
            depth -= 1
        elif delimiter[0] == '"' and is_quoted and depth == 0:
            return delimiter.end()
    raise BibSyntaxError("a brace or quote is never closed, or the file is cut short", start, at_end=True)


class _BlockReader:
    """Steps through one block."""

    def __init__(self, text: str, opening: int, delimiters: re.Pattern[str]) -> None:
        self._text = text
        self._position = opening + 1
        self._closing = "}" if text[opening] == "{" else ")"
        self._delimiters = delimiters
        self._block = Block()

    def read(self, kind: str) -> Block:
        if kind == "preamble":
            self._read_value(kind, self._position)
        elif kind == "string":
            self._read_field()
        else:
            self._read_key()
        self._read_other_fields()
        self._block.end = self._position + 1
        return self._block

    def _peek(self) -> str:
        """The next character that is neither space nor comment."""
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        if self._position == len(self._text):
            raise BibSyntaxError("the file is cut short", self._position, at_end=True)
        return self._text[self._position]

    def _take(self, pattern: re.Pattern[str]) -> str | None:
        found = pattern.match(self._text, self._position)
        if not found:
            return None
        self._position = found.end()
        return found[0]

    def _missing(self, what: str) -> BibSyntaxError:
        following = self._text[self._position : self._position + 30].split()[0]
        if following.startswith("@"):
            what = "a closing brace"
        return BibSyntaxError(f"{what} is missing before `{following}`", self._position)

    def _note_slip(self, cause: str) -> None:
        self._block.slips.append(BibSyntaxError(cause, self._position))

    def _read_key(self) -> None:
        self._peek()
        if (key := self._take(_KEYS[self._closing])) is not None:
            self._block.key = key
        elif key := self._take(_KEY_WITH_SPACES):
            self._block.key = key.strip()
            self._note_slip("BibTeX allows no space or brace in a key")
        elif self._take(_KEY_WITHOUT_COMMA):
            raise self._missing("a comma")
        else:
            self._note_slip("the key is missing")
            self._read_field()

    def _read_other_fields(self) -> None:
        while True:
            self._read_plain_fields()
            if self._peek() == self._closing:
                return
            if self._peek() != ",":
                raise self._missing("a comma")
            self._position += 1
            if self._peek() == ",":
                self._note_slip("BibTeX allows only one comma between fields")
            elif self._peek() != self._closing:
                self._read_field()

    def _read_plain_fields(self) -> None:
        if self._delimiters is not _DELIMITER:
            return
        while found := _PLAIN_FIELD.match(self._text, self._position):
            self._position = found.end()
            self._block.fields.append(_plain_field(found))

    def _read_field(self) -> None:
        self._peek()
        name_start = self._position
        name = self._take(_FIELD_NAME)
        if not name:
            raise self._missing("a field's name")
        if self._peek() != "=":
            raise self._missing(f"the `=` after `{name[:30]}`")
        if " " in name:
            self._note_slip("BibTeX allows no space in a field's name")
        self._position += 1
        self._read_value(name.lower(), name_start)

    def _read_value(self, name: str, name_start: int) -> None:
        self._peek()
        start = self._position
        pieces = [self._read_piece()]
        end = self._position
        while self._peek() == "#":
            self._position += 1
            pieces.append(self._read_piece())
            end = self._position
        if any(piece.is_string_name for piece in pieces):
            self._block.unexpanded[len(self._block.fields)] = pieces
        self._block.fields.append(Field(name, "".join(piece.text for piece in pieces), name_start, start, end))

    def _read_piece(self) -> Piece:
        if self._peek() in '{"':
            start = self._position
            self._position = end_of_group(self._text, start, self._delimiters)
            return Piece(self._text[start + 1 : self._position - 1])
        if word := self._take(_BARE_VALUE):
            return Piece(word, is_string_name=not word.isdigit())
        if self._peek() in (",", self._closing):
            self._note_slip("BibTeX allows no field without a value")
            return Piece("")
        raise self._missing("a value")
