"""Whether the title, people and venue that a reference states are those of a record."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import OSA

from offprint.core.records.model import Publication, Signature
from offprint.core.records.names import cited, split

_TOKEN = re.compile(r"[A-Za-z0-9]+(?:\+\+|[+#](?![A-Za-z0-9]))?|&")
_SHORTEST_MISTYPED = 5
_LABELS = (
    "position(?: paper)?|brief announcement|poster(?: abstract)?|demo(?:nstration)?(?: abstract)?|short paper"
    "|(?:extended|student) abstract|abstract|invited (?:paper|talk)|keynote|work[- ]in[- ]progress|tool paper"
)
_LABEL = re.compile(rf"^(?:{_LABELS})\s?[:.-]\s|\s(?:\((?:{_LABELS})\)|- (?:{_LABELS}))$|: (?:{_LABELS})$", re.I)
_RECURRING = re.compile(
    r"(?i)(?:guest )?(?:editorial|preface|foreword|introduction|front matter|book reviews?|errat(?:um|a))\W*$"
    r"|(?:a )?(?:message|letter|note|welcome) from |from the (?:guest )?(?:editor|chair|president)"
    r"|(?:guest )?(?:editor|chair|president)\S{0,3} (?:message|note|introduction|letter|column|corner|welcome)\W*$"
)
_BRITISH = [
    (re.compile(r"(?<=\w{3}[iy])s(?=(?:e[dsr]?|ers|ing|ations?|able)$)"), "z"),
    (re.compile(r"(?<=\w{3})our"), "or"),
]
_BRITISH += [(re.compile(r"(?<=\w{3}e)ll(?=ed$|ing$)"), "l")]
_GERMAN_VOWEL = re.compile("(?<=[aou])e")
_LINKING = ("of", "the", "on", "and", "in", "for")
_BESIDE_VENUE = ("vol", "volume", "no", "number", "issue", "pp", "pages", "article")
_FILLER = frozenset(
    [
        "proc",
        "proceedings",
        "of",
        "the",
        "on",
        "and",
        "in",
        "for",
        "acm",
        "ieee",
        "cvf",
        "annual",
        "international",
        "intl",
        "int",
        "conference",
        "conf",
    ]
)


class Token(NamedTuple):
    """A word of a text."""

    text: str  # In lower-case ASCII, with a sign that ends it, as in `c++`.
    written: str  # With its capitals.
    before: str  # What stands between it and the previous word.


def tokens(text: str) -> list[Token]:
    """The words of a text. An ampersand is the word "and"."""
    plain = anyascii(re.sub(r"\s?[´¨ˆ˜`¸˘ˇ]", "", text))  # A PDF may set an accent apart from its letter.
    found = []
    end = 0
    for match in _TOKEN.finditer(plain):
        found.append(Token("and" if match[0] == "&" else match[0].lower(), match[0], plain[end : match.start()]))
        end = match.end()
    return found


def texts(text: str) -> list[str]:
    if text.isascii() and text.isalpha():  # As most parts of names are.
        return [text.lower()]
    return [token.text for token in tokens(text)]


def squeezed(words: Sequence[Token]) -> str:
    """The words without what stands between them, which is the same however they were hyphenated."""
    return "".join(token.text for token in words)


# Titles


class TitleFit(IntEnum):
    """How a stated title compares with a record's. A greater value is a better fit."""

    DIFFERENT = 0
    SIMILAR = 1  # Worth showing to a person, but words differ.
    MISTYPED = 2
    RELABELLED = 3  # The same but for a label such as "Position:".
    SAME = 4


def without_label(title: str) -> str:
    return _LABEL.sub("", title)


def is_recurring(title: str) -> bool:
    """Whether the same people may use this title in issue after issue, as they do "Editorial"."""
    return bool(_RECURRING.match(title))


def same_but_for_typos(typed: Sequence[Token], title: Sequence[Token], is_word: Callable[[str], bool]) -> bool:
    """Whether the words are the same apart from a typo or two. `is_word` tells a real word, which is no typo."""
    typos = 0
    matcher = SequenceMatcher(None, [token.text for token in typed], [token.text for token in title], autojunk=False)
    for _, start, end, title_start, title_end in matcher.get_opcodes():
        written, meant = typed[start:end], title[title_start:title_end]
        if squeezed(written) == squeezed(meant):
            continue
        if len(written) != len(meant):
            return False
        for word, title_word in zip(written, meant, strict=True):
            if _american(word.text) != _american(title_word.text):
                if not _is_typo(word.text, title_word, is_word) or is_word(word.text):
                    return False
                typos += 1
    return typos <= 1 + len(title) // 8


def nearly_same_title(stated: str, title: str) -> bool:
    """Whether one letter is off, in any word, or the subtitle is left out. Another work's title may be as near."""
    letters, title_letters = squeezed(tokens(stated)), squeezed(tokens(title))
    main_title = re.split(r"[:,?(]|\s-\s", title)[0]
    return letters == squeezed(tokens(main_title)) or OSA.distance(letters, title_letters, score_cutoff=1) <= 1


def _american(word: str) -> str:
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return word


def _is_typo(word: str, meant: Token, is_word: Callable[[str], bool]) -> bool:
    """One slip inside a plain word. A first letter, a digit or a letter of a name such as LLaVA changes the meaning."""
    is_plain = word.isalpha() and meant.text.isalpha() and meant.written[1:].islower()
    if not is_plain or word[0] != meant.text[0]:
        return False
    if len(meant.text) < _SHORTEST_MISTYPED and (len(meant.text) < 3 or not is_word(meant.text)):
        return False  # A short word that no other title has is a name.
    return word not in (f"a{meant.text}", meant.text[1:]) and OSA.distance(word, meant.text, score_cutoff=1) == 1


# People


class Person(NamedTuple):
    """A name as words."""

    given: list[str]
    family: list[str]

    @classmethod
    def of(cls, signature: Signature) -> "Person":
        name = split(signature)
        return cls(texts(f"{name.given} {name.particle}"), texts(name.last) or texts(cited(signature.name)) or [""])

    @property
    def words(self) -> list[str]:
        return self.given + self.family


def same_name_word(one: str, other: str) -> bool:
    """Whether two spellings can be one name: Müller as Mueller, or a long name with a typo."""
    if one == other:
        return True
    if one[:1] != other[:1] and one[-1:] != other[-1:]:
        return False
    shortest = min(len(one), len(other))
    if shortest > 3 and _GERMAN_VOWEL.sub("", one) == _GERMAN_VOWEL.sub("", other):
        return True
    return shortest > _SHORTEST_MISTYPED and OSA.distance(one, other, score_cutoff=1) <= 1


def given_names_agree(stated: Sequence[str], known: Sequence[str]) -> bool:
    """Whether the stated given names or initials can be the known ones. Where either is absent, they can."""
    if not stated or not known:
        return True
    first, whole, known_whole = stated[0], "".join(stated), "".join(known)
    initials = "".join(word[0] for word in known)
    if len(first) == 1:
        return first == initials[0] or (len(known[0]) == 1 and first in initials)
    if whole == known_whole or first in (known_whole, initials) or same_name_word(whole, known_whole):
        return True
    if len(known[0]) == 1 and first[0] == known[0]:
        return True
    is_short_form = min(len(first), len(known[0])) > 2 and (first.startswith(known[0]) or known[0].startswith(first))
    return is_short_form or any(same_name_word(first, word) for word in known)


def same_person(stated: Person, known: Person) -> bool:
    """Whether two names can be one person's, also where they divide it differently or put the family name first."""
    if sorted(stated.words) == sorted(known.words) or "".join(stated.words) == "".join(known.words):
        return True
    for one, other in ((stated, known), (known, stated)):
        for place, word in enumerate(other.words):
            is_family = place > 0 or len(other.words) == 1
            if is_family and len(word) > 1 and same_name_word(one.family[-1], word):
                given = [part for part in one.given if part not in other.words[place:]]
                if given_names_agree(given, other.words[:place]):
                    return True
    return False


def people_agree(stated: Sequence[Signature], record: Publication) -> bool:
    """Whether most of the stated people are the record's. One of two is enough only if it is the first of both."""
    left = [Person.of(signature) for signature in record.creators]
    first = left[0]
    agreeing = []
    for signature in stated:
        person = Person.of(signature)
        if known := next((known for known in left if same_person(person, known)), None):
            agreeing.append(known)
            left.remove(known)
    if len(agreeing) == 1 and len(record.creators) > 1:
        return len(stated) == 1 and (agreeing[0] is first or record.order == "guessed")
    return 2 * len(agreeing) > len(stated)


# Venues


def venue_words(record: Publication) -> set[str]:
    """Every word by which the record tells where it appeared."""
    places = (record.venue_name, record.book_title, record.publisher, record.series, record.school)
    return {*texts(" ".join(places)), *texts(record.venue_key.rpartition("/")[2])}


def spells_venue(stated: Sequence[str], record: Publication) -> bool:
    """Whether the stated words hold the record's venue: in full, abbreviated, or with its acronym spelled out."""
    kept = _significant(stated)
    short_name = _significant(texts(record.venue_name))
    acronyms = list(short_name) if len(short_name) == 1 else []
    if not record.is_local:
        acronyms += texts(record.venue_key.rpartition("/")[2])
    acronyms += [token.text for token in tokens(record.book_title) if _is_acronym(token)]
    if any(word.rstrip("0123456789") in acronyms for word in stated):
        return True
    if _is_whole_name(stated, texts(record.venue_name)):
        return True
    every_initial = "".join(word[0] for word in stated if word not in _LINKING)
    initials = "".join(word[0] for word in kept)
    if any(len(acronym) > 2 and (acronym in initials or acronym in every_initial) for acronym in acronyms):
        return True
    if len(short_name) > 1 and _has_run(kept, short_name):
        return True
    full_name = _significant(texts(record.book_title.partition(",")[0]))
    return any(_has_run(kept, full_name[start : start + 3]) for start in range(len(full_name) - 2))


def _is_whole_name(stated: Sequence[str], name: Sequence[str]) -> bool:
    """Whether the words are the name and no more, as "Journal of the ACM" is "J. ACM"."""
    words = [word for word in stated if word not in (*_LINKING, *_BESIDE_VENUE) and not word[0].isdigit()]
    name = [word for word in name if word not in _LINKING]
    return len(words) == len(name) > 1 and _has_run(words, name)


def _is_acronym(token: Token) -> bool:
    return len(token.text) > 2 and token.written.isupper() and token.text not in {*_FILLER, "usa"}


def _significant(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in _FILLER and not word[0].isdigit()]


def _has_run(words: Sequence[str], run: Sequence[str]) -> bool:
    """Whether the words of `run` follow one another in `words`, either being cut short."""
    for start in range(len(words) - len(run) + 1):
        pairs = zip(words[start:], run, strict=False)
        if all(word.startswith(other) or (len(word) > 2 and other.startswith(word)) for word, other in pairs):
            return True
    return False
