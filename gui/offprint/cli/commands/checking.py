"""The command that checks references, and fixes a bibliography."""

import sys
import textwrap
from argparse import Namespace
from pathlib import Path

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.errors import OffprintError, explain
from offprint.core.progress import counted
from offprint.core.records.entry_styles import DBLP_STYLE
from offprint.session import Session
from offprint.session.checking import OK, Difference, Finding, Review, files_in, report, save_fixed

_QUOTED_CHARACTERS = 200
_MOST_KEYS = 30


def run_check(session: Session, options: Namespace) -> int:
    files = files_in(options.files)
    several = len(files) > 1 or files != options.files
    if options.fix and several:
        options.refuse("--fix goes with one file")
    terminal.load(session)
    items, sound = [], True
    for file in files:
        try:
            with terminal.progress() as progress:
                review = session.check(
                    sys.stdin.buffer if str(file) == "-" else file, progress, options.online, options.entries
                )
        except (OffprintError, OSError) as error:
            if not several:
                raise
            terminal.warn(explain(error))
            sound = False
            continue
        for problem in review.problems:
            terminal.warn(problem)
        for finding in review.findings:
            if finding.withdrawn:
                terminal.warn(f"warning: {finding.entry.key} cites {finding.match}, which has been withdrawn")
        if options.json or not several:
            terminal.warn(f"{file}: " * several + review.summary)
        if options.fix:
            print(f"{options.fix}: {_write(session, review, options.fix, options.entries)}", file=sys.stderr)
        if options.json:
            items += [{"file": str(file)} | as_json(finding) for finding in review.findings]
        elif options.report:
            print(report(review), end="\n" * several)
        else:
            print(f"{file}: {review.summary}\n" * several, end="")
            _print_review(review, options.all)
            print(end="\n" * several)
        sound &= all(finding.status == OK for finding in review.findings)
        sound &= all(problem.warning for problem in review.problems)
    if options.json:
        terminal.print_json(items)
    return 0 if options.fix or sound else 1


def _write(session: Session, review: Review, path: Path, entries: str | None) -> str:
    """Write a fixed copy, or else a new .bib file, and return what was done in words."""
    if not review.file:
        sure, kept = session.save_bibliography(review, path, entries or DBLP_STYLE)
        return f"{counted(sure, 'entry', 'entries')} written from the library; {kept:,} kept as stated, and marked"
    accepted = [(finding.entry, finding.fixes) for finding in review.findings if finding.fixes]
    save_fixed(review.file, accepted, path)
    outcome = f"{counted(len(accepted), 'entry', 'entries')} fixed"
    if left := sum(bool(finding.left_to_user) for finding in review.findings):
        outcome += f"; {counted(left, 'entry has', 'entries have')} differences that are left to you"
    return outcome


def as_json(finding: Finding) -> dict[str, object]:
    """The documented fields of a finding."""
    return {
        "key": finding.entry.key,
        "status": finding.status,
        "match": finding.match,
        "withdrawn": finding.withdrawn,
        "line": finding.line,
        "page": finding.page or None,
        "text": finding.text,
        "unconfirmed": list(finding.unconfirmed),
        "scope": finding.scope or None,
        "reason": finding.remark,
        "candidates": [candidate.record.key for candidate in finding.candidates],
        "differences": [
            {
                "field": change.field,
                "yours": change.theirs,
                "library": change.ours,
                "fix": finding.is_bibtex and change in finding.fixes,
                "reason": _why_left(change, finding),
            }
            for change in _reported(finding)
        ],
    }


def _reported(finding: Finding) -> list[Difference]:
    shown = finding.fixes + finding.left_to_user
    return [change for change in finding.differences if change in shown]


def _why_left(change: Difference, finding: Finding) -> str:
    """The caution of a difference, or of one that it must go with; empty if `--fix` makes the change."""
    cautions = [companion.caution for companion in (change, *finding.with_companions([change]))]
    return next(filter(None, cautions), "")


def _print_review(review: Review, everything: bool) -> None:
    """The problems first, and then the others by cause."""
    for finding in review.problems_first:
        is_remarkable = finding.status == OK and (finding.remark or "doi" in finding.unconfirmed)
        if everything or finding.is_problem or is_remarkable:
            _print(finding)
    if everything:
        return
    for cause, findings in review.unchecked.items():
        keys = ", ".join(finding.entry.key for finding in findings[:_MOST_KEYS]) + ", …" * (len(findings) > _MOST_KEYS)
        print(f"{len(findings):,} not-found, {cause}: {keys}")
    if right := [finding for finding in review.findings if finding.status == OK]:
        partly = sum(bool(finding.unconfirmed) for finding in right)
        print(f"{len(right):,} ok" + f", {partly:,} of them with a detail that the record lacks" * bool(partly))


def _print(finding: Finding) -> None:
    remark = finding.remark
    if finding.candidates:
        remark += f" May be {' or '.join(candidate.record.key for candidate in finding.candidates)}."
    print("  ".join(filter(None, [f"{finding.status:<9}", finding.entry.key, finding.match, remark])))
    if not finding.is_bibtex:
        text = textwrap.shorten(finding.quoted, _QUOTED_CHARACTERS, placeholder="…")
        print(f"    page {finding.page}: {text}" if finding.page else f"    {text}")
    said = {finding.remark}
    for change in _reported(finding):
        reason = _why_left(change, finding)
        is_news = reason and (finding.is_bibtex or reason not in said)
        note = f"  ({'left to you: ' * finding.is_bibtex}{reason})" if is_news else ""
        said.add(reason)
        name = change.field if finding.is_bibtex else change.label
        print(f"    {name}: {change.theirs or '(none)'} -> {change.ours or '(none)'}{note}")
    if finding.unconfirmed:
        print(f"    unconfirmed: {', '.join(finding.unconfirmed)}")


COMMANDS: dict[str, Command] = {"check": run_check}
