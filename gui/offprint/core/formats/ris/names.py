"""Read the people in a line of RIS. The format asks for one `Family, Given, Suffix`, but exports differ."""

import re
from collections.abc import Iterable

from offprint.core.formats.own_entries import person
from offprint.core.records.model import Signature
from offprint.core.records.names import PARTICLES, SUFFIXES

_AND = re.compile(r",? (?:and|&) ")
_INITIALS = re.compile(r"(?:[^\W\d_]\.?-?){1,3}|(?:[^\W\d_]\.[ -]?){1,4}")
_SYLLABLE = re.compile(r"(?=.*[AEIOU])[A-Z]{2,3}|NG")  # It may be initials, or a family name in capitals.
_SELDOM_INITIALS = re.compile(r"[^AEIOU][AEIOU][A-Z]|[^AEIOU]H?[IU]")  # As in "Ann LEE" and "Wei LI".


def people(lines: Iterable[str]) -> list[Signature]:
    """The people of one entry. In a line, several may be joined by semicolons, commas or "and"."""
    names = [name for line in lines for piece in line.split(";") for name in _split(piece.strip())]
    # Whether the capitals that end a name are initials, for each name that leaves no doubt.
    habits = {_are_initials(word) for word in map(_final_capitals, names) if word and not _SYLLABLE.fullmatch(word)}
    found = []
    for name in names:
        ending = _final_capitals(name)
        is_family = habits == {False} or (habits != {True} and _SELDOM_INITIALS.fullmatch(ending))
        found.append(person(name, "") if is_family and _SYLLABLE.fullmatch(ending) else _person(name))
    return [signature for signature in found if signature.name]


def _final_capitals(name: str) -> str:
    """The `LI` of `Wei LI`, or the `BJ` of `Elm BJ`; empty for a name of another form."""
    start, _, last = name.rpartition(" ")
    return last if start and last.isupper() and last not in SUFFIXES and "," not in name and not name.isupper() else ""


def _split(text: str) -> list[str]:
    lists = _AND.split(text)
    sections = [section.strip() for names in lists for section in names.split(",")]
    if len(lists) > 1 and all(_looks_like_whole_name(section) for section in sections):
        is_family_first = all("," in names for names in lists)  # As in "van Oak, Ann May and de Elm, Bo Jo".
        return lists if is_family_first else sections
    if len(lists) > 1 and not all(
        "," in names or _initials_last(names) for names in lists
    ):  # "Food and Drug Administration"
        return [text]
    return [name for names in lists for name in _split_at_commas(names)]


def _split_at_commas(text: str) -> list[str]:
    """The names in `Oak A, Elm BJ`, `Oak, A., Elm, B.` or `Ann Oak, Bo Elm, Cy Ash`; else the text as one name."""
    sections = [section.strip() for section in text.split(",")]
    if not all(sections) or not SUFFIXES.isdisjoint(sections):
        return [text]
    if all(_initials_last(section) or _final_capitals(section) for section in sections):
        return sections
    if len(sections) > 2 and all(_looks_like_whole_name(section) for section in sections):
        return sections
    if len(sections) % 2 == 0:
        return [", ".join(sections[start : start + 2]) for start in range(0, len(sections), 2)]
    return [text]


def _person(name: str) -> Signature:
    """EndNote ends the name of an organisation with a comma."""
    if "," not in name:
        return _initials_last(name) or person(name, "")
    family, given, *rest = (part.strip() for part in name.split(","))
    if rest and given in SUFFIXES:
        given, rest = rest[0], [given]
    if "." not in given and _are_initials(given) and not family.isupper():
        given = _with_stops(given)
    return person(given, family, " ".join(rest))


def _initials_last(name: str) -> Signature | None:
    """The person in `Elm BJ` or `van Elm B. J. Jr`; None for a name of another form."""
    words = name.split()
    suffix = words.pop() if words and words[-1] in SUFFIXES else ""
    for start in range(max(len(words) - 4, 1), len(words)):
        family, initials = " ".join(words[:start]), " ".join(words[start:])
        if _are_initials(initials) and not family.isupper():
            return None if _are_initials(words[0]) else person(_with_stops(initials), family, suffix)
    return None


def _looks_like_whole_name(text: str) -> bool:
    """Unlike `B. J.`, or either half of `Centers for Disease Control and Prevention`."""
    words = text.split()
    is_capitalised = all(word[0].isupper() or word in PARTICLES for word in words)
    return 2 <= len(words) <= 4 and is_capitalised and not _are_initials(text)


def _are_initials(text: str) -> bool:
    return text.isupper() and text not in SUFFIXES and bool(_INITIALS.fullmatch(text))


def _with_stops(initials: str) -> str:
    """`B. J.` for `BJ`, and `J.-P.` for `J-P`."""
    parts = [" ".join(f"{letter}." for letter in part if letter.isalpha()) for part in initials.split("-")]
    return "-".join(parts)
