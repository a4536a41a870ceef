"""Split the lines of a reference section by their labels, their hanging indent, or the gaps between them."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from offprint.core.formats.pdf.lines import Line, pitch

DATED = re.compile(r"(?<![0-9.])(?:1[6-9]|20)[0-9]{2}(?![0-9])|https?:|www\.|\bn\. ?d\.|arXiv")

_LABELS = [
    re.compile(r"\[([^\[\]]{1,60})\] ?"),
    re.compile(r"\(?([0-9]{1,4})[.)](?: |(?=[^\W\d])|$)"),
    re.compile(r"([0-9]{1,4}) (?=\D)"),
    re.compile(r"[•▪◦] ?()"),
]
CAPTION = re.compile(r"(?i:fig(?:ure|\.)|table|algorithm|listing) ?(?:[A-Z]?\.?[0-9]+|[IVX]+)(?:[.:| ]|$)")
_MEASUREMENT = re.compile(r" [0-9]{1,3}(?:\.[0-9]+)?%?$")
_LONGEST_CAPTION = 20  # Lines.
_WIDEST_SKIP = 100  # Between the numbers of two references in a row.
_LONGEST_USUAL = 25  # Lines of a reference. Beyond that, what passed for a label was none.
_NAMES = re.compile(r"(?!In )\w[\w.'’-]*(?: +[A-Z][\w.'’-]*){0,3}(?:,| +and) +[A-Z]")
_ALIGNED = 2.5  # Points. Letters may protrude into the margin.


class Entry(NamedTuple):
    """The lines of one reference, the first without its label."""

    label: str
    lines: list[Line]
    is_unread: bool = False


def entries_of(lines: list[Line]) -> list[Entry]:
    """The references among the lines of a section. There are none if the section proves to be something else."""
    if not lines:
        return []
    size = median(line.size for line in lines[:7])
    step = pitch(line for line in lines[:80] if abs(line.size - size) < 0.5)
    columns = [_text_blocks(column, size, step, lines[0].is_marked) for column in _columns(lines)]
    opening = [line for column in columns for block in column for line in block][:6]
    label = _kind_of_label(opening)
    entries = _labelled(columns, label) if label else []
    if not entries or median(len(entry.lines) for entry in entries) > _LONGEST_USUAL:
        entries = _with_passed_over(_unlabelled(columns, size, step), lines, step)
    return _with_gaps_shown(entries) if _are_references(entries[:10], share=0.3) else []


def _with_gaps_shown(entries: list[Entry]) -> list[Entry]:
    """The entries, and one that says so for each number that the list skips."""
    shown = entries[:1]
    for before, entry in pairwise(entries):
        if before.label.isdecimal() and entry.label.isdecimal() and int(entry.label) - int(before.label) < _WIDEST_SKIP:
            for number in range(int(before.label) + 1, int(entry.label)):
                notice = before.lines[-1]._replace(text=f"(Reference {number} could not be read from the PDF.)")
                shown.append(Entry(str(number), [notice], is_unread=True))
        shown.append(entry)
    return shown


def _with_passed_over(entries: list[Entry], lines: list[Line], step: float) -> list[Entry]:
    """The entries of a list without labels, and an unread one for other text there that has people and a date.

    Such text was taken for a float or for prose, and no skipped number would show that it was a reference.
    """
    places = {id(line): place for place, line in enumerate(lines)}
    taken = {places[id(line)] for entry in entries for line in entry.lines}
    stretches: list[list[Line]] = []
    for place, line in enumerate(lines if entries else ()):
        if place in taken or line.page > entries[-1].lines[-1].page:
            continue
        if place == 0 or place - 1 in taken or not 0 < line.y - lines[place - 1].y < step + 1.5:
            stretches.append([])
        stretches[-1].append(line)
    unread = [Entry("", text, is_unread=True) for text in stretches if _NAMES.match(text[0].text) and _has_date(text)]
    return sorted(entries + unread, key=lambda entry: places[id(entry.lines[0])])


def _kind_of_label(opening: list[Line]) -> re.Pattern[str] | None:
    """How a list with these first lines is labelled. After a remark, which has no date, it must count from one."""
    for place, line in enumerate(opening):
        for label in _LABELS:
            if (found := label.match(line.text)) and (place == 0 or found[1] == "1"):
                return label
        if _has_date([line]):
            break
    return None


def _columns(lines: list[Line]) -> list[list[Line]]:
    columns = [lines[:1]]
    for before, line in pairwise(lines):
        if line.page != before.page or line.y < before.y - line.size / 2:
            columns.append([])
        columns[-1].append(line)
    return columns


def _text_blocks(column: list[Line], size: float, step: float, has_raised_labels: bool) -> list[list[Line]]:
    """The groups of closely set lines in a column, without captions, tables, footnotes and text of another size."""
    blocks = [column[:1]]
    for before, line in pairwise(column):
        if (
            line.y - before.y > step + 1.5
            or before.size > line.size + 2.5
            or (line.is_marked and line.size < before.size - 0.5)
        ):
            blocks.append([])
        blocks[-1].append(line)
    kept = []
    for block in blocks:
        is_link = " " not in block[0].text and 0.75 * size < block[0].size < size  # Links may be set smaller.
        has_size = is_link or 3 * sum(abs(line.size - size) < 0.6 for line in block) >= min(len(block), 6)
        rows = [line for line in block if line.gaps and (_MEASUREMENT.search(line.text) or len(block) > 2)]
        is_table = 2 * len(rows) > len(block) and not any(DATED.search(line.text) for line in block if not line.gaps)
        is_footnote = block[0].is_marked and not has_raised_labels
        has_labels = sum(bool(_LABELS[0].match(line.text) or _LABELS[1].match(line.text)) for line in block) > 1
        is_float = is_table or is_footnote or (CAPTION.match(block[0].text) and len(block) < _LONGEST_CAPTION)
        if has_size and (not is_float or (has_labels and _has_date(block))):
            kept.append(block)
    return kept


def _has_date(lines: Iterable[Line]) -> bool:
    return any(DATED.search(line.text) for line in lines)


def _are_references(entries: list[Entry], share: float) -> bool:
    """Whether that share of the entries have a date or a link, and do not end in the middle of a sentence."""
    whole = sum(_has_date(entry.lines) and not re.search(r" [a-z]+[,-]?$", entry.lines[-1].text) for entry in entries)
    return whole > 0 and whole >= share * len(entries)


def _commonest(places: Iterable[float]) -> float | None:
    counts = Counter(round(place) for place in places)
    return max(counts, key=lambda place: counts[place - 1] + 1.1 * counts[place] + counts[place + 1], default=None)


def _labelled(columns: list[list[list[Line]]], label: re.Pattern[str]) -> list[Entry]:
    """The entries of a list with labels. A block without one belongs to it only if it carries a reference on."""
    entries: list[Entry] = []
    for column in columns:
        lines = [line for block in column for line in block]
        inner = _commonest(b.left for a, b in pairwise(lines) if label.match(a.text) and 4 < b.left - a.left < 90)
        for block in column:
            is_open = bool(entries) and _carries_on(entries[-1], block, inner)
            is_adjacent = block is column[0] or (bool(entries) and _is_next_line(entries[-1].lines[-1], block[0]))
            is_in_list = is_adjacent or _has_date(block)
            for line in block:
                found = label.match(line.text)
                is_inner = inner is not None and line.left > inner - _ALIGNED
                if found and not is_inner and _begins_entry(found, entries, is_open or is_in_list):
                    entries.append(Entry(found[1].strip(), [line._replace(text=line.text[found.end() :])]))
                    is_open = True
                elif is_open:
                    entries[-1].lines.append(line)
                elif line is block[0] and _has_date(block) and _is_among_labels(block, lines, label):
                    entries.append(Entry("", [line]))
                    is_open = True
    return entries


def _is_among_labels(block: list[Line], column: list[Line], label: re.Pattern[str]) -> bool:
    """Whether a block stands among labelled references, and so may be one that lacks its label."""
    labelled = [line.y for line in column if label.match(line.text)]
    return bool(labelled) and labelled[0] < block[0].y < labelled[-1]


def _begins_entry(found: re.Match[str], entries: list[Entry], is_in_list: bool) -> bool:
    """Whether what looks like a label is one, and not a year, a volume or "[Online]" at the start of a line."""
    label = found[1]
    last = next((entry.label for entry in reversed(entries) if entry.label), "")
    if label.isdecimal() and last.isdecimal():
        step = int(label) - int(last)
        return step == 1 or (is_in_list and (found[0].startswith("[") or 1 < step < 4))
    return not entries or (is_in_list and label not in ("Online", "n. d.", "n.d."))


def _is_next_line(last: Line, line: Line) -> bool:
    return line.page == last.page and 0 < line.y - last.y < 3 * last.size


def _carries_on(entry: Entry, block: list[Line], inner: float | None) -> bool:
    """Whether a block is the rest of a reference, after a gap or at the top of a column."""
    last, first = entry.lines[-1], block[0]
    is_next_line = _is_next_line(last, first)
    if inner is not None:
        is_below = first.page == last.page and first.y > last.y and abs(first.left - last.left) < 90
        return abs(first.left - inner) < _ALIGNED and (is_next_line or not is_below)
    if is_next_line:
        return abs(first.left - last.left) < _ALIGNED and not last.text.endswith(".")
    is_unfinished = not last.text.endswith(".") or not _has_date(entry.lines)
    is_ending = bool(re.search(r"[0-9]{4}|/", " ".join(line.text for line in block))) and len(block) < 5
    return (first.y < last.y or first.page > last.page) and (
        is_ending or (is_unfinished and first.page <= last.page + 1)
    )


def _unlabelled(columns: list[list[list[Line]]], size: float, step: float) -> list[Entry]:
    """The entries of a list without labels: by their hanging indent, or else by the gaps between them."""
    opening = [block for column in columns for block in column][:12]
    shifts = [b.left - a.left for block in opening for a, b in pairwise(block[:60])]
    indents = [shift for shift in shifts if _ALIGNED < shift < 5 * size]
    # Long references have few indents. Unlike the indent of a paragraph, theirs lasts for the next line too.
    lasting = sum(shift in indents and abs(following) < _ALIGNED for shift, following in pairwise(shifts))
    indent = _commonest(indents) if 8 * len(indents) > len(shifts) or lasting > 3 else None
    margins: list[float] = []
    entries: list[Entry] = []
    for column in filter(None, columns):
        lines = [line for block in column for line in block]
        margin = _margin(lines, indent or 0, margins, entries)
        found: list[Entry] = []
        carried: list[Line] = []
        for block in column:
            aligned = sum(min(abs(line.left - margin), abs(line.left - margin - (indent or 0))) < 4 for line in block)
            if 2 * aligned < len(block) and not _has_date(block):
                continue
            for place, line in enumerate(block):
                if indent:
                    begins = abs(line.left - margin - indent) > indent / 2 and (
                        place == 0 or line.left < margin + indent
                    )
                else:
                    before = found[-1].lines if found else carried or (entries[-1].lines if entries else [])
                    begins = _begins_flush(before, line, lines, is_after_gap=place == 0, has_gaps=len(opening) > 3)
                if begins or not (entries or found):
                    found.append(Entry("", []))
                (found[-1].lines if found else carried).append(line)
        if entries and (found or len(carried) < 12):
            entries[-1].lines.extend(carried)
        if found:
            margins.append(margin)
        entries += found
    return _without_prose(entries, step)


def _margin(lines: list[Line], indent: float, known: list[float], entries: list[Entry]) -> float:
    """Where references begin in a column."""
    hanging = _commonest(a.left for a, b in pairwise(lines) if indent and abs(b.left - a.left - indent) < _ALIGNED)
    if hanging is not None:
        return hanging
    left = _commonest(line.left for line in lines) or 0
    for margin in known:
        if abs(left - margin) < _ALIGNED or abs(left - margin - indent) < _ALIGNED:
            return margin
    if entries and (len(lines) == 1 or not _has_date(lines[:1]) or not entries[-1].lines[-1].text.endswith(".")):
        return lines[0].left - indent  # The column has only the rest of a reference.
    return left


def _begins_flush(before: list[Line], line: Line, column: list[Line], is_after_gap: bool, has_gaps: bool) -> bool:
    """Whether a line begins a reference, in a list with neither labels nor indents."""
    if not before or (is_after_gap and line is not column[0]):
        return True
    if has_gaps and not is_after_gap:
        return False
    last = before[-1]
    width = max(other.right - other.left for other in (*column, *before))
    is_short = last.right - last.left + (len(line.text.split()[0]) + 1) * line.size * 0.55 < width
    has_ended = _has_date(before) and bool(re.search(r"[.0-9)]$|/\S+$", last.text)) and not line.text[0].islower()
    return has_ended and (is_short or bool(_NAMES.match(line.text)))


def _without_prose(entries: list[Entry], step: float) -> list[Entry]:
    """The entries, without the stretches between wide gaps or ends of columns that hold no references."""
    stretches = [[entry] for entry in entries[:1]]
    for before, entry in pairwise(entries):
        last, first = before.lines[-1], entry.lines[0]
        if first.page != last.page or not 0 < first.y - last.y < 2.6 * step:
            stretches.append([])
        stretches[-1].append(entry)
    kept: list[Entry] = []
    is_in_list = False
    for stretch in stretches:
        texts = [" ".join(line.text for line in entry.lines) for entry in stretch]
        are_undated_ones = len(texts) < 3 and all(
            len(text) < 250 and ". " in text and text[-1] == "." for text in texts
        )
        if are_undated_ones or _are_references(stretch, share=0.4):
            kept += stretch
        elif is_in_list:  # It may begin with the last references.
            kept += takewhile(lambda entry: _are_references([entry], share=1), stretch)
        is_in_list = bool(kept) and kept[-1] is stretch[-1]
    return kept
