"""What a plain-text reference states, as a record of its own.

The place of a candidate's title divides the text into its people and the rest. Only where no record has the title is
that place guessed from the punctuation.
"""

import re

from msgspec.structs import replace

from offprint.core.matching import bylines
from offprint.core.matching.people import NameWords
from offprint.core.matching.reference_parts import OF_BOOKS, FreeText, kind_in
from offprint.core.matching.references import YEAR, first_url
from offprint.core.matching.tokens import texts
from offprint.core.matching.venues import has_venue_word, spells_venue
from offprint.core.records.model import LOCAL, Origin, Publication
from offprint.core.records.text import clean_pages

_MONTH = r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]*(?:ry|ch|il|ust|ber)|[eyt])?\b\.?"
_DAYS = r"\b[0-9]{1,2}(?:st|nd|rd|th)?(?:\s?[-–]+\s?[0-9]{1,2}(?:st|nd|rd|th)?)?\b"
_BESIDE_THE_POINT = re.compile(
    rf"(?i:\b(?:last )?(?:accessed|retrieved|visited)\b[^.]*|\bIS[BS]N:? [0-9Xx -]+|\[[^][]*\]|\b[0-9]+ pages\b)"
    rf"|(?<![-–:])(?<!p\. ){_DAYS} {_MONTH}|{_MONTH}(?: {_DAYS}|(?=\W*(?:[0-9]|$)))"
    r"|(?<=[0-9]{4})-[01][0-9]-[0-3][0-9]\b"
    r"|\b(?:URL|[Dd][Oo][Ii]|Available(?: at| from)?|[Tt]o appear|[Aa]ccepted (?:at|to|by))\b:?|[*_\]\[]"
)
_PREPRINT = re.compile(r"(?i)\b(?:arxiv|corr|preprint|e-?prints?)\b:?(?:\s?[0-9]{8,9}\b)?")
_RANGE = r"(?:[0-9]+:(?=[0-9]+\s?[-–—]+\s?[0-9]+:))?[0-9]+\s?[-–—]+\s?[0-9]+(?::[0-9]+)?"
_NAMED_PAGES = re.compile(rf"(?i)\b(?:pp?\b\.?|pages?)\s?({_RANGE}|[0-9]+\b)")
_BARE_PAGES = re.compile(rf"(?<![\w-])({_RANGE})(?![\w-])")
_NAMED_VOLUME = re.compile(r"(?i)\bvol(?:ume|\.)?\s?([0-9]+)\b(?!:\s?[a-z]| \([a-z])")
_NAMED_NUMBER = re.compile(r"(?i)\b(?:no\.|number|issue)\s?([0-9]+)\b")
_VOLUME = re.compile(r"[\s,;.]*(?:\(?[0-9]{4}\)?[;,]\s?)?([0-9]{1,3})\b(?:\s?\(([0-9]+)\))?")
_YEAR = re.compile(rf"(?<![0-9]){YEAR.pattern}(?![0-9])")
_EDITORS = re.compile(r"(?i)^[^0-9]*?(?:\(eds?\b\.?\)|\beditors?\b|\beds?\.)[,.:]?")
_IN = re.compile(r"(?i)^\W*(?:published )?in\b:?")
_REMARK = re.compile(r"^[\s.,;:]*\([^()]*\)")
_END_OF_VENUE = re.compile(r"[,;.]\s*\(?[0-9]+[a-f]?\b|\s\(?[0-9]+\)?\s*(?:[,;.:(]|$)|(?:\s*[.,;]){3}|$")
_QUOTED = re.compile(r"[“\"]([^“”\"]{8,})[”\"]")
_SENTENCE_END = re.compile(r"(?<!\bvs)\.(?=\s|$)|[?!](?=\s[^a-z]|$)|,(?= (?:[Ii]n |\(?[0-9]{4}))|$")
_AFTER_NAMES = re.compile(r"\(?\b[0-9]{4}[a-z]?\)?[.,:]?\s|[.:]\s|$")
# Unlike "Ann Oak, B. Elm, and Cy Ash", in which the initial begins the second name.
_FAMILY_FIRST = re.compile(r"(?![^ ,.]+ [^,.]+, (?:\w\. )+[A-Z][^,.:]+(?:,| and ))[^,.]+, \w\.")
_DATE = re.compile(rf"\W*\({YEAR.pattern}[^()]*\)\W*|\W*{YEAR.pattern}[.,]\s")
_CODE_HOSTS = re.compile(r"//(?:www\.)?(?:github|gitlab|pypi|huggingface|cran)\b")
_MOST_PEOPLE = 200


def stated_by(text: FreeText, record: Publication | None) -> Publication:
    """What a reference states if it means this record."""
    span = text.title_span(record) if record else None
    known = [NameWords.of(person) for person in record.creators[:_MOST_PEOPLE]] if record else []
    start, end = span or _guessed_title(text.plain)
    byline, title, rest = text.plain[:start], text.plain[start:end], text.plain[end:]
    rest = _BESIDE_THE_POINT.sub(" ", rest.lstrip('?!”"'))
    years = _YEAR.findall(byline)
    is_nameless = not bylines.people_named(_PREPRINT.sub("", byline), known)
    if is_nameless or _is_venue_label(byline, record):
        byline, rest = _names_after_title(f"{rest} . {byline}", known)
    identifiers, url = text.identifiers, first_url(text.text)
    stated = _where_published(rest, years, record, is_linked=bool(url and not span and not identifiers.doi))
    if identifiers.arxiv and stated.type == "preprint":
        stated = replace(stated, volume=f"abs/{identifiers.arxiv}")
    elif identifiers.arxiv:
        stated = replace(stated, links=(f"https://arxiv.org/abs/{identifiers.arxiv}",))
    if stated.type == "misc" and span and not _CODE_HOSTS.search(url):
        url = ""  # It leads to the paper, and does not make the reference one to a web page.
    return replace(
        stated,
        key=identifiers.key or stated.key,
        title=title.strip(' .,“”"*_'),
        authors=bylines.people_named(byline, known),
        partial=bool(bylines.AND_OTHERS.search(byline)),
        doi=identifiers.doi,
        url=url,
    )


def _is_venue_label(byline: str, record: Publication | None) -> bool:
    """Whether what stands before the title is the likes of `[CVPR 2016]`."""
    words = [word for word in texts(byline) if not word.isdigit()]
    return bool(record and len(words) == 1 and spells_venue(words, record))


def _names_after_title(rest: str, known: list[NameWords]) -> tuple[str, str]:
    """The names that follow a title, before or after the venue, and all else."""
    for border in list(re.finditer(r"^|[.)] ", rest))[:4]:
        start = border.end()
        end = start + bylines.end_of_names(rest[start:], known)
        if end > start:
            return rest[start:end], f"{rest[:start]} {rest[end:]}"
    return "", rest


def _guessed_title(plain: str) -> tuple[int, int]:
    """Where the title seems to stand: in quotation marks, or in the sentence after any names."""
    if quoted := _QUOTED.search(plain):
        return quoted.span(1)
    start = 0
    for border in _AFTER_NAMES.finditer(plain):
        names = plain[: border.start()]
        ends_in_initial = re.search(r"\b\w\.?$", names)
        is_past_names = start and (border[0].startswith(":") or _FAMILY_FIRST.match(plain)) and not ends_in_initial
        if bylines.is_byline(names) and (not is_past_names or names.endswith("others")):
            start = border.end()
        if len(names) > 2 and not ends_in_initial:
            break
    if not start and (start := bylines.end_of_names(plain, ())):
        start += 1
    if date := _DATE.match(plain, start):
        start = date.end()
    end = _SENTENCE_END.search(plain, start)
    return start, end.start() if end else len(plain)


def _where_published(rest: str, years: list[str], record: Publication | None, is_linked: bool) -> Publication:
    """The kind of work, venue, year, volume and pages in what follows the title and the people."""
    kind = kind_in(" ".join(texts(rest)))
    if kind == "preprint" and not (record and _names(rest, record)):
        rest = re.sub(r"\([^()]*[a-z]{3} [^()]*\)", "", rest)  # A remark, such as a rank in a contest.
    pages, rest = _taken(_NAMED_PAGES, _PREPRINT.sub(" ", rest))
    if not pages:
        pages, rest = _taken(_BARE_PAGES, rest)
    volume, rest = _taken(_NAMED_VOLUME, rest)
    number, rest = _taken(_NAMED_NUMBER, rest)
    stated_years = [int(year[:4]) for year in years or _YEAR.findall(rest)]
    year = record.year if record and record.year in stated_years else next(reversed(stated_years), None)
    venue, details, is_in_book = _venue_in(rest, record)
    if venue and kind in ("", "preprint"):
        if record and record.type in ("article", "inproceedings", "incollection") and _names(venue, record):
            kind = record.type
        elif OF_BOOKS.search(" ".join(texts(venue))) and not (is_in_book or has_venue_word(venue) or pages):
            kind = "book"
        elif is_linked and not (is_in_book or pages or volume or re.search("(?i)proc|journal|trans|conf", venue)):
            venue = ""  # It is the name of a site.
        elif is_in_book or has_venue_word(venue) or pages or volume or (re.search("[0-9]", details) and not kind):
            is_article = not is_in_book and (_VOLUME.match(details) or re.search(r"(?i)\bj\b|journal|trans", venue))
            kind = "article" if is_article else "inproceedings"
    if kind == "article" and not volume and (found := _VOLUME.match(details)):
        volume, number = found[1], number or found[2] or ""
    if kind not in ("article", "inproceedings", "incollection"):
        venue = "CoRR" if kind == "preprint" else ""
    return Publication(
        f"{LOCAL}reference",
        Origin.BIBTEX.value,
        type={"": "misc", "patent": "data", "software": "data"}.get(kind, kind),
        year=year,
        venue=venue,
        pages=clean_pages(pages) if kind != "preprint" else "",
        volume=volume,
        number=number,
    )


def _names(venue: str, record: Publication) -> bool:
    return spells_venue(texts(venue), record)


def _taken(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    """The pattern's first group, and the text with a mark in its place at which the name of a venue ends."""
    found = pattern.search(text)
    return (found[1], f"{text[: found.start()]} ;;; {text[found.end() :]}") if found else ("", text)


def _without_editors(rest: str, record: Publication | None) -> str:
    """What follows "In", without the editors if they come first. ACM's styles put them after the venue."""
    editors = _EDITORS.match(rest)
    if not editors:
        return rest
    opening = editors[0].partition(",")[0]
    is_venue = has_venue_word(opening.lower()) or (record and _names(opening, record))
    return rest if is_venue else rest[editors.end() :]


def _venue_in(rest: str, record: Publication | None) -> tuple[str, str, bool]:
    """The words that may name a venue, what follows them, and whether the work is said to be "in" it."""
    while (remark := _REMARK.match(rest)) and not has_venue_word(remark[0]):
        if record and _names(remark[0], record):
            break
        rest = rest[remark.end() :]
    rest = re.sub(rf"^(?:\W|{YEAR.pattern}(?=\s*[.,)]))+", "", rest)
    is_in_book = bool(_IN.match(rest))
    rest = _without_editors(_IN.sub("", rest), record) if is_in_book else rest
    rest = rest.lstrip(" .,;:")
    ends = [found.start() for found in _END_OF_VENUE.finditer(rest)]
    # A number may stand inside the name, as in "Computer Vision - ECCV 2016, 14th European Conference".
    end = next((end for end in ends[:3] if record and _names(rest[:end], record)), ends[0])
    venue = " ".join(rest[:end].replace(";;;", ",").strip(" .,;:(").split())
    return venue if re.search(r"[^\W\d]{2}", venue) else "", rest[end:], is_in_book
