"""`offprint find`: the papers that some text means, or each reference of a list."""

import sys
from argparse import Namespace
from pathlib import Path

from offprint.cli import terminal
from offprint.cli.reading import ONLY_SAMPLES, open_library, print_records
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.readers.decoding import text_of
from offprint.core.search.engine import RELEVANCE, Request
from offprint.core.search.reference_lists import split_references
from offprint.core.search.resolver import Resolution
from offprint.core.search.rows import Ranges
from offprint.core.system.progress import Progress, counted

_QUOTED_CHARACTERS = 70


def run_find(options: Namespace) -> int:
    if bool(options.query) == bool(options.each):
        options.refuse("give either TEXT or --each FILE")
    if options.json and (not options.each or options.format != "table"):
        options.refuse("--json goes with --each, in place of --format; for TEXT, use --format jsonl")
    return _find_each(options) if options.each else _find_one(options)


def _find_one(options: Namespace) -> int:
    library = open_library(options)
    request = Request(" ".join(options.query), RELEVANCE, lists=library.lists().keys)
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


def _read_list(name: str) -> list[str]:
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
        data = file.read(limits.REFERENCE_LIST_BYTES + 1)
    if len(data) > limits.REFERENCE_LIST_BYTES:
        raise OffprintError(
            f"A list of references may have at most {limits.REFERENCE_LIST_BYTES // limits.MEGABYTE} MB."
        )
    references = split_references(text_of(data))
    if not references:
        raise OffprintError(f"{'Standard input' if name == '-' else name} holds no references.")
    return references


def _find_each(options: Namespace) -> int:
    references = _read_list(options.each)
    library = open_library(options)
    resolved = []
    with terminal.progress() as report:
        for done, text in enumerate(references):
            report(Progress("Finding", done / len(references), done))
            resolved.append((text, library.resolve(text)))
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


def _print_found(library: Library, resolved: list[tuple[str, Resolution]], options: Namespace) -> None:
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
