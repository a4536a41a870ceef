"""`offprint find`: the papers that some text means, or each reference of a list."""

import sys
from argparse import Namespace
from pathlib import Path

from offprint.cli import terminal
from offprint.cli.reading import ONLY_SAMPLES, keys_by_list, open_library, print_records
from offprint.core.bibliography.reference_lists import Resolved, read_references, resolve_each
from offprint.core.library.library import Library
from offprint.core.search.engine import RELEVANCE, Request
from offprint.core.search.resolver import Resolution
from offprint.core.search.rows import Ranges
from offprint.core.search.typed import asks_for_nothing
from offprint.core.system.progress import counted

_QUOTED_CHARACTERS = 70


def run_find(options: Namespace) -> int:
    if bool(options.query) == bool(options.each):
        options.refuse("give either TEXT or --each FILE")
    if options.json and (not options.each or options.format != "table"):
        options.refuse("--json goes with --each, in place of --format; for TEXT, use --format jsonl")
    return _find_each(options) if options.each else _find_one(options)


def _find_one(options: Namespace) -> int:
    text = " ".join(options.query)
    if asks_for_nothing(text):
        terminal.warn("no matches. The text has no word or filter to look for.")
        return 1
    library = open_library(options)
    request = Request(text, RELEVANCE, lists=keys_by_list(library), notes=library.notes())
    result = library.find(request)
    if not len(result.rows):
        terminal.warn(f"no matches. {library.why_nothing(request)}")
        if library.manifest.has_only_samples:
            terminal.warn(ONLY_SAMPLES)
        return 1
    shown = min(len(result.rows), options.limit)
    if result.exact < shown:
        exact = counted(result.exact, "exact match", "exact matches")
        terminal.warn(f"{exact}; close matches follow" if result.exact else "no exact match; these are close")
    print_records(library, Ranges(result.rows, [(0, shown)]), options)
    return 0


def _find_each(options: Namespace) -> int:
    library = open_library(options)
    with sys.stdin.buffer if options.each == "-" else Path(options.each).open("rb") as file:
        references = read_references(library, file, "Standard input" if options.each == "-" else options.each)
    with terminal.progress() as report:
        resolved = resolve_each(library, references, report)
    if options.json:
        terminal.print_json([_as_json(text, resolution) for text, resolution in resolved])
    else:
        _print_found(library, resolved, options)
    return 0 if all(resolution.record for _, resolution in resolved) else 1


def _as_json(text: str, resolution: Resolution) -> dict[str, object]:
    return {
        "text": text,
        "verdict": resolution.verdict,
        "key": resolution.record.key if resolution.record else None,
        "candidates": [candidate.key for candidate in resolution.candidates],
        "reason": resolution.reason,
    }


def _print_found(library: Library, resolved: list[Resolved], options: Namespace) -> None:
    """Print each record that was found once, and warn of every other reference."""
    found = {resolution.record.key: resolution.record for _, resolution in resolved if resolution.record}
    if found:
        print_records(library, list(found.values()), options)
    for number, (text, resolution) in enumerate(resolved, 1):
        quoted = text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"
        if resolution.verdict == "unsure":
            terminal.warn(f"unsure of {number}, {quoted}: perhaps {resolution.candidates[0].key}. {resolution.reason}")
        elif resolution.verdict == "none":
            terminal.warn(f"did not find {number}, {quoted}")
