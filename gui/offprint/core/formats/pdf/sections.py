"""Find the lines under each heading that announces references."""

import re
from collections.abc import Callable, Iterator, Sequence

from offprint.core.formats.pdf.lines import Line
from offprint.core.formats.pdf.splitting import CAPTION, DATED

_HEADING = re.compile(  # Matched without spaces, since small capitals may be set apart from their initial.
    r"(?:(?:chapter|appendix)?(?:[0-9]{1,2}(?:\.[0-9]{1,2})?|[ivx]{1,5}|[a-z])[.:]?)?"
    r"(?:additional|supplement(?:ary|al)|appendix|selected|cited|listof|notesand|methods|languageresource)?"
    r"(?:references(?:cited|andnotes|for(?:the)?appendix)?|bibliograph(?:y|ie|icalreferences)|workscited"
    r"|literature(?:cited)?|literatur(?:verzeichnis)?|références|refer[eê]ncias|bibliograf[ií]a|参考文献)[.:]?",
    re.IGNORECASE,
)
_FIRST_LABEL = re.compile(r"\[1\] *\w")
_NEXT_PART = re.compile(
    r"(?:[A-Z0-9]{1,2}\.? +)?"
    r"(?i:a ?ppendi(?:x|ces)|s ?upplement(?:ary|al)|a ?cknowledge?ments?|(?:\w+ ){0,2}checklist)\b"
)
_LETTERED = re.compile(r"(?:[A-Z]|[0-9]{1,2}|[IVX]{1,4})(?:\.[0-9])?\.? +[A-Z]")
_LETTER_AND_GAP = re.compile(r"[A-Z]  [A-Z][^ ,.]*(?: [^ ,.]+)*")
_MOST_PAGES_OF_FLOATS = 10  # In a row, within a list.

LinesOfPage = Callable[[int], list[Line]]


def headed_sections(texts: Sequence[str], lines_of: LinesOfPage) -> Iterator[list[Line]]:
    """The lines after each heading such as "References". `texts` has each page's plain text."""
    for page, text in enumerate(texts):
        if any(_is_heading(re.sub(r"^[0-9 ]+|[0-9 ]+$", "", line[:80])) for line in text.splitlines()):
            for place, line in enumerate(lines_of(page)):
                if _is_heading(line.text):
                    yield list(_section(texts, lines_of, page, place + 1))


def unheaded_sections(texts: Sequence[str], lines_of: LinesOfPage) -> Iterator[list[Line]]:
    """The lines from each `[1]` that begins a line, for the layouts that print no heading."""
    for page, text in enumerate(texts):
        if "[1]" in text:
            for place, line in enumerate(lines_of(page)):
                if _FIRST_LABEL.match(line.text):
                    yield list(_section(texts, lines_of, page, place))


def _is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text.replace(" ", ""))) and not text.islower()


def _section(texts: Sequence[str], lines_of: LinesOfPage, first_page: int, start: int) -> Iterator[Line]:
    """The lines from a place up to the next part of the paper. Floats and unlettered headings are among them."""
    size = 0.0
    last_dated = first_page
    for page in range(first_page, len(texts)):
        if DATED.search(texts[page]):
            last_dated = page
        elif page - last_dated > _MOST_PAGES_OF_FLOATS:
            return
        lines = lines_of(page)
        for place in range(start if page == first_page else 0, len(lines)):
            line = lines[place]
            size = size or line.size
            is_apart = not place or not 0 < line.y - lines[place - 1].y < 1.5 * line.size
            if is_apart and (_is_heading(line.text) or _begins_next_part(line, size, lines[place + 1 : place + 5])):
                return
            yield line


def _begins_next_part(line: Line, size: float, following: list[Line]) -> bool:
    if DATED.search(line.text) or line.text.endswith((".", ",")) or line.size < size - 0.5:
        return False
    is_larger = line.size > size + 0.5
    if _NEXT_PART.match(line.text):
        return is_larger or len(line.text.split()) < 6
    is_lettered = _LETTER_AND_GAP.fullmatch(line.text) or (_LETTERED.match(line.text) and line.size > size + 1.5)
    return bool(is_lettered or (is_larger and _is_prose_under(line, following))) and len(line.text) > 6


def _is_prose_under(heading: Line, lines: list[Line]) -> bool:
    """Whether lines are a paragraph under a heading, and neither a caption nor references."""
    words = [word for line in lines for word in line.text.split()]
    is_paragraph = len(lines) > 2 and all(abs(line.left - heading.left) < 3 for line in lines[1:])
    is_caption = any(CAPTION.match(line.text) for line in lines)
    return is_paragraph and not is_caption and sum(word.islower() for word in words) > 0.75 * len(words)
