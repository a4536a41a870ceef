"""Tell a conference from the workshops, companions and side tracks that dblp files with it."""

import re
from collections.abc import Collection

from offprint.core.records.text import fold
from offprint.core.records.venues import acronym

# What follows the name of the conference itself, as in `ICPP, Vol. 2`, `ICLR (Poster)` or `VTC Fall`.
_MAIN_PART = re.compile(
    r"(?i)(?:,? \(?(?:(?:vol\.?|volume|part) [0-9ivx]+|(?:general|main|research|technical|conference)(?: paper)? track"
    r"|(?:long|short|full|regular|research|technical|(?:revised )?selected|revised) papers)\)?"
    r"| \((?:[0-9ivx]+|poster|oral|spotlight)\)| (?:spring|fall))+$"
)
_SIDE_PART = re.compile(
    r"(?i)@|\)$|\b(?:workshops?|companion|adjunct|findings|posters?|demos?|demonstrations?|tutorials?|doctoral|student"
    r"|ph\.?d|abstracts|tiny papers|tracks?|challenges?|contests?|competitions?|addendum|supplement|datasets|industry"
    r"|courses|talks|sketches|briefs|panels?|forum|satellite|late.breaking|emerging technologies|gallery|festival)\b"
)


def has_side_mark(name: str, venue_key: str) -> bool:
    """Whether a short name reads like that of a conference's side event, as `CoCo@NIPS` and `ICSE (SEIP)` do."""
    if not venue_key.startswith("conf/"):
        return False
    return bool(_SIDE_PART.search(_MAIN_PART.sub("", name))) or name == acronym(venue_key).upper() + "W"


def is_side_event(name: str, venue_key: str, own_names: Collection[str], is_held_beside: bool) -> bool:
    """Whether one of the short names under a conference's key is not the conference itself.

    `own_names` are those that the conference has had as a whole, with its key's acronym.
    `is_held_beside` says whether this name and one of those both have papers in some year.
    """
    event, own = _MAIN_PART.sub("", name), {_letters(each) for each in own_names}
    guest, at, _ = event.partition("@")
    if at:
        return _letters(guest) not in own  # `SemEval@ACL` has a key of its own.
    if _letters(event) in own or re.sub("workshops?$", "w", _letters(event)) == acronym(venue_key).lower():
        return False  # So have the `ICCV Workshops`, in conf/iccvw.
    names_conference = any(_letters(part) in own for part in re.split(r"[ /:,-]", event))
    if has_side_mark(event, venue_key):
        # A series may itself be a workshop, as is the `Workshop on Hot Topics in Operating Systems`.
        return names_conference or is_held_beside or not _spells(event, acronym(venue_key))
    if "/" in event and any(_letters(part) in own for part in event.split("/")):
        return False  # A joint edition, such as `ACL/IJCNLP`.
    return is_held_beside or not (names_conference or _spells(event, acronym(venue_key)))


def _letters(name: str) -> str:
    return fold(name).decode().replace(" ", "")


def _spells(name: str, short: str) -> bool:
    """Whether each letter of an acronym, in order, begins a word of a name or follows the letter before it there."""
    places = {0}
    text = f" {fold(name).decode()}"
    for letter in short.lower():
        places = {
            place
            for place in range(min(places, default=len(text)) + 1, len(text))
            if text[place] == letter and (text[place - 1] == " " or place - 1 in places)
        }
    return bool(places)
