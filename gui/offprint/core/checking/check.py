"""Check each entry of a bibliography against the library."""

from dataclasses import replace
from pathlib import Path

import msgspec

from offprint.core.checking import arxiv_numbers
from offprint.core.checking.dialect import Dialect
from offprint.core.checking.differences import compare
from offprint.core.checking.findings import AMBIGUOUS, DUPLICATE, NOT_FOUND, Candidate, Finding, Review
from offprint.core.checking.identifying import Identifier
from offprint.core.checking.titles import remark_on_capitals
from offprint.core.errors import OffprintError
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.library.library import Library
from offprint.core.matching.comparison import Comparison
from offprint.core.progress import Progress, Report, ignore
from offprint.core.records.model import Publication
from offprint.core.records.text import fold

_MOST_ALIKE = 50  # Works of one title and year that an entry is compared with.
_INHERITED = "Other entries inherit from this one."


def check(library: Library, path: Path, report: Report = ignore) -> Review:
    """Raises OffprintError if the file has no entry that can be read."""
    file, batch = BibFile.read(path), Batch()
    entries = list(bibtex_reader.records(file.text, str(path), batch))
    problems = [msgspec.structs.replace(problem, file=str(path)) for problem in batch.problems]
    problems.sort(key=lambda problem: problem.line)
    if not entries:
        raise OffprintError(str(problems[0]) if problems else f"{path}: this file has no BibTeX entries")
    checker = _Checker(library, file, [entry for entry, _ in entries])
    findings = []
    for number, (entry, typed) in enumerate(entries):
        report(Progress("Checking", number / len(entries), number, "entries"))
        findings.append(checker.with_lost_capitals(checker.check(entry, typed)))
    return Review(file, findings, problems)


class _Checker:
    """Checks the entries of one file, in order."""

    def __init__(self, library: Library, file: BibFile, entries: list[Entry]) -> None:
        self._library = library
        self._identifier = Identifier(library, file.path)
        self._dialect = Dialect.of_file(file, entries, library)
        self._parents = {parent.start for entry in entries for parent in entry.parents}
        self._first_by_key: dict[str, Entry] = {}
        self._first_by_record: dict[str, Entry] = {}
        self._unknown_works: dict[object, list[tuple[Entry, Publication]]] = {}  # By title and year.

    def check(self, entry: Entry, typed: Publication) -> Finding:
        """The verdict on an entry, which was read as `typed`."""
        identity = self._identifier.identify(entry, typed)
        record = identity.record
        same_work = self._first_by_record.setdefault(record.key, entry) if record else self._first_like(entry, typed)
        same_key = self._first_by_key.setdefault(entry.key.lower(), entry) if entry.key else entry
        if same_work is not entry:
            remark = f"Repeats {same_work.key} on line {same_work.line}."
            return Finding(entry, typed.title, DUPLICATE, record, remark=remark, repeats=same_work)
        if same_key is not entry:
            remark = f"Repeats the key {same_key.key} on line {same_key.line}, for another work."
            return Finding(entry, typed.title, DUPLICATE, record, remark=remark)
        if not record:
            candidates = [self._compare(entry, typed, candidate) for candidate in identity.candidates]
            status = AMBIGUOUS if candidates else NOT_FOUND
            return Finding(entry, typed.title, status, remark=identity.reason, candidates=candidates)
        match = self._compare(entry, typed, record)
        remark = "This paper has been withdrawn." if record.withdrawn else match.remark
        return Finding(entry, typed.title, match.status, record, match.differences, remark)

    def with_lost_capitals(self, finding: Finding) -> Finding:
        """The finding with a remark on the capitals that a style would lower, unless its title is to change anyway."""
        if any(change.kind == "Title" for change in finding.fixes):
            return finding
        remark = remark_on_capitals(finding.entry.latex("title"), self._dialect)
        return replace(finding, remark=f"{finding.remark} {remark}".strip())

    def _first_like(self, entry: Entry, typed: Publication) -> Entry:
        """The first entry for the same work as this one, which the library does not have."""
        title = fold(typed.title)
        alike = self._unknown_works.setdefault((title, typed.year, typed.type == "phdthesis"), [])
        for first, first_typed in alike[:_MOST_ALIKE] if title else ():
            same = Comparison(typed, first_typed)
            if (same.first_person or same.every_person) and typed.chapter == first_typed.chapter:
                return first
        alike.append((entry, typed))
        return entry

    def _compare(self, entry: Entry, typed: Publication, record: Publication) -> Candidate:
        candidate = compare(entry, typed, record, self._identifier.venue_fit(typed, record), self._dialect)
        candidate = arxiv_numbers.reported(candidate, entry, typed, self._library)
        if entry.start not in self._parents:
            return candidate
        return replace(candidate, differences=[replace(change, caution=_INHERITED) for change in candidate.differences])
