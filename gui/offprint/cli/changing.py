"""The commands that add, list, remove and mend sources."""

import sys
from argparse import Namespace

from offprint.cli import terminal
from offprint.core.library import changes, opening
from offprint.core.library.folder import Folder
from offprint.core.progress import counted


def _folder(options: Namespace) -> Folder:
    folder = opening.choose(options.library)
    opening.prepare(folder)
    return folder


def _tell(outcome: changes.Outcome) -> int:
    for source in outcome.added:
        for problem in source.problems:
            terminal.warn(f"warning: {problem}" if problem.warning else problem)
        print(f"{source.name}: {source.summary}")
    for cause in outcome.refused:
        terminal.warn(cause)
    return int(outcome.failed)


def run_import(options: Namespace) -> int:
    with terminal.progress() as report:
        outcome = changes.add(_folder(options), options.paths, options.replace, report)
    return _tell(outcome)


def run_sources(options: Namespace) -> int:
    sources = _folder(options).manifest().sources
    if options.json:
        counts = ("name", "records", "people", "skipped", "files", "passed_over")
        terminal.print_json(
            [
                {name: getattr(own, name) for name in counts} | {"problems": list(map(str, own.problems))}
                for own in sources
            ]
        )
        return 0
    for source in sources:
        print(f"{source.name}: {source.summary}", *(f"  {problem}" for problem in source.problems), sep="\n")
    return 0


def run_remove(options: Namespace) -> int:
    with terminal.progress() as report:
        name = changes.remove(_folder(options), options.source, report)
    print(f"Removed {name}")
    return 0


def run_repair(options: Namespace) -> int:
    folder = _folder(options)
    with terminal.progress() as report:
        changes.rebuild(folder, thorough=True, report=report)
    print(f"The library is sound: {counted(opening.open_library(folder).index.size, 'record')}")
    return 0


def run_fetch(options: Namespace) -> int:
    import asyncio

    from offprint.core.online.fetch import fetch

    folder = _folder(options)
    with terminal.progress() as report:
        fetched = asyncio.run(fetch(folder, " ".join(options.query), report))
        outcome = fetched.path and changes.add_fetched(folder, fetched.path, fetched.supersedes, report)
    status = _tell(outcome) if outcome else 0
    for shortfall in fetched.shortfalls:
        terminal.warn(shortfall)
    if not outcome and not fetched.shortfalls:
        print("dblp found nothing for this search.", file=sys.stderr)
    return status or int(bool(fetched.shortfalls))
