"""Find a record's people among the words of a pasted reference, in whichever order their names are written."""

from collections.abc import Sequence
from itertools import takewhile

from offprint.core.matching.people import NameWords, given_names_agree, same_name_word
from offprint.core.matching.tokens import Token, squeezed
from offprint.core.records.names import PARTICLES

_MOST_GIVEN = 4
_JOINING = frozenset({"and", "by", "others", "with", "jr"})
PUBLISHING = frozenset(
    [
        "in",
        "proc",
        "proceedings",
        "journal",
        "conference",
        "conf",
        "symposium",
        "workshop",
        "transactions",
        "trans",
        "advances",
        "arxiv",
        "corr",
        "preprint",
        "ieee",
        "acm",
        "springer",
        "vol",
        "volume",
        "no",
        "pp",
        "pages",
        "doi",
        "url",
        "pdf",
        "paper",
        "code",
        "link",
        "online",
        "available",
    ]
)


def is_explained(token: Token, known: set[str]) -> bool:
    """Whether a word is an initial, a number, a part of any reference, or one of the record's `known` words."""
    word = token.text
    is_initials = len(word) == 1 or (len(word) == 2 and token.written.isupper())
    return is_initials or word[0].isdigit() or word in known or word in _JOINING or word in PUBLISHING


def name_words(people: Sequence[NameWords]) -> set[str]:
    """Every word of these people's names, other than initials."""
    return {word for person in people for word in person.words if len(word) > 1}


def begins_with_initials(words: Sequence[Token], people: Sequence[NameWords]) -> bool:
    """Whether the words begin with the first person's initials and family name, as in "TN Kipf"."""
    initials = list(takewhile(lambda token: len(token.text) <= 3 and token.written.isupper(), words))
    if not people or not initials or len(initials) == len(words):
        return False
    is_family = words[len(initials)].text in people[0].words
    return is_family and given_names_agree(list(squeezed(initials)), people[0].given)


def people_in(words: Sequence[Token], people: Sequence[NameWords], has_unexplained: bool) -> bool | None:
    """Whether the words name these people: most of them, or the first for all. None if they name none of them.

    `has_unexplained` says whether some of the words could be the names of others.
    """
    is_mentioned = False
    named: dict[int, NameWords] = {}  # By the place of the family name.
    for person in people:
        places = [place for place in _places_of_family_name(words, person) if place not in named]
        is_mentioned = is_mentioned or bool(places)
        for place in places:
            if _given_names_fit(words, place, person):
                named[place] = person
                break
    if not is_mentioned:
        return None
    if 2 * len(named) > len(people) or len(named) >= 3:
        return True
    if people[0] not in named.values():
        return False
    if len(named) == 2 and (len(people) == 4 or any(token.text == "others" for token in words)):
        return True
    after_first = takewhile(lambda token: is_explained(token, set(people[0].words)), words[min(named) :])
    return not has_unexplained or any(token.text == "others" for token in after_first)


def names_mostly_others(byline: Sequence[Token], people: Sequence[NameWords], known: set[str]) -> bool:
    """Whether the words before a title have twice as many strangers as of the people; three, if they have them all."""
    named = sum(bool(_places_of_family_name(byline, person)) for person in people)
    if not named:
        return False
    names: list[list[Token]] = [[]]
    for token in byline:
        if "," in token.before or ";" in token.before or token.text == "and":
            names.append([])
        names[-1].append(token)
    family_first = len(byline) > 1 and "," in byline[1].before and len(byline[1].text) > 1  # A name has two parts.
    strangers = 0
    for name in names:
        is_known = any(len(token.text) > 1 and token.text in known for token in name)
        strangers += not is_known and not all(is_explained(token, known) for token in name)
    if named == len(people) and strangers < 3:
        return False
    return strangers >= (4 if family_first else 2) * named


def _places_of_family_name(words: Sequence[Token], person: NameWords) -> list[int]:
    """The places of the words that end the person's family name, also where a line break has cut that in two."""
    family = person.family[-1] if len(person.family[-1]) > 1 or not person.given else person.given[-1]
    whole, first, last = "".join(person.family), family[:1], family[-1:]
    places = []
    for place, (word, _, before) in enumerate(words):
        if word[0] == first or word[-1] == last or word == whole:  # Each of the tests below needs that much.
            is_broken = place > 0 and "-" in before and words[place - 1].text + word == family
            if is_broken or word == whole or same_name_word(word, family):
                places.append(place)
    return places


def _given_names_fit(words: Sequence[Token], place: int, person: NameWords) -> bool:
    """Whether the given names beside a family name, before it or else after it, can be the person's."""
    if stated := _given_before(words, place, person):
        # Where punctuation is missing, the name may begin at any of these words that is no initial.
        starts = [start for start, word in enumerate(stated) if start == 0 or len(word) > 1]
        return any(given_names_agree(stated[start:], person.given) for start in starts)
    if place + 1 == len(words):
        return True
    following = words[place + 1]
    is_no_name = following.text[0].isdigit() or following.text in _JOINING or following.text in PUBLISHING
    if is_no_name or following.before.strip() not in ("", ","):
        return True
    is_initials = len(following.text) <= 3 and following.written.isupper()
    return given_names_agree(list(following.text) if is_initials else [following.text], person.given)


def _given_before(words: Sequence[Token], place: int, person: NameWords) -> list[str]:
    """The words of a name before its last one, without particles and other parts of the family name."""
    start = place
    while start > max(place - _MOST_GIVEN, 0) and _continues_name(words[start - 1], words[start].before):
        start -= 1
    given = []
    for token in words[start:place]:
        is_particle = token.text in PARTICLES and token.text in person.given[1:]
        is_broken_off = len(token.text) > 1 and person.family[-1].startswith(token.text) and "-" in words[place].before
        if not (is_particle or is_broken_off or token.text in person.family):
            given.append(token.text)
    return given


def _continues_name(word: Token, gap: str) -> bool:
    """Whether a word and the one after `gap` can be parts of one name."""
    if word.text in _JOINING or word.text[0].isdigit():
        return False
    return gap in (" ", "-", "- ", "'") or (len(word.text) == 1 and gap in (".", ". ", ".-"))
