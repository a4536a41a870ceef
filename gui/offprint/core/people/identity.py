"""Who a person is. Their number holds in one snapshot only; their handle finds them in any."""

from typing import NamedTuple

from msgspec import Struct

from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.records.identifiers import bare_orcid
from offprint.core.search.language.query import parse, quoted

POOLED = "This page pools several people of this name, whom dblp has not yet told apart."


class Identity(Struct, frozen=True):
    """The names, ids and links of one person."""

    number: int
    handle: str  # The full dblp name, or the dblp id where two people share that.
    name: str
    pid: str
    orcid: str
    other_names: tuple[str, ...]
    affiliations: tuple[str, ...]
    links: tuple[str, ...]
    pooled: bool  # Whether this is dblp's page for several people of one name.


def search_for(handle: str) -> str:
    """The clause that finds a person's papers."""
    return f"person:{quoted(handle)}"


def identify(library: Library, person: int) -> Identity:
    """Gather who a person is from their own record and from their signatures."""
    description, signatures = library.described(person), library.people.signatures(person)
    name = library.people.name(person)
    pid = description.pid or max((signature.pid for signature in signatures), default="")
    orcids = {signature.orcid for signature in signatures} - {""}
    names = dict.fromkeys([*library.people.names(person), *description.names, *description.other_names])
    return Identity(
        person,
        library.handle(person),
        name,
        pid,
        description.orcid or (orcids.pop() if len(orcids) == 1 else ""),
        tuple(other for other in names if other != name),
        description.affiliations,
        tuple(link for link in description.links if not bare_orcid(link)),
        description.pooled,
    )


class Suggested(NamedTuple):
    """A person whom some words may mean."""

    name: str
    handle: str
    papers: int


def suggestions(library: Library, text: str, most: int) -> list[Suggested]:
    """The people whom a half-typed name may mean."""
    found = library.people.suggest(text, most)
    return [Suggested(library.people.name(person), library.handle(person), papers) for person, papers in found]


def people_named(library: Library, search: str, most: int) -> list[Suggested]:
    """The `suggestions` for the words of a search that may be a name."""
    typed = []
    for clause in parse(search):
        if clause.field in ("", "author") and not clause.negated:
            typed += [term.value for term in clause.terms]
    return suggestions(library, " ".join(typed), most) if typed else []


def find_person(library: Library, text: str) -> int:
    """The one person whom a name, an id or a dblp URL means."""
    people: list[int] = library.people.find(text.strip()).tolist()
    if not people:
        people = library.people.namesakes_ignoring_accents(text.strip()).tolist()
    if not people:
        message = f"{text}: no such person in the library"
        if near := [library.people.name(person) for person, _ in library.people.suggest(text, 5)]:
            message += f"; did you mean {' or '.join(near)}?"
        raise OffprintError(message)
    if len(people) > 1:
        handles = sorted(library.handle(person) for person in people[:20])
        raise OffprintError(f"{text}: {len(people)} people have this name; choose one of: {', '.join(handles)}")
    return people[0]
