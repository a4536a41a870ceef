"""Remove what comes along when a list is copied from a PDF: line numbers, page numbers and running heads."""

import re
from collections import Counter
from itertools import pairwise

from offprint.core.matching.references import YEAR

_LINE_NUMBERS = [re.compile(r"^\s*([0-9]{1,5})(?:\s|$)"), re.compile(r"(?:^| )([0-9]{1,5})$")]
_PAGE_NUMBER = re.compile(r"(?i)(?:[-–] )?(?:page )?[0-9]{1,4}(?: of [0-9]{1,4})?(?: [-–])?")
_RUNNING_HEAD = re.compile(r"(?i)under review|published (?:as|in)|preprint|manuscript|anonymous|.*et al\.$")


def without_line_numbers(lines: list[str]) -> list[str]:
    """The lines without the numbers of a review copy, which count up in either margin."""
    for margin in _LINE_NUMBERS:
        found = {place: number for place, line in enumerate(lines) if (number := margin.search(line))}
        counted = set()
        for (before, first), (place, second) in pairwise(found.items()):
            if int(second[1]) == int(first[1]) + 1:
                counted |= {before, place}
        are_years = len(counted) < 8 and all(YEAR.fullmatch(found[place][1]) for place in counted)
        are_labels = any(found[place][0] == "1\t" for place in counted)
        if are_years or are_labels or len(counted) <= 0.4 * sum(map(bool, lines)):
            continue
        if all(lines[place].strip().isdigit() for place in counted):  # Each was copied onto a line of its own.
            lines = [line for place, line in enumerate(lines) if place not in counted]
        else:
            lines = [margin.sub("", line, count=1) if place in counted else line for place, line in enumerate(lines)]
    return lines


def page_breaks(lines: list[str]) -> list[range]:
    """The places of each page number, with the blank lines and the running head around it."""
    repeats = Counter(lines)

    def is_furniture(place: int) -> bool:
        line = lines[place].strip()
        if not line or _PAGE_NUMBER.fullmatch(line):
            return True
        following = next(filter(None, lines[place + 1 : place + 4]), "")
        is_apart = place > 0 and not lines[place - 1] and not any(lines[place + 1 : place + 2])
        interrupts = is_apart and place > number and line[0].isupper() and following[:1].islower()
        is_repeated = repeats[lines[place]] > 1 and line[0].isupper()
        return bool(_RUNNING_HEAD.match(line) and (is_apart or place > number)) or (
            not line.endswith(".") and (interrupts or is_repeated)
        )

    breaks: list[range] = []
    for number, line in enumerate(lines):
        done = breaks[-1].stop if breaks else 0
        if number >= done and _PAGE_NUMBER.fullmatch(line.strip()) and not YEAR.fullmatch(line.strip()):
            start, end = number, number + 1
            while start > done and is_furniture(start - 1):
                start -= 1
            while end < len(lines) and is_furniture(end):
                end += 1
            breaks.append(range(start, end))
    return breaks
