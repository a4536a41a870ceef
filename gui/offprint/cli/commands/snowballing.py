"""`offprint snowball`: the papers that a paper cites, or those that cite it."""

import asyncio
from argparse import Namespace

from offprint.cli import terminal
from offprint.cli.commands.searching import print_records
from offprint.cli.terminal import Command
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.session import Session
from offprint.session.searches import Neighbours, origin_of_links


def _side_fields(side: Neighbours) -> dict[str, object]:
    works = side.works
    return {"keys": works.keys, "lacking": side.lacking, "outside_dblp": works.outside, "cut_short": works.cut_short}


def run_snowball(session: Session, options: Namespace) -> int:
    if options.json and options.format != "table":
        options.refuse("give either --json or --format")
    terminal.load(session)
    named, neighbours = session.record(options.record), session.searches.neighbours
    (record,) = session.searches.records([named.key]) or [named]  # An entry may be part of a dblp record's row.
    failures = []
    if options.online:
        with terminal.progress() as report:
            failures = asyncio.run(session.online.fetch_citations(record, report))
    work = session.work()
    links, abstract = work.current_links.get(record.key), work.current_abstracts.get(record.key)
    if not links:
        raise OffprintError("\n".join(failures) or f"Nothing has been fetched for {record.key} yet; add --online.")
    if options.add and (lacking := neighbours(links, options.citing).lacking):
        with terminal.progress() as report:
            fetched = asyncio.run(session.online.fetch_records(lacking[: limits.FETCHED_RECORDS], report))
            failures += session.sources.add_fetched(fetched, report).refused
    side = neighbours(links, options.citing)
    if options.json:
        terminal.print_json(
            {
                "key": record.key,
                "fetched": str(links.fetched),
                "covered": links.covered,
                "references": _side_fields(neighbours(links, citing=False)),
                "citing": _side_fields(neighbours(links, citing=True)),
                "abstract": record.abstract or (abstract and abstract.text) or None,
            }
        )
    else:
        print_records(session, session.searches.records(side.works.keys), options)
        if links.covered:
            advice = f" --add fetches those in dblp, {limits.FETCHED_RECORDS} at a time." if side.lacking else ""
            terminal.warn(side.summary + advice)
    for line in (origin_of_links(links), *failures):
        terminal.warn(line)
    return 1 if failures or not links.covered else 0


COMMANDS: dict[str, Command] = {"snowball": run_snowball}
