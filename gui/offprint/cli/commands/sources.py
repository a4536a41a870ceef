"""The commands that add, list, remove and mend sources."""

import sys
from argparse import Namespace

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.lists import unread_updates, updates_in_words
from offprint.session.sources import COUNTS_COST, DUMPS, NOTHING_FOUND, Outcome, Source


def _tell(outcome: Outcome) -> int:
    """Print what was added and what was refused, and return the exit status."""
    for source in outcome.added:
        for problem in source.problems:
            terminal.warn(f"warning: {problem}" if problem.warning else problem)
        print(f"{source.name}: {source.summary}")
    for problem in outcome.warnings:
        terminal.warn(f"warning: {problem}")
    for cause in outcome.refused:
        terminal.warn(cause)
    return int(outcome.failed)


def _tell_news(session: Session, outcome: Outcome) -> None:
    """Say what replacing a source brought, and what has become of listed papers."""
    if any(source.arrivals for source in outcome.added) and (count := session.lists.count_new()):
        terminal.warn(f"`offprint search is:new` finds {counted(count, 'new record')}.")
    work = session.work()
    if work.dropped:
        papers = counted(len(work.dropped), "paper of yours is", "papers of yours are")
        terminal.warn(f"{papers} no longer in dblp, and kept. `offprint search is:dropped` finds them.")
    if updates := unread_updates(session.lists.updates(work.current_lists), work):
        terminal.warn(f"{updates_in_words(updates)} `offprint news` says more.")


def run_import(session: Session, options: Namespace) -> int:
    list_name = None if options.list is None else session.lists.all().name_for(options.list)
    with terminal.progress() as report:
        outcome = session.add(options.paths, options.replace, report)
    status = _tell(outcome)
    if not outcome.added:
        return status
    terminal.load(session)
    _tell_news(session, outcome)
    if not list_name and not session.work().moved:
        return status
    imported = session.sources.imported(outcome.added)
    if imported.linked:
        print(imported.summary)
    if list_name:
        if not imported.keys:
            raise OffprintError(f"No BibTeX, RIS or CSL-JSON entries were read, so nothing was put in {list_name}.")
        session.add_to_list(list_name, imported.keys)
        print(f"Put {counted(len(imported.keys), 'record')} in the list {list_name}")
    return status


def _source_fields(source: Source) -> dict[str, object]:
    return {
        "name": source.name,
        "records": source.records,
        "people": source.people,
        "skipped": source.skipped,
        "files": source.files,
        "passed_over": source.passed_over,
        "problems": list(map(str, source.problems)),
        "release": str(source.release) if source.release else None,
        "outdated": source.outdated,
        "remarks": source.remarks,
        "counts": source.counts.works if source.counts else 0,
    }


def run_sources(session: Session, options: Namespace) -> int:
    sources = session.sources.all()
    if options.json:
        terminal.print_json(list(map(_source_fields, sources)))
        return 0
    for source in sources:
        print(f"{source.name}: {source.summary}")
        for line in (*source.remarks, *source.problems):
            print(f"  {line}")
    return 0


def run_remove(session: Session, options: Namespace) -> int:
    with terminal.progress() as report:
        name = session.sources.remove(options.source, report)
    print(f"Removed {name}")
    terminal.load(session)
    return 0


def run_repair(session: Session, _: Namespace) -> int:
    with terminal.progress() as report:
        session.sources.repair(report)
    if damage := session.load():
        raise OffprintError("\n".join(damage))
    print(f"The library is sound: {counted(session.size, 'record')}")
    return 0


def run_fetch(session: Session, options: Namespace) -> int:
    import asyncio

    with terminal.progress() as report:
        fetched = asyncio.run(session.online.fetch(" ".join(options.query), report))
        outcome = session.sources.add_fetched(fetched, report)
    if not outcome.added and not outcome.refused:
        print(NOTHING_FOUND, file=sys.stderr)
    return _tell(outcome)


def _get_counts(session: Session, options: Namespace) -> int:
    if options.check:
        print(f"{session.sources.counts_credit} `offprint get counts` would fetch {COUNTS_COST}.".strip())
        return 0
    terminal.warn(f"getting citation counts: {COUNTS_COST}. Ctrl+C keeps what has arrived.")
    with terminal.progress() as report:
        outcome = session.online.get_counts(report)
    return _tell(outcome)


def run_get(session: Session, options: Namespace) -> int:
    if options.dump == "counts":
        return _get_counts(session, options)
    status = _get_release(session, options)
    if not status and not options.check and not session.sources.counts_credit:
        terminal.warn("`offprint get counts` adds citation counts, with which a search puts well-known papers first.")
    return status


def _get_release(session: Session, options: Namespace) -> int:
    import asyncio

    with terminal.progress() as report:
        release, held = asyncio.run(session.online.newest_release(DUMPS[options.dump], report))
        if held:
            print(f"The library has dblp's newest release, of {held.release}.")
            return 0
        if options.check:
            print(f"`offprint get {options.dump}` would download {release.title}: {release.cost}.")
            return 0
        terminal.warn(f"getting {release.title}: {release.cost}")
        outcome, verified = session.online.get_release(release, report)
    status = _tell(outcome)
    if outcome.added:
        print(f"Added {release.title}; {'its checksum matches' if verified else 'it is unverified'}.")
        _tell_news(session, outcome)
    return status


COMMANDS: dict[str, Command] = {
    "import": run_import,
    "sources": run_sources,
    "remove": run_remove,
    "repair": run_repair,
    "fetch": run_fetch,
    "get": run_get,
}
