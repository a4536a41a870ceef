"""Find the words of a typed title whose case a style may change, and protect its acronyms."""

import re
from collections.abc import Iterator

from offprint.core.formats.latex.reader import to_text
from offprint.core.formats.latex.writer import has_fixed_capitals

_ACCENT = r"""\\(?:["'`^~=.]\w|["'`^~=.cvuHkr]\{\\?\w\})"""
_TOKEN = re.compile(rf"(?P<word>(?:[^\W_]|{_ACCENT}|\{{{_ACCENT}\}})++)|\$[^$]*+\$|\\\(.*?\\\)|\\[A-Za-z]++|\\.|[{{}}]")


def unprotected_words(typed_latex: str) -> Iterator[re.Match[str]]:
    """The words outside braces, formulas and the names of commands."""
    depth = 0
    for token in _TOKEN.finditer(typed_latex):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token["word"] and not depth:
            yield token


def with_acronyms_braced(typed_latex: str) -> str:
    """A title with braces around words such as `AI` and `GPUs`, unless all of it is in capitals."""
    if to_text(typed_latex).isupper():
        return typed_latex
    text = typed_latex
    for word in reversed(list(unprotected_words(typed_latex))):
        if word[0].isalnum() and word[0] != "A" and has_fixed_capitals(word[0]):
            text = f"{text[: word.start()]}{{{word[0]}}}{text[word.end() :]}"
    return text
