"""Turn bytes into text. Every reader of text comes through `decode`."""

import logging
import re
from dataclasses import dataclass

from bs4 import UnicodeDammit
from bs4.dammit import EncodingDetector

_LINE_END = re.compile(r"(?<!\r)\r++\n")  # Each conversion to Windows line ends may add a carriage return.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns, naming no file, of each that is not text.


@dataclass(frozen=True)
class Decoded:
    """Text with its line ends as they were, and the encoding that it was read in."""

    text: str
    encoding: str
    lossy: bool  # Whether some bytes were no characters of that encoding.

    @property
    def remark(self) -> str:
        """What the user should be told; empty for UTF-8."""
        if self.lossy:
            return f"this file was read as {self.encoding.upper()}, but has stray bytes, which are shown as �"
        return "" if self.encoding == "utf-8" else read_as(self.encoding)


def decode(data: bytes, declared: str = "") -> Decoded:
    """`declared` is the encoding that the data names for itself, if any."""
    found = UnicodeDammit(data, user_encodings=["utf-8", declared or "windows-1252"])
    return Decoded(
        found.unicode_markup or "", found.original_encoding or "utf-8", found.contains_replacement_characters
    )


def declared_encoding(data: bytes) -> str:
    """The encoding in an XML declaration. Empty for ASCII and Unicode, which text is read in anyway."""
    declared = EncodingDetector.find_declared_encoding(data) or ""
    return "" if declared.startswith("utf") or declared.endswith("ascii") else declared


def read_as(encoding: str) -> str:
    return f"this file is not UTF-8; it was read as {encoding.upper()}"


def with_line_feeds(text: str) -> str:
    """The text with a line feed for every kind of line end."""
    return _LINE_END.sub("\n", text).replace("\r", "\n") if "\r" in text else text


def plain_lines(text: str) -> str:
    """The text with line feeds, and without a terminal's colours, inner byte order marks or Windows' final Ctrl+Z."""
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    return with_line_feeds(text).replace("\n\ufeff", "\n").removesuffix("\x1a")


def text_of(data: bytes) -> str:
    """The decoded text, with every line ending in a line feed."""
    return plain_lines(decode(data).text)
