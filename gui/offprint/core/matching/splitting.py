"""Split a pasted list into its references: one a line, numbered, bulleted, in a table, or in paragraphs."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby, islice, pairwise, takewhile
from typing import TypeVar

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.bibtex import bbl
from offprint.core.formats.text import printed_references as printed
from offprint.core.matching.key_shapes import is_citation_key
from offprint.core.matching.page_furniture import page_breaks, without_line_numbers
from offprint.core.matching.references import YEAR, identifiers_in, without_links

_MARK = re.compile(
    r"\[[0-9]{1,4}\](?!\()\s*"
    r"|\(?(?P<number>[0-9]{1,3})(?:[.)](?:\s+|(?=[^\W\d]))|\t)"
    r"|\[[A-Za-z][A-Za-z+-]{1,12} ?[0-9]{2,4}[a-z]?\]\s+"  # As in [KW17].
    r"|(?:[-*+]\s+|[•▪◦‣]\s*)(?:\[[ xX]\]\s+)?"
    r"|\|\s*(?=.*\|$)"  # A row of a table.
)
_HEADING = re.compile(
    r"#{1,6}\s.*|[-=*_|:\s]+|(?:[0-9]+\.?\s+)?(?:references|bibliography|works cited|literature|reading list):?"
    r"|\\(?:begin|end)\{thebibliography\}.*"
    r"|(?:[-*+]|[0-9]+\.) \[[^\]]*\]\(#.*",  # A line of a table of contents.
    re.IGNORECASE,
)
_UNDERLINE = re.compile(r"={3,}|\|?\s?:?-{2,}:?\s?\|[-|: ]*")  # Under a heading, or under the head of a table.
_FAMILY = r"(?:(?:van|von|de[lnr]?|d[aiu]|le) ){0,2}[^\W\d_a-z][\w'’-]*"
_NAME_STYLES = [  # The ways in which a reference may begin, the most telling first.
    re.compile(rf"(?:[A-Z]\.[ -]?){{1,4}}{_FAMILY}"),  # T. N. Kipf
    re.compile(rf"(?:{_FAMILY} )?{_FAMILY}, [A-Z]{{1,3}}[.,]"),  # Kipf, T. N.
    re.compile(rf"(?:{_FAMILY} )?{_FAMILY} [A-Z]{{1,3}}[.,]"),  # Kipf TN,
    re.compile(rf"{_FAMILY}, {_FAMILY}[ ,.]"),  # Kipf, Thomas
    re.compile(
        rf"{_FAMILY}(?:\.? {_FAMILY}){{0,3}}(?: et al| and {_FAMILY}\.? {_FAMILY}[ .]|, {_FAMILY}\.? {_FAMILY})"
    ),
    re.compile(rf"{_FAMILY}(?:\.? {_FAMILY}){{1,3}}[.,] (?!https?:|doi)\S+ "),  # Thomas N. Kipf. Title
]
_NAMES = re.compile("|".join(style.pattern for style in _NAME_STYLES))
_CARRIES_ON = re.compile(
    r"(?:In|Proc|Proceedings|Advances|Journal|Springer|ACM|IEEE|PMLR|URL|DOI|Curran|Association|ISBN|Available)\b"
    r"|(?:Retrieved|Accessed|Lecture Notes|(?:\w+ ){1,3}Press)\b"
)
_ENDS_IN_YEAR_OF_PEOPLE = re.compile(r"(?:[A-Z]\.|al\.),? \(?[0-9]{4}[a-f]?\)?\.?$|^[^0-9]*[a-z]\. [0-9]{4}[a-f]?\.$")
_PEOPLE_THEN_YEAR = re.compile(
    rf"(?:(?:{_FAMILY}|and|&|et al|[—–_-]+)[.,]{{0,2}}+ ){{1,60}}(?P<bracket>\(?)[0-9]{{4}}[a-f]?(?:\)[.:]?|\.) \S+ \S"
)
_YEAR_AT_END = re.compile(rf"(?<![0-9–-]){YEAR.pattern}\)?\.?$")
_OPEN_END = re.compile(r"(?:[,:;&-]|\b(?:and|of|the|in|for|on|with|a|an|to|pp\.|vol\.|pages))$", re.IGNORECASE)
_ENDS_IN_INITIAL = re.compile(r"(?<![^ -])[A-Z]\.$")
_ENDS_IN_LINK = re.compile(r"(?:https?://|\b10\.[0-9]+/)\S+$")
_NAME_OF_SYSTEM = re.compile(r"(?!doi|arXiv|url)[a-z]\w+: [A-Z]")  # A title such as "word2vec: Explained".
_NO_YEAR = re.compile(r"(?i)\b(?:n\. ?d\.|in press\b|to appear\b|forthcoming\b|under review\b)|https?://")
_LONGEST_WRAPPED = 130  # Characters in a line that was wrapped.
_LINES_A_STRAY_DASH = 8  # Dashes that begin more lines than one in this many are bullets.
_SHORT_HEADING = 4  # Words.
_MOST_LINES = 12  # Of a reference that is looked up to see whether it is one.

Item = TypeVar("Item")
IsPaper = Callable[[str], bool]


def references_in(text: str, is_paper: IsPaper | None = None) -> list[printed.Reference]:
    """The references in a text or a .bbl file. Headings are left out.

    Where a list has no marks, lines that `is_paper` knows for a whole reference are parted from the one before.
    """
    if bbl.is_bbl(text):
        return printed.with_authors_repeated(_within_limit(bbl.references_in(text)))
    entries = _within_limit(_entries(text))
    if is_paper and not _is_marked(_lines(text)):
        entries = _within_limit(part for entry in entries for part in _parted_at_papers(entry, is_paper))
    return printed.with_authors_repeated(printed.located(entries, text))


def split_references(text: str, is_paper: IsPaper | None = None) -> list[str]:
    """Like `references_in`, with only the text of each."""
    return [reference.text for reference in references_in(text, is_paper)]


def is_reference_list(text: str) -> bool:
    """Whether pasted text holds several references, and not one that runs over several lines."""
    return len(references_in(text[: 2 * limits.REFERENCE_CHARACTERS])) > 1


def _within_limit(items: Iterable[Item]) -> list[Item]:
    taken = list(islice(items, limits.RESOLVED_REFERENCES + 1))
    if len(taken) > limits.RESOLVED_REFERENCES:
        raise OffprintError(f"A list may have at most {limits.RESOLVED_REFERENCES:,} references.")
    return taken


def _entries(text: str) -> list[list[str]]:
    """The lines of each reference."""
    lines = _lines(text)
    if _is_marked(lines):
        return _marked_entries(lines)
    paragraphs = [list(group) for is_filled, group in groupby(lines, bool) if is_filled]
    entries = [entry for paragraph in paragraphs for entry in _unmarked_entries(paragraph)]
    return entries[1:] if _has_title_on_top(entries) else entries


def _lines(text: str) -> list[str]:
    """The lines of a list, with its headings blank, and each mark in front of its text."""
    written = [line.rstrip() for line in text.removeprefix("\ufeff").splitlines()]
    written = _without_page_breaks(without_line_numbers(written))
    lines = []
    for line, following in pairwise([*written, ""]):
        is_heading = _HEADING.fullmatch(line.strip()) or _UNDERLINE.fullmatch(following.strip())
        lines.append("" if is_heading else line)
    return _with_dashes_joined(_with_lone_marks_joined(lines))


def _without_page_breaks(lines: list[str]) -> list[str]:
    """The lines, closed up where a page ends. A blank line stays if there was one, and a reference ends there."""
    kept: list[str] = []
    done = 0
    for gap in page_breaks(lines):
        kept += lines[done : gap.start]
        done = gap.stop
        before = " ".join(takewhile(bool, reversed(kept[-_MOST_LINES:])))
        has_ended = _is_dated(before) and not _OPEN_END.search(kept[-1]) and not _ENDS_IN_INITIAL.search(kept[-1])
        following = " ".join(lines[done : done + 2])
        if has_ended and kept[-1].endswith(".") and _NAMES.match(following) and not _CARRIES_ON.match(following):
            kept += [""] * ("" in lines[gap.start : done])
    return kept + lines[done:]


def _is_marked(lines: list[str]) -> bool:
    """Whether a list has numbers or bullets.

    A wrapped line may begin with a volume or a page, so bare numbers must start the text or count from one.
    """
    filled = [line.lstrip() for line in lines if line]
    marks = [mark for line in filled if (mark := _MARK.match(line))]
    if any(mark["number"] is None or mark.string is filled[0] for mark in marks[:2]):
        return True
    numbers = [mark["number"] for mark in marks]
    if "1" not in numbers[:2]:
        return False
    first = marks[numbers.index("1")].string
    follows_a_reference = any(_is_dated(line) for line in filled[1 : filled.index(first)])
    return "2" in numbers or not follows_a_reference


def _with_lone_marks_joined(lines: list[str]) -> list[str]:
    """The lines, where a label such as `[3]` that has a line to itself is put before the text that follows."""
    joined = []
    label = ""
    for line in lines:
        if line.lstrip().startswith("[") and _MARK.fullmatch(f"{line.strip()} "):
            label = f"{line.strip()} "
        elif line or not label:
            joined.append(label + line.lstrip() if label else line)
            label = ""
    return joined


def _with_dashes_joined(lines: list[str]) -> list[str]:
    """The lines, where a dash that wrapping has put first, as in "May 30 - June 2", can no longer pass for a bullet."""
    dashes = [place for place, line in enumerate(lines) if line.startswith("- ")]
    if _LINES_A_STRAY_DASH * len(dashes) > len(lines):
        return lines
    joined, width = list(lines), _width(lines) if dashes else 0
    for place in dashes:
        before = lines[place - 1] if place else ""
        is_wrapped = re.search(r"[.,] ", before) or (place > 1 and _is_full(before, lines[place], width))
        if is_wrapped and re.search(r"[\w)?]$", before) and not _ENDS_IN_LINK.search(before):
            joined[place - 1 : place + 1] = f"{joined[place - 1]} -", lines[place][2:]
    return joined


def _is_dated(text: str) -> bool:
    """Whether the text has a year or an identifier, as nearly every whole reference does."""
    if any(YEAR.fullmatch(number) for number in re.findall("[0-9]+", text)):
        return True
    stated = identifiers_in(text[: limits.REFERENCE_CHARACTERS])
    return bool(stated.doi or stated.arxiv or stated.key)


def _has_title_on_top(entries: list[list[str]]) -> bool:
    """Whether the first entry is a few plain words above whole references."""
    if len(entries) < 2 or len(entries[0]) > 1:
        return False
    first, second = entries[0][0], " ".join(entries[1])
    is_plain = len(first.split()) <= _SHORT_HEADING and not re.search(r"[./]|[a-z][0-9]|[0-9] [a-z]", first)
    return first.endswith(":") or (is_plain and _is_dated(second) and len(second.split()) > 2 * _SHORT_HEADING)


# Lists with numbers or bullets


def _marked_entries(lines: list[str]) -> list[list[str]]:
    """The entries of a list whose items are marked. What is indented under an item belongs to it."""
    entries: list[list[str]] = []
    is_open = False  # Whether a line without a mark carries the last entry on.
    number = indent = 0  # Those of the last entry.
    for line in lines:
        text = line.lstrip()
        depth = len(line.expandtabs()) - len(text.expandtabs())
        is_indented = bool(entries) and depth > indent + 1
        mark = _MARK.match(text)
        if mark and mark["number"]:
            is_next = int(mark["number"]) in (1, number, number + 1)
            if is_next or not is_open or (entries[-1][-1].endswith(".") and not _OPEN_END.search(entries[-1][-1])):
                number = int(mark["number"])
            else:
                mark = None
        if mark and (text := text[mark.end() :]):
            if is_indented and not _is_topic(entries[-1]):
                entries[-1][-1] += ";"
                entries[-1].append(text)
            else:
                if is_indented:
                    entries.pop()
                entries.append([text])
                indent = depth
        elif text and (is_open or is_indented):
            entries[-1].append(text)
        elif _is_dated(text) and len(text.split()) > _SHORT_HEADING:
            entries.append([text])
        is_open = bool(text) and bool(entries) and entries[-1][-1] is text
    return entries


def _is_topic(entry: list[str]) -> bool:
    """Whether an item only names a topic, with references indented under it."""
    return len(entry) == 1 and len(entry[0].split()) <= _SHORT_HEADING and not re.search(r"\*\*|\]\(|\.", entry[0])


# Lists without marks


def _unmarked_entries(lines: list[str]) -> list[list[str]]:
    """The entries of a paragraph: by its hanging indents, one a line, or by where each seems to end."""
    if not lines[0][0].isspace() and any(line[0].isspace() for line in lines):
        starts = [place for place, line in enumerate(lines) if not line[0].isspace()]
    else:
        lines = [line.strip() for line in lines]
        starts = _wrapped_starts(lines) if _is_wrapped(lines) else list(range(len(lines)))
        starts = _with_sure_starts(starts, lines)
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _with_sure_starts(starts: list[int], lines: list[str]) -> list[int]:
    """The starts, and the lines that begin a reference even if the one before has no final stop.

    They begin with a dash for the authors, or with people and a year as the reference before does.
    """
    known = set(starts)
    sure = [0]
    for place in range(1, len(lines)):
        text = " ".join(lines[place : place + 3])
        opening = _PEOPLE_THEN_YEAR.match(" ".join(lines[sure[-1] : min(place, sure[-1] + _MOST_LINES)]))
        following = (
            _PEOPLE_THEN_YEAR.match(text) if _NAMES.match(lines[place]) and not _CARRIES_ON.match(text) else None
        )
        is_alike = opening and following and opening["bracket"] == following["bracket"]
        is_open = _OPEN_END.search(lines[place - 1]) or _ENDS_IN_INITIAL.search(lines[place - 1])
        if place in known or printed.SAME_AUTHORS.match(text) or (is_alike and not is_open):
            sure.append(place)
    return sure


def _is_wrapped(lines: list[str]) -> bool:
    """Whether references run over several of these lines, as they do in a PDF."""
    longest = _width(lines)
    breaks = list(pairwise(lines))
    mid_sentence = [(line, following) for line, following in breaks if _is_mid_sentence(line, following)]
    at_margin = sum(_is_full(line, following, longest) for line, following in mid_sentence)
    if at_margin > 1 and at_margin >= 0.8 * len(mid_sentence) and 8 * at_margin > len(breaks):
        return True
    dated = sum(map(_is_dated, lines))
    if longest > _LONGEST_WRAPPED and not any(line.endswith("-") for line in lines):
        return False
    if dated > 2 and dated >= 0.8 * len(lines):
        return False
    has_sentences = any(re.search(r",|\. |-$" if dated else r"\. |[,-]$", line) for line in lines)
    if not has_sentences:  # Bare titles, keys or remembered words.
        return any(line[0].isupper() and re.match("[a-z]+ ", following) for line, following in breaks[:1])
    broken = sum(not (_stands_alone(line) and _stands_alone(following)) for line, following in breaks)
    full = sum(_is_full(line, following, longest) for line, following in breaks)
    return 4 * broken > len(breaks) and (2 * full >= len(breaks) or len(lines) <= 3)


def _width(lines: list[str]) -> int:
    """The length of the longest line. One that is only a link does not count, nor do a few that escaped wrapping."""
    lengths = [len(line) for line in lines if " " in line] or [max(map(len, lines))]
    wrapped = sorted(length for length in lengths if length <= _LONGEST_WRAPPED)
    have_escaped = len(wrapped) >= 0.8 * len(lengths) and max(lengths) > 1.5 * wrapped[len(wrapped) // 2]
    return max(wrapped if have_escaped else lengths)


def _is_mid_sentence(line: str, following: str) -> bool:
    """Whether a reference clearly runs on from one line to the next."""
    if not re.search(r"[.,] ", line):  # Remembered words are typed in lower case too.
        return False
    goes_on = following[0].islower() and " " in following and not _NAMES.match(following)
    return bool(goes_on or _OPEN_END.search(line) or _ENDS_IN_INITIAL.search(line))


def _is_full(line: str, following: str, longest: int) -> bool:
    """Whether the next line's first word would hardly have fitted on this one."""
    return len(line) + len(following.split()[0]) >= 0.8 * longest


def _stands_alone(line: str) -> bool:
    """Whether a line can be a whole reference."""
    if " " not in line:
        is_identifier = ("/" in line or "." in line[:-1]) and _is_dated(line)
        return is_identifier or is_citation_key(line)
    begins = line[0].isupper() or line[0] in '"“*[' or _NAMES.match(line)
    has_end = re.search(r"[.\])0-9]$", line) or (_NAMES.match(line) and re.search(r"\b[A-Z]\w*[A-Z]$", line))
    has_parts = len(re.findall(r"[a-z)\"”][.,]", line[:-1])) >= 2 and has_end
    return bool(begins and has_parts) and _is_dated(line) and not (_CARRIES_ON.match(line) or _OPEN_END.search(line))


def _wrapped_starts(lines: list[str]) -> list[int]:
    """Where references begin among wrapped lines: after one that has a date and has come to an end.

    A link or a short line shows the end. After a full line, the next must begin as the list's references do.
    """
    width = _width(lines)
    ending = _ENDS_IN_LINK.sub("", " ".join(lines[-2:])).rstrip()
    last_mark = r"\." if lines[-1].endswith(".") or ending.endswith(".") else r"[.)\]0-9]"
    years_stand_last = bool(_YEAR_AT_END.search(lines[-1]))
    last_dated = max((place for place, line in enumerate(lines) if _has_date_or_none_to_give(line)), default=0)
    openings = _openings_like(" ".join(lines[:2]))
    starts = [0]
    is_dated = False
    for place in range(1, last_dated + 1):
        before, line = lines[place - 1], lines[place]
        last_two = " ".join(lines[max(starts[-1], place - 2) : place])  # A phrase may be wrapped.
        is_dated = is_dated or _is_dated(before) or bool(_NO_YEAR.search(last_two))
        after_link = bool(_ENDS_IN_LINK.search(before))
        text = " ".join(lines[place : place + 2])
        is_short_before_names = not _is_full(before, line, width) and any(style.match(text) for style in openings)
        has_end_mark = after_link or re.search(rf"{last_mark}$", before)
        has_ended = (has_end_mark or is_short_before_names) and not _OPEN_END.search(before)
        is_last_line = (line.endswith(".") or _NAMES.match(text[len(line) + 1 :])) and len(line) < width / 2
        if not is_dated or not has_ended or is_last_line or _CARRIES_ON.match(line):
            continue
        if after_link or not _is_full(before, line, width):
            begins = line[0].isupper() or bool(_NAMES.match(text) or _NAME_OF_SYSTEM.match(line))
        elif _ENDS_IN_INITIAL.search(before):  # That of an editor.
            begins = False
        else:
            may_begin_with_title = line[0].isupper() and years_stand_last and _YEAR_AT_END.search(before)
            styles = _NAME_STYLES if re.search(r"[0-9]\)?\.?$", before) else openings
            begins = bool(may_begin_with_title) or any(style.match(text) for style in styles)
        if begins and not _awaits_title(lines[max(starts[-1], place - 4) : place], years_stand_last):
            starts.append(place)
            is_dated = False
    return starts


def _has_date_or_none_to_give(line: str) -> bool:
    """Whether a line has a year or an identifier, or what a web page or an unpublished work has in its place."""
    return _is_dated(line) or bool(_NO_YEAR.search(line))


def _parted_at_papers(lines: list[str], is_paper: IsPaper) -> list[list[str]]:
    """An entry's lines, divided wherever a sentence ends and the lines that follow are a known paper's reference."""
    parts = []
    end = len(lines)
    for place in range(len(lines) - 1, 0, -1):
        before, line = lines[place - 1], lines[place]
        has_ended = re.search(r"[.)\]0-9]$", before) or _ENDS_IN_LINK.search(before)
        if not has_ended or _ENDS_IN_INITIAL.search(before) or line[0].islower() or _CARRIES_ON.match(line):
            continue
        rest = printed.joined(lines[place : min(end, place + _MOST_LINES)])
        earlier = lines[max(place - _MOST_LINES, 0) : place]
        # A reference that has only begun, with its title or its people, must keep the rest.
        is_whole = any(map(_has_date_or_none_to_give, earlier)) and not _awaits_title(earlier, years_stand_last=False)
        if is_whole and _is_dated(rest) and is_paper(without_links(rest)):  # A DOI alone is only an ending.
            parts.append(lines[place:end])
            end = place
    return [lines[:end], *reversed(parts)]


def _openings_like(first: str) -> list[re.Pattern[str]]:
    """The styles of names with which a reference may begin, in a list whose first one begins so."""
    family_first = [style for style in _NAME_STYLES[1:4] if style.match(first)]
    return family_first[:1] or _NAME_STYLES  # A list with given names first often has only the initials of some.


def _awaits_title(lines: list[str], years_stand_last: bool) -> bool:
    """Whether the lines end in the year that some styles put straight after the people."""
    text = " ".join(lines)
    if "”" in text:  # The title has been given.
        return False
    return bool(_ENDS_IN_YEAR_OF_PEOPLE.search(text)) and (text.endswith(").") or not years_stand_last)
