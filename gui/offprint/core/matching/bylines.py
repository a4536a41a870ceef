"""Read the names in a plain-text reference. A record's people settle what the punctuation leaves open."""

import re
from collections.abc import Sequence

from offprint.core.matching.people import NameWords, same_name_word, same_person
from offprint.core.matching.tokens import texts
from offprint.core.matching.venues import has_venue_word
from offprint.core.records.model import Signature
from offprint.core.records.names import PARTICLES

AND_OTHERS = re.compile(r"(?i)\bet\.? ?al\b\.?|\band (?:[0-9]+ )?others\b|\.\s?\.\s?\.|…")
_BETWEEN_PEOPLE = re.compile(r";|&|\band\b|\s[·•]\s")
_NO_PART_OF_NAME = re.compile(r"\([^()]*\)|\[[^][]*\]|[0-9]+[a-z]?\b|[*†‡_\"“”|]|^\W*by\b|,? \b[JS]r\b\.?|,? \bIII\b")
_INITIALS = re.compile(r"(?:[^\W\d_a-z](?:\.?-[a-z]\b)?[. -]*){1,4}")
_PIECE = re.compile(r"(?:\b\w\.|\bal\.|[^,;.:(\[])+")
_VENUE_AND_YEAR = re.compile(r" [A-Z][A-Za-z]*[A-Z] [0-9]{4}\b")
_MOST_WORDS = 5  # Of one name.


def people_named(byline: str, known: Sequence[NameWords]) -> tuple[Signature, ...]:
    """The people in a list of names of any style, each with the given names first."""
    people = []
    for group in _BETWEEN_PEOPLE.split(_NO_PART_OF_NAME.sub(" ", AND_OTHERS.sub(",", byline))):
        pieces = [" ".join(piece.strip(" .:-–—").split()) for piece in group.split(",") if texts(piece)]
        while pieces:
            first = pieces.pop(0)
            if pieces and _are_one_name(first, pieces[0], known):
                people.append(_family_first(first, pieces.pop(0)))
            else:
                people.append(with_initials_first(first, known))
    return tuple(people)


def with_initials_first(name: str, known: Sequence[NameWords] = ()) -> Signature:
    """The person in `T. N. Kipf`, `TN Kipf` or `Kipf TN`."""
    words = name.split()
    if len(words) < 2 or any(texts(name) == person.words for person in known):
        return Signature(name)
    if _INITIALS.fullmatch(words[0]) and (len(words[0]) < 4 or "." in words[0]):
        return Signature(" ".join([_dotted(words[0]), *words[1:]]))
    for place in range(1, len(words)):
        if _INITIALS.fullmatch(initials := " ".join(words[place:])):
            return _family_first(" ".join(words[:place]), initials)
    return Signature(name)


def is_byline(text: str) -> bool:
    """Whether some words have the look of names, and not of a title."""
    people = people_named(text, ())
    has_mark_of_names = len(people) > 1 or AND_OTHERS.search(text) or len(text.split()) <= 3 or "." in text[:-1]
    return bool(people and has_mark_of_names) and all(_looks_like_name(person.name) for person in people)


def end_of_names(text: str, known: Sequence[NameWords]) -> int:
    """Where the names end with which a text begins; 0 if it begins with none."""
    end, is_sure = 0, False
    for piece in _PIECE.finditer(text):
        if not texts(piece[0]):
            continue
        words = piece[0]
        if words.split()[0] in ("in", "In") and not any(person.words[0] == "in" for person in known):
            break
        if others := AND_OTHERS.search(words):
            words = words[: others.end()]
        elif (venue := _VENUE_AND_YEAR.search(words)) and venue.start():
            words = words[: venue.start()]
        people = people_named(words, known)
        is_known = any(_ends_a_name(word, known) for word in texts(words))
        is_odd = any(not _looks_like_name(person.name) for person in people) or has_venue_word(words)
        has_full_name = any(" " in person.name for person in people) or _INITIALS.fullmatch(words.strip())
        if not (is_known or others) and (is_odd or not has_full_name or re.search("[0-9]", words)):
            break
        is_sure = is_sure or is_known or bool(others) or end > 0 or len(people) > 1
        end = piece.start() + len(words)
        is_last = words.rstrip().endswith(".") and not _INITIALS.fullmatch(words.strip())
        if others or is_last or text[end : end + 1] not in (",", ";"):
            break
    return end if is_sure else 0


def _looks_like_name(name: str) -> bool:
    words = name.split()
    return len(words) <= _MOST_WORDS and all(not word.islower() or word in PARTICLES for word in words)


def _ends_a_name(word: str, known: Sequence[NameWords]) -> bool:
    return len(word) > 1 and any(same_name_word(word, person.family[-1]) for person in known)


def _are_one_name(first: str, second: str, known: Sequence[NameWords]) -> bool:
    """Whether a comma stands between a family name and its given names."""
    if _INITIALS.fullmatch(second):
        return True
    words = texts(first)
    is_one_word = len([word for word in first.split() if word.lower() not in PARTICLES]) <= 1
    if any(words == person.words for person in known):
        return False
    joined = NameWords(texts(second), words)
    for person in known:
        is_family = set(words) <= set(person.words[1:]) and len(words) < len(person.words)
        if (is_one_word or is_family) and same_person(joined, person):
            return True
    return is_one_word and not _ends_a_name(texts(second)[-1], known)


def _family_first(family: str, given: str) -> Signature:
    return Signature(f"{_dotted(given) if _INITIALS.fullmatch(given) else given} {family}", family=family)


def _dotted(initials: str) -> str:
    return " ".join(f"{letter}." for letter in initials if letter.isupper())
