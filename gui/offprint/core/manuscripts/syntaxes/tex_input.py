"""Go through LaTeX from command to command, and take their arguments."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from offprint.core.errors import OffprintError
from offprint.core.manuscripts.syntaxes.manuscript import Place, SourceFile

_COMMAND = re.compile(r"%[^\n]*+|\\(?:([A-Za-z@]++)|.)", re.DOTALL)
_SPACE = re.compile(r"[ \t]*+(?:(?:%[^\n]*+)?\n[ \t]*+(?:%[^\n]*+\n[ \t]*+)*+)?")  # It stops at an empty line.
_DELIMITER = re.compile(r"\\.|%[^\n]*+|[{}\])>]|\n[ \t]*+\n", re.DOTALL)
_TOKEN = re.compile(r"\\[A-Za-z@]++|\\?[^\s{}]")
_COMMENT = re.compile(r"(\\.)|%[^\n]*+\n?[ \t]*+", re.DOTALL)
_CLOSERS = {"{": "}", "[": "]", "(": ")", "<": ">"}

# Reading may go over text again, through macros and unclosed groups. It may do so this much, in characters.
_FREE_WORK = 1_000_000
_WORK_A_CHARACTER = 5
_WORK_AN_EXPANSION = 50


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", text) if "%" in text else text


class Argument(NamedTuple):
    """The text of an argument, with its comments, and where that begins."""

    text: str
    place: Place


@dataclass
class Frame:
    """A file that is being read, or what a macro in it expands to."""

    file: SourceFile
    text: str
    folder: Path  # Where \import has the files that it includes looked for.
    is_package: bool = False
    macro: str = ""
    called_at: int = 0  # The macro's position in the file.
    position: int = 0

    def place(self, position: int) -> Place:
        return self.file.place(self.called_at if self.macro else position)


class TexInput:
    """The text that is yet to be read: a stack of files and macro expansions, of which the top one comes first."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self._allowance = _FREE_WORK

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def place(self) -> Place:
        return self.frame.place(max(self.frame.position - 1, 0))

    @property
    def files(self) -> list[Path]:
        """The files that are being read, the outermost first."""
        return [frame.file.path for frame in self.frames if not frame.macro]

    def charge(self, characters: int) -> None:
        """Count work against the allowance, which keeps the time in proportion to the manuscript's size."""
        self._allowance -= characters
        if self._allowance < 0:
            raise OffprintError(f"{self.place}: macros expand without end here, or very many groups are never closed")

    def push_file(self, file: SourceFile, folder: Path, is_package: bool = False) -> None:
        self._allowance += _WORK_A_CHARACTER * len(file.text)
        self.frames.append(Frame(file, file.text, folder, is_package))

    def push_expansion(self, macro: str, text: str) -> None:
        self.charge(len(text) + _WORK_AN_EXPANSION * len(self.frames))
        outer = self.frame
        called_at = outer.called_at if outer.macro else max(outer.position - 1, 0)
        self.frames.append(Frame(outer.file, text, outer.folder, outer.is_package, macro, called_at))

    def is_expanding(self, macro: str) -> bool:
        return any(frame.macro == macro for frame in self.frames)

    def next_command(self) -> str:
        """The name of the next command outside comments; empty at the end of the manuscript."""
        while self.frames:
            frame = self.frame
            for found in _COMMAND.finditer(frame.text, frame.position):
                if found[1]:
                    frame.position = found.end()
                    return found[1]
            self.frames.pop()
        return ""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over what the pattern matches right here, if it does."""
        found = pattern.match(self.frame.text, self.frame.position)
        if found:
            self.frame.position = found.end()
        return found

    def skip_past(self, ending: str) -> str:
        """Pass over the text up to and with `ending`, or else to the end of the file. Returns that before it."""
        frame = self.frame
        start, end = frame.position, frame.text.find(ending, frame.position)
        frame.position = len(frame.text) if end < 0 else end + len(ending)
        return frame.text[start : frame.position].removesuffix(ending)

    def peek(self) -> str:
        """The next character after spaces and comments. A macro that ends in a command leaves it what follows."""
        self.take(_SPACE)
        while self.frame.macro and self.frame.position == len(self.frame.text):
            self.frames.pop()
            self.take(_SPACE)
        return self.frame.text[self.frame.position : self.frame.position + 1]

    def takes(self, character: str) -> bool:
        """Pass over this character, such as the star of a command, if it comes next."""
        is_next = self.peek() == character
        if is_next:
            self.frame.position += 1
        return is_next

    def group(self, opener: str = "{") -> Argument | None:
        """The argument in these delimiters, if one comes next and is closed. Only braces may hold an empty line."""
        if self.peek() != opener:
            return None
        frame, start = self.frame, self.frame.position + 1
        depth, reached = 0, len(frame.text)
        for found in _DELIMITER.finditer(frame.text, start):
            if depth == 0 and found[0] == _CLOSERS[opener]:
                frame.position = found.end()
                return Argument(frame.text[start : found.start()], frame.place(start))
            depth += {"{": 1, "}": -1}.get(found[0], 0)
            if depth < 0 or (opener != "{" and found[0].isspace()):
                reached = found.end()
                break
        self.charge(reached - start)
        return None

    def skip_options(self, openers: str = "[") -> None:
        while (opener := self.peek()) and opener in openers and self.group(opener):
            pass

    def argument(self) -> str | None:
        """The text of a group in braces, or else one token, without comments."""
        if group := self.group():
            return without_comments(group.text)
        token = self.take(_TOKEN)
        return token[0] if token else None
