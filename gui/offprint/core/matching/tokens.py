"""The words of a title, name or reference, as the finder compares them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii

from offprint.core.formats.text.rich_text import without_entities

_TOKEN = re.compile(r"[A-Za-z0-9]+(?:\+\+|[+#](?![A-Za-z0-9]))?|&")


class Token(NamedTuple):
    """A word of a text."""

    text: str  # In lower-case ASCII, with a sign that ends it, as in `c++`.
    written: str  # With its capitals.
    before: str  # What stands between it and the previous word.


def without_loose_accents(text: str) -> str:
    """A PDF may set an accent apart from its letter."""
    return re.sub(r"\s?[´¨ˆ˜`¸˘ˇ]", "", text)


def _in_ascii(text: str) -> str:
    if text.isascii() and "&" not in text and "`" not in text:  # As most texts are.
        return text
    return anyascii(without_loose_accents(without_entities(text)))


def tokens(text: str) -> list[Token]:
    """The words of a text. An ampersand is the word "and"."""
    plain = _in_ascii(text)
    found = []
    end = 0
    for match in _TOKEN.finditer(plain):
        found.append(Token("and" if match[0] == "&" else match[0].lower(), match[0], plain[end : match.start()]))
        end = match.end()
    return found


def texts(text: str) -> list[str]:
    """The `text` of each of a text's tokens."""
    return ["and" if word == "&" else word for word in _TOKEN.findall(_in_ascii(text).lower())]


def squeezed(words: Sequence[Token]) -> str:
    """The words without what stands between them, which is the same however they were hyphenated."""
    return "".join(token.text for token in words)
