"""Whether the people that a reference names are those of a record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA

from offprint.core.matching.tokens import texts
from offprint.core.records.model import GUESSED, Publication, Signature
from offprint.core.records.names import cited, split

_SHORTEST_MISTYPED = 6  # Letters.
_MOST_WORDS = 20  # A longer name is an organisation's or a whole list run together, and has no short forms.
_GERMAN_VOWEL = re.compile("(?<=[aou])e")


class NameWords(NamedTuple):
    """A name as words."""

    given: list[str]
    family: list[str]

    @classmethod
    def of(cls, signature: Signature) -> "NameWords":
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
    return shortest >= _SHORTEST_MISTYPED and OSA.distance(one, other, score_cutoff=1) <= 1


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


def same_person(stated: NameWords, known: NameWords) -> bool:
    """Whether two names can be one person's, also where they divide it differently or put the family name first."""
    if sorted(stated.words) == sorted(known.words) or "".join(stated.words) == "".join(known.words):
        return True
    if max(len(stated.words), len(known.words)) > _MOST_WORDS:
        return False
    for one, other in ((stated, known), (known, stated)):
        for place, word in enumerate(other.words):
            is_family = place > 0 or len(other.words) == 1
            if is_family and len(word) > 1 and same_name_word(one.family[-1], word):
                given = [part for part in one.given if part not in other.words[place:]]
                if given_names_agree(given, other.words[:place]):
                    return True
    return False


def shared_people(stated: Sequence[Signature], known: Sequence[Signature]) -> list[int]:
    """The places of those of the known people who are among the stated ones."""
    left = dict(enumerate(map(NameWords.of, known)))
    places = []
    for person in map(NameWords.of, stated):
        place = next((place for place, other in left.items() if same_person(person, other)), None)
        if place is not None:
            places.append(place)
            del left[place]
    return places


def people_agree(stated: Sequence[Signature], record: Publication) -> bool:
    """Whether most of the stated people are the record's. One of two is enough only if it is the first of both."""
    places = shared_people(stated, record.creators)
    if len(places) == 1 and len(record.creators) > 1:
        return len(stated) == 1 and (places == [0] or record.order == GUESSED)
    return 2 * len(places) > len(stated)
