"""A person's recent coauthors, as review systems ask for them."""

from datetime import date

from msgspec import Struct

from offprint.core.formats.tabular import csv_line
from offprint.core.library.library import Library
from offprint.core.people.profile import Namesake
from offprint.core.records.model import Publication
from offprint.core.records.names import cited
from offprint.core.user.same_people import Pair


class Conflict(Struct, frozen=True):
    """A coauthor, and the papers that make them a conflict of interest."""

    name: str
    affiliation: str
    papers: list[Publication]  # The latest first.


class Conflicts(Struct, frozen=True):
    """A person's coauthors on papers of the year `since` or later, and why there may be more."""

    since: int
    found: list[Conflict]
    namesakes: list[Namesake]  # Who may be the same person.
    warnings: list[str]
    merged: list[Pair]  # What the user has said of who else is this person.


def first_year(years: int) -> int:
    """Where "the last `years` years" begin: they are this calendar year and so many before it."""
    return date.today().year - years


def conflicts(library: Library, person: int, since: int) -> list[Conflict]:
    """Everyone who shares a paper of the year `since` or later, by name."""
    rows = library.people.papers(person, authored=True)
    rows = rows[library.columns(rows)[0] >= since]
    records = library.records(rows)
    shared: dict[int, set[int]] = {}
    places, signers = library.people.signers(rows)
    for place, other in zip(places.tolist(), signers.tolist(), strict=True):
        if other != person:
            shared.setdefault(other, set()).add(place)
    found = []
    for coauthor, shared_places in shared.items():
        affiliations = library.described(coauthor).affiliations
        papers = [records[place] for place in shared_places]
        papers.sort(key=lambda paper: (-(paper.year or 0), paper.key))
        found.append(Conflict(library.people.name(coauthor), affiliations[0] if affiliations else "", papers))
    return sorted(found, key=lambda conflict: conflict.name.casefold())


def conflicts_as_lines(found: list[Conflict]) -> str:
    """One `Name (Affiliation)` a line."""
    lines = []
    for conflict in found:
        name = cited(conflict.name)
        lines.append(f"{name} ({conflict.affiliation})\n" if conflict.affiliation else f"{name}\n")
    return "".join(lines)


def conflicts_as_csv(found: list[Conflict]) -> str:
    lines = [csv_line(("name", "dblp_name", "affiliation", "last_year", "papers"))]
    for conflict in found:
        keys = " ".join(paper.key for paper in conflict.papers)
        last_year = conflict.papers[0].year
        lines.append(csv_line((cited(conflict.name), conflict.name, conflict.affiliation, last_year, keys)))
    return "".join(lines)
