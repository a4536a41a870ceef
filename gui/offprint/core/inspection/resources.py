"""Describe any resource: the triples that it has, and those that point to it."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.formats.rdf.converted import LOCAL_RECORDS, NAMED_PEOPLE
from offprint.core.formats.rdf.graph import by_subject, describe, key_of
from offprint.core.formats.rdf.terms import Triple, is_blank, prefixed, value, with_blank_prefix
from offprint.core.library.library import Library, Statement
from offprint.core.records.model import person_key
from offprint.core.search.language.query import quoted

PAGE = 50  # Records whose links are listed at a time.
_SCANNED = 1_000  # In a library of at most this many records, links to any IRI are found by reading them all.
_MOST_NAMED = 3_000
_VENUE = re.compile(r"/streams/(\w+/[^/]+)$|/d2r/resource/(conferences|journals)/([^/]+)$")


class Fact(NamedTuple):
    """A triple, and where it came from."""

    triple: Triple
    file: str
    converted: bool
    owner: str  # The resource whose description holds the triple.


class Place(Struct, frozen=True):
    """A resource to look at. A blank node needs the resource that it belongs to."""

    term: str
    owner: str = ""


class Description(Struct, frozen=True):
    """What the inspector shows of one resource."""

    place: Place
    title: str
    facts: list[Fact]
    incoming: list[Fact]  # One page of them.
    page: int = 0
    pages: int = 1
    complete: bool = True  # False if the library keeps no account of what links here.


def library_key(term: str) -> str:
    """The key under which the library keeps what is said of the resource `term`."""
    address = value(term)
    if address.startswith(LOCAL_RECORDS):
        return unquote(address.removeprefix(LOCAL_RECORDS))
    if address.startswith(NAMED_PEOPLE):
        return person_key("", unquote(address.removeprefix(NAMED_PEOPLE)))
    return key_of(term)


def _venue_key(term: str) -> str:
    """The key of the venue that `term` names in dblp's or D2R's way, or nothing."""
    found = _VENUE.search(value(term))
    if not found:
        return ""
    stream, d2r_kind, d2r_name = found.groups()
    return stream or f"{d2r_kind.replace('conferences', 'conf')}/{d2r_name}"


def facts_of(statements: list[Statement]) -> list[Fact]:
    """The triples of `statements`. Blank nodes of different files get different labels."""
    found = []
    for number, statement in enumerate(statements):
        for triple in with_blank_prefix(statement.triples, f"s{number}x" if len(statements) > 1 else ""):
            found.append(Fact(triple, statement.file, statement.converted, statement.triples[0][0]))
    return found


def _linking(library: Library, rows: RowIds, points_here: Callable[[str], bool]) -> Iterable[Fact]:
    for record in library.records(rows):
        for fact in facts_of(library.statements(record.key)):
            if fact.triple[2][0] == "<" and points_here(fact.triple[2]):
                yield fact


class _Resource(Struct, frozen=True):
    """Where the library keeps a resource's triples, and the links to it."""

    title: str
    key_hashes: list[int]
    linking_rows: RowIds  # The records that may point to it.
    scanned: bool = False  # Whether few of those do, so that a page takes more of them.
    complete: bool = True


def _locate(library: Library, term: str) -> _Resource:
    key, venue = library_key(term), _venue_key(term)
    key_hashes = [hash_of(key)]
    if key.startswith(("homepages/", "names/")) and (people := library.people.find(key.partition("/")[2]).tolist()):
        person = people[0]
        name_keys = {key, *(person_key("", name) for name in library.people.names(person))}
        key_hashes += [*library.people.key_hashes(person), *map(hash_of, sorted(name_keys))]
        return _Resource(library.people.name(person), list(dict.fromkeys(key_hashes)), library.people.papers(person))
    if venue and (number := library.venues.number(venue)) is not None:
        return _Resource(library.venues.label(number), key_hashes, library.rows_matching(f"venue:{quoted(venue)}"))
    record, rows = library.get(key), library.rows_in_volume(key)
    if record or len(rows):
        return _Resource(record.marked_title if record else prefixed(term), key_hashes, rows)
    complete = library.size <= _SCANNED
    rows = library.rows_matching("") if complete else library.rows_identified(value(term))
    return _Resource(prefixed(term), key_hashes, rows, scanned=True, complete=complete)


def _look_up_blank(library: Library, place: Place) -> Description:
    around = look_up(library, Place(place.owner)).facts
    graph = by_subject(fact.triple for fact in around)
    triples = set(describe(place.term, graph)[0]) if place.term in graph else set()
    incoming = [fact for fact in around if fact.triple[2] == place.term]
    return Description(place, "Blank node", [fact for fact in around if fact.triple in triples], incoming)


def look_up(library: Library, place: Place, page: int | None = None) -> Description:
    """Describe a resource. Incoming links are listed only if a page of them is asked for."""
    if is_blank(place.term):
        return _look_up_blank(library, place)
    resource, venue = _locate(library, place.term), _venue_key(place.term)
    statements = []
    for key_hash in resource.key_hashes:
        statements += library.statements(key_hash)
    if page is None:
        return Description(place, resource.title, facts_of(statements), [])

    def points_here(term: str) -> bool:
        if venue:
            return _venue_key(term) == venue
        return term == place.term or hash_of(library_key(term)) in resource.key_hashes

    page_size = _SCANNED if resource.scanned else PAGE
    pages = max(math.ceil(len(resource.linking_rows) / page_size), 1)
    page = min(max(page, 0), pages - 1)
    rows = resource.linking_rows[page * page_size :][:page_size]
    incoming = list(_linking(library, rows, points_here))
    return Description(place, resource.title, facts_of(statements), incoming, page, pages, resource.complete)


def names_of(library: Library, terms: Iterable[str]) -> dict[str, str]:
    """The title or name of each term that is a record or a person of the library, for the first few thousand IRIs."""
    iris = dict.fromkeys(term for term in terms if term.startswith("<"))
    keys = {term: library_key(term) for term in islice(iris, _MOST_NAMED)}
    titles = {record.key: record.marked_title for record in library.get_all(list(keys.values()))}
    names = {}
    for term, key in keys.items():
        if key in titles:
            names[term] = titles[key]
        elif key.startswith(("homepages/", "names/")):
            for person in library.people.find(key.partition("/")[2])[:1].tolist():
                names[term] = library.people.name(person)
    return names
