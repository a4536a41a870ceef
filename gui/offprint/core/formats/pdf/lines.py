"""The lines of a page's body, without line numbers, running heads and page numbers."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from offprint.core.formats.pdf.glyphs import Run

_NUMBER = re.compile(r"[0-9]{1,5}")
_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:page )?(?:[0-9]{1,5}(?: ?(?::|/|of) ?[0-9]{1,4})?|[ivx]{1,6})[-– ]*")
_LABEL = re.compile(r"\[.*\]|\(?[0-9]{1,4}[.)]?")
_ALIGNED = 2.0  # Points.


class Line(NamedTuple):
    """A line of one column. Measures are in points, and `y` grows downwards."""

    text: str  # With two spaces for a wide gap, such as follows the letter of a heading.
    left: float
    right: float
    y: float
    size: float
    page: int
    is_marked: bool  # Whether it begins with a raised mark, as a footnote does.
    gaps: int  # How many gaps wider than two ems it has, as the row of a table does.


def body_lines(runs: list[Run], neighbours: Sequence[list[Run]], page: int) -> list[Line]:
    """The lines of a page in the order in which they are drawn, which is column by column.

    The neighbouring pages show what is repeated in the margins.
    """
    rulers = [number for near in (runs, *neighbours) for number in _line_numbers(near)]
    size = median([run.size for run in runs if not run.text.isdigit()] or [0])
    runs = [run for run in runs if not _is_line_number(run, rulers, size)]
    repeated = [run for near in neighbours for run in near]
    for is_foot in (False, True):
        margin = _outermost(runs, is_foot)
        if any(_is_page_number(run, margin) for run in margin) or any(_recurs(run, repeated) for run in margin):
            runs = [run for run in runs if run not in margin]
    return _lines(runs, page)


def pitch(lines: Iterable[Run | Line]) -> float:
    """The usual distance between the baselines within a paragraph."""
    steps = sorted(b.y - a.y for a, b in pairwise(lines) if 0.9 * a.size < b.y - a.y < 3 * a.size)
    return steps[len(steps) // 4] if steps else 12.0


def _is_stacked(run: Run, other: Run) -> bool:
    is_aligned = abs(run.left - other.left) < _ALIGNED or abs(run.right - other.right) < _ALIGNED
    return is_aligned and abs(run.size - other.size) < 0.5


def _is_line_number(run: Run, rulers: list[Run], text_size: float) -> bool:
    """Whether a run is a number in a stack of line numbers, or one like them that has strayed to another margin."""
    if not _NUMBER.fullmatch(run.text):
        return False
    alike = [int(number.text) for number in rulers if abs(number.size - run.size) < 0.2 and run.size < 0.85 * text_size]
    is_stray = bool(alike) and max(min(alike) - 5, 10) <= int(run.text) <= max(alike) + 5
    return is_stray or any(_is_stacked(run, number) for number in rulers)


def _line_numbers(runs: list[Run]) -> list[Run]:
    """A number from each stack that counts the page's lines. Labels, which count references, are further apart."""
    numbers = [run for run in runs if _NUMBER.fullmatch(run.text)]
    words = [run for run in runs if not _NUMBER.fullmatch(run.text)]
    found = []
    while numbers:
        stack = sorted((run for run in numbers if _is_stacked(run, numbers[0])), key=lambda run: run.y)
        numbers = [run for run in numbers if not _is_stacked(run, numbers[0])]
        steps = [(b.y - a.y) / step for a, b in pairwise(stack) if 0 < (step := int(b.text) - int(a.text)) <= 10]
        if len(steps) < max(2, 0.7 * (len(stack) - 1)):
            continue
        beside = [run for run in words if run.left - _ALIGNED < stack[-1].left < run.right]
        is_ruler = len(stack) > 35 or median(steps) < 1.5 * pitch(words)
        if is_ruler and (len(stack) > 10 or len(beside) < len(stack)):
            found += [stack[0], stack[-1]]
    return found


def _outermost(runs: list[Run], is_foot: bool) -> list[Run]:
    """The first or last rows of a page, up to three, if a gap sets them apart from the rest."""
    ordered = sorted(runs, key=lambda run: run.y, reverse=is_foot)
    step = pitch(runs)
    for place, (run, following) in enumerate(pairwise(ordered), 1):
        if abs(run.y - ordered[0].y) > 2.5 * run.size:
            break
        if abs(following.y - run.y) > min(1.4 * step, 2 * run.size):
            return ordered[:place]
    return []


def _is_page_number(run: Run, row: list[Run]) -> bool:
    """Whether a run is a number that stands by itself, unlike that of a heading or a reference."""
    is_alone = all(other is run or max(other.left - run.right, run.left - other.right) > 2 * run.size for other in row)
    return is_alone and bool(_PAGE_NUMBER.fullmatch(run.text))


def _recurs(run: Run, others: list[Run]) -> bool:
    words = _NUMBER.sub("", run.text)
    is_telling = len(words) > 3 and not (len(words) < 30 and run.text.endswith(".") and words != run.text)
    return is_telling and any(abs(run.y - o.y) < _ALIGNED and _NUMBER.sub("", o.text) == words for o in others)


def _lines(runs: list[Run], page: int) -> list[Line]:
    lines: list[Line] = []
    for run in filter(lambda run: run.text, runs):
        last = lines[-1] if lines else None
        if last and abs(run.y - last.y) < 0.6 * max(run.size, last.size) and run.left > last.left:
            is_marked = last.is_marked or (len(last.text) < 4 and last.y < run.y - run.size / 5)
            gaps = last.gaps + (run.left - last.right > 2 * run.size and not _LABEL.fullmatch(last.text))
            is_wide = run.left - last.right > 0.7 * run.size
            y, size = (run.y, run.size) if run.size > last.size else (last.y, last.size)
            lines[-1] = Line(
                last.text + " " * (1 + is_wide) + run.text, last.left, run.right, y, size, page, is_marked, gaps
            )
        else:
            lines.append(Line(run.text, run.left, run.right, run.y, run.size, page, run.is_marked, 0))
    return lines
