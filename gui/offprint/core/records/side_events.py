"""Tell a conference from the workshops, companions and side tracks that dblp files with it."""

import re
from collections.abc import Collection

from offprint.core.records.text import fold
from offprint.core.records.venues import acronym

# What follows the name of the conference itself, as in `ICPP, Vol. 2`, `ICLR (Poster)` or `VTC Fall`.
_MAIN_PART = re.compile(
    r"(?i)(?:,? \(?(?:(?:vol\.?|volume|part) [0-9ivx]+|(?:general|main|research|technical|conference)(?: paper)? track"
    r"|(?:long|short|full|regular|research|technical|(?:revised )?selected|revised) papers)\)?"
    r"| \((?:[0-9ivx]+|[a-d]|poster|oral|spotlight)\)| (?:spring|fall))+$"
)
_SIDE_EVENT = re.compile(r"(?i)@|workshop|companion|tutorial|doctoral|\b(?:adjunct|findings)\b")
# These mark a side event only in a short name. A full one may have them for its subject, or for its main track.
_SIDE_PART = re.compile(
    r"(?i)\)$|\b(?:posters?|demos?|demonstrations?|student"
    r"|ph\.?d|abstracts|tiny papers|tracks?|challenges?|contests?|competitions?|addendum|supplement|datasets|industry"
    r"|courses|talks|sketches|briefs|panels?|forum|satellite|late.breaking|emerging technologies|gallery|festival)\b"
)
_GENERIC = re.compile(r"(?i)\b(?:acm|ieee|ifip|international|conference|conf|symposium)\b")


def without_main_part(name: str) -> str:
    """A conference's short name without the volume or track of its main programme, such as `(Poster)`."""
    return _MAIN_PART.sub("", name)


def names_side_event(name: str) -> bool:
    """Whether a venue's name, short or in full, speaks of a workshop, a companion volume or the like."""
    return bool(_SIDE_EVENT.search(name))


def has_side_mark(name: str, venue_key: str) -> bool:
    """Whether a short name reads like that of a conference's side event, as `CoCo@NIPS` and `ICSE (SEIP)` do."""
    if not venue_key.startswith("conf/"):
        return False
    event = without_main_part(name)
    return names_side_event(event) or bool(_SIDE_PART.search(event)) or name == acronym(venue_key).upper() + "W"


def is_side_event(name: str, venue_key: str, own_names: Collection[str], is_held_beside: bool) -> bool:
    """Whether one of the short names under a conference's key is not the conference itself.

    `own_names` are those that the conference has had as a whole, with its key's acronym.
    `is_held_beside` says whether this name and one of those both have papers in some year.
    """
    event, own, short = without_main_part(name), set(map(_letters, own_names)), _letters(acronym(venue_key))
    if own & {_letters(event), _letters(_GENERIC.sub("", event))} or _abbreviates(event.partition(":")[0], short):
        return False
    guest, at, host = event.partition("@")
    if at:  # A workshop may have a key of its own, as `SemEval@ACL` has, and `NEWS@ACL` in conf/aclnews.
        guests = [letters for letters in map(_letters, guest.split("/")) if letters]
        is_in_key = any(short.startswith(each) or short.endswith(each) for each in guests)
        return own.isdisjoint(guests) and (_names_one_of(host, own) or not is_in_key)
    names_conference = _names_one_of(event, own)
    if has_side_mark(event, venue_key):
        # A series may itself be a workshop, as is the `Workshop on Hot Topics in Operating Systems`.
        return names_conference or is_held_beside or not _spells(event, short)
    if "/" in event and any(_letters(part) in own for part in event.split("/")):
        return False  # A joint edition, such as `ACL/IJCNLP`.
    return is_held_beside or not (names_conference or _spells(event, short))


def _letters(name: str) -> str:
    return fold(name).decode().replace(" ", "")


def _names_one_of(text: str, own: Collection[str]) -> bool:
    return any(_letters(part) in own for part in re.split(r"[ /:,-]", text))


def _abbreviates(name: str, short: str) -> bool:
    """Whether an acronym is each word of a name, or its initial: `iccvw` for `ICCV Workshops`, `lats` for `L@S`."""
    spellings = {""}
    for word in fold(name.replace("@", " at ")).decode().split():
        spellings = {start + end for start in spellings for end in (word, word[0]) if short.startswith(start + end)}
    return short in spellings


def _spells(name: str, short: str) -> bool:
    """Whether each letter of an acronym, in order, begins a word of a name or follows the letter before it there."""
    places = {0}
    text = f" {fold(name).decode()}"
    for letter in short:
        places = {
            place
            for place in range(min(places, default=len(text)) + 1, len(text))
            if text[place] == letter and (text[place - 1] == " " or place - 1 in places)
        }
    return bool(places)
