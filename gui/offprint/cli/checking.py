"""The command that checks and fixes a bibliography."""

import sys
from argparse import Namespace

from offprint.cli import terminal
from offprint.cli.reading import open_library
from offprint.core.bibliography.check import OK, check
from offprint.core.bibliography.fixing import save_fixed
from offprint.core.system.progress import counted


def run_check(options: Namespace) -> int:
    with terminal.progress() as report:
        review = check(open_library(options), options.file, report)
    findings = review.findings
    for problem in review.problems:
        terminal.warn(problem)
    for finding in findings:
        if finding.withdrawn:
            terminal.warn(f"warning: {finding.entry.key} cites {finding.match}, which has been withdrawn")
    terminal.warn(review.summary)
    if options.fix:
        accepted = [(finding.entry, finding.differences) for finding in findings if finding.differences]
        save_fixed(review.file, accepted, options.fix)
        print(f"{options.fix}: {counted(len(accepted), 'entry', 'entries')} fixed", file=sys.stderr)
    if options.json:
        terminal.print_json(
            [
                {
                    "key": finding.entry.key,
                    "status": finding.status,
                    "match": finding.match,
                    "withdrawn": finding.withdrawn,
                }
                for finding in findings
            ]
        )
    else:
        for finding in findings:
            print(f"{finding.status:<9}  {finding.entry.key}  {finding.match or ''}  {finding.remark}".rstrip())
            for change in finding.differences:
                print(f"    {change.field}: {change.theirs or '(none)'} -> {change.ours or '(none)'}")
    sound = all(finding.status == OK for finding in findings) and all(problem.warning for problem in review.problems)
    return 0 if options.fix or sound else 1
