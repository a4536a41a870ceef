"""The commands that a bibliography defines for itself in `@preamble`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from offprint.core import limits
from offprint.core.formats.bibtex.syntax import BibSyntaxError, end_of_group
from offprint.core.formats.latex.symbols import is_standard

_COMMAND = re.compile(r"\\(?:([A-Za-z]++)\s*+|.)")
_DEFINITION = re.compile(
    r"""\\(?:(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand|[gex]?def)\*?
        \s*+\{?\s*+\\(?P<name>[A-Za-z]++)\s*+\}?\s*+
        (?:\[(?P<count>[0-9])\]|(?P<parameters>(?:\#[1-9])++))?\s*+(?=\{)""",
    re.VERBOSE,
)
_MOST_EXPANSIONS = 200  # In one field. A command may be defined by itself.


class Macro(NamedTuple):
    """A command's number of arguments, and the text that it stands for."""

    arguments: int
    body: str


def commands_in(latex: str) -> list[str]:
    """The names of the commands that the text uses."""
    return _COMMAND.findall(latex) if "\\" in latex else []


def definitions_in(preamble: str) -> tuple[dict[str, Macro], bool]:
    """The commands that a preamble defines, and whether that is all that it does."""
    macros = {}
    only_defines = True
    position = 0
    while found := _DEFINITION.search(preamble, position):
        try:
            end = end_of_group(preamble, found.end())
        except BibSyntaxError:
            break
        arguments = int(found["count"] or 0) or (found["parameters"] or "").count("#")
        macros[found["name"]] = Macro(arguments, preamble[found.end() + 1 : end - 1])
        if preamble[position : found.start()].strip():
            only_defines = False
        position = end
    return macros, only_defines and not preamble[position:].strip()


def expand(latex: str, macros: Mapping[str, Macro]) -> str:
    """The text with each of these commands replaced by what it stands for. Standard commands keep their meaning."""
    expanded = latex
    position = expansions = 0
    while found := _COMMAND.search(expanded, position):
        position = found.end()
        if found[1] not in macros or is_standard(found[1]):
            continue
        try:
            body, end = _filled_in(macros[found[1]], expanded, found.end())
        except BibSyntaxError:
            continue
        expanded = f"{expanded[: found.start()]}{{}}{body}{{}}{expanded[end:]}"
        position = found.start()
        expansions += 1
        if expansions > _MOST_EXPANSIONS or len(expanded) > limits.FIELD_CHARACTERS:
            return latex
    return expanded


def _filled_in(macro: Macro, latex: str, position: int) -> tuple[str, int]:
    """The macro's body with the arguments that start at `position`, and the position after them."""
    body = macro.body
    for number in range(1, macro.arguments + 1):
        if latex.startswith("{", position):
            end = end_of_group(latex, position)
            argument = latex[position + 1 : end - 1]
        else:
            end = position + 1
            argument = latex[position:end]
        if body.count(f"#{number}") * len(argument) > limits.FIELD_CHARACTERS:
            raise BibSyntaxError("the command expands too far", position)
        body = body.replace(f"#{number}", argument)
        position = end
    return body, position
