"""The commands that print records and counts."""

import json
import sys
from argparse import Namespace
from collections.abc import Mapping

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.session import Session
from offprint.session.searches import MatchedBy, Ranges, no_such_list

ONLY_SAMPLES = (
    "The library holds only five sample records. "
    "`offprint get` downloads all of dblp, and `offprint fetch WORDS` adds what a search finds there."
)
_TABLE_ROWS = 50  # On a terminal, unless a limit is given.


def print_records(
    session: Session,
    records: Ranges | list[Publication],
    options: Namespace,
    matched_by: Mapping[str, MatchedBy] | None = None,
) -> None:
    """With `matched_by`, a table or JSON Lines say why a record is there that does not show it."""
    if options.format == "table":
        remarks = {key: reason.label for key, reason in (matched_by or {}).items()}
        terminal.print_table(records, session.sources.counts_credit, remarks)
        return
    from offprint.session.citations import Options

    choices = Options(
        options.reference_list, options.short_venues, options.raw_links, options.private, entries=options.entries
    )
    citing = session.citations.citing(records, options.format, options.keys, choices)
    if matched_by is not None and options.format.lower() == "jsonl":
        for fields in map(json.loads, citing):
            print(json.dumps(fields | {"matched_by": matched_by.get(fields["key"])}, ensure_ascii=False))
    else:
        sys.stdout.writelines(citing)
    if options.format in ("cite", "keys"):
        print()
    for warning in citing.warnings:
        terminal.warn(warning)


def run_search(session: Session, options: Namespace) -> int:
    terminal.load(session)
    result = session.search(" ".join(options.query), options.sort, options.reverse)
    matches = len(result)
    if not matches:
        terminal.warn(f"no matches. {session.searches.why_nothing(result.request)}")
    elif unknown := result.request.unknown_lists():
        terminal.warn(no_such_list(unknown))
    if session.sources.only_samples and (not matches or sys.stdout.isatty()):
        terminal.warn(ONLY_SAMPLES)
    is_table_on_terminal = options.format == "table" and sys.stdout.isatty()
    limit = options.limit
    if limit is None:
        limit = _TABLE_ROWS if is_table_on_terminal else matches
    shown = min(matches, limit)
    print_records(session, result.first(shown), options)
    if is_table_on_terminal:
        print(f"{shown:,} of {counted(matches, 'match', 'matches')}", file=sys.stderr)
    return 0


def run_facets(session: Session, options: Namespace) -> int:
    terminal.load(session)
    result = session.search(" ".join(options.query))
    facets: dict[str, object] = {"total": len(result), **session.searches.facets(result)}
    if options.authors is not None:
        facets["author"] = [author._asdict() for author in session.searches.top_authors(result, options.authors)]
    terminal.print_json(facets)
    return 0


def run_cite(session: Session, options: Namespace) -> int:
    terminal.load(session)
    records: dict[str, Publication] = {}
    status = 0
    for text in options.records:
        try:
            record = session.record(text)
        except OffprintError as error:
            terminal.warn(error)
            status = 1
            continue
        records[record.key] = record
        if record.type == "preprint" and (versions := session.versions(record)):
            withdrawn = ", which has been withdrawn" if versions[0].withdrawn else ""
            terminal.warn(f"{record.key} is a preprint; it was published as {versions[0].key}{withdrawn}")
    if records:
        print_records(session, list(records.values()), options)
    return status


COMMANDS: dict[str, Command] = {"search": run_search, "facets": run_facets, "cite": run_cite}
