"""A person's recent coauthors, as review systems ask for them."""

from dataclasses import dataclass

from offprint.core.citations.tabular import csv_line
from offprint.core.library.library import Library
from offprint.core.people.identity import described
from offprint.core.records.model import Publication
from offprint.core.records.names import cited


@dataclass(frozen=True)
class Conflict:
    name: str
    affiliation: str
    papers: list[Publication]  # The latest first.


def conflicts(library: Library, person: int, since: int) -> list[Conflict]:
    """Everyone who shares a paper of the year `since` or later, by name."""
    rows = library.people.papers(person, authored=True)
    rows = rows[library.columns(rows)[0] >= since]
    records = library.records(rows)
    shared: dict[int, set[int]] = {}
    for place, other in zip(*(column.tolist() for column in library.people.signers(rows)), strict=True):
        if other != person:
            shared.setdefault(other, set()).add(place)
    found = [
        Conflict(
            library.people.name(other),
            next(iter(described(library, other).affiliations), ""),
            sorted((records[place] for place in places), key=lambda paper: (-(paper.year or 0), paper.key)),
        )
        for other, places in shared.items()
    ]
    return sorted(found, key=lambda conflict: conflict.name.casefold())


def as_lines(found: list[Conflict]) -> str:
    return "".join(cited(own.name) + (f" ({own.affiliation})\n" if own.affiliation else "\n") for own in found)


def as_csv(found: list[Conflict]) -> str:
    rows = [
        (cited(own.name), own.name, own.affiliation, own.papers[0].year, " ".join(paper.key for paper in own.papers))
        for own in found
    ]
    return "".join(map(csv_line, [("name", "dblp_name", "affiliation", "last_year", "papers"), *rows]))
