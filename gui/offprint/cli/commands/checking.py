"""The command that checks and fixes a bibliography."""

import sys
from argparse import Namespace

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.checking import OK, Difference, Finding, save_fixed


def run_check(session: Session, options: Namespace) -> int:
    terminal.load(session)
    with terminal.progress() as report:
        review = session.check(options.file, report)
    findings = review.findings
    for problem in review.problems:
        terminal.warn(problem)
    for finding in findings:
        if finding.withdrawn:
            terminal.warn(f"warning: {finding.entry.key} cites {finding.match}, which has been withdrawn")
    terminal.warn(review.summary)
    if options.fix:
        accepted = [(finding.entry, finding.fixes) for finding in findings if finding.fixes]
        save_fixed(review.file, accepted, options.fix)
        outcome = f"{options.fix}: {counted(len(accepted), 'entry', 'entries')} fixed"
        if left := sum(bool(finding.left_to_user) for finding in findings):
            outcome += f"; {counted(left, 'entry has', 'entries have')} differences that are left to you"
        print(outcome, file=sys.stderr)
    if options.json:
        terminal.print_json([_as_json(finding) for finding in findings])
    else:
        for finding in findings:
            _print(finding)
    sound = all(finding.status == OK for finding in findings) and all(problem.warning for problem in review.problems)
    return 0 if options.fix or sound else 1


def _as_json(finding: Finding) -> dict[str, object]:
    return {
        "key": finding.entry.key,
        "status": finding.status,
        "match": finding.match,
        "withdrawn": finding.withdrawn,
        "line": finding.line,
        "reason": finding.remark,
        "candidates": [candidate.record.key for candidate in finding.candidates],
        "differences": [
            {
                "field": change.field,
                "yours": change.theirs,
                "library": change.ours,
                "fix": change in finding.fixes,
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


def _print(finding: Finding) -> None:
    remark = finding.remark
    if finding.candidates:
        remark += f" May be {' or '.join(candidate.record.key for candidate in finding.candidates)}."
    print(f"{finding.status:<9}  {finding.entry.key}  {finding.match or ''}  {remark}".rstrip())
    for change in _reported(finding):
        reason = _why_left(change, finding)
        left = f"  (left to you: {reason})" if reason else ""
        print(f"    {change.field}: {change.theirs or '(none)'} -> {change.ours or '(none)'}{left}")


COMMANDS: dict[str, Command] = {"check": run_check}
