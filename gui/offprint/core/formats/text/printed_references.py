"""A reference as a list prints it, and how its wrapped lines become one text again."""

import re
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

SAME_AUTHORS = re.compile(r"(?:[—–_―⸺⸻-]{2,}+|[—―⸺⸻])(?=[.,:]| \(?[0-9]{4}| and )")  # A dash in place of the names.

_LABEL = re.compile(r"(?:\[([^][]*\d[a-z]?)\]|\b([0-9]{1,3})[.)\t])\s*$")
_LINK = re.compile(r"https?:|\bwww\.|\b10\.[0-9]{4}|(?i:doi:?)10\.$|^10\.$")
_BROKEN_IDENTIFIER = re.compile(r"(?i)(?:arxiv:|abs/)[0-9]{4}\.\n[0-9]|^(?:h\nttp|ht\ntp|htt\np|http\ns?:|https\n:)")
_AFTER_LINK = re.compile(r"(?i)(?:https?|doi|arxiv|url|isbn|issn)(?::|\s|$)|[(\[][a-z ]{3}|\([0-9]{4}\)")
_PLAIN_WORD = re.compile(r"[A-Z][a-z]*[.,:]?(?: |$)|[A-Za-z]+,? |[0-9]{1,3}(?:,|$)|(?:19|20)[0-9]{2}[a-z]?[.,]?(?: |$)")
_COMPOUND = re.compile(  # Halves that are seldom mere syllables.
    r"^(?:self|cross|large|high|zero|few|long|fine)-\w{4}|-(?:based|aware|driven|free|level|scale|shot|specific)$"
)
_END_OF_AUTHORS = re.compile(r"[.,]? \(?(?:[0-9]{4}|n\.d\.)|[.,:]? [“\"‘]|(?<=[^\W\d_A-Z]{2})[.:] |(?<=\.): |$")
_WORD_OF_TITLE = re.compile(r"(?<!\S)(?!(?:and|et|al|v[ao]n|de[lnr]?|d[aiu]|l[ae])\b)[a-z]")
_LONGEST_WORD = 1_000  # Characters, of a link too. Mending an endless one would take quadratic time.


class Reference(NamedTuple):
    """One item of a list of references."""

    text: str  # On one line, without its label.
    label: str = ""  # Such as "12" or "KW17", without brackets.
    page: int = 0  # Where it begins in a PDF, counted from 1.
    line: int = 0  # Where it begins in a text, counted from 1.
    is_unread: bool = False  # It only marks a place in a PDF's list where a reference may have been lost.


def words_of(text: str) -> set[str]:
    """The words of a document, with their hyphens, from which `joined` learns its spelling."""
    return set(re.findall(r"\w+(?:-\w+)*", text.lower()))


def joined(lines: Iterable[str], words: Set[str] = frozenset()) -> str:
    """The lines as one. A word, a range of pages, a link or a DOI that was broken at the end of a line is mended."""
    pieces: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        last = pieces.pop() if pieces and len(pieces[-1]) < _LONGEST_WORD else ""
        if _LINK.search(last[:200]):
            last += "" if _carries_link_on(last, line) else " "
        elif re.search(r"\w[-–—]$", last[-2:]):
            last = last[:-1] if _is_hyphenation(last[-100:], line, words) else last
        elif last and not _BROKEN_IDENTIFIER.search(f"{last[-20:]}\n{line[:20]}"):
            last += " "
        pieces += (last + line).split()
    return " ".join(pieces)


def _carries_link_on(link: str, line: str) -> bool:
    if _AFTER_LINK.match(line) or link[-1] in ",;":
        return False
    if link[-1] in "-_:=?&#~%" or link.endswith(("//", "doi.org/")) or re.search(r"\b10\.[0-9]+/(?:\S*/)?$", link):
        return True
    return not _PLAIN_WORD.match(line) or (link[-1] != "." and " " not in line and not line.isdigit())


def _is_hyphenation(last: str, line: str, words: Set[str]) -> bool:
    """Whether the hyphen that ends `last` is there only because the word was broken."""
    head, tail = re.search(r"([\w-]*[^\W\d_])-$", last), re.match(r"[^\W\d_][\w-]*", line)
    if not head or not tail:
        return False
    first, second = head[1].lower(), tail[0].lower()
    if first + second in words:
        return tail[0][0].islower() or f"{first}-{second}" not in words
    is_compound = (
        not tail[0][0].islower() or "-" in first + second or head[1][-2:].isupper() or f"{first}-{second}" in words
    )
    is_compound = is_compound or bool(_COMPOUND.search(f"{first}-{second}"))
    return not is_compound and not (len(first) > 5 and len(second) > 4 and {first, second} <= words)


def located(entries: list[list[str]], text: str) -> Iterator[Reference]:
    """The lines of each entry as one, with the label that it has in the text and the line on which it begins there."""
    words = words_of(text)
    line, counted, passed = 1, 0, 0
    for entry in entries:
        start = max(text.find(entry[0].strip(" ;-"), passed), passed)
        label = _LABEL.search(text[max(passed, start - 30) : start])
        line, counted, passed = line + text.count("\n", counted, start), start, start
        for part in (part.strip(" ;-") for part in entry):
            passed = max(text.find(part, passed) + len(part), passed)
        yield Reference(joined(entry, words).strip("| "), (label[1] or label[2]) if label else "", line=line)


def with_authors_repeated(references: Iterable[Reference]) -> list[Reference]:
    """The references, with the names of the one before wherever a dash stands for them."""
    filled: list[Reference] = []
    for reference in references:
        if filled and (dash := SAME_AUTHORS.match(reference.text)):
            authors, rest = _authors_of(filled[-1].text), reference.text[dash.end() :]
            reference = reference._replace(text=(authors.rstrip(".") if rest[0] == "." else authors) + rest)
        filled.append(reference)
    return filled


def _authors_of(text: str) -> str:
    authors = _END_OF_AUTHORS.split(text[:1000], maxsplit=1)[0]
    if word := _WORD_OF_TITLE.search(authors):  # Only a comma, or the stop of an initial, comes before the title.
        authors = re.sub(r"[.,] [^.,]*$", "", authors[: word.start()])
    return authors + "." if re.search(r"\b[A-Z]$", authors) else authors
