"""The commands that add, list, remove and mend sources."""

import sys
from argparse import Namespace

from offprint.cli import terminal
from offprint.core import limits
from offprint.core.errors import DamagedError, OffprintError
from offprint.core.library import changes, opening
from offprint.core.library.folder import Folder
from offprint.core.library.manifest import Source
from offprint.core.library.user import files, lists, moves, seen
from offprint.core.system.progress import counted


def _folder(options: Namespace) -> Folder:
    folder = opening.choose(options.library)
    opening.prepare(folder)
    return folder


def _tell(outcome: changes.Outcome) -> int:
    """Print what was added and what was refused, and return the exit status."""
    for source in outcome.added:
        for problem in source.problems:
            terminal.warn(f"warning: {problem}" if problem.warning else problem)
        print(f"{source.name}: {source.summary}")
    for cause in outcome.refused:
        terminal.warn(cause)
    return int(outcome.failed)


def _tell_damage(folder: Folder) -> None:
    for source in folder.manifest().sources:
        if source.damaged:
            terminal.warn(f"warning: {source.damage}")


def _tell_news(folder: Folder, outcome: changes.Outcome) -> None:
    """Say what replacing a source brought, and what has become of listed papers."""
    user_lists, has_arrivals = lists.load(folder), any(source.arrivals for source in outcome.added)
    if not outcome.added or not (has_arrivals or user_lists.all_keys):
        return
    from offprint.core.screening import news
    from offprint.core.search.engine import Request

    library = opening.open_library(folder)
    if has_arrivals and (count := len(library.search(Request(news.NEW)).rows)):
        terminal.warn(f"`offprint search is:new` finds {counted(count, 'new record')}.")
    if updates := news.unread_updates(news.UpdateFinder(library).updates(user_lists), seen.load(folder)):
        terminal.warn(f"{news.summary(updates)} `offprint news` says more.")


def run_import(options: Namespace) -> int:
    folder = _folder(options)
    list_name = None if options.list is None else lists.load(folder).name_for(options.list)
    with terminal.progress() as report:
        outcome = changes.add(folder, options.paths, options.replace, report)
    status = _tell(outcome)
    _tell_damage(folder)
    _tell_news(folder, outcome)
    if not outcome.added or not (list_name or moves.load(folder).moved):
        return status
    imported = opening.open_library(folder).imported(outcome.added)
    if imported.linked:
        print(imported.summary)
    if list_name:
        if len(imported.keys) > limits.LISTED_RECORDS:
            raise OffprintError(f"At most {limits.LISTED_RECORDS:,} records can be put in a list at once.")
        if not imported.keys:
            raise OffprintError(f"No BibTeX, RIS or CSL-JSON entries were read, so nothing was put in {list_name}.")
        lists.change(folder, lambda before: before.added(list_name, imported.keys))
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
    }


def run_sources(options: Namespace) -> int:
    sources = changes.checked_sources(_folder(options))
    if options.json:
        terminal.print_json(list(map(_source_fields, sources)))
        return 0
    for source in sources:
        print(f"{source.name}: {source.summary}")
        for line in (*source.remarks, *source.problems):
            print(f"  {line}")
    return 0


def run_remove(options: Namespace) -> int:
    folder = _folder(options)
    with terminal.progress() as report:
        name = changes.remove(folder, options.source, report)
    print(f"Removed {name}")
    _tell_damage(folder)
    return 0


def run_repair(options: Namespace) -> int:
    folder = _folder(options)
    found_damaged = files.warnings(folder)
    files.restore(folder)
    with terminal.progress() as report:
        changes.rebuild(folder, thorough=True, report=report)
    library = opening.open_library(folder)
    if damage := library.warnings():
        raise DamagedError("\n".join(damage))
    for warning in found_damaged:
        terminal.warn(warning)
    print(f"The library is sound: {counted(library.size, 'record')}")
    return 0


def run_fetch(options: Namespace) -> int:
    import asyncio

    from offprint.core.online.fetch import NOTHING_FOUND, fetch

    folder = _folder(options)
    with terminal.progress() as report:
        fetched = asyncio.run(fetch(folder, " ".join(options.query), report))
        outcome = None
        if fetched.path:
            outcome = changes.add_fetched(folder, fetched.path, fetched.supersedes, report)
    status = _tell(outcome) if outcome else 0
    for shortfall in fetched.shortfalls:
        terminal.warn(shortfall)
    if not outcome and not fetched.shortfalls:
        print(NOTHING_FOUND, file=sys.stderr)
    return 1 if fetched.shortfalls else status


def run_get(options: Namespace) -> int:
    import asyncio

    from offprint.core.online import dumps, releases, services

    folder = _folder(options)
    with terminal.progress() as report:
        release = asyncio.run(releases.newest_release(services.DUMPS[options.dump], report))
        if held := releases.source_holding(release, changes.downloaded(folder)):
            print(f"The library has dblp's newest release, of {held.release}.")
            return 0
        if options.check:
            print(f"`offprint get {options.dump}` would download {release.title}: {release.cost}.")
            return 0
        terminal.warn(f"getting {release.title}: {release.cost}")
        path, verified = asyncio.run(dumps.download(release, folder.downloads, report))
        outcome = changes.add_download(folder, path, verified, report)
    status = _tell(outcome)
    if outcome.added:
        print(f"Added {release.title}; {'its checksum matches' if verified else 'it is unverified'}.")
    _tell_news(folder, outcome)
    return status
