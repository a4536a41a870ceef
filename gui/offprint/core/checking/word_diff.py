"""Compare two texts word by word."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_WORD_OR_MARK = re.compile(r"\w+|\s+|.")


class Span(NamedTuple):
    """A stretch of a text, and whether the other text lacks it."""

    text: str
    changed: bool


class WordDiff(NamedTuple):
    """Each of two texts in spans, which join to give that text."""

    old: list[Span]
    new: list[Span]


def word_diff(old: str, new: str) -> WordDiff:
    old_words, new_words = _WORD_OR_MARK.findall(old), _WORD_OR_MARK.findall(new)
    diff = WordDiff([], [])
    for step in Levenshtein.opcodes(old_words, new_words):
        _extend(diff.old, "".join(old_words[step.src_start : step.src_end]), step.tag != "equal")
        _extend(diff.new, "".join(new_words[step.dest_start : step.dest_end]), step.tag != "equal")
    return diff


def _extend(spans: list[Span], text: str, changed: bool) -> None:
    if text and spans and spans[-1].changed == changed:
        spans[-1] = Span(spans[-1].text + text, changed)
    elif text:
        spans.append(Span(text, changed))
