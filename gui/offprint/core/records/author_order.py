"""Recover the order of an unordered author list from the record's key.

A key such as `CastroIABFH23` is the first surname, the initials of the other surnames, and the year.
Which author stands at which position is a bipartite matching, so no permutations are listed.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from anyascii import anyascii
from msgspec.structs import replace

from offprint.core.records.model import DERIVED, GUESSED, STATED, Signature
from offprint.core.records.names import SUFFIXES, cited, homonym_number

_STEM = re.compile(r"(.+?)(?:[0-9]{2}[a-z]{0,2}|[0-9]{2}-[0-9]+)")
_FULL_STEM = 15  # dblp cuts the stem here, so a stem this long may leave authors out.
_MOST_INITIALS = 60

Slots = dict[int, list[int]]  # For each position that something is known of, the authors who could stand there.
Preference = Callable[[Signature], float]


def _surname(name: str) -> str:
    parts = cited(name).split() or [""]
    if len(parts) > 1 and parts[-1] in SUFFIXES:
        parts.pop()
    return re.sub(r"[^a-z0-9-]", "", anyascii(parts[-1]).lower())


def _readings(key: str, authors: Sequence[Signature]) -> list[tuple[Slots, bool]]:
    """Each way to read the key as a first author and initials, and whether it accounts for every author."""
    found = _STEM.fullmatch(key.rpartition("/")[2])
    if not found or key.startswith("journals/corr/abs-"):
        return []
    stem = found[1]
    surnames = [_surname(author.name) for author in authors]
    numbers = [homonym_number(author.name) for author in authors]
    by_initial: dict[str, list[int]] = {}
    firsts: dict[str, list[int]] = {}
    for place, (surname, number) in enumerate(zip(surnames, numbers, strict=True)):
        by_initial.setdefault(surname[:1], []).append(place)
        if number:
            by_initial.setdefault("0", []).append(place)
        for head in (surname, number):
            if len(stem) >= _FULL_STEM:
                head = head[: len(stem)]
            rest = stem[len(head) :]
            if head and stem.lower().startswith(head) and not rest[:1].islower():
                firsts.setdefault(rest, []).append(place)
    readings = []
    for initials, candidates in sorted(firsts.items()):
        others = len(authors) - 1
        exact = len(initials) == others or (len(initials) < others and len(stem) >= _FULL_STEM)
        slots = {0: candidates}
        for position, initial in enumerate(initials[: min(others, _MOST_INITIALS)].lower(), 1):
            slots[position] = by_initial.get(initial, [])
        readings.append((slots, exact))
    return readings


def _seat(position: int, slots: Slots, seats: dict[int, int], tried: set[int]) -> bool:
    """Find `position` an author in `seats` (author to position), moving others along if need be."""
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


def _match(slots: Slots) -> dict[int, int]:
    seats: dict[int, int] = {}
    for position in sorted(slots):
        _seat(position, slots, seats, set())
    return seats


def _within(slots: Slots, fixed: dict[int, int], liking: Sequence[float]) -> tuple[Slots, bool]:
    """The slots that stated positions leave open, best-liked author first, and whether the two agree."""
    taken = set(fixed.values())
    agrees = all(fixed[position] in slots[position] for position in slots.keys() & fixed.keys())
    return {
        position: sorted((author for author in candidates if author not in taken), key=lambda a: (liking[a], a))
        for position, candidates in slots.items()
        if position not in fixed
    }, agrees


def _certain(slots: Slots, seats: dict[int, int], unseated: list[int]) -> set[int]:
    """The authors who stand at the same position in every matching."""
    certain = set()
    for author, position in seats.items():
        without = {**slots, position: [other for other in slots[position] if other != author]}
        if not _seat(position, without, {a: p for a, p in seats.items() if a != author}, set()):
            certain.add(author)
    if len(unseated) == 1 and not any(unseated[0] in candidates for candidates in slots.values()):
        certain.add(unseated[0])
    return certain


def _numbered_last(author: Signature) -> float:
    return float(bool(homonym_number(author.name)))


def arrange(
    key: str, unordered: Iterable[Signature], preference: Preference = _numbered_last
) -> tuple[tuple[Signature, ...], str]:
    """The authors in their likeliest order, the uncertain ones marked, and how sure that order is.

    An author's `position` is a constraint. Where a choice is left, a lower `preference` goes first.
    """
    authors = sorted(unordered, key=lambda author: (anyascii(author.name), author.name, author.pid))
    fixed: dict[int, int] = {}
    for place, author in enumerate(authors):
        if 0 < author.position <= len(authors):
            fixed.setdefault(author.position - 1, place)
    liking = [preference(author) for author in authors]
    free = sorted(set(range(len(authors))) - set(fixed.values()), key=lambda place: (liking[place], place))

    fits: list[tuple[bool, int, Slots, dict[int, int]]] = []
    for reading, exact in _readings(key, authors) if len(free) > 1 else ():
        slots, agrees = _within(reading, fixed, liking)
        seats = _match(slots)
        fits.append((exact and agrees and len(seats) == len(slots), len(seats), slots, seats))
    whole, _, slots, seats = max(fits, key=lambda fit: fit[:2], default=(False, 0, {}, {}))
    unseated = [place for place in free if place not in seats]
    certain = set(fixed.values())
    if len(free) <= 1:
        certain.update(free)
    elif whole and sum(fit[0] for fit in fits) == 1:
        certain |= _certain(slots, seats, unseated)

    standing = fixed | {position: place for place, position in seats.items()}
    waiting = iter(unseated)
    places = [standing[position] if position in standing else next(waiting) for position in range(len(authors))]
    ordered = tuple(replace(authors[place], uncertain=place not in certain) for place in places)
    return ordered, STATED if len(free) <= 1 else DERIVED if len(certain) == len(authors) else GUESSED
