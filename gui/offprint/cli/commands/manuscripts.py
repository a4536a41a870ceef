"""The command that supplies what a manuscript cites."""

import gc
import sys
from argparse import Namespace
from time import sleep

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.errors import OffprintError, explain
from offprint.core.progress import Report
from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.session import Session
from offprint.session.manuscripts import BibJob, KeyReport, ManuscriptReport, ProblemKind, Status
from offprint.session.system import wait_for_change

_RETRY_SECONDS = 2  # After a failure, when it is not known which file has to change.
_MOST_UNUSED_SHOWN = 50
_OBJECTS_A_COLLECTION = 200_000  # A run makes many objects that it keeps, and few cycles.


def _fetch(session: Session, identifiers: list[str], progress: Report) -> bool:
    """Add these works from doi.org to the library. Returns whether any came."""
    import asyncio

    outcome = session.sources.add_fetched(asyncio.run(session.online.fetch_works(identifiers, progress)), progress)
    for cause in outcome.refused:
        terminal.warn(cause)
    return bool(outcome.added)


def _described(record: Publication) -> str:
    where = " ".join(filter(None, (record.venue_name, str(record.year or ""))))
    return f"{record.key}  “{record.marked_title}”, {', '.join(filter(None, (byline(record, 2), where)))}"


def _print_key(key: KeyReport) -> None:
    detail = _described(key.record) if key.record else key.reason or key.match
    terminal.show(f"{key.places[0]}: {key.status} {key.key}" + (f": {detail}" if detail else ""))
    for candidate in key.candidates:
        terminal.show(f"    {_described(candidate)}")


def _unsure_keys(report: ManuscriptReport) -> list[KeyReport]:
    """The keys that a choice of paper would settle."""
    doubtful = {problem.key for problem in report.problems if problem.kind is ProblemKind.DOUBTFUL}
    return [key for key in report.keys if key.status is Status.AMBIGUOUS or key.key in doubtful]


def _papers_for(key: KeyReport) -> tuple[Publication, ...]:
    return (key.record,) if key.record else key.candidates


def _ask_for_paper(key: KeyReport) -> Publication | None:
    """Questions go to standard error, so that they never mix with JSON."""
    papers = {str(number): paper for number, paper in enumerate(_papers_for(key), 1)}
    terminal.warn(f"{key.places[0]}: which paper is {key.key}? Type its number, or Enter for none of these.")
    for number, paper in papers.items():
        terminal.warn(f"  {number}  {_described(paper)}")
    return papers.get(sys.stdin.readline().strip())


def _json_fields(key: KeyReport) -> dict[str, object]:
    return {
        "key": key.key,
        "status": key.status,
        "match": key.match or None,
        "title": key.record.title if key.record else None,
        "candidates": [candidate.key for candidate in key.candidates],
        "places": [{"file": str(place.file), "line": place.line} for place in key.places],
    }


def _print_keys(report: ManuscriptReport) -> None:
    """The keys that need a look: those that were guessed, are open, or are unused."""
    unused = [key for key in report.keys if key.status is Status.UNUSED]
    for key in unused[:_MOST_UNUSED_SHOWN]:
        _print_key(key)
    if len(unused) > _MOST_UNUSED_SHOWN:
        print(f"{len(unused) - _MOST_UNUSED_SHOWN:,} more are unused; --json lists them all")
    for key in report.keys:
        if key.status is Status.GUESSED or key.is_open:
            _print_key(key)


class _Command:
    """`offprint bib`, which under --watch runs many times."""

    def __init__(self, session: Session, options: Namespace) -> None:
        self._options = options
        self._session = session
        self._job = BibJob(
            options.main,
            options.output,
            options.dry_run,
            dict(options.use),
            options.short_venues,
            entries=options.entries,
        )
        self._asked_for: set[str] = set()

    def _supply(self) -> tuple[ManuscriptReport, bool]:
        """The report, and whether the output changed."""
        with terminal.progress() as progress:
            report = self._session.manuscripts.supply(self._job, progress)
            if not self._options.online:
                return report, report.changed
            lacking = [key.key for key in report.open_keys if key.can_be_fetched]
            new = [key for key in lacking if key not in self._asked_for]
            self._asked_for.update(new)
            if not new or not _fetch(self._session, new, progress):
                return report, report.changed
            second = self._session.manuscripts.supply(self._job, progress)
            return second, report.changed or second.changed

    def _tell(self, report: ManuscriptReport, changed: bool) -> None:
        if self._options.json:
            terminal.print_json(list(map(_json_fields, report.keys)))
        else:
            _print_keys(report)
        sys.stdout.flush()
        for problem in report.problems:
            terminal.warn(f"warning: {problem.place}: {problem.text}")
        statuses = {key.key: key.status for key in report.keys}
        for key in self._job.choices:
            if statuses.get(key) in (None, Status.PRESENT, Status.UNUSED):
                terminal.warn(f"warning: --use {key} did nothing: the key is not cited, or your own entry has it")
        if not self._options.online and any(key.can_be_fetched for key in report.open_keys):
            terminal.warn("--online fetches the DOIs and arXiv numbers that the library lacks")
        if unsure := _unsure_keys(report):
            example = f"--use {unsure[0].key} {_papers_for(unsure[0])[0].key}"
            terminal.warn(f"--pick asks which paper each unsure key means; or say so, as in {example}")
        if report.revised:
            terminal.warn(f"dblp has changed what these say: {', '.join(report.revised)}")
        if report.held_back:
            keys = ", ".join(report.held_back[:3]) + (", …" if report.held_back[3:] else "")
            terminal.warn(
                f"kept as written, since this library has less data, or perhaps older: {keys}. "
                "Delete an entry to get this library's."
            )
        if report.advice:
            terminal.warn(report.advice)
        verb = "would change" if self._job.dry_run else "was written"
        terminal.warn(f"{report.summary}; {report.output} {verb if changed else 'needs no change'}")

    def once(self) -> ManuscriptReport:
        report, changed = self._supply()
        for key in _unsure_keys(report) if self._options.pick else ():
            if key.key not in self._asked_for and (paper := _ask_for_paper(key)):
                self._job = self._job.settling(key.key, paper.key)
                report, changed = self._supply()[0], True  # At once, so that Ctrl+C loses no answer.
            self._asked_for.add(key.key)
        self._tell(report, changed)
        return report

    def watch(self) -> None:
        """Run after each save and each change of the library. A failure, as of a file half saved, does not end it."""
        stamps = self._session.stamps(with_work=False)
        stamps |= self.once().stamps
        last_failure = ""
        while True:
            if last_failure:
                sleep(_RETRY_SECONDS)
            else:
                wait_for_change(stamps)
            try:
                stamps = self._session.stamps(with_work=False)
                stamps |= self.once().stamps
                last_failure = ""
            except BrokenPipeError:
                raise
            except (OffprintError, OSError) as error:
                if explain(error) != last_failure:
                    terminal.warn(explain(error))
                last_failure = explain(error)


def run_bib(session: Session, options: Namespace) -> int:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    command = _Command(session, options)
    if not options.watch:
        report = command.once()
        return 1 if report.open_keys or report.lacks_a_bibliography else 0
    command.watch()
    return 0


COMMANDS: dict[str, Command] = {"bib": run_bib}
