"""Describe any resource: the triples that it has, and those that point to it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from offprint.core.library.library import Library, Statement
from offprint.core.rdf.converted import LOCAL_RECORDS, NAMED_PEOPLE
from offprint.core.rdf.graph import by_subject, describe, key_of
from offprint.core.rdf.terms import Triple, is_blank, prefixed, value
from offprint.core.records.model import person_key
from offprint.core.search.query import quoted
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import hash_of

PAGE = 50  # Records whose links are listed at a time.
_SCANNED = 1_000  # In a library of at most this many records, links to any IRI are found by reading them all.
_VENUE = re.compile(r"/streams/(\w+/[^/]+)$|/d2r/resource/(conferences|journals)/([^/]+)$")


class Fact(NamedTuple):
    triple: Triple
    file: str
    converted: bool
    owner: str  # The resource whose description holds the triple.


@dataclass(frozen=True)
class Place:
    """A resource to look at. A blank node needs the resource that it belongs to."""

    term: str
    owner: str = ""


@dataclass(frozen=True)
class Description:
    place: Place
    title: str
    facts: list[Fact]
    incoming: list[Fact]  # One page of them.
    page: int = 0
    pages: int = 1
    complete: bool = True  # False if the library keeps no account of what links here.


def library_key(term: str) -> str:
    address = value(term)
    if address.startswith(LOCAL_RECORDS):
        return unquote(address.removeprefix(LOCAL_RECORDS))
    return (
        person_key("", unquote(address.removeprefix(NAMED_PEOPLE)))
        if address.startswith(NAMED_PEOPLE)
        else key_of(term)
    )


def _venue_key(term: str) -> str:
    found = _VENUE.search(value(term))
    return "" if not found else found[1] or f"{found[2].replace('conferences', 'conf')}/{found[3]}"


def facts_of(statements: list[Statement], scope: str = "") -> list[Fact]:
    """Blank nodes of different files, or of different `scope`s, get different labels."""
    found = []
    for number, statement in enumerate(statements):
        prefix = f"_:{scope}s{number}x" if scope or len(statements) > 1 else "_:"
        for subject, predicate, term in statement.triples:
            triple = (
                prefix + subject[2:] if is_blank(subject) else subject,
                predicate,
                prefix + term[2:] if is_blank(term) else term,
            )
            found.append(Fact(triple, statement.file, statement.converted, statement.triples[0][0]))
    return found


def _linking(library: Library, rows: Array, points_here: Callable[[str], bool]) -> Iterable[Fact]:
    for record in library.records(rows):
        for fact in facts_of(library.statements(record.key)):
            if fact.triple[2][0] == "<" and points_here(fact.triple[2]):
                yield fact


def look_up(library: Library, place: Place, page: int | None = None) -> Description:
    """Incoming links are listed only if a page of them is asked for."""
    if is_blank(place.term):
        around = look_up(library, Place(place.owner)).facts
        graph = by_subject(fact.triple for fact in around)
        own = set(describe(place.term, graph)[0]) if place.term in graph else set()
        incoming = [fact for fact in around if fact.triple[2] == place.term]
        return Description(place, "Blank node", [fact for fact in around if fact.triple in own], incoming)

    key, venue = library_key(place.term), _venue_key(place.term)
    title, codes, names = prefixed(place.term), [hash_of(key)], {key}
    step, complete = PAGE, True
    people = library.people.find(key.partition("/")[2]).tolist() if key.startswith(("homepages/", "names/")) else []
    if people:
        person = people[0]
        title, rows = library.people.name(person), library.people.papers(person)
        names |= {person_key("", name) for name in library.people.names(person)}
        codes = list(dict.fromkeys([*codes, *library.people.key_hashes(person), *map(hash_of, sorted(names))]))
    elif venue and (number := library.venues.number(venue)) is not None:
        title, rows = library.venues.label(number), library.rows_matching(f"venue:{quoted(venue)}")
    else:
        record = library.get(key)
        title, rows = record.marked_title if record else title, library.rows_in_volume(key)
        if not record and not len(rows):
            complete = library.size <= _SCANNED
            rows, step = library.rows_matching("") if complete else library.rows_identified(value(place.term)), _SCANNED

    def points_here(term: str) -> bool:
        return _venue_key(term) == venue if venue else term == place.term or hash_of(library_key(term)) in codes

    facts = facts_of([statement for code in codes for statement in library.statements(code)])
    if page is None:
        return Description(place, title, facts, [])
    pages = max(-(-len(rows) // step), 1)
    page = min(max(page, 0), pages - 1)
    incoming = list(_linking(library, rows[page * step : (page + 1) * step], points_here))
    return Description(place, title, facts, incoming, page, pages, complete)
