"""The macros that a manuscript defines. Only those that lead to a command of interest are ever expanded."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from offprint.core.manuscripts.syntaxes.tex_input import TexInput, without_comments

_COMMAND = re.compile(r"\\([A-Za-z@]++) *+")
_BEGUN = re.compile(r"\\begin\s*+\{([^{}]++)\}")
_PARAMETER = re.compile(r"#([#1-9])")
_DEF_PARAMETERS = re.compile(r"[^{}\n]{0,200}+")
_XPARSE_PARAMETER = re.compile(r"[ms]|o|O\{([^{}]*+)\}|[\s+!]")
_LONGEST_NAME = 10_000
_MOST_ROUNDS = 10  # Of expanding the macros in a name.


@dataclass(frozen=True)
class Macro:
    """`parameters` has a letter for each: `m` is mandatory, `o` is optional in brackets, and `s` is a star."""

    body: str
    parameters: str = ""
    default: str = ""  # Of an optional parameter.


def _read_newcommand(source: TexInput) -> Macro | None:
    count, default = source.group("["), source.group("[")
    body = source.argument()
    if body is None:
        return None
    parameters = "m" * int(count.text) if count and re.fullmatch(r"\s*[0-9]\s*", count.text) else ""
    return Macro(body, "o" + parameters[1:], default.text) if default else Macro(body, parameters)


def _read_def(source: TexInput) -> Macro | None:
    """A macro whose parameters are delimited, as in `\\def\\a#1;`, is not followed."""
    parameters = source.take(_DEF_PARAMETERS)
    body = source.group()
    if not parameters or not body or _PARAMETER.sub("", parameters[0]).strip():
        return None
    return Macro(without_comments(body.text), "m" * parameters[0].count("#"))


def _read_let(source: TexInput) -> Macro | None:
    source.takes("=")
    meaning = source.argument()
    return Macro(meaning) if meaning else None


def _read_document_command(source: TexInput) -> Macro | None:
    specification, body = source.argument(), source.argument()
    if specification is None or body is None or _XPARSE_PARAMETER.sub("", specification):
        return None
    letters = [found[0][0].lower() for found in _XPARSE_PARAMETER.finditer(specification)]
    return Macro(body, "".join(letter for letter in letters if letter.isalpha()))


DEFINING: dict[str, Callable[[TexInput], Macro | None]] = {
    **dict.fromkeys(("newcommand", "renewcommand", "providecommand"), _read_newcommand),
    **dict.fromkeys(("DeclareRobustCommand", "newrobustcmd", "renewrobustcmd"), _read_newcommand),
    **dict.fromkeys(("def", "gdef", "edef", "xdef"), _read_def),
    **dict.fromkeys(("let", "LetLtxMacro", "NewCommandCopy", "RenewCommandCopy"), _read_let),
    **{f"{verb}DocumentCommand": _read_document_command for verb in ("New", "Renew", "Provide", "Declare")},
    **dict.fromkeys(("newenvironment", "renewenvironment"), _read_newcommand),
    **dict.fromkeys(("NewDocumentEnvironment", "RenewDocumentEnvironment"), _read_document_command),
    "DeclareCiteCommand": lambda _: Macro("\\cite"),
    "DeclareMultiCiteCommand": lambda _: Macro("\\cites"),
}


class Macros:
    """The macros defined so far. `is_wanted` tells the commands for whose sake a macro is expanded."""

    def __init__(self, source: TexInput, is_wanted: Callable[[str], bool]) -> None:
        self._source = source
        self._is_wanted = is_wanted
        self._macros: dict[str, Macro] = {}
        self._callers: dict[str, list[str]] = {}  # The macros whose body has each command.
        self._leading_to_wanted: set[str] = set()

    def read_definition(self, command: str) -> None:
        """Read what follows one of the `DEFINING` commands. An environment's beginning is a macro of its name."""
        self._source.takes("*")
        typed = (self._source.argument() or "").strip()
        is_environment = command.lower().endswith("environment")
        name = re.fullmatch("(.+)", typed) if is_environment else _COMMAND.fullmatch(typed)
        macro = DEFINING[command](self._source)
        if name and macro and not (command == "providecommand" and name[1] in self._macros):
            self.define(name[1], macro)

    def define(self, name: str, macro: Macro) -> None:
        self._macros[name] = macro
        called = {*_COMMAND.findall(macro.body), *_BEGUN.findall(macro.body)}
        for command in called:
            self._callers.setdefault(command, []).append(name)
        if any(self._is_wanted(command) or command in self._leading_to_wanted for command in called):
            waiting = [name]
            while waiting:
                caller = waiting.pop()
                self._leading_to_wanted.add(caller)
                waiting += self._callers.pop(caller, [])

    def expand(self, name: str) -> None:
        """If this macro leads to a wanted command, take its arguments and have its body read next."""
        if name not in self._leading_to_wanted or self._source.is_expanding(name):
            return
        macro = self._macros[name]
        arguments = {"#": "#"}
        for number, kind in enumerate(macro.parameters, 1):
            arguments[str(number)] = self._argument(kind, macro.default)
        self._source.charge(macro.body.count("#") * max(map(len, arguments.values())))
        self._source.push_expansion(name, _PARAMETER.sub(lambda found: arguments.get(found[1], ""), macro.body))

    def _argument(self, kind: str, default: str) -> str:
        if kind == "s":
            self._source.takes("*")
            return ""
        if kind == "o":
            option = self._source.group("[")
            return without_comments(option.text) if option else default
        return self._source.argument() or ""

    def spelled_out(self, text: str) -> str:
        """A key or a file's name, with each macro that takes no argument replaced by its body."""

        def body_of(found: re.Match[str]) -> str:
            macro = self._macros.get(found[1])
            if not macro or macro.parameters or len(macro.body) > _LONGEST_NAME:
                return found[0]
            self._source.charge(len(macro.body))
            return macro.body

        for _ in range(_MOST_ROUNDS):
            if "\\" not in text or len(text) > _LONGEST_NAME:
                break
            text = _COMMAND.sub(body_of, text)
        return text
