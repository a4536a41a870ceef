"""Mend the authors of an entry. No one is dropped or moved unasked, and a name that is right stays as typed."""

import operator
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from anyascii import anyascii
from msgspec.structs import replace
from rapidfuzz.distance import OSA

from offprint.core.checking.dialect import Dialect
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.names import people, split_names
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.matching.people import NameWords, same_person
from offprint.core.records.model import GUESSED, Publication, Signature
from offprint.core.records.names import cited, split
from offprint.core.records.text import fold

_WORD = re.compile(r"[^\W\d_]+")
_SEPARATOR = re.compile(r"(?<!\\)[,;]|\s\\?&\s")
_JOINT = re.compile(r"(?<!\s)\s++and\s++")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_SHORTEST_WITH_TYPO = 5
_LONGEST_NICKNAME = 5
_INITIALS_LAST = "BibTeX takes initials after a name, with no comma, for the family name."
_NAME_AND_INITIALS = re.compile(r"([^,.]*[a-z}]) ((?:[A-Z][. -]*){1,3})")
_MOST_COMPARED = 200  # Of the authors who are not yet paired, how many are tried for one name.


class AuthorList(NamedTuple):
    """A new value for `author`."""

    latex: str
    caution: str = ""
    of_form: bool = False  # It has the typed people, and only adds accents, given names or "and".


def mended(typed_latex: str, record: Publication, dialect: Dialect) -> AuthorList | None:
    """The list that the entry should have; None if the typed one is right."""
    typed_names = split_names(typed_latex)
    names = [part for name in typed_names for part in _separated(_turned(name, record.authors), record.authors)]
    typed, abridged = people(" and ".join(names))
    paired = _without_merged_names(typed, pair_up(typed, record.authors), record.authors)
    as_typed = _latex_by_person(names)
    family_first = any("," in name for name in as_typed.values())

    def written(person: Signature) -> str:
        return as_typed.get(person.name) or dialect.spelled(_name_latex(person, family_first))

    respelled = [
        person if place is None else _respelled(person, record.authors[place])
        for person, place in zip(typed, paired, strict=True)
    ]
    order_is_known = record.order != GUESSED and not record.partial
    caution = ""
    if typed and not order_is_known:
        authors = respelled
    else:
        by_place = dict(zip(paired, respelled, strict=True))
        authors = [by_place.get(place, author) for place, author in enumerate(record.authors)]
        if abridged and typed and None not in paired:
            authors = authors[: max(place or 0 for place in paired) + 1]
        caution = _caution(typed, paired)
    if [person.name for person in authors] == [person.name for person in typed] and names == typed_names:
        return None
    if any(_turned(name, record.authors) != name for name in typed_names):
        caution = caution or _INITIALS_LAST
    of_form = not caution and len(authors) == len(typed) and all(map(_is_spelled_out, typed, authors))
    names = list(map(written, authors))
    if (abridged and (len(authors) < len(record.authors) or not order_is_known)) or (record.partial and not typed):
        names.append("others")
    return AuthorList(_joined_like(typed_latex, names), caution, of_form)


def _turned(name: str, authors: Sequence[Signature]) -> str:
    """`Chen T.` as `Chen, T.`, if that is one of the authors."""
    found = _NAME_AND_INITIALS.fullmatch(name)
    if not found or any(fold(name) == fold(cited(author.name)) for author in authors):
        return name
    turned = f"{found[1]}, {' '.join(f'{letter}.' for letter in found[2] if letter.isalpha())}"
    return name if None in pair_up(people(turned)[0], authors) else turned


def _is_spelled_out(typed: Signature, right: Signature) -> bool:
    return set(fold(typed.name).split()) <= set(fold(right.name).split())


def _joined_like(typed_latex: str, names: list[str]) -> str:
    """The names joined by "and", with the line breaks of the typed list."""
    joints = _JOINT.findall(typed_latex)
    further = joints[0] if len(set(joints)) == 1 else " and "
    joints += [further] * (len(names) - len(joints))
    return names[0] + "".join(joint + name for joint, name in zip(joints, names[1:], strict=False))


def _caution(typed: Sequence[Signature], paired: list[int | None]) -> str:
    """Why the record's authors may not take the place of the typed ones unasked; empty if they may."""
    strangers = [person.name for person, place in zip(typed, paired, strict=True) if place is None]
    if strangers:
        return f"dblp does not list {', '.join(strangers[:3])}."
    places = [place for place in paired if place is not None]
    if places != sorted(places):
        return "dblp has another order, which is not always the printed one."
    if places and places[0] != 0:
        return "dblp has another first author."
    return ""


def _without_merged_names(
    typed: Sequence[Signature], paired: list[int | None], authors: Sequence[Signature]
) -> list[int | None]:
    """The pairing, in which a name that also holds the family name of an absent author is no one's."""
    taken = set(paired)
    absent = {NameWords.of(author).family[-1] for place, author in enumerate(authors) if place not in taken}
    checked = list(paired)
    for number, place in enumerate(paired):
        if place is not None:
            spare_words = set(NameWords.of(typed[number]).words) - set(NameWords.of(authors[place]).words)
            if spare_words & absent:
                checked[number] = None
    return checked


def _separated(name: str, authors: Sequence[Signature]) -> list[str]:
    """The LaTeX of each author in what BibTeX reads as one name, for want of an "and". Mostly there is just one."""
    sections = [section.strip() for section in _SEPARATOR.split(name) if section.strip()]
    if len(sections) < 2 or any(section.count("{") != section.count("}") for section in sections):
        return [name]
    if len(sections) == 2 and "," in name:
        for whole in map(NameWords.of, people(name)[0]):
            if any(_has_same_family(whole, NameWords.of(author)) for author in authors):
                return [name]
    family_first = [", ".join(sections[start : start + 2]) for start in range(0, len(sections), 2)]
    for parts in (sections, family_first):
        persons = people(" and ".join(parts))[0]
        if len(persons) > 1 and None not in pair_up(persons, authors):
            return parts
    return [name]


def pair_up(typed: Sequence[Signature], authors: Sequence[Signature]) -> list[int | None]:
    """For each typed name, the place of the author whom it means. Closer likenesses are paired first."""
    paired: list[int | None] = [None] * len(typed)
    names = list(map(NameWords.of, typed))
    unpaired = dict(enumerate(map(NameWords.of, authors)))
    for fits in (operator.eq, _has_same_family, same_person, _is_informal):
        for number, name in enumerate(names):
            if paired[number] is not None:
                continue
            places = [number] if number in unpaired else []
            places += islice(unpaired, _MOST_COMPARED)
            place = next((place for place in places if fits(name, unpaired[place])), None)
            if place is not None:
                paired[number] = place
                del unpaired[place]
    return paired


def _has_same_family(typed: NameWords, author: NameWords) -> bool:
    return typed.family == author.family and same_person(typed, author)


def _is_informal(typed: NameWords, author: NameWords) -> bool:
    """Whether a name is the author's with a typo, a nickname such as Mike, or only a middle name."""
    given, known = "".join(typed.given), "".join(author.given)
    if typed.family[-1] == author.family[-1]:
        is_nickname = given[:2] == known[:2] and min(len(given), len(known)) <= _LONGEST_NICKNAME
        return is_nickname or _is_typo(given, known) or not set(typed.given).isdisjoint(author.given)
    return given[:1] == known[:1] and _is_typo(typed.family[-1], author.family[-1])


def _is_typo(one: str, other: str) -> bool:
    longer = max(len(one), len(other))
    return longer >= _SHORTEST_WITH_TYPO and OSA.distance(one, other) <= (2 if longer > 8 else 1)


def _respelled(person: Signature, author: Signature) -> Signature:
    """The typed name with dblp's accents and without typos. Typed accents stay, and so does Moeller for Möller."""
    if " " not in person.name and " " in cited(author.name):  # Only a family name was typed.
        return author
    right = {_folded(word): word for word in _WORD.findall(author.name)}
    typed = {_folded(word) for word in _WORD.findall(person.name)}
    without_umlauts = {_folded(word.lower().translate(_UMLAUTS)) for word in right.values()} - right.keys()
    absent = [word for word in right if word not in typed]

    def corrected(found: re.Match[str]) -> str:
        word, folded = found[0], _folded(found[0])
        if not word.isascii() or folded in without_umlauts:
            return word
        if folded in right:
            return word if right[folded].isascii() or len(word) == 1 else right[folded]
        is_part = any(other.startswith(folded) or folded.startswith(other) for other in absent)
        return next((right[other] for other in absent if not is_part and _is_misspelling(folded, other)), word)

    return replace(person, name=_WORD.sub(corrected, person.name), family=_WORD.sub(corrected, split(person).family))


def _is_misspelling(typed: str, right: str) -> bool:
    """Sergei for Sergey is none, since one name is transcribed in both ways."""
    return _is_typo(typed, right) and re.sub("[jy]", "i", typed) != re.sub("[jy]", "i", right)


def _folded(word: str) -> str:
    return anyascii(word).lower()


def _latex_by_person(names: list[str]) -> dict[str, str]:
    as_typed = {}
    for name in names:
        found, abridged = people(name)
        if len(found) == 1 and not abridged:
            as_typed[found[0].name] = name
    return as_typed


def _name_latex(person: Signature, family_first: bool) -> str:
    usual = bibtex_writer.name(person)
    parts = split(person)
    if "," in usual or " and " in usual or not (family_first and parts.given):
        return usual
    return f"{latex_writer.escaped(parts.family)}, {latex_writer.escaped(parts.given)}"
