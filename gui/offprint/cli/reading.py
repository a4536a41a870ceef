"""The commands that print records and counts."""

import sys
from argparse import Namespace

import numpy as np

from offprint.cli import terminal
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.library import Library
from offprint.core.library.neighbours import as_lists
from offprint.core.library.user import snowball
from offprint.core.records.model import Publication
from offprint.core.search.engine import Request
from offprint.core.search.rows import Ranges
from offprint.core.system.progress import counted

ONLY_SAMPLES = (
    "The library holds only five sample records. "
    "`offprint get` downloads all of dblp, and `offprint fetch WORDS` adds what a search finds there."
)
_TABLE_ROWS = 50  # On a terminal, unless a limit is given.


def open_library(options: Namespace) -> Library:
    """The library that the options name. Whatever is damaged in it is told."""
    library = opening.open_library(opening.choose(options.library))
    for warning in library.warnings():
        terminal.warn(f"warning: {warning}")
    return library


def keys_by_list(library: Library) -> dict[str, tuple[str, ...]]:
    """What `list:NAME` finds: the user's lists, and the references and citing papers that have been fetched."""
    return as_lists(snowball.load(library.folder)) | library.lists().keys


def request(library: Library, text: str, order: str = "", reverse: bool = False) -> Request:
    return Request(text, order, reverse, lists=keys_by_list(library), literal=True, notes=library.notes())


def one_record(library: Library, text: str) -> Publication:
    """The record that a key, DOI or URL names. Raises OffprintError if it names none, or several."""
    found = library.named(text.strip())
    if len(found) > 1:
        raise OffprintError(f"{text}: this names several records: {', '.join(record.key for record in found[:10])}")
    if not found:
        raise OffprintError(f"{text}: no such record in the library")
    return found[0]


def print_records(library: Library, records: Ranges | list[Publication], options: Namespace) -> None:
    if options.format == "table":
        terminal.print_table(records)
        return
    from offprint.core.citations.citation import Options
    from offprint.core.citations.output import Citing

    choices = Options(options.reference_list, options.short_venues, options.raw_links, options.private)
    citing = Citing(library, records, options.format, options.keys, options=choices)
    sys.stdout.writelines(citing)
    if options.format in ("cite", "keys"):
        print()
    for warning in citing.warnings:
        terminal.warn(warning)


def run_search(options: Namespace) -> int:
    library = open_library(options)
    asked = request(library, " ".join(options.query), options.sort, options.reverse)
    rows = library.search(asked).rows
    matches = len(rows)
    if not matches:
        terminal.warn(f"no matches. {library.why_nothing(asked)}")
    if library.manifest.has_only_samples and (not matches or sys.stdout.isatty()):
        terminal.warn(ONLY_SAMPLES)
    is_table_on_terminal = options.format == "table" and sys.stdout.isatty()
    limit = options.limit
    if limit is None:
        limit = _TABLE_ROWS if is_table_on_terminal else matches
    shown = min(matches, limit)
    print_records(library, Ranges(rows, [(0, shown)]), options)
    if is_table_on_terminal:
        print(f"{shown:,} of {counted(matches, 'match', 'matches')}", file=sys.stderr)
    return 0


def run_facets(options: Namespace) -> int:
    library = open_library(options)
    result = library.search(request(library, " ".join(options.query)))
    counts = result.count()
    used = np.flatnonzero(counts.venues)
    used = used[np.argsort(-counts.venues[used], kind="stable")]
    venues = {library.venues.label(number): int(counts.venues[number]) for number in used.tolist()}
    facets = {"total": len(result.rows), "venue": venues, "year": counts.years, "type": counts.types}
    if options.authors is not None:
        facets["author"] = [author._asdict() for author in library.top_authors(result, options.authors)]
    terminal.print_json(facets)
    return 0


def run_cite(options: Namespace) -> int:
    library = open_library(options)
    records: dict[str, Publication] = {}
    status = 0
    for text in options.records:
        try:
            record = one_record(library, text)
        except OffprintError as error:
            terminal.warn(error)
            status = 1
            continue
        records[record.key] = record
        if record.type == "preprint" and (versions := library.versions(record)):
            withdrawn = ", which has been withdrawn" if versions[0].withdrawn else ""
            terminal.warn(f"{record.key} is a preprint; it was published as {versions[0].key}{withdrawn}")
    if records:
        print_records(library, list(records.values()), options)
    return status
