"""`offprint find`: the papers that some text means, or each reference of a list."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from offprint.cli import terminal
from offprint.cli.commands.searching import ONLY_SAMPLES, print_records
from offprint.cli.terminal import Command
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.search_text import asks_for_nothing

if TYPE_CHECKING:
    from offprint.session.checking import Finding

_QUOTED_CHARACTERS = 70


def run_find(session: Session, options: Namespace) -> int:
    if bool(options.query or options.missing_from) == bool(options.each):
        options.refuse("give either TEXT or --each FILE; --missing-from MAIN goes with TEXT, or alone")
    if options.json and (not options.each or options.format != "table"):
        options.refuse("--json goes with --each, in place of --format; for TEXT, use --format jsonl")
    return _find_each(session, options) if options.each else _find_one(session, options)


def _find_one(session: Session, options: Namespace) -> int:
    text = " ".join(options.query)
    if asks_for_nothing(text) and not options.missing_from:
        terminal.warn("no matches. The text has no word or filter to look for.")
        return 1
    terminal.load(session)
    if options.missing_from:
        with terminal.progress() as report:
            result = session.manuscripts.missing(options.missing_from, text, report)
    else:
        result = session.find(text)
    if not len(result):
        terminal.warn(f"no matches. {session.searches.why_nothing(result.request)}")
        if session.sources.only_samples:
            terminal.warn(ONLY_SAMPLES)
        return 1
    if missing := session.venues.missing_edition(text):
        terminal.warn(missing)
    shown = min(len(result), options.limit)
    if result.exact < shown:
        exact = counted(result.exact, "exact match", "exact matches")
        terminal.warn(f"{exact}; close matches follow" if result.exact else "no exact match; these are close")
    print_records(session, result.first(shown), options, result.matched_by)
    return 0


def _find_each(session: Session, options: Namespace) -> int:
    terminal.load(session)
    with terminal.progress() as report:
        findings = session.check(sys.stdin.buffer if options.each == "-" else Path(options.each), report).findings
    if options.json:
        terminal.print_json([_as_json(finding) for finding in findings])
    else:
        _print_found(session, findings, options)
    return 0 if all(finding.agrees for finding in findings) else 1


def _as_json(finding: "Finding") -> dict[str, object]:
    from offprint.cli.commands.checking import as_json

    resolution, checked = finding.resolution, as_json(finding)
    return {
        "text": finding.text,
        "verdict": resolution.verdict,
        "key": resolution.record.key if resolution.record else None,
        "candidates": [candidate.key for candidate in resolution.candidates],
        "reason": resolution.reason,
    } | {name: checked[name] for name in ("status", "differences", "unconfirmed", "scope")}


def _print_found(session: Session, findings: list["Finding"], options: Namespace) -> None:
    """Print each record that was found once, and warn of every other reference."""
    resolved = [(finding.quoted, finding.resolution) for finding in findings]
    found = {resolution.record.key: resolution.record for _, resolution in resolved if resolution.record}
    if found:
        print_records(session, list(found.values()), options)
    for number, (text, resolution) in enumerate(resolved, 1):
        quoted = text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"
        if resolution.verdict == "unsure":
            terminal.warn(f"unsure of {number}, {quoted}: perhaps {resolution.candidates[0].key}. {resolution.reason}")
        elif resolution.verdict == "none":
            terminal.warn(f"did not find {number}, {quoted}")


COMMANDS: dict[str, Command] = {"find": run_find}
