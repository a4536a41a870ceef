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


def tokens(text: str) -> list[Token]:
    """The words of a text. An ampersand is the word "and"."""
    plain = anyascii(without_loose_accents(without_entities(text)))
    found = []
    end = 0
    for match in _TOKEN.finditer(plain):
        found.append(Token("and" if match[0] == "&" else match[0].lower(), match[0], plain[end : match.start()]))
        end = match.end()
    return found


def texts(text: str) -> list[str]:
    if text.isascii() and text.isalpha():  # As most parts of names are.
        return [text.lower()]
    return [token.text for token in tokens(text)]


def squeezed(words: Sequence[Token]) -> str:
    """The words without what stands between them, which is the same however they were hyphenated."""
    return "".join(token.text for token in words)
