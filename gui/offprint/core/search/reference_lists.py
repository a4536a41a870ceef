"""Split a pasted list into its references: one a line, numbered, bulleted, or in paragraphs."""

import re

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.search.references import CITATION_KEY, YEAR, identifiers_in

_NUMBER = re.compile(r"(?:\[([0-9]{1,4})\]|\(([0-9]{1,3})\)\s|([0-9]{1,3})[.)](?![0-9]))\s*")
_LABEL = re.compile(r"\[[A-Za-z][A-Za-z+-]{1,12} ?[0-9]{2,4}[a-z]?\]\s+")  # As in [KW17].
_BULLET = re.compile(r"(?:[-*+]\s+|[•▪◦‣]\s*)(?:\[[ xX]\]\s+)?")
_HEADING = re.compile(
    r"#{1,6}\s.*|[-=*_|:\s]+|(?:[0-9]+\.?\s+)?(?:references|bibliography|works cited|reading list):?", re.I
)
_LINK_TARGET = re.compile(r"\]\([^\s()]*\)|https?://\S+")
_LINE_END = re.compile(r"(?:[0-9)\]]|[0-9a-z)\]]\.)[\s.]*$")
_SENTENCE_START = re.compile(r"[\"“*\[]*[^\W\d_a-z]|(?:van|von|de|di|da|del|le) ")
_CARRIES_ON = re.compile(r"(?:In|Proc|Proceedings|Advances|Springer|ACM|IEEE|PMLR|URL|DOI|Curran|Association|ISBN)\b")


def split_references(text: str) -> list[str]:
    """The references in a text, each without its number or bullet. Headings are left out."""
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").splitlines()]
    lines = ["" if _HEADING.fullmatch(line.strip()) else line for line in lines]
    entries = _marked_entries(lines) or _unmarked_entries(lines)
    if len(entries) > limits.RESOLVED_REFERENCES:
        raise OffprintError(f"A list may have at most {limits.RESOLVED_REFERENCES:,} references.")
    return [_joined(entry) for entry in entries]


def is_reference_list(text: str) -> bool:
    """Whether pasted text holds several references, and not one that runs over several lines."""
    return len(split_references(text[: 2 * limits.REFERENCE_CHARACTERS])) > 1


def _joined(lines: list[str]) -> str:
    """The lines as one. A link or DOI that was broken at the end of a line is mended."""
    pieces = []
    for line in map(str.strip, lines):
        last_word = line.rpartition(" ")[2]
        is_broken_link = re.search(r"https?:|\b10\.[0-9]{4}", last_word) and last_word[-1] in "/-_:"
        pieces.append(line if is_broken_link else f"{line} ")
    return "".join(pieces).strip()


def _marked_entries(lines: list[str]) -> list[list[str]]:
    """The entries of a list whose items begin with numbers, labels or bullets; none if it is no such list."""
    filled = [line for line in lines if line]
    marks = [mark for line in filled if (mark := _mark_of(line))]
    if not marks or (len(marks) < 2 and not _mark_of(filled[0])):
        return []
    top_mark = next(mark for mark in (_NUMBER, _LABEL, _BULLET) if mark is marks[0])
    entries: list[list[str]] = []
    is_open = False  # Whether a line without a mark carries the last entry on.
    number, indent = 0, 0
    for line in lines:
        text = line.lstrip()
        depth = len(line) - len(text)
        mark = _mark_of(line)
        found = mark.match(text) if mark else None
        if found and mark is _NUMBER:
            stated = int(next(filter(None, found.groups())))
            # A line of a PDF may begin with a volume or page, which does not follow the last number.
            if is_open and top_mark is _NUMBER and text[0] != "[" and stated not in (1, number, number + 1):
                found = None if _is_dated(text) is False or not _is_dated(" ".join(entries[-1])) else found
            number = stated if found else number
        if found and text[found.end() :]:
            text = text[found.end() :]
            is_detail = bool(entries) and depth > indent + 1 and not _is_group(entries[-1])
            if not is_detail:
                if entries and depth > indent + 1:
                    entries.pop()
                entries.append([])
                indent = depth
            entries[-1].append(f". {text}" if is_detail else text)
            is_open = True
        elif not text:
            is_open = False
        elif is_open or (entries and depth > indent):
            entries[-1].append(text)
        elif _is_dated(text):
            entries.append([text])
            is_open = True
    return entries


def _mark_of(line: str) -> re.Pattern[str] | None:
    return next((mark for mark in (_NUMBER, _LABEL, _BULLET) if mark.match(line.lstrip())), None)


def _is_group(entry: list[str]) -> bool:
    """Whether an item is only the name of a topic, with references indented under it."""
    return len(entry) == 1 and len(entry[0].split()) <= 4 and not _is_dated(entry[0]) and "**" not in entry[0]


def _is_dated(text: str) -> bool:
    """Whether the text has a year or an identifier, as nearly every whole reference does."""
    stated = identifiers_in(text[: limits.REFERENCE_CHARACTERS])
    has_year = any(YEAR.fullmatch(number) for number in re.findall("[0-9]+", text))
    return has_year or bool(stated.doi or stated.arxiv or stated.key)


def _unmarked_entries(lines: list[str]) -> list[list[str]]:
    """The entries of a list without marks. A blank line always ends one."""
    paragraphs: list[list[str]] = [[]]
    for line in lines:
        if line:
            paragraphs[-1].append(line)
        elif paragraphs[-1]:
            paragraphs.append([])
    entries = []
    for paragraph in filter(None, paragraphs):
        entries += [[line] for line in paragraph] if _is_one_a_line(paragraph) else _wrapped_entries(paragraph)
    return entries


def _is_one_a_line(lines: list[str]) -> bool:
    """Whether the lines are references, titles or identifiers by themselves, and not wrapped."""
    whole = sum(_is_whole_reference(line.strip()) for line in lines)
    if len(lines) > 1 and whole >= 0.75 * len(lines):
        return True
    are_titles = not any(_is_dated(line) or line.endswith((",", "-", " and")) for line in lines[-1:])
    return are_titles and len(lines) > 1 and not any(map(_is_dated, lines)) and not any(map(_runs_on, lines, lines[1:]))


def _is_whole_reference(line: str) -> bool:
    if " " not in line:
        return _is_dated(line) or bool(CITATION_KEY.fullmatch(line))
    return (
        _is_dated(line) and len(line.split()) >= 3 and not _CARRIES_ON.match(line) and not line.endswith(("-", " and"))
    )


def _runs_on(line: str, following: str) -> bool:
    return line.endswith((",", "-", ":", " and")) or (line[:1].isupper() and following[:1].islower())


def _wrapped_entries(lines: list[str]) -> list[list[str]]:
    """The references in lines that were wrapped, as in a PDF: by hanging indents, or by where each seems to end."""
    if not lines[0][0].isspace() and any(line[0].isspace() for line in lines):
        starts = [place for place, line in enumerate(lines) if not line[0].isspace()]
    else:
        starts = [0]
        is_dated = False
        for place in range(1, len(lines)):
            is_dated = is_dated or _is_dated(lines[place - 1])
            if is_dated and _ends_reference(lines[place - 1]) and _begins_reference(lines[place : place + 4]):
                starts.append(place)
                is_dated = False
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]


def _ends_reference(line: str) -> bool:
    """Whether a reference can end with this line. One that ends in the year after its authors goes on."""
    is_year_after_people = re.search(r"(?:[A-Z]\.|al\.),? \(?[0-9]{4}[a-f]?\)?\.?$", line)
    return bool(_LINE_END.search(line) or _LINK_TARGET.search(line[-200:])) and not is_year_after_people


def _begins_reference(lines: list[str]) -> bool:
    """Whether a reference can begin with the first of these lines: with names or a title, and a date to follow."""
    first = lines[0].strip()
    if not _SENTENCE_START.match(first) or _CARRIES_ON.match(first):
        return False
    for line in lines:
        if _is_dated(line):
            return len(first.split()) > 3
        if (
            _CARRIES_ON.match(line.strip())
            and line is lines[1 % len(lines)]
            and first.endswith(".")
            and "," not in first
        ):
            return False
    return bool(re.match(r"(?:[^,.]{2,30}, |[A-Z]\. )", first))
