"""What the library shows of one person or venue."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.people.identity import Identity, handle_of, identify
from offprint.core.records.model import TYPE_NAMES, Publication
from offprint.core.search.engine import Request
from offprint.core.search.query import quoted
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import distinct, firsts

Years = dict[int, dict[str, int]]  # Papers by year and type.

_MOST_VENUES = 8
_MOST_NAMESAKES = 12
_MOST_AUTHORS = 20
_MOST_VOLUMES = 30


class Coauthor(NamedTuple):
    number: int
    name: str
    papers: int
    last_year: int


@dataclass(frozen=True)
class VenueShare:
    key: str
    label: str
    value: str  # What follows `venue:`.
    papers: int


@dataclass(frozen=True)
class Namesake:
    handle: str
    name: str
    papers: int
    years: tuple[int, int]
    venues: list[str]


@dataclass(frozen=True)
class Profile:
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


@dataclass(frozen=True)
class VenueProfile:
    venue: VenueShare
    years: Years
    authors: list[Coauthor]
    volumes: list[Publication]  # The latest.
    all_volumes: int


def _by_year(years: Array, types: Array) -> Years:
    counts = np.bincount(years * len(TYPE_NAMES) + types)
    found: Years = {}
    for cell in np.flatnonzero(counts).tolist():
        year, kind = divmod(cell, len(TYPE_NAMES))
        if year:
            found.setdefault(year, {})[TYPE_NAMES[kind]] = int(counts[cell])
    return found


def _top_venues(library: Library, venues: Array, most: int) -> list[tuple[int, int]]:
    counts = np.bincount(venues)
    used = np.flatnonzero(counts)
    used = used[~library.venues.unnamed[used]]
    return [(number, int(counts[number])) for number in used[np.argsort(-counts[used], kind="stable")][:most].tolist()]


def _share(library: Library, number: int, papers: int) -> VenueShare:
    venues = library.venues
    return VenueShare(venues.key(number), venues.label(number), venues.search_value(number), papers)


def authors_of(library: Library, rows: Array, but: int = -1, most: int | None = None) -> list[Coauthor]:
    """Who signed these rows, the most frequent first."""
    places, people = library.people.signers(rows)
    pairs = distinct(people.astype(np.int64) << 32 | places)
    starts = np.flatnonzero(firsts(pairs >> 32))
    if not len(starts):
        return []
    counts = np.diff(starts, append=len(pairs))
    last = np.maximum.reduceat(library.columns(rows)[0][pairs & 0xFFFF_FFFF], starts)
    chosen = np.argsort(-counts, kind="stable")[:most] if most else slice(None)
    numbers = pairs[starts][chosen] >> 32
    columns = numbers.tolist(), library.people.main_names(numbers), counts[chosen].tolist(), last[chosen].tolist()
    authors = [author for author in map(Coauthor, *columns) if author.number != but]
    return sorted(authors, key=lambda author: (-author.papers, -author.last_year, author.name))


def _namesake(library: Library, person: int) -> Namesake:
    years, venues, _ = library.columns(library.people.papers(person))
    dated = years[years > 0].tolist() or [0]
    labels = [library.venues.label(number) for number, _ in _top_venues(library, venues, 3)]
    name = library.people.name(person)
    return Namesake(handle_of(library, person), name, len(years), (min(dated), max(dated)), labels)


def profile(library: Library, person: int) -> Profile:
    persons = library.people
    rows, authored = persons.papers(person), persons.papers(person, authored=True)
    years, venues, types = library.columns(rows)
    places, people = persons.signers(authored[~library.tagged("guessed", authored)])
    starts = np.flatnonzero(firsts(places))
    ends = np.append(starts[1:], len(places))[: len(starts)] - 1
    shared = ends > starts
    others = {
        own: len(persons.papers(own)) for own in persons.namesakes(persons.name(person)).tolist() if own != person
    }
    ranked = sorted((own for own in others if others[own]), key=lambda own: (-others[own], persons.name(own)))
    return Profile(
        identify(library, person),
        len(rows),
        _by_year(years, types),
        [_share(library, *venue) for venue in _top_venues(library, venues, _MOST_VENUES)],
        authors_of(library, authored, but=person),
        int(shared.sum()),
        int((people[starts[shared]] == person).sum()),
        int((people[ends[shared]] == person).sum()),
        [_namesake(library, own) for own in ranked[:_MOST_NAMESAKES]],
        len(ranked),
    )


def venue_profile(library: Library, key: str) -> VenueProfile:
    number = library.venues.number(key)
    if number is None:
        raise OffprintError(f"{key}: no such venue in the library")
    clause = f"venue:{quoted(key)}"
    rows = library.rows_matching(clause)
    years, _, types = library.columns(rows)
    volumes = library.search(Request(f"{clause} type:proceedings")).rows
    return VenueProfile(
        _share(library, number, len(rows)),
        _by_year(years, types),
        authors_of(library, rows[~library.tagged("edited", rows)], most=_MOST_AUTHORS),
        volumes.page(0, _MOST_VOLUMES),
        len(volumes),
    )
