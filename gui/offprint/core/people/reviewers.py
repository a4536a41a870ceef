"""A topic's authors, without some people and those in conflict with them: that is how reviewers are found."""

from collections.abc import Sequence
from dataclasses import dataclass

from offprint.core.formats.tabular import csv_line
from offprint.core.library.library import Library
from offprint.core.people.gaps import gaps, missing_years
from offprint.core.people.profile import authors_of
from offprint.core.records.names import cited
from offprint.core.records.text import fold
from offprint.core.search.requests import Request


@dataclass(frozen=True)
class Reviewer:
    """One of a topic's authors."""

    name: str
    handle: str
    affiliation: str
    papers: int  # On the topic.
    remark: str  # Why they are left out, or else what to check before asking them.


@dataclass(frozen=True)
class Reviewers:
    """Those who may review, and those who would have stood among them; both with most papers on the topic first."""

    free: list[Reviewer]
    left_out: list[Reviewer]
    papers: int  # On the topic.
    warnings: list[str]


def _reasons_to_leave_out(library: Library, people: Sequence[int], since: int) -> dict[int, str]:
    ties: dict[int, list[str]] = {}
    for person in people:
        rows = library.people.papers(person, authored=True)
        name = library.people.name(person)
        for coauthor in authors_of(library, rows[library.columns(rows)[0] >= since], but=person):
            ties.setdefault(coauthor.number, []).append(f"{name} in {coauthor.last_year}")
    reasons = {coauthor: f"Wrote with {', and with '.join(tie)}" for coauthor, tie in ties.items()}
    return reasons | dict.fromkeys(people, "One of the people you named")


def _candidate(library: Library, person: int, papers: int, remark: str) -> Reviewer:
    description = library.described(person)
    if description.pooled and not remark:
        remark = "Several people of this name"
    affiliation = next(iter(description.affiliations), "")
    return Reviewer(library.people.name(person), library.handle(person), affiliation, papers, remark)


def reviewers(library: Library, topic: Request, people: Sequence[int], since: int, limit: int) -> Reviewers:
    """The first `limit` authors of the topic who are none of `people`, and have not written with them `since`."""
    people = list(dict.fromkeys(people))
    result = library.search(topic)
    reasons = _reasons_to_leave_out(library, people, since)
    # Few of those in conflict write on the topic, and ranking more people than needed is slow.
    asked = 2 * limit
    ranked = library.top_people(result, asked)
    while len(ranked) == asked and sum(person not in reasons for person, _ in ranked) < limit:
        asked *= 2
        ranked = library.top_people(result, asked)

    names_left_out = {fold(cited(name)): name for name in map(library.people.name, reasons)}
    free: list[Reviewer] = []
    left_out: list[Reviewer] = []
    for person, papers in ranked:
        if len(free) == limit:
            break
        if person in reasons:
            left_out.append(_candidate(library, person, papers, reasons[person]))
        else:
            twin = names_left_out.get(fold(cited(library.people.name(person))))
            free.append(_candidate(library, person, papers, f"May be {twin}, who is in conflict" if twin else ""))

    warnings = missing_years(library, since) if people else []
    for person in people:
        warnings += gaps(library, person, since).warnings
    return Reviewers(free, left_out, len(result.rows), warnings)


def reviewers_as_csv(candidates: Sequence[Reviewer]) -> str:
    lines = [csv_line(("name", "dblp_name", "affiliation", "papers", "remark"))]
    for person in candidates:
        lines.append(csv_line((cited(person.name), person.name, person.affiliation, person.papers, person.remark)))
    return "".join(lines)
