"""Split a .bib file into entries that know their text as typed, their place, and the definitions that they need."""

import re
from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from offprint.core import limits
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.bibtex.syntax import (
    PLAIN_ENTRY,
    BibSyntaxError,
    Block,
    Field,
    Piece,
    end_of_group,
    plain_fields,
    plain_values,
    read_block,
)
from offprint.core.formats.latex.macros import Macro, commands_in, definitions_in
from offprint.core.records.identifiers import dblp_key

_MONTHS = "January February March April May June July August September October November December"
_MOST_ANCESTORS = 20
_OPENING = r"@\s*+(?P<kind>[A-Za-z][\w:.+-]*+)\s*+(?=[{(])"
_ENTRY_OPENING = re.compile(r"@[ \t]*+[A-Za-z]++\s*+[{(]\s*+(?P<key>[^\s,{}()=@]++)\s*+,")
# An `@` within a word is most often part of an address, so there it must be followed by a key as well.
_NEXT_BLOCK = re.compile(rf"%[^\r\n]*+|(?=@)(?:(?<!\w)|(?=@\w++[{{(][^\s,@]*+,)){_OPENING}|(?<!\S)@(?P<stray>\w++)")
_AFTER_BROKEN_BLOCK = re.compile(r"(?<!\\)%|[\r\n][ \t]*+@[ \t]*+[A-Za-z]|(?<!\w)@\w++\{[^\s,@]*+,")
_IN_PARENTHESES = re.compile(r"\((?:[^()]++|\([^()]*+\))*+\)")


class StringDefinition(NamedTuple):
    """A `@string`."""

    latex: str
    text: str  # The block as typed.
    uses: tuple["StringDefinition", ...] = ()
    size: int = 1  # How many strings it is made of, with itself.


class Preamble(NamedTuple):
    """A `@preamble`."""

    text: str  # The block as typed.
    uses: tuple[StringDefinition, ...]
    macros: dict[str, Macro]
    only_defines: bool  # If it does anything else, there is no telling which entries need it.


@dataclass
class Definitions:
    """The strings, by name in lower case, and the preambles of one or more files."""

    strings: dict[str, StringDefinition] = field(default_factory=dict)
    preambles: list[Preamble] = field(default_factory=list)


@dataclass(slots=True)
class Entry:
    """One entry of a .bib file. `start` and `end` are its positions in the file's text.

    The fields of a plain entry are read from its text when they are first needed, which may be in another process.
    """

    type: str  # In lower case.
    key: str
    line: int
    start: int
    end: int
    text: str  # As typed, from `@` to the closing brace.
    # Every field in order, with strings filled in. None while a plain entry has not needed them.
    parsed: list[Field] | None = field(default=None, compare=False)
    parent_keys: tuple[str, ...] = ()  # What its `xdata` and `crossref` hold.
    undefined: tuple[str, ...] = ()  # The names of the fields that use a string which is not defined.
    strings: tuple[str, ...] = ()  # The `@string` blocks that it needs, as typed, each after those that it uses.
    preambles: tuple[str, ...] = ()  # The `@preamble` blocks that it needs, as typed.
    macros: Mapping[str, Macro] | None = None  # What those preambles define.
    # The entries that its `xdata` and `crossref` name. They may have parents too, even in a circle.
    parents: tuple["Entry", ...] = field(default=(), compare=False, repr=False)
    _fields: dict[str, Field] | None = field(default=None, compare=False, repr=False)
    _values: dict[str, str] | None = field(default=None, compare=False, repr=False)

    @property
    def fields(self) -> dict[str, Field]:
        """By name in lower case, with strings filled in. Of a repeated field, the first."""
        if self._fields is None:
            if self.parsed is None:
                self.parsed = plain_fields(self.text, self.start)
            fields: dict[str, Field] = {}
            for value in self.parsed:
                fields.setdefault(value.name, value)
            self._fields = fields
        return self._fields

    @property
    def values(self) -> dict[str, str]:
        """The LaTeX of each of `fields`."""
        if self._values is None:
            plain = plain_values(self.text) if self.parsed is None else None
            self._values = plain or {name: value.latex for name, value in self.fields.items()}
        return self._values

    @property
    def repeats(self) -> tuple[Field, ...]:
        """The fields whose name an earlier one has."""
        # `values` fills in `parsed` if a name is repeated.
        if not self.values or self.parsed is None or len(self.parsed) == len(self.values):
            return ()
        return tuple(value for value in self.parsed if self.fields[value.name] is not value)

    def latex(self, name: str) -> str:
        """The value of a field; empty if there is none."""
        return self.values.get(name, "")

    def is_short(self) -> bool:
        """Whether the entry, with all that it inherits, has too little text to pass any limit."""
        characters = 0
        for entry in (self, *self.parents):
            characters += len(entry.text)
            if entry.parsed:
                characters += sum(len(value.latex) for value in entry.parsed)
            if entry is not self and entry.parents:
                return False
        return characters < limits.AUTHORS and not self.macros

    def ancestors(self) -> list["Entry"]:
        """The entries that it inherits from, nearest first."""
        line_of_descent = [self]
        for entry in line_of_descent:
            for parent in entry.parents:
                if len(line_of_descent) <= _MOST_ANCESTORS and all(parent is not known for known in line_of_descent):
                    line_of_descent.append(parent)
        return line_of_descent[1:]


def entries(text: str, batch: Batch, neighbours: Definitions | None = None) -> list[Entry]:
    """The entries in file order, repeated keys included. Each block that is not read is noted in `batch`.

    `neighbours` supplies the strings and commands that the file does not define itself.
    """
    return list(scan(text, batch, neighbours))


def scan(text: str, batch: Batch, neighbours: Definitions | None = None) -> Iterator[Entry]:
    """Each of `entries` as soon as it is found. They get their parents and preambles only after the last."""
    neighbours = neighbours or Definitions()
    reader = _FileReader(text, batch, neighbours)
    found = []
    for entry in reader.entries():
        found.append(entry)
        yield entry
    preambles = reader.defined.preambles
    if preambles or neighbours.preambles:
        _attach_preambles(found, preambles, neighbours.preambles)
    _attach_parents(found, batch)


def definitions(texts: Iterable[str]) -> Definitions:
    """What these files define. As in BibTeX, a file may use the strings of those before it, and the last one wins."""
    found = Definitions()
    for text in texts:
        if re.search(r"@\s*+(?i:string|preamble)", text):
            reader = _FileReader(text, Batch(), found)
            deque(reader.entries(), maxlen=0)
            found.strings |= reader.defined.strings
            found.preambles += reader.defined.preambles
    return found


def _typed_strings(used: Iterable[StringDefinition]) -> tuple[str, ...]:
    """The text of these strings and of all that they use, in an order in which BibTeX can read them."""
    ordered: dict[int, str] = {}
    entered = set()
    waiting = list(used)[::-1]
    while waiting:
        string = waiting[-1]
        if id(string) in entered:
            ordered.setdefault(id(waiting.pop()), string.text)
        else:
            entered.add(id(string))
            waiting += string.uses[::-1]
    return tuple(text for text in ordered.values() if text)


def _attach_preambles(found: list[Entry], in_file: list[Preamble], nearby: list[Preamble]) -> None:
    preambles = [*nearby, *in_file]
    defining = {name: place for place, preamble in enumerate(preambles) for name in preamble.macros}
    macros = {name: preambles[place].macros[name] for name, place in defining.items()}
    always = {place for place in range(len(nearby), len(preambles)) if not preambles[place].only_defines}

    @cache
    def typed_text(places: frozenset[int]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        needed = [preambles[place] for place in sorted(always | places)]
        strings = _typed_strings(string for preamble in needed for string in preamble.uses)
        return strings, tuple(dict.fromkeys(preamble.text for preamble in needed))

    for entry in found:
        used = _macros_used(entry, macros)
        strings, entry.preambles = typed_text(frozenset(defining[name] for name in used))
        entry.strings = tuple(dict.fromkeys(strings + entry.strings)) if entry.strings else strings
        entry.macros = macros if used else None


def _macros_used(entry: Entry, macros: Mapping[str, Macro]) -> set[str]:
    """The names of those that the entry uses, also through one another."""
    used: set[str] = set()
    if entry.parsed is None and macros.keys().isdisjoint(commands_in(entry.text)):
        return used
    commands = [name for latex in entry.values.values() for name in commands_in(latex)]
    while commands and len(used) < limits.NESTING:
        name = commands.pop()
        if name in macros and name not in used:
            used.add(name)
            commands += commands_in(macros[name].body)
    return used


def _attach_parents(found: list[Entry], batch: Batch) -> None:
    """BibTeX takes the first entry of a key, in any case; biber minds the case."""
    children = [entry for entry in found if entry.parent_keys]
    if not children:
        return
    by_key = {entry.key.lower(): entry for entry in reversed(found)} | {entry.key: entry for entry in reversed(found)}
    for entry in children:
        parents = []
        for key in filter(None, map(str.strip, entry.parent_keys)):
            parent = by_key.get(key) or by_key.get(key.lower())
            if parent and parent is not entry:
                parents.append(parent)
            elif not parent and not dblp_key(key):
                cause = f"{entry.key} refers to `{key[:200]}`, which is not in the file"
                batch.problems.append(Problem(cause, entry.line, warning=True))
        entry.parents = tuple(parents[:_MOST_ANCESTORS])


class _FileReader:
    """Goes from block to block. Text between blocks is a comment, and a broken block costs only itself."""

    def __init__(self, text: str, batch: Batch, neighbours: Definitions) -> None:
        self.defined = Definitions()
        months = {month[:3].lower(): StringDefinition(month, "") for month in _MONTHS.split()}
        self._strings = ChainMap(self.defined.strings, neighbours.strings, months)
        self._text = text
        self._batch = batch
        self._line_end = "\n" if "\n" in text else "\r"
        self._line = 1
        self._counted_to = 0
        self._expanded = 0  # Characters in all the values that use strings.

    def entries(self) -> Iterator[Entry]:
        """Goes through the file, and fills `defined` on the way."""
        position = 0
        while found := _NEXT_BLOCK.search(self._text, position):
            position = found.end()
            kind = (found["kind"] or "").lower()
            if kind == "comment":
                position = self._end_of_comment(position)
                self._warn_of_entries_within(found.end(), position)
            elif kind:
                entry, position = self._read_block(kind, found.start(), position)
                if entry:
                    yield entry
            elif found["stray"]:
                self._note_stray(found)
            else:
                self._warn_of_entries_within(*found.span())

    def _line_at(self, position: int) -> int:
        if position >= self._counted_to:
            self._line += self._text.count(self._line_end, self._counted_to, position)
        else:
            self._line -= self._text.count(self._line_end, position, self._counted_to)
        self._counted_to = position
        return self._line

    def _warn(self, cause: str, position: int) -> None:
        self._batch.problems.append(Problem(cause, self._line_at(position), warning=True))

    def _end_of_comment(self, opening: int) -> int:
        """A comment that is never closed is only the word, as every comment is to BibTeX."""
        if self._text[opening] == "(":
            found = _IN_PARENTHESES.match(self._text, opening)
            return found.end() if found else opening
        try:
            return end_of_group(self._text, opening)
        except BibSyntaxError:
            return opening

    def _warn_of_entries_within(self, start: int, end: int) -> None:
        for found in _ENTRY_OPENING.finditer(self._text, start, end):
            self._warn(f"{found['key'][:200]} is commented out, so it was not read", found.start())

    def _note_stray(self, found: re.Match[str]) -> None:
        if found["stray"].lower() == "comment":
            return
        cause = f"`{found[0][:60]}` is not followed by a brace"
        before = self._text[max(found.start() - 80, 0) : found.start()].rstrip(" \t")
        if not before or before[-1] in "\r\n":
            self._batch.skip(cause, self._line_at(found.start()))
        else:
            self._warn(f"{cause}, so it was taken for a comment", found.start())

    def _read_block(self, kind: str, start: int, opening: int) -> tuple[Entry | None, int]:
        """The block's entry if it is a sound one, and the position from which to read on."""
        line = self._line_at(start)
        plain = None if kind in ("string", "preamble") else PLAIN_ENTRY.match(self._text, opening)
        if plain and (end := plain.end()) - start <= limits.RECORD_BYTES:
            key, crossref = plain.groups()
            parent_keys = (crossref,) if crossref else ()
            return Entry(kind, key, line, start, end, self._text[start:end], None, parent_keys), end
        try:
            block = read_block(self._text, kind, opening)
            if block.end - start > limits.RECORD_BYTES:
                raise BibSyntaxError(f"it is longer than {limits.RECORD_BYTES >> 20} MB", start)
            entry = self._keep(kind, block, start, line)
        except BibSyntaxError as error:
            heading = " ".join(self._text[start : start + 60].split(",")[0].split())
            error_line = self._line_at(error.position)
            place = f" (line {error_line})" if error_line != line else ""
            following = _AFTER_BROKEN_BLOCK.search(self._text, opening)
            self._batch.skip(f"{heading}: {error}{place}", line, cut_short=error.at_end and not following)
            return None, following.start() if following else len(self._text)
        for slip in block.slips:
            self._warn(f"{block.key[:200] or '@' + kind} was read, but {slip}", slip.position)
        return entry, block.end

    def _keep(self, kind: str, block: Block, start: int, line: int) -> Entry | None:
        """Note what a string or preamble defines. Any other block is returned as an entry."""
        typed = self._text[start : block.end]
        used: list[StringDefinition] = []
        undefined = []
        for place, pieces in block.unexpanded.items():
            if not self._expand(block.fields[place], pieces, used):
                undefined.append(block.fields[place].name)
        if kind == "string":
            size = 1 + sum(string.size for string in used)
            if size > limits.NESTING:
                raise BibSyntaxError(f"it is made of more than {limits.NESTING} other strings", start)
            for value in block.fields:
                self.defined.strings[value.name] = StringDefinition(value.latex, typed, tuple(used), size)
        elif kind == "preamble":
            macros, only_defines = definitions_in(block.fields[0].latex)
            self.defined.preambles.append(Preamble(typed, tuple(used), macros, only_defines))
        else:
            entry = Entry(kind, block.key, line, start, block.end, typed, block.fields)
            if any(value.name in ("crossref", "xdata") for value in block.fields):
                entry.parent_keys = tuple(filter(None, (*entry.latex("xdata").split(","), entry.latex("crossref"))))
            if block.unexpanded:
                entry.strings, entry.undefined = _typed_strings(used), tuple(undefined)
            return entry
        return None

    def _expand(self, value: Field, pieces: list[Piece], used: list[StringDefinition]) -> bool:
        """Fill in the value's strings, and add them to `used`. Returns whether all are defined."""
        texts = []
        all_defined = True
        for piece in pieces:
            string = self._strings.get(piece.text.lower()) if piece.is_string_name else None
            texts.append(string.latex if string else piece.text)
            if string:
                used.append(string)
            elif piece.is_string_name:
                all_defined = False
                self._warn(f"the string `{piece.text[:200]}` is not defined; its name stands in for it", value.start)
        length = sum(map(len, texts))
        if length > max(limits.FIELD_CHARACTERS, value.end - value.start):
            raise BibSyntaxError(f"its strings expand to more than {limits.FIELD_CHARACTERS:,} characters", value.start)
        self._expanded += length
        if self._expanded > limits.WHOLE_FILE_BYTES:
            raise BibSyntaxError(f"the file's strings expand to over {limits.WHOLE_FILE_BYTES >> 20} MB", value.start)
        value.latex = "".join(texts)
        return all_defined
