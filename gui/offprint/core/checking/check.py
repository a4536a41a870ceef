"""Give each reference of an input its verdict. Whatever its format, it is judged as a BibTeX entry would be."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import msgspec

from offprint.core import limits
from offprint.core.checking import identifiers, inputs
from offprint.core.checking.dialect import Dialect
from offprint.core.checking.differences import compare
from offprint.core.checking.findings import AMBIGUOUS, DUPLICATE, NOT_FOUND, Candidate, Finding, Review
from offprint.core.checking.identifying import Identifier, Identity
from offprint.core.checking.inputs import Input, Stated
from offprint.core.checking.scope import Volumes
from offprint.core.checking.titles import remark_on_capitals
from offprint.core.formats.batch import Problem
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.bibtex.syntax import Field
from offprint.core.library.library import Library
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.key_shapes import is_citation_key
from offprint.core.matching.reference_parts import FreeText
from offprint.core.matching.statements import stated_by
from offprint.core.progress import Progress, Report, ignore
from offprint.core.records.model import LOCAL, Publication
from offprint.core.records.text import fold

# Given DOIs, it gives the work of each, or None if there is no such DOI; and a sentence on each failure.
Registry = Callable[[Sequence[str]], tuple[Mapping[str, Publication | None], list[str]]]

_MOST_ALIKE = 50  # Works of one title and year that an entry is compared with.
_INHERITED = "Other entries inherit from this one."
_PART_OF_TITLE = "A record's title stands in it, but it may cite another work about that one."
_FROM_REGISTRY = "The record is doi.org's, not dblp's."
_NOTHING = Publication(f"{LOCAL}reference")


def check(
    library: Library,
    source: Path | BinaryIO | BibFile,
    report: Report = ignore,
    registry: Registry | None = None,
    name: str = "Standard input",
    style: str | None = None,
) -> Review:
    """Raises OffprintError if no reference can be read. `registry` is asked about the identifiers that are left.

    `style` is the house style of the fixes. Without one, they follow the file's habits.
    """
    if isinstance(source, BibFile):
        read = inputs.read_bibtex(source)
    elif isinstance(source, Path):
        read = inputs.read_file(library, source)
    else:
        read = inputs.read_stream(library, source, name)
    checker = _Checker(library, read, style)
    findings = []
    for number, stated in enumerate(read.references):
        report(Progress("Checking", number / len(read.references), number, "references"))
        findings.append(checker.check(stated, number))
    problems = read.problems
    if registry and (dois := list(dict.fromkeys(doi for finding in findings for doi in identifiers.left_in(finding)))):
        works, failures = registry(dois)
        problems += [Problem(failure, file=read.name, warning=True) for failure in failures]
        findings = [checker.with_answers(*pair, works) for pair in zip(read.references, findings, strict=True)]
    return Review(read.name, read.bib_file, findings, problems, read.files, read.is_manuscript, library.size)


def _as_entry(stated: Stated, typed: Publication, place: int) -> Entry:
    """The BibTeX entry that states just what a reference of another format does."""
    values = bibtex_writer.escaped_fields(typed)
    if typed.arxiv_number:
        values["eprint"] = typed.arxiv_number
    fields = [Field(name=name, latex=latex, name_start=0, start=0, end=0) for name, latex in values.items()]
    return Entry(bibtex_writer.entry_type(typed), stated.key, stated.line, place, place, stated.text, fields)


class _Checker:
    """Checks the references of one input, in order."""

    def __init__(self, library: Library, read: Input, style: str | None) -> None:
        self._library = library
        self._identifier = Identifier(library, read.files)
        self._volumes = Volumes(library)
        self._dialect = Dialect.of_file(read.bib_file, read.entries, library, style) if read.bib_file else Dialect()
        self._parents = {parent.start for entry in read.entries for parent in entry.parents}
        self._first_by_key: dict[str, Entry] = {}
        self._first_by_record: dict[str, Entry] = {}
        self._unknown_works: dict[object, list[tuple[Entry, Publication]]] = {}  # By title and year.

    def check(self, stated: Stated, place: int) -> Finding:
        """The verdict on the reference at this place of the input."""
        if stated.absence:
            entry = _as_entry(stated, _NOTHING, place)
            return Finding(
                entry, _NOTHING, NOT_FOUND, remark=stated.absence, page=stated.page, has_label=stated.has_label
            )
        if stated.typed:
            typed = stated.typed
            entry = stated.entry or _as_entry(stated, typed, place)
            identity = self._identifier.identify(entry, typed)
        else:
            entry, typed, identity = self._read_text(stated, place)
        finding = Finding(
            entry, typed, NOT_FOUND, is_bibtex=bool(stated.entry), page=stated.page, has_label=stated.has_label
        )
        finding = self._judged(replace(finding, nearest=identity.nearest), identity)
        if repeat := self._as_repeat(finding):
            return repeat
        if not stated.entry or any(change.kind == "Title" for change in finding.fixes):
            return finding
        remark = remark_on_capitals(entry.latex("title"), self._dialect)
        return replace(finding, remark=f"{finding.remark} {remark}".strip())

    def _read_text(self, stated: Stated, place: int) -> tuple[Entry, Publication, Identity]:
        """What plain text states, read by the likeliest record, and which record that is."""
        resolution = self._library.resolve(stated.text)
        if is_citation_key(stated.text.strip()) or len(stated.text) > limits.REFERENCE_CHARACTERS:
            candidates = resolution.candidates if resolution.verdict == "unsure" else ()
            identity = Identity(resolution.record, resolution.reason, candidates, nearest=resolution)
            return _as_entry(stated, _NOTHING, place), _NOTHING, identity
        text = FreeText(stated.text, self._library.is_title_word)
        record = next((record for record in resolution.candidates if text.title_span(record)), None)
        likeliest = record or next(iter(resolution.plausible), None)
        typed = stated_by(text, likeliest and self._identifier.completed(likeliest))
        entry = _as_entry(stated, typed, place)
        identity = self._identifier.identify(entry, typed, resolution.candidates)
        if identity.record and not record and fold(typed.title) == fold(identity.record.title):
            # The guessed title is only a part of the stated one, as in a comment on that paper.
            identity = Identity(None, _PART_OF_TITLE, (identity.record,), nearest=resolution)
        return entry, typed, identity

    def _judged(self, finding: Finding, identity: Identity) -> Finding:
        if not identity.record:
            if identity.candidates:
                candidates = [self._compare(finding, candidate) for candidate in identity.candidates]
                return replace(finding, status=AMBIGUOUS, remark=identity.reason, candidates=candidates)
            scope, sentence = self._volumes.scope(finding.typed)
            remark = f"{sentence} {identity.reason}".strip()
            near = () if finding.is_bibtex else identity.nearest.plausible  # The user may still pick one of them.
            return replace(
                finding, remark=remark, scope=scope, candidates=[self._compare(finding, one) for one in near]
            )
        match = self._compare(finding, identity.record)
        if identity.preprint:  # Its title and people may have changed since.
            match = replace(match, errors=self._compare(finding, identity.preprint).errors)
        if identity.reason and not match.errors and finding.typed.creators:
            return replace(finding, status=AMBIGUOUS, remark=identity.reason, candidates=[match])
        if identity.reason:
            match = match.left_alone(identity.reason, only_errors=not match.errors)
        return replace(finding.choose(match), preprint=identity.preprint, is_doubted=bool(identity.reason))

    def _as_repeat(self, finding: Finding) -> Finding | None:
        """The finding as a duplicate, if an earlier reference has its work or its key."""
        entry = finding.entry
        if finding.record and not (finding.is_doubted and finding.errors):
            same_work = self._first_by_record.setdefault(finding.record.key, entry)
        else:
            same_work = entry if finding.record else self._first_like(entry, finding.typed)
        same_key = self._first_by_key.setdefault(entry.key.lower(), entry) if entry.key and finding.is_bibtex else entry
        if same_work is not entry:
            on_line = f" on line {same_work.line}" if same_work.line else ""
            remark, repeats = f"Repeats {same_work.key}{on_line}.", same_work
        elif same_key is not entry:
            remark, repeats = f"Repeats the key {same_key.key} on line {same_key.line}, for another work.", None
        else:
            return None
        errors = [replace(error, caution=error.caution or remark) for error in finding.errors]
        return replace(finding, status=DUPLICATE, differences=errors, remark=remark, candidates=[], repeats=repeats)

    def _first_like(self, entry: Entry, typed: Publication) -> Entry:
        """The first entry for the same work as this one, which the library does not have."""
        title = fold(typed.title)
        alike = self._unknown_works.setdefault((title, typed.year, typed.type == "phdthesis"), [])
        for first, first_typed in alike[:_MOST_ALIKE] if title else ():
            same = Comparison(typed, first_typed)
            is_same_part = typed.chapter == first_typed.chapter and typed.url == (first_typed.url or typed.url)
            is_same_part &= False not in (same.volume, same.number, same.pages, same.doi)
            if (same.first_person or same.every_person) and is_same_part:
                return first
        alike.append((entry, typed))
        return entry

    def _compare(self, finding: Finding, record: Publication) -> Candidate:
        entry, typed = finding.entry, finding.typed
        candidate = compare(entry, typed, record, self._identifier.venue_fit(typed, record), self._dialect)
        candidate = identifiers.reported(candidate, entry, typed, self._library, self._volumes)
        if not finding.is_bibtex:
            return replace(candidate, differences=candidate.errors)
        return candidate.left_alone(_INHERITED) if entry.start in self._parents else candidate

    def with_answers(self, stated: Stated, finding: Finding, works: Mapping[str, Publication | None]) -> Finding:
        """The finding in the light of what doi.org has for its identifiers. That never leads to a fix."""
        for doi in identifiers.left_in(finding):
            if doi not in works:
                continue
            work = works[doi]
            if work and not finding.record and not stated.typed:
                typed = stated_by(FreeText(stated.text, self._library.is_title_word), work)
                finding = replace(finding, typed=typed, entry=_as_entry(stated, typed, finding.entry.start))
            if work and not finding.record and identifiers.is_work_of(finding.typed, work):
                match = self._compare(finding, msgspec.structs.replace(work, entry=None))
                match = replace(match, remark=_FROM_REGISTRY, unconfirmed=(), supersedes_preprint=False)
                finding = finding.choose(match.left_alone(_FROM_REGISTRY, only_errors=True))
            else:
                finding = identifiers.answered(finding, doi, work)
        return finding
