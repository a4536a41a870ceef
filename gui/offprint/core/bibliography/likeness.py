"""Whether what someone typed can be the title, authors or venue of a record."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from offprint.core.citations.citation import container
from offprint.core.records.model import Publication, Signature
from offprint.core.records.names import cited, split
from offprint.core.records.text import words

_NUMERAL = re.compile(rb"[ivx]{1,4}")
_DIGITS = re.compile(rb"[0-9]+")
_FILLER = frozenset(b"proc proceedings of the on and in for acm ieee annual international intl int".split())


def typos(typed: str, title: str) -> int | None:
    """How many slips lie between two titles; None if more than one in some twenty letters, or in a number."""
    first, second = words(typed), words(title)
    one, other = b"".join(first), b"".join(second)
    if one == other:
        return 0
    most = min(len(other) // 20 + 1, 3)
    distance = OSA.distance(one, other, score_cutoff=most)
    numerals = [[word for word in own if _NUMERAL.fullmatch(word)] for own in (first, second)]
    renumbered = numerals[0] != numerals[1] and (all(numerals) or len(first) != len(second))
    return None if distance > most or renumbered or _DIGITS.findall(one) != _DIGITS.findall(other) else distance


def resembles(typed: str, title: str) -> bool:
    """A looser test, which allows a changed word or a missing subtitle."""
    one, other = (b" ".join(words(text)).decode() for text in (typed, title))
    return bool(one) and (fuzz.ratio(one, other) >= 80 or one.startswith(f"{other} ") or other.startswith(f"{one} "))


def pair_authors(typed: Sequence[Signature], authors: Sequence[Signature]) -> list[Signature | None]:
    """For each typed name, the author whom it means."""
    left = [(author, words(cited(author.name))) for author in authors]
    paired: list[Signature | None] = []
    for person in typed:
        own, surname = words(person.name), [b"", *words(split(person).last)][-1]
        slack = int(len(surname) > 4)
        fits = [entry for entry in left if surname in entry[1]] or [
            entry for entry in left if entry[1] and OSA.distance(surname, entry[1][-1], score_cutoff=slack) <= slack
        ]
        best = max(
            fits, key=lambda entry: (len({*own} & {*entry[1]}), entry[1][0][:1] == b"".join(own)[:1]), default=None
        )
        paired.append(best and best[0])
        if best:
            left.remove(best)
    return paired


def _in_order(short: Sequence[bytes], full: Sequence[bytes]) -> bool:
    """Whether each short word begins a later word of the full name."""
    rest = iter(full)
    return bool(short) and all(any(word.startswith(part) for word in rest) for part in short)


def same_venue(typed: Publication, record: Publication) -> bool | None:
    """None if either names no venue. Acronyms and abbreviations count as the full name."""
    own = words(f"{typed.venue} {typed.book_title}")
    if not own or not container(record):
        return None
    kept = [word for word in own if word not in _FILLER and not word[:1].isdigit()]
    short = [word for word in words(record.venue_name) if word not in _FILLER and not word.isdigit()]
    full = words(record.book_title)
    acronyms = [] if record.is_local else words(record.venue_key.rpartition("/")[2])[:1]
    acronyms += short if len(short) == 1 else []
    letters = [word[:1] for word in own]
    return (
        own == words(record.venue)
        or any(re.fullmatch(acronym + rb"[0-9]*", word) for acronym in acronyms for word in own)
        or any(len(acronym) > 2 and _in_order([bytes([letter]) for letter in acronym], letters) for acronym in acronyms)
        or _in_order(short, own)
        or (len(kept) == len(short) and _in_order(kept, short))
        or (bool(kept) and sum(any(word.startswith(part) for word in full) for part in kept) >= 0.8 * len(kept))
    )
