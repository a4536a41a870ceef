"""What a venue is called, and which venue it is, where a record has only a key and a book title to tell."""

import re
from functools import lru_cache

SERIALS = ("conf/", "journals/")  # Keys that begin so go on with a venue's acronym.
SHELVES = ("books", "phd", "ms")  # These go on with a publisher, a country or a catalogue, if at all.
WITH_SIDE_EVENTS = "+"  # After a name in a search, as in `venue:cvpr+`.
ARXIV_KEY, ARXIV_NAME = "journals/corr", "CoRR"

_LONGEST_TITLE = 1_000  # More of a book title is not searched.
_YEAR = r"(?: ?['’][0-9]{2}|[ -]?(?:19|20)[0-9]{2}|-[0-9]{2})\b"
_WORKSHOPS = r"(?: Workshops?| Companion)?"
# A few capitalised words that stand alone before a year, as in `Systems, NeurIPS 2023, New Orleans`.
_NAME_AND_YEAR = re.compile(
    r"(?:^|[,:] |[(\[]| - )((?:[A-Z][A-Za-z&/+@-]*+ ){0,2}?[A-Z][A-Za-z&/+@-]{0,30}?[A-Za-z])"
    rf"{_YEAR}(?= ?[,:)\]]| - |\.|$)"
)
_NO_NAME = re.compile(
    r"(?:IEEE|ACM|CVF|SIAM|IFIP|USA|UK|/)+$|.*\b(?:Proceedings|Conference|Symposium|Meeting|Papers)\b"
)
_HELD_WITH = re.compile(r"(?i)(?:co-?located|in conjunction) with")
# What dblp adds to the short name of a side event, by the words in the title of its proceedings.
_SIDE_TRACKS = {
    "Student Research Workshop": re.compile(r"Student Research Workshop"),
    "Workshop": re.compile(r"Workshop Track"),
    "Workshops": re.compile(r"[0-9]{4},? (?:International )?Workshops\b|Workshops (?:Proceedings|of the|at the)\b"),
    "Findings": re.compile(r"^Findings of"),
    "Companion": re.compile(r"\bCompanion\b"),
    "Adjunct": re.compile(r"\bAdjunct\b"),
    "Extended Abstracts": re.compile(r"Extended Abstracts"),
    "Demonstrations": re.compile(r"System Demonstrations|Demonstrations? (?:Session|Track)|Demo Track"),
    "Tutorial Abstracts": re.compile(r"Tutorial Abstracts|, Tutorials\b"),
    "Industry": re.compile(r"Industry (?:Track|Papers)"),
    "Datasets and Benchmarks": re.compile(r"Track on Datasets and Benchmarks"),
    "Tiny Papers": re.compile(r"Tiny Papers"),
}


def acronym(venue_key: str) -> str:
    """The last part of a venue's key, such as `nips`."""
    return venue_key.rpartition("/")[2]


def stand_in_name(venue_key: str) -> str:
    """What a venue is called when nothing names it: its acronym in capitals."""
    return ARXIV_NAME if venue_key == ARXIV_KEY else acronym(venue_key).upper()


@lru_cache(maxsize=4096)
def name_in_title(book_title: str, venue_key: str = "") -> str:
    """The short name that a proceedings' title gives its event, such as NeurIPS; empty if it gives none.

    A joint event's title has several, so the one that spells the key's acronym comes first.
    """
    title = book_title[:_LONGEST_TITLE]
    if venue_key:
        spelled = rf"(?<![\w@-])(?=[A-Z])(?i:{re.escape(acronym(venue_key))})"
        if found := re.search(f"({spelled}{_WORKSHOPS}){_YEAR}", title):
            return found[1]
        for name in re.findall(rf"{spelled}\b", title):
            if _is_acronym(name):
                return str(name)
    for name in _NAME_AND_YEAR.findall(title):
        letters = name.replace(" ", "").lower()
        resembles_key = bool(venue_key) and acronym(venue_key).startswith(letters)
        if not _NO_NAME.match(name) and (resembles_key or any(map(_is_acronym, name.split()))):
            return str(name)
    return ""


@lru_cache(maxsize=4096)
def event_in_title(book_title: str, venue_key: str) -> str:
    """`name_in_title`, followed by the side track that the title names, as in `EMNLP (Findings)`."""
    title, name = book_title[:_LONGEST_TITLE], name_in_title(book_title, venue_key)
    if not venue_key.startswith("conf/") or re.search("@|Workshop|Companion", name):
        return name
    name_or_key = name or stand_in_name(venue_key)
    for track, pattern in _SIDE_TRACKS.items():
        if pattern.search(title):
            return f"{name_or_key} ({track})"
    # A workshop with a key of its own is named before the conference that it is held with.
    guest = _HELD_WITH.split(title)[0]
    is_guest = guest != title and "Workshop" in guest and name_or_key.lower() not in guest.lower()
    return f"{name_or_key} (Workshops)" if is_guest and name_or_key in title else name


def conference_key(part_of: str, other_venues: tuple[str, ...], short_name: str, book_title: str) -> str:
    """The conference of a paper that dblp keys under the journal that printed it; empty if nothing tells."""
    for key in (part_of, *other_venues):
        if key.startswith("conf/"):
            return "/".join(key.split("/")[:2])
    if part_of.startswith("journals/"):
        return ""  # Its proceedings are an issue of that journal.
    name = short_name.partition(" (")[0] or name_in_title(book_title)  # dblp writes `ICLR (Poster)`.
    return f"conf/{name.lower()}" if name.isalnum() and name != ARXIV_NAME else ""


def _is_acronym(word: str) -> bool:
    return sum(map(str.isupper, word)) > 1
