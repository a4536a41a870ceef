"""Split dblp's names into the parts that citations need."""

import re
from typing import NamedTuple

from offprint.core.records.model import Publication, Signature
from offprint.core.records.text import clean, words

SUFFIXES = frozenset({"Jr.", "Jr", "Sr.", "Sr", "II", "III", "IV"})
_PARTICLES = """
    af al auf av bin binti d' da dal dall' das de degli dei del dell' della dem den der des di do dos du el ibn im in
    la las le les lo los op 't te ten ter van vanden vander vom von zu zum zur
"""
PARTICLES = frozenset(_PARTICLES.split())
_INITIAL = re.compile(r"[A-Z]\.")
_NUMBER = re.compile(r" ([0-9]{4})$")


class Name(NamedTuple):
    """The four parts of a name, as BibTeX has them: Eva, van der, Berg, Jr."""

    given: str
    particle: str
    last: str
    suffix: str

    @property
    def family(self) -> str:
        return f"{self.particle} {self.last}" if self.particle else self.last


def cited(name: str) -> str:
    """The name without its homonym number."""
    return _NUMBER.sub("", name) if name[-1:].isdigit() else name


def byline(record: Publication, most: int = 3, doubt: str = "") -> str:
    """The first few creators, and how many more there are. `doubt` follows one whose position is uncertain."""
    creators = record.creators
    names = [cited(person.name) + (doubt if person.uncertain else "") for person in creators[:most]]
    line = ", ".join(names)
    if len(creators) > most:
        return f"{line} +{len(creators) - most}"
    return f"{line} et al." if record.partial else line


def homonym_number(name: str) -> str:
    """The `0002` of `Mei Tan 0002`, by which dblp tells namesakes apart; empty if the name has none."""
    return name[len(cited(name)) + 1 :]


def split(signature: Signature) -> Name:
    """The family name starts where the source says, else at the first inner particle, else at the last word."""
    parts = cited(signature.name).split() or [""]
    suffix = parts.pop() if len(parts) > 2 and parts[-1] in SUFFIXES else ""
    if suffix:
        parts[-1] = parts[-1].rstrip(",")
    last = len(parts) - 1
    stated = signature.family.split()
    ends_with_stated = stated and parts[-len(stated) :] == stated
    if stated and not ends_with_stated and parts[: len(stated)] == stated:  # Written with the family name first.
        return Name(" ".join(parts[len(stated) :]), "", signature.family, suffix)
    if ends_with_stated:
        start = len(parts) - len(stated)
    else:
        # In Luis Prado M., the initial stands for a second surname.
        ends_in_initial = last > 1 and _INITIAL.fullmatch(parts[last]) and not _INITIAL.fullmatch(parts[last - 1])
        surname = last - 1 if ends_in_initial else last
        start = next((place for place in range(1, last) if parts[place] in PARTICLES), surname)
    end = start
    while end < last and parts[end].islower():
        end += 1
    return Name(" ".join(parts[:start]), " ".join(parts[start:end]), " ".join(parts[end:]), suffix)


def family_choices(name: str) -> list[str]:
    """Each run of words at the end of the name, then the first word, for a name written family first."""
    parts = [part.rstrip(",") for part in cited(name).split() if part not in SUFFIXES]
    endings = [" ".join(parts[start:]) for start in reversed(range(len(parts)))]
    return list(dict.fromkeys(endings + parts[:1]))


def surname_first(signature: Signature) -> str:
    """The surname, then the given names, as a name is sorted."""
    given, _, last = cited(signature.name).rpartition(" ")
    may_end_otherwise = last in SUFFIXES or last.endswith(".")
    if signature.family or (" " in given and (may_end_otherwise or not given.istitle())):  # A particle is lower case.
        given, _, last, _ = split(signature)
    return f"{last} {given}"


def short_name(name: str) -> bytes:
    """The first initial and the last word, which most spellings of one person's name share."""
    parts = words(cited(name))
    if len(parts) > 2 and parts[-1] in (b"jr", b"sr", b"ii", b"iii", b"iv"):
        parts.pop()
    return parts[0][:1] + b" " + parts[-1] if parts else b""


def undo_mac_roman(name: str) -> str:
    """D2R's names are sometimes UTF-8 read as Mac Roman. Safe for names only: it would ruin a title's `√π`."""
    try:
        return clean(name.encode("mac_roman").decode("utf-8"))
    except UnicodeError:
        return clean(name)
