"""Recover the order of an unordered author list from the record's key.

A key such as `CastroIABFH23` is the first surname, the initials of the other surnames, and the year.
Which author stands at which position is a bipartite matching, so no permutations are listed.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from anyascii import anyascii
from msgspec.structs import replace

from offprint.core.records.model import DERIVED, GUESSED, STATED, Signature
from offprint.core.records.names import SUFFIXES, cited, homonym_number

_STEM = re.compile(r"(.+?)(?:[0-9]{2}[a-z]{0,2}|[0-9]{2}-[0-9]+)")
_FULL_STEM = 15  # dblp cuts the stem here, so a stem this long may leave authors out.
_MOST_INITIALS = 60

# Below, an author is a number in the alphabetical list of authors, and a position is counted from 0.
Slots = dict[int, list[int]]  # For each position that something is known of, the authors who could stand there.
Seats = dict[int, int]  # The position of each author who has been given one.
Preference = Callable[[Signature], float]


class _Fit(NamedTuple):
    """How the authors fit one reading of the key."""

    perfect: bool  # The reading accounts for every author, and contradicts no stated position.
    slots: Slots
    seats: Seats


def _surname(name: str) -> str:
    parts = cited(name).split() or [""]
    if len(parts) > 1 and parts[-1] in SUFFIXES:
        parts.pop()
    return re.sub(r"[^a-z0-9-]", "", anyascii(parts[-1]).lower())


def _initials_after(head: str, stem: str) -> str | None:
    """What follows a first author's surname or homonym number in the stem; None if the stem does not begin so."""
    if len(stem) >= _FULL_STEM:
        head = head[: len(stem)]
    initials = stem[len(head) :]
    return initials if head and stem.lower().startswith(head) and not initials[:1].islower() else None


def _readings(key: str, authors: Sequence[Signature]) -> list[tuple[Slots, bool]]:
    """Each way to read the key as a first author and initials, and whether it accounts for every author."""
    found = _STEM.fullmatch(key.rpartition("/")[2])
    if not found or key.startswith("journals/corr/abs-"):
        return []
    stem = found[1]
    by_initial: dict[str, list[int]] = {}
    first_authors: dict[str, list[int]] = {}  # By the initials that would follow them.
    for author, signature in enumerate(authors):
        surname, number = _surname(signature.name), homonym_number(signature.name)
        by_initial.setdefault(surname[:1], []).append(author)
        if number:  # dblp takes a homonym number for the surname.
            by_initial.setdefault("0", []).append(author)
        for head in (surname, number):
            if (initials := _initials_after(head, stem)) is not None:
                first_authors.setdefault(initials, []).append(author)
    readings = []
    others = len(authors) - 1
    for initials, candidates in sorted(first_authors.items()):
        names_everyone = len(initials) == others or (len(initials) < others and len(stem) >= _FULL_STEM)
        slots = {0: candidates}
        for position, initial in enumerate(initials[: min(others, _MOST_INITIALS)], 1):
            slots[position] = by_initial.get(anyascii(initial).lower(), [])
        readings.append((slots, names_everyone))
    return readings


def _seat(position: int, slots: Slots, seats: Seats, tried: set[int]) -> bool:
    """Seat an author at `position`, moving others along if need be. Returns whether that was possible."""
    for author in slots[position]:
        if author not in seats:
            seats[author] = position
            return True
    for author in slots[position]:
        if author not in tried:
            tried.add(author)
            if _seat(seats[author], slots, seats, tried):
                seats[author] = position
                return True
    return False


def _fit(reading: Slots, names_everyone: bool, stated: dict[int, int], rank: dict[int, int]) -> _Fit:
    """Seat as many as possible of the authors in `rank`, lowest first, at the positions that are not `stated`."""
    slots: Slots = {}
    agrees = True
    for position, candidates in reading.items():
        if position in stated:
            agrees = agrees and stated[position] in candidates
        else:
            slots[position] = sorted((author for author in candidates if author in rank), key=rank.__getitem__)
    seats: Seats = {}
    for position in sorted(slots):
        _seat(position, slots, seats, set())
    return _Fit(names_everyone and agrees and len(seats) == len(slots), slots, seats)


def _certain(fit: _Fit, unseated: list[int]) -> set[int]:
    """The authors who stand at the same position in every matching."""
    certain = set()
    for author, position in fit.seats.items():
        barred = fit.slots | {position: [other for other in fit.slots[position] if other != author]}
        others = dict(fit.seats)
        del others[author]
        if not _seat(position, barred, others, set()):
            certain.add(author)
    if len(unseated) == 1 and not any(unseated[0] in candidates for candidates in fit.slots.values()):
        certain.add(unseated[0])
    return certain


def _numbered_last(author: Signature) -> float:
    return 1.0 if homonym_number(author.name) else 0.0


def _stated_positions(authors: Sequence[Signature]) -> dict[int, int]:
    """The author at each position that a source states."""
    stated: dict[int, int] = {}
    for author, signature in enumerate(authors):
        if 0 < signature.position <= len(authors):
            stated.setdefault(signature.position - 1, author)
    return stated


def arrange(
    key: str, unordered: Iterable[Signature], preference: Preference = _numbered_last
) -> tuple[tuple[Signature, ...], str]:
    """The authors in their likeliest order, the uncertain ones marked, and how sure that order is.

    An author's `position` is a constraint. Where a choice is left, a lower `preference` goes first.
    """
    authors = sorted(unordered, key=lambda author: (anyascii(author.name), author.name, author.pid))
    stated = _stated_positions(authors)
    certain = set(stated.values())
    free = [author for author in range(len(authors)) if author not in certain]
    free.sort(key=lambda author: preference(authors[author]))

    at_position = dict(stated)
    unseated = free
    if len(free) <= 1:
        certain.update(free)
        order = STATED
    else:
        rank = {author: place for place, author in enumerate(free)}
        fits = [_fit(reading, names_everyone, stated, rank) for reading, names_everyone in _readings(key, authors)]
        best = max(fits, key=lambda fit: (fit.perfect, len(fit.seats)), default=_Fit(False, {}, {}))
        at_position |= {position: author for author, position in best.seats.items()}
        unseated = [author for author in free if author not in best.seats]
        if sum(fit.perfect for fit in fits) == 1:
            certain |= _certain(best, unseated)
        order = DERIVED if len(certain) == len(authors) else GUESSED

    waiting = iter(unseated)
    ordered = []
    for position in range(len(authors)):
        author = at_position[position] if position in at_position else next(waiting)
        ordered.append(replace(authors[author], uncertain=author not in certain))
    return tuple(ordered), order
