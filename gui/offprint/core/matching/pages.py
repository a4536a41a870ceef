"""Compare the pages that an entry gives with those of a record."""

import re

from offprint.core.records.text import words

_PAGES = re.compile(r"(?:\w+:)?(\w+)(?:-(?:\w+:)?(\w+))?")


def agree(typed: str, right: str) -> bool:
    """`48`, `48:1-48:27` and `1-27` all agree, as do `123-45` and `123-145`. dblp often has only a first page."""
    one, other = _PAGES.fullmatch(typed.lower()), _PAGES.fullmatch(right.lower())
    if not one or not other:
        return words(typed) == words(right)
    if typed.startswith(f"{right}:") or right.startswith(f"{typed}:"):
        return True
    if one[1] == "1" and one[2] and not other[2]:  # The record has the article's number.
        return True
    return one[1] == other[1] and (not one[2] or not other[2] or other[2].endswith(one[2]))


def count(pages: str) -> int | None:
    """How many pages a range has; None for anything but a range of numbers."""
    found = _PAGES.fullmatch(pages)
    if not found or not found[2] or not (found[1] + found[2]).isdecimal() or len(pages) > 30:
        return None
    first, last = found[1], found[2]
    return int(first[: -len(last)] + last) - int(first) + 1


def caution(typed: str, right: str) -> str:
    """Why pages that do not agree with the record's may yet be right; empty if they are surely wrong."""
    if not re.search("[1-9]", typed):
        return ""
    length, right_length = count(typed), count(right)
    if length is None or right_length is None:
        return "One of the two may be the article's number."
    if _first(typed) != _first(right) and (abs(length - right_length) <= 1 or _first(right) == "1"):
        return "Another edition may number the pages as you do."
    return ""


def _first(page_range: str) -> str:
    return page_range.partition("-")[0].rpartition(":")[2]
