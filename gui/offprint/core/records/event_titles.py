"""Read the lasting name of an event from the title of one year's proceedings."""

import re
from functools import lru_cache

from offprint.core.records.text import fold

_LONGEST_TITLE = 1_000  # More of a title is not read.
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATE = re.compile(rf"\b{_MONTH}\.? [0-9]|[0-9] {_MONTH}\b")
_KINDS = "conference|symposium|workshop|meeting|congress|colloquium|school"
_NAMES_EVENT = re.compile(rf"(?i:proceedings|{_KINDS})|[A-Z]\w* ?(?:'|19|20)[0-9]{{2}}\b")
_EVENT = re.compile(rf"(?i)\b(?:(?:{_KINDS}|forum|seminar|summit|convention|\w*tagung|conférence)s?(?<!schools))\b")
_IN_LOWER_CASE = re.compile(rf"\b(?:{_KINDS}|international|annual)\b")
_ACRONYM = re.compile(r"\b[A-Z][A-Z0-9/-]+\b")
_YEAR = re.compile(r"(?: ?['’] ?[0-9]{2}|[ -]?(?<![0-9])(?:19|20)[0-9]{2}|(?<=[A-Z]{2})[ -][0-9]{2})\b")
_UNITS = "first|second|third|fou?rth|fifth|sixth|seventh|eighth?|nine?th"
_ORDINAL = re.compile(
    rf"(?i:\b(?:[0-9]+ ?(?:st|nd|rd|th|ème)|(?:(?:twen|thir|fou?r|fif|six|seven|eigh|nine)ty[- ]?)(?:{_UNITS})"
    rf"|(?:{_UNITS})(?![- ](?:order|language|life|person|generation))|tenth|eleventh|twel[fv]e?th|\w+teenth|\w+tieth)"
    r" )|\b[0-9]+\. |^[IVXL]+(?:th)? "
)
_OPENING = re.compile(
    r"(?i)^(?:(?:(?:joint|post|online|conference|revised|selected|invited|and)[ -])*"
    r"(?:proc+e+dings?|proc\.|record|papers)(?: (?:of|from|on)\b|$| (?=.* on )) ?"
    r"|the |an? (?=\w+ (?:course|workshop)))+"
)
_NO_PART_OF_NAME = re.compile(
    r"(?i)\b(?:annual|biannual|biennial) (?=international|.* on |conference of )"
    r"|\bon (?=(?:\w+ )?(?:conference|symposium) on )|\bconference (?=on conference)"
    r"| proceedings$| (?:vol\.?|volume|part) [0-9ivx]+$"
)
_HELD_WITH = re.compile(r"(?i)[ ,(-]+(?:held|co-?located|in conjunction|affiliated|associated|(?:as )?part of)\b.*")
_BRACKETS = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_SEPARATOR = re.compile(r" ?[,;] |: | [-–—]+ |(?<=[0-9a-z]{4})\. (?=[A-Z])")
_JOINED_EVENT = re.compile(r" and (?:the )?(?=[0-9]+(?:st|nd|rd|th) )| and the (?=.*(?:Conference|Symposium|Workshop))")
_SERIAL = re.compile(r"((?:\w+ ){3,})[0-9]{1,3}")  # As in `Advances in Neural Information Processing Systems 30`.
_MOST_LISTED = 3  # The parts that a list of subjects may go on for, after its first comma.
_GENERIC = f"""
    {_KINDS.replace("|", " ")} workshops conferences international intl european asian pacific asia joint national
    working world summer winter spring nordic iberian mediterranean australasian australian brazilian british
    canadian chinese french german indian italian mexican spanish the of on in for and at acm ieee cvf siam ifip usenix
"""
_GENERIC_WORDS = frozenset(_GENERIC.split())


def without_place_and_date(title: str) -> str:
    """The title of proceedings, up to the last part that names the event before its date."""
    parts = title.split(", ")
    date_place = next((place for place, part in enumerate(parts) if _DATE.search(part)), 0)
    if not date_place:
        return title
    naming = [place for place in range(date_place) if _NAMES_EVENT.search(parts[place])]
    return ", ".join(parts[: max(naming, default=date_place - 1) + 1])


def names_an_edition(name: str) -> bool:
    """Whether a name has a year, an ordinal or a number, and so does not fit an event's other years."""
    return bool(_YEAR.search(name) or _ORDINAL.search(name) or re.search(r"\b[0-9]+\b", name))


def subject(name: str) -> str:
    """What an event is about, folded: its name without the kind of event, its sponsors and small words."""
    plain = re.sub(r"\bSIG[A-Z]+\b|Computer Society", "", name)
    return " ".join(word.removesuffix("s") for word in fold(plain).decode().split() if word not in _GENERIC_WORDS)


def _timeless(part: str) -> str:
    """A part of a title without years, ordinals and `Proceedings of the`."""
    text = _OPENING.sub("", " ".join(_YEAR.sub("", part).split()))
    text = _NO_PART_OF_NAME.sub("", _OPENING.sub("", _ORDINAL.sub("", text)))
    return _IN_LOWER_CASE.sub(lambda word: word[0].capitalize(), text).strip(" .-")


def _is_label(part: str, short: str) -> bool:
    """Whether a part is only an edition's short name, such as `CVPR 2016`."""
    name = _timeless(part)
    if name.casefold() == short.casefold():
        return True
    has_acronym = any(sum(map(str.isupper, word)) > 1 for word in name.split())
    is_brief = len(name.split()) <= 2 and not _EVENT.search(name)
    return is_brief and (bool(_YEAR.search(part)) or (has_acronym and " " not in name and len(name) > 3))


def _with_listed_subjects(parts: list[str], short: str) -> str:
    """The first part, and those that go on with its list, as in `Acoustics, Speech, and Signal Processing`."""
    listed = parts[:1]
    for part in parts[1 : 1 + _MOST_LISTED]:
        if _EVENT.search(part) or _is_label(part, short) or re.search("[0-9]|^(?:[Tt]he|University) ", _timeless(part)):
            break
        listed.append(part)
        if re.search(r"(?:^| )(?:and|&) ", part):
            return ", ".join(map(_timeless, listed))
    return _timeless(parts[0])


@lru_cache(maxsize=4096)
def lasting_name(title: str, short: str) -> str:
    """An event's name without ordinal, year, place, date and volume; empty if the title has only the `short` name."""
    text = _HELD_WITH.sub("", _BRACKETS.sub("", title[:_LONGEST_TITLE]))
    parts = _SEPARATOR.split(_JOINED_EVENT.sub(", the ", text).rstrip("."))
    if (serial := _SERIAL.fullmatch(parts[0])) and not _EVENT.search(parts[0]):
        return _timeless(serial[1])
    parts = [part for part in parts if _timeless(part) and not _DATE.search(part)]
    place = next((place for place, part in enumerate(parts) if _EVENT.search(part)), None)
    if place is None:
        is_named = parts and not _is_label(parts[0], short)  # After a label comes the place.
        return _with_listed_subjects(parts, short) if is_named else ""
    event = _timeless(parts[place])
    if set(subject(_ACRONYM.sub("", event)).split()) - set(subject(short).split()) or " on " in event:
        return _with_listed_subjects(parts[place:], short)
    # Springer puts the subject first: `Computer Vision - ECCV 2020 - 16th European Conference`.
    before = ", ".join(_timeless(part) for part in parts[:place] if not _is_label(part, short))
    return f"{event.removesuffix(f' {short}')} on {before}" if before else event
