"""`offprint snowball`: the papers that a paper cites, or those that cite it."""

import asyncio
from argparse import Namespace

from offprint.cli import terminal
from offprint.cli.reading import one_record, open_library, print_records
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library import changes, opening
from offprint.core.library.library import Library
from offprint.core.library.neighbours import Neighbours, neighbours, origin_of_links
from offprint.core.library.user import snowball
from offprint.core.records.model import Publication


def _fetch_links(library: Library, record: Publication) -> list[str]:
    from offprint.core.online.snowballing import fetch_snowball

    with terminal.progress() as report:
        return asyncio.run(fetch_snowball(library, record, report))


def _add_lacking(library: Library, side: Neighbours) -> list[str]:
    """Add as many of the works that the library lacks as are fetched at once. Returns what went wrong."""
    from offprint.core.online.fetch import fetch_records

    with terminal.progress() as report:
        fetched = asyncio.run(fetch_records(library.folder, side.lacking[: limits.FETCHED_RECORDS], report))
        if not fetched.path:
            return fetched.shortfalls
        outcome = changes.add_fetched(library.folder, fetched.path, fetched.supersedes, report)
    return [*fetched.shortfalls, *outcome.refused]


def _side_fields(side: Neighbours) -> dict[str, object]:
    works = side.works
    return {"keys": works.keys, "lacking": side.lacking, "outside_dblp": works.outside, "cut_short": works.cut_short}


def run_snowball(options: Namespace) -> int:
    if options.json and options.format != "table":
        options.refuse("give either --json or --format")
    library = open_library(options)
    named = one_record(library, options.record)
    record = library.get(named.key) or named  # An entry of the user's may be part of a dblp record's row.
    failures = _fetch_links(library, record) if options.online else []
    kept = snowball.load(library.folder)
    links, abstract = kept.links.get(record.key), kept.abstracts.get(record.key)
    if not links:
        raise OffprintError("\n".join(failures) or f"Nothing has been fetched for {record.key} yet; add --online.")
    side = neighbours(library, links, options.citing)
    if options.add and side.lacking:
        failures += _add_lacking(library, side)
        library = opening.open_library(library.folder)
        side = neighbours(library, links, options.citing)

    if options.json:
        terminal.print_json(
            {
                "key": record.key,
                "fetched": str(links.fetched),
                "covered": links.covered,
                "references": _side_fields(neighbours(library, links, citing=False)),
                "citing": _side_fields(neighbours(library, links, citing=True)),
                "abstract": record.abstract or (abstract and abstract.text) or None,
            }
        )
    else:
        held = library.get_all(side.works.keys)
        print_records(library, sorted(held, key=lambda paper: (-(paper.year or 0), paper.key)), options)
        if links.covered:
            advice = f" --add fetches those in dblp, {limits.FETCHED_RECORDS} at a time." if side.lacking else ""
            terminal.warn(side.summary + advice)
    for line in (origin_of_links(links), *failures):
        terminal.warn(line)
    return 1 if failures or not links.covered else 0
