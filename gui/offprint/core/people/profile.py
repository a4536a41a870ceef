"""What the library shows of one person."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offprint.core.catalog.storage.arrays import Array, PersonIds, RowIds
from offprint.core.catalog.storage.tables import distinct, firsts
from offprint.core.library.library import Library
from offprint.core.people.identity import Identity, identify
from offprint.core.progress import counted
from offprint.core.records.model import TYPE_NAMES
from offprint.core.user.same_people import Pair

Years = dict[int, dict[str, int]]  # Papers by year and type.

_BRIEF_COAUTHORS = 40
_MOST_VENUES = 8
_MOST_NAMESAKES = 12


class Coauthor(NamedTuple):
    """A person, with how many of some set of papers they signed, and when last."""

    number: int
    name: str
    papers: int
    last_year: int


class VenueShare(Struct, frozen=True):
    """A venue, and how many of some set of papers appeared there."""

    key: str
    label: str
    value: str  # What follows `venue:`.
    papers: int


class Namesake(Struct, frozen=True):
    """Another person of the same name, with what tells them apart."""

    handle: str
    name: str
    papers: int
    years: tuple[int, int]
    venues: list[str]

    @property
    def output(self) -> str:
        """Such as `12 papers, 2019–2024`."""
        first, last = self.years
        span = str(first or "undated") if first == last else f"{first}–{last}"
        return f"{counted(self.papers, 'paper')}, {span}"


class Profile(Struct, frozen=True):
    """Everything that a person's page shows."""

    identity: Identity
    papers: int
    years: Years
    venues: list[VenueShare]
    coauthors: list[Coauthor]
    ordered: int  # Papers with several authors in a known order; `first` and `last` are of these.
    first: int
    last: int
    namesakes: list[Namesake]  # The most prolific.
    all_namesakes: int
    merged: list[Pair]  # What the user has said of who else is this person.


def _by_year(years: Array, types: Array) -> Years:
    counts = np.bincount(years * len(TYPE_NAMES) + types)
    found: Years = {}
    for cell in np.flatnonzero(counts).tolist():
        year, kind = divmod(cell, len(TYPE_NAMES))
        if year:
            found.setdefault(year, {})[TYPE_NAMES[kind]] = int(counts[cell])
    return found


def _top_venues(library: Library, venues: Array, most: int) -> list[tuple[int, int]]:
    """The commonest named venues among `venues`, each with its count."""
    counts = np.bincount(venues)
    used = np.flatnonzero(counts)
    used = used[~library.events.unnamed[used]]
    commonest = used[np.argsort(-counts[used], kind="stable")][:most]
    return [(number, int(counts[number])) for number in commonest.tolist()]


def _share(library: Library, number: int, papers: int) -> VenueShare:
    venues = library.events
    return VenueShare(
        venues.key(number), venues.label(number) or venues.key(number), venues.search_value(number), papers
    )


def authors_of(library: Library, rows: RowIds, but: int = -1, most: int | None = None) -> list[Coauthor]:
    """Who signed these rows, apart from the person `but`; the most frequent first."""
    places, people = library.people.signers(rows)
    # A person and a place make one number, so that one sort groups by person and drops repeated signatures.
    pairs = distinct(people.astype(np.int64) << 32 | places)
    people, places = pairs >> 32, pairs & 0xFFFF_FFFF
    starts = np.flatnonzero(firsts(people))
    if not len(starts):
        return []
    counts = np.diff(starts, append=len(people))
    last_years = np.maximum.reduceat(library.columns(rows)[0][places], starts)
    chosen = np.argsort(-counts, kind="stable")[:most] if most else slice(None)
    numbers = people[starts][chosen]
    names = library.people.main_names(numbers)
    signers = map(Coauthor, numbers.tolist(), names, counts[chosen].tolist(), last_years[chosen].tolist())
    authors = [author for author in signers if author.number != but]
    return sorted(authors, key=lambda author: (-author.papers, -author.last_year, author.name))


def namesake(library: Library, person: int) -> Namesake:
    """What tells this person apart from others of their name."""
    rows = library.people.papers(person)
    years, venues = library.columns(rows)[0], library.events_of(rows)
    dated = years[years > 0].tolist() or [0]
    labels = [library.events.label(number) for number, _ in _top_venues(library, venues, 3)]
    name = library.people.name(person)
    return Namesake(library.handle(person), name, len(years), (min(dated), max(dated)), labels)


def glance(library: Library, person: int) -> tuple[Namesake, str]:
    """What tells a person apart, and their affiliation."""
    return namesake(library, person), next(iter(identify(library, person).affiliations), "")


def _other_namesakes(library: Library, person: int) -> list[int]:
    """The other people of this name who have papers, the most prolific first."""
    people = library.people
    ranked = []
    for other in people.namesakes(people.name(person)).tolist():
        if other != person and (papers := len(people.papers(other))):
            ranked.append((-papers, people.name(other), other))
    return [other for _, _, other in sorted(ranked)]


def _first_and_last_authors(library: Library, rows: RowIds) -> tuple[PersonIds, PersonIds]:
    """The first and the last author of each of these papers that has several, in a known order."""
    places, people = library.people.signers(rows[~library.tagged("guessed", rows)])
    starts = np.flatnonzero(firsts(places))
    counts = np.diff(starts, append=len(places))
    starts, counts = starts[counts > 1], counts[counts > 1]
    return people[starts], people[starts + counts - 1]


def profile(library: Library, person: int, brief: bool = False) -> Profile:
    """A `brief` one, which is sooner made, has only the closest coauthors and no namesakes."""
    rows, authored = library.people.papers(person), library.people.papers(person, authored=True)
    years, _, types = library.columns(rows)
    first_authors, last_authors = _first_and_last_authors(library, authored)
    namesakes = [] if brief else _other_namesakes(library, person)
    return Profile(
        identity=identify(library, person),
        papers=len(rows),
        years=_by_year(years, types),
        venues=[_share(library, *venue) for venue in _top_venues(library, library.events_of(rows), _MOST_VENUES)],
        coauthors=authors_of(library, authored, but=person, most=_BRIEF_COAUTHORS if brief else None),
        ordered=len(first_authors),
        first=int(np.count_nonzero(first_authors == person)),
        last=int(np.count_nonzero(last_authors == person)),
        namesakes=[namesake(library, other) for other in namesakes[:_MOST_NAMESAKES]],
        all_namesakes=len(namesakes),
        merged=library.merges.pairs_within(person),
    )
