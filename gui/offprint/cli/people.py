"""The commands on people: a person's papers and list, their conflicts of interest, and reviewers for a topic."""

import sys
from argparse import Namespace
from dataclasses import asdict

from offprint.cli import terminal
from offprint.cli.reading import open_library, request
from offprint.core.library.library import Library
from offprint.core.library.user import same_people
from offprint.core.people import conflicts, merging, reviewers
from offprint.core.people.gaps import gaps, missing_years
from offprint.core.people.identity import POOLED, find_person
from offprint.core.people.profile import profile
from offprint.core.people.publication_list import BY_YEAR, Layout, publication_list
from offprint.core.system.progress import counted


def run_author(options: Namespace) -> int:
    if (options.group or options.fold_preprints) and not options.format:
        options.refuse("--group and --fold-preprints go with --format")
    library, name = open_library(options), " ".join(options.name)
    person = find_person(library, name)
    if options.same_as is not None:
        pair = merging.pair_of(library, name, options.same_as)
        same_people.change(library.folder, added=[pair])
        terminal.show(f"The papers of {pair.other.name} now count as those of {pair.main.name}.")
    elif options.not_same_as is not None:
        pairs = merging.pairs_naming(library, person, options.not_same_as)
        same_people.change(library.folder, removed=pairs)
        for pair in pairs:
            terminal.show(f"{pair.main.name} and {pair.other.name} are two people again.")
    elif options.format:
        _print_list(library, person, Layout(options.format, options.group or BY_YEAR, options.fold_preprints))
    else:
        _print_profile(library, person, options.json)
    return 0


def _print_list(library: Library, person: int, layout: Layout) -> None:
    written = publication_list(library, person, layout)
    sys.stdout.write(written.text)
    if library.described(person).pooled:
        terminal.warn(POOLED)
    for warning in written.warnings:
        terminal.warn(warning)


def _print_profile(library: Library, person: int, as_json: bool) -> None:
    summary = profile(library, person)
    papers = library.records(library.people.papers(person))
    papers.sort(key=lambda paper: (-(paper.year or 0), paper.key))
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


def run_conflicts(options: Namespace) -> int:
    library, since = open_library(options), conflicts.first_year(options.years)
    person = find_person(library, " ".join(options.name))
    found, doubts = conflicts.conflicts(library, person, since), gaps(library, person, since)
    warnings = missing_years(library, since) + doubts.warnings
    if options.json:
        terminal.print_json(
            {
                "since": since,
                "conflicts": list(map(_conflict_fields, found)),
                "namesakes": [other.handle for other in doubts.namesakes],
                "warnings": warnings,
            }
        )
    else:
        sys.stdout.write(conflicts.as_csv(found) if options.csv else conflicts.as_lines(found))
    for warning in warnings:
        terminal.warn(warning)
    if doubts.namesakes:
        terminal.warn("`offprint author NAME --same-as OTHER` makes two people one.")
    if not found:
        terminal.warn(f"no coauthors on papers of {since} or later")
    return 0


def _conflict_fields(conflict: conflicts.Conflict) -> dict[str, object]:
    return {
        "name": conflict.name,
        "affiliation": conflict.affiliation,
        "last_year": conflict.papers[0].year,
        "papers": [paper.key for paper in conflict.papers],
    }


def run_reviewers(options: Namespace) -> int:
    library, since = open_library(options), conflicts.first_year(options.years)
    people = [find_person(library, name) for name in options.against]
    topic = request(library, " ".join(options.query))
    found = reviewers.reviewers(library, topic, people, since, options.limit)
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
        sys.stdout.write(reviewers.as_csv(found.free))
    else:
        for person in found.free:
            terminal.show("\t".join((str(person.papers), person.name, person.affiliation, person.remark)).rstrip())
        for person in found.left_out:
            terminal.warn(f"left out {person.name}. {person.remark}.")
    for warning in found.warnings:
        terminal.warn(warning)
    if not found.papers:
        terminal.warn(f"no matches. {library.why_nothing(topic)}")
    return 0
