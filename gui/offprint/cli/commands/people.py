"""The commands on people: a person's papers and list, their conflicts of interest, and reviewers for a topic."""

import sys
from argparse import Namespace
from dataclasses import asdict

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.session.people import (
    BY_YEAR,
    POOLED,
    Conflict,
    Layout,
    Profile,
    conflicts_as_csv,
    conflicts_as_lines,
    first_year,
    reviewers_as_csv,
)


def run_author(session: Session, options: Namespace) -> int:
    if (options.group or options.fold_preprints) and not options.format:
        options.refuse("--group and --fold-preprints go with --format")
    terminal.load(session)
    people, name = session.people, " ".join(options.name)
    if options.same_as is not None:
        pair = people.pair(name, options.same_as)
        people.change_pairs(added=[pair])
        terminal.show(f"The papers of {pair.other.name} now count as those of {pair.main.name}.")
    elif options.not_same_as is not None:
        pairs = people.pairs_naming(name, options.not_same_as)
        people.change_pairs(removed=pairs)
        for pair in pairs:
            terminal.show(f"{pair.main.name} and {pair.other.name} are two people again.")
    elif options.format:
        _print_list(session, name, Layout(options.format, options.group or BY_YEAR, options.fold_preprints))
    else:
        _print_profile(session.people.profile(name), session.people.papers(name), options.json)
    return 0


def _print_list(session: Session, name: str, layout: Layout) -> None:
    written = session.people.publication_list(name, layout)
    sys.stdout.write(written.text)
    if session.people.identity(name).pooled:
        terminal.warn(POOLED)
    for warning in written.warnings:
        terminal.warn(warning)


def _print_profile(summary: Profile, papers: list[Publication], as_json: bool) -> None:
    coauthors: dict[str, int] = {}
    for coauthor in summary.coauthors:
        coauthors[coauthor.name] = coauthors.get(coauthor.name, 0) + coauthor.papers
    who = summary.identity
    if who.pooled:
        terminal.warn(POOLED)
    if as_json:
        terminal.print_json(
            {
                "name": who.name,
                "pid": who.pid or None,
                "orcid": who.orcid or None,
                "other_names": who.other_names,
                "affiliations": who.affiliations,
                "publications": [paper.key for paper in papers],
                "coauthors": coauthors,
                "pooled": who.pooled,
            }
        )
        return
    print(who.name, *who.affiliations, f"\n{counted(len(papers), 'publication')}", sep="\n")
    terminal.print_table(papers)
    print(f"\n{counted(len(coauthors), 'coauthor')}")
    for name, count in coauthors.items():
        print(f"{count:5} {name}")


def run_conflicts(session: Session, options: Namespace) -> int:
    terminal.load(session)
    conflicts = session.people.conflicts(" ".join(options.name), options.years)
    since, found, warnings = conflicts.since, conflicts.found, conflicts.warnings
    if options.json:
        terminal.print_json(
            {
                "since": since,
                "conflicts": list(map(_conflict_fields, found)),
                "namesakes": [other.handle for other in conflicts.namesakes],
                "warnings": warnings,
            }
        )
    else:
        sys.stdout.write(conflicts_as_csv(found) if options.csv else conflicts_as_lines(found))
    for warning in warnings:
        terminal.warn(warning)
    if conflicts.namesakes:
        terminal.warn("`offprint author NAME --same-as OTHER` makes two people one.")
    if not found:
        terminal.warn(f"no coauthors on papers of {since} or later")
    return 0


def _conflict_fields(conflict: Conflict) -> dict[str, object]:
    return {
        "name": conflict.name,
        "affiliation": conflict.affiliation,
        "last_year": conflict.papers[0].year,
        "papers": [paper.key for paper in conflict.papers],
    }


def run_reviewers(session: Session, options: Namespace) -> int:
    terminal.load(session)
    topic, since = session.searches.request(" ".join(options.query)), first_year(options.years)
    found = session.people.reviewers(topic, options.against, options.years, options.limit)
    if options.json:
        terminal.print_json(
            {
                "since": since,
                "reviewers": list(map(asdict, found.free)),
                "left_out": list(map(asdict, found.left_out)),
                "warnings": found.warnings,
            }
        )
    elif options.csv:
        sys.stdout.write(reviewers_as_csv(found.free))
    else:
        for person in found.free:
            terminal.show("\t".join((str(person.papers), person.name, person.affiliation, person.remark)).rstrip())
        for person in found.left_out:
            terminal.warn(f"left out {person.name}. {person.remark}.")
    for warning in found.warnings:
        terminal.warn(warning)
    if not found.papers:
        terminal.warn(f"no matches. {session.searches.why_nothing(topic)}")
    return 0


COMMANDS: dict[str, Command] = {"author": run_author, "conflicts": run_conflicts, "reviewers": run_reviewers}
