"""Read a Typst manuscript. `@name` is a citation unless the manuscript has a label of that name."""

import re
from pathlib import Path

from offprint.core.manuscripts.syntaxes.manuscript import (
    TYPST_KEY,
    TYPST_LABEL,
    Manuscript,
    OpenCitation,
    SourceFile,
    Syntax,
    Unsaved,
    citation_after_at_sign,
)

_STRING = r'"(?:[^"\\]|\\.)*+"'
_ANYWHERE = rf"""
      https?://[^\s<>\[\]()"]*+ | //[^\n]*+ | (?P<comment>/\*) | (?P<raw>```++|``|`)
    | @(?P<key>{TYPST_KEY})
    | (?P<opener>\[) | (?P<closer>\])
"""
_IN_MARKUP = re.compile(
    rf"""{_ANYWHERE}
    | \\. | <(?P<label>{TYPST_LABEL})>
    | (?P<statement>\#)(?=(?:let|set|show|import|include|if|for|while|context)\b)
    | (?P<call>\#)(?=[\w.-]*+[({{])
    """,
    re.VERBOSE | re.DOTALL,
)
_IN_CODE = re.compile(
    rf"""{_ANYWHERE}
    | \b(?:include|import)\s*+"(?P<file>[^"@\n][^"\n]*+)"
    | {_STRING} | (?P<bracket>[({{]) | (?P<bracket_end>[)}}]) | (?P<line_end>[\n;])
    | (?<![\w-])(?P<function>[\w-]++)(?=\()
    """,
    re.VERBOSE | re.DOTALL,
)
_OPTIONS = r'(?:\s*+[\w-]++\s*+:\s*+(?:"[^"\n]*+"|\[[^\[\]]*+\]|[\w.-]++)\s*+,)*+\s*+'
_CITED = re.compile(rf'\({_OPTIONS}(?:<({TYPST_LABEL})>|label\(\s*+"([^"\n]++)")')
_OPEN_CALL = re.compile(r"\bcite\(\s*+<([^<>()]*+)\Z")
_BIBLIOGRAPHIES = re.compile(rf'\({_OPTIONS}("[^"\n]++"|\((?:\s*+"[^"\n]++"\s*+,?)++)')
_FIRST_STRING = re.compile(r'\(\s*+"([^"\n]++)"')
_EVERYTHING = re.compile(r"[^\n]{0,300}?\bfull\s*+:\s*+true")
_COMMENT_EDGE = re.compile(r"/\*|\*/")

_MARKUP, _BRACKETS, _STATEMENT, _CALL = "markup", "brackets", "statement", "call"


def _end_of_comment(text: str, position: int) -> int:
    """Block comments nest."""
    depth = 1
    for edge in _COMMENT_EDGE.finditer(text, position):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(text)


def _end_of_raw(text: str, position: int, ticks: str) -> int:
    if ticks == "``":
        return position
    end = text.find(ticks, position)
    return len(text) if end < 0 else end + len(ticks)


def _follow_mode(modes: list[str], kind: str | None) -> None:
    """Keep track of whether the text is markup or code, since only in code does a quotation mark begin a string."""
    if kind == "opener":
        modes.append(_MARKUP)
    elif kind in (_STATEMENT, _CALL):
        modes.append(kind)
    elif kind == "bracket":
        if modes[-1] == _CALL:
            modes.pop()
        modes.append(_BRACKETS)
    elif (kind, modes[-1]) in (("bracket_end", _BRACKETS), ("line_end", _STATEMENT)):
        modes.pop()
    elif kind == "closer":
        if modes[-1] == _STATEMENT:
            modes.pop()
        if len(modes) > 1:
            modes.pop()


class _Reader:
    """Reads the files of one manuscript."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self.labels: set[str] = set()

    def read_file(self, file: SourceFile, within: list[Path]) -> None:
        text, position, modes = file.text, 0, [_MARKUP]
        while found := (_IN_MARKUP if modes[-1] == _MARKUP else _IN_CODE).search(text, position):
            position, kind = found.end(), found.lastgroup
            if kind == "comment":
                position = _end_of_comment(text, position)
            elif kind == "raw":
                position = _end_of_raw(text, position, found[0])
            elif kind == "key":
                self._manuscript.cite(found["key"], file.place(found.start()))
            elif kind == "label":
                self.labels.add(found["label"])
            elif kind == "function":
                self._read_call(found["function"], file, position, within)
            elif kind == "file":
                self._include(found["file"], file, found.start(), within)
            else:
                _follow_mode(modes, kind)

    def _include(self, name: str, file: SourceFile, position: int, within: list[Path]) -> None:
        if part := self._manuscript.include(name, self._candidates(name, file), file.place(position), within):
            self.read_file(part, [*within, part.path])

    def _candidates(self, name: str, file: SourceFile) -> list[Path]:
        """A path that begins with a slash is of the project's root: the main file's folder, or one above it."""
        if not name.startswith("/"):
            return [file.path.parent / name]
        return [folder / name.lstrip("/") for folder in (self._manuscript.folder, self._manuscript.folder / "..")]

    def _read_call(self, function: str, file: SourceFile, position: int, within: list[Path]) -> None:
        if "cite" in function and (cited := _CITED.match(file.text, position)):
            self._manuscript.cite(cited[1] or cited[2], file.place(cited.end()))
        elif file.text.endswith("#label", 0, position) and (label := _FIRST_STRING.match(file.text, position)):
            self.labels.add(label[1])
        elif function == "include" and (named := _FIRST_STRING.match(file.text, position)):
            self._include(named[1], file, position, within)
        elif function == "bibliography" and (named := _BIBLIOGRAPHIES.match(file.text, position)):
            for name in re.findall(r'"([^"]++)"', named[1]):
                self._manuscript.load_bibliography(name, self._candidates(name, file), file.place(position))
            if _EVERYTHING.match(file.text, position):
                self._manuscript.cites_everything = True


def read(main: Path, unsaved: Unsaved) -> Manuscript:
    manuscript = Manuscript(main, Syntax.TYPST, unsaved)
    reader = _Reader(manuscript)
    reader.read_file(manuscript.read(main), [main])
    for label in reader.labels:
        manuscript.cited.pop(label, None)
    return manuscript


def citation_at(text: str, cursor: int) -> OpenCitation | None:
    """The key or words between an `@` or `cite(<` and the cursor, unless they begin with a label or are no markup."""
    line_start = text.rfind("\n", 0, cursor) + 1
    if re.search("(?<!:)//", text[line_start:cursor]) or text.count("`", 0, cursor) % 2:
        return None
    if call := _OPEN_CALL.search(text, line_start, cursor):
        rest = re.compile(f"{TYPST_LABEL}(?=>)").match(text, cursor)
        return OpenCitation(call.start(1), rest.end() if rest else cursor, call[1])
    found = citation_after_at_sign(text, cursor)
    if not found or text.endswith('"@', 0, found.start):  # That names a package.
        return None
    return None if re.search(rf"(?<!\()<{re.escape(found.words.partition(' ')[0])}>", text) else found
