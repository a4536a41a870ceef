"""Check each entry of a bibliography against the library."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from offprint.core.bibliography.bib_file import BibFile
from offprint.core.bibliography.differences import Difference, differences
from offprint.core.bibliography.matching import Matcher
from offprint.core.errors import OffprintError
from offprint.core.library.folder import Folder
from offprint.core.library.library import Library
from offprint.core.readers import bibtex
from offprint.core.readers.batch import Batch, Problem
from offprint.core.readers.bibtex_entries import Entry
from offprint.core.records.model import Publication
from offprint.core.records.names import short_name
from offprint.core.records.text import fold
from offprint.core.system.progress import Progress, Report, counted, ignore

OK, DIFFERS, PUBLISHED = "ok", "differs", "published"
DUPLICATE, AMBIGUOUS, NOT_FOUND = "duplicate", "ambiguous", "not-found"


@dataclass(frozen=True)
class Finding:
    entry: Entry
    title: str
    status: str
    match: str | None = None
    differences: list[Difference] = field(default_factory=list)
    remark: str = ""
    withdrawn: bool = False  # Whether dblp marks the matched record so.


@dataclass(frozen=True)
class Review:
    file: BibFile
    findings: list[Finding]
    problems: list[Problem]  # Such as entries that could not be read.

    @property
    def summary(self) -> str:
        counts = Counter(finding.status for finding in self.findings)
        counts["unreadable"] = sum(not problem.warning for problem in self.problems)
        text = ", ".join(f"{count:,} {status}" for status, count in counts.most_common() if count)
        if withdrawn := sum(finding.withdrawn for finding in self.findings):
            text += f"; {counted(withdrawn, 'entry cites', 'entries cite')} a withdrawn paper"
        return text


def _finding(matcher: Matcher, entry: Entry, typed: Publication, earlier: dict[object, str]) -> Finding:
    records = matcher.candidates(typed)
    record = records[0] if len(records) == 1 else None
    people = tuple(short_name(person.name) for person in typed.creators[:1])
    marks = [
        ("key", entry.key.lower()),
        record.key if record else (fold(typed.title) or entry.start, people, typed.year),
    ]
    twin = next((earlier[mark] for mark in marks if mark in earlier), None)
    earlier.update({mark: f"{entry.key} on line {entry.line}" for mark in marks if mark not in earlier})
    if twin:
        match, withdrawn = (record.key, record.withdrawn) if record else (None, False)
        return Finding(entry, typed.title, DUPLICATE, match, remark=f"Repeats {twin}.", withdrawn=withdrawn)
    if not record:
        remark = f"May be any of {', '.join(own.key for own in records[:5])}." if records else ""
        return Finding(entry, typed.title, AMBIGUOUS if records else NOT_FOUND, remark=remark)
    record = matcher.published(record) or record
    upgrade = record.type != "preprint" and "preprint" in (typed.type, records[0].type)
    found = differences(entry, typed, record, upgrade)
    status = PUBLISHED if upgrade else DIFFERS if found else OK
    remark = "This paper has been withdrawn." if record.withdrawn else ""
    return Finding(entry, typed.title, status, record.key, found, remark, record.withdrawn)


def check(library: Library, path: Path, report: Report = ignore) -> Review:
    file, batch = BibFile.read(path), Batch()
    entries = list(bibtex.records(file.text, str(path), batch))
    problems = [Problem(own.cause, own.line, str(path), own.warning) for own in batch.problems]
    if not entries:
        raise OffprintError(str(problems[0]) if problems else f"{path}: this file has no BibTeX entries")
    matcher = Matcher(library, path)
    earlier: dict[object, str] = {}
    findings = []
    for number, (entry, typed) in enumerate(entries):
        report(Progress("Checking", number / len(entries), number, "entries"))
        findings.append(_finding(matcher, entry, typed, earlier))
    return Review(file, findings, problems)


def check_in(folder: Folder, path: Path, report: Report) -> Review:
    return check(Library(folder), path, report)
