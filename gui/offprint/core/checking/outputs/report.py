"""The report on a check, for authors who have neither Offprint nor the library. It draws no conclusion."""

import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum
from pathlib import Path

from offprint.core.checking.authors import pair_up
from offprint.core.checking.findings import AMBIGUOUS, DUPLICATE, HELD, PUBLISHED, Difference, Finding, Review
from offprint.core.checking.scope import ALL_OF_DBLP
from offprint.core.progress import counted
from offprint.core.records.identifiers import record_url
from offprint.core.records.model import GUESSED, Publication, Signature
from offprint.core.records.names import byline, cited

_QUOTED_CHARACTERS = 1_000
_MOST_NAMES = 15


class _Section(Enum):
    """The headings, in their order."""

    WITHDRAWN = "Marked as withdrawn"
    DIFFERS = "A detail differs from the record"
    MISSING = "Not found"
    ELSEWHERE = "Found only in another venue. The work may have appeared in both"
    NEAR = "No record fits for sure. The nearest may be another version, or another work"
    REPEATED = "Listed more than once"
    PUBLISHED = "Cited as a preprint, and also published"
    UNCONFIRMED = "Found, but the record cannot confirm the DOI"


def report(review: Review) -> str:
    """Plain text that says what was compared and what did not agree."""
    lines = [f"References of {Path(review.name).name}", "", _summary(review)]
    by_entry = {id(finding.entry): finding for finding in review.findings}
    for section in _Section:
        findings = [finding for finding in review.findings if _section_of(finding) is section]
        if findings:
            lines += ["", f"{section.value}:"]
        for finding in findings:
            lines += ["", _quoted(finding), *(f"    {sentence}" for sentence in sentences_on(finding))]
            if finding.repeats:
                lines.append(f"    It seems to be the same work as: {_quoted(by_entry[id(finding.repeats)])}")
    lines += ["", "Records have gaps and errors too, and names and titles change, so any reference here may be right."]
    if any(finding.page for finding in review.findings):
        lines.append("The references are quoted as a program read them from the PDF, which may add or drop a hyphen.")
    return "\n".join([*lines, ""])


def _section_of(finding: Finding) -> _Section | None:
    if finding.withdrawn:
        return _Section.WITHDRAWN
    if finding.errors:
        return _Section.ELSEWHERE if _names_another_venue(finding) else _Section.DIFFERS
    if finding.status == DUPLICATE:
        return _Section.REPEATED
    if finding.status == AMBIGUOUS:
        return _Section.NEAR
    if finding.status == PUBLISHED:
        return _Section.PUBLISHED
    if finding.record:
        return _Section.UNCONFIRMED if "doi" in finding.unconfirmed else None
    return _Section.MISSING if finding.scope in (HELD, "") else None


def _names_another_venue(finding: Finding) -> bool:
    return any(error.kind == "Venue" for error in finding.errors)


def _summary(review: Review) -> str:
    """What the references were compared with, and counts that add up to all of them."""
    listed = sum(_section_of(finding) is not None for finding in review.findings)
    agreeing = sum(finding.agrees and not _section_of(finding) for finding in review.findings)
    counts = {
        "Found, with nothing to note": agreeing,
        "Listed below": listed,
        "Not checked, since the library may well lack them": len(review.findings) - listed - agreeing,
    }
    library = f"a library of {counted(review.library_size, 'record')}"
    if review.library_size < ALL_OF_DBLP:
        library += ", which does not hold all of dblp"
    lines = [f"A program compared {counted(len(review.findings), 'reference')} with {library}."]
    lines += [f"    {what}: {count:,}" for what, count in counts.items() if count]
    if unread := sum(not problem.warning for problem in review.problems):
        lines.append(f"It could not read {counted(unread, 'further part')} of the file.")
    return "\n".join(lines)


def _quoted(finding: Finding) -> str:
    """The reference, under its label if it has one that its authors would know."""
    text = textwrap.shorten(finding.quoted, _QUOTED_CHARACTERS, placeholder="…")
    if finding.has_label:
        return f"[{finding.entry.key}] {text}"
    return f"{text} (On page {finding.page}.)" if finding.page else text


def sentences_on(finding: Finding) -> Iterator[str]:
    """What speaks against a reference, and the record that it was compared with."""
    record = finding.preprint or finding.record
    errors = finding.errors
    if _names_another_venue(finding):  # Another publication has its own year, pages and perhaps people.
        errors = [error for error in errors if not error.ours]
    for error in errors:
        yield _on_people(finding.typed, record) if record and error.field == "author" else _on_field(error)
    is_unexplained = finding.status == DUPLICATE or not (record or _is_near_one_record(finding))
    if finding.remark and is_unexplained and not finding.repeats:
        yield finding.remark
    if finding.scope == HELD:
        yield "It may have appeared elsewhere, or under another title."
    if finding.record:
        yield f"{'Published as' if finding.status == PUBLISHED else 'Record'}: {_described(finding.record)}"
    elif finding.candidates:
        yield f"Nearest: {_described(finding.candidates[0].record)}"


def _is_near_one_record(finding: Finding) -> bool:
    """Whether the only doubt is the finder's about one record, which that record shows better than a remark."""
    return finding.status == AMBIGUOUS and finding.remark == finding.nearest.reason and len(finding.candidates) == 1


def _on_field(error: Difference) -> str:
    if not error.ours:
        return error.caution
    values = f"the reference has “{error.theirs}”, and the record “{error.ours}”"
    return f"{error.heading}: {values}. {error.caution}".strip()


def _on_people(typed: Publication, record: Publication) -> str:
    paired = pair_up(typed.authors, record.authors)
    places = [place for place in paired if place is not None]
    listed = record.authors[: max(places, default=0) + 1] if typed.partial else record.authors
    strangers = [person for person, place in zip(typed.authors, paired, strict=True) if place is None]
    absent = [person for place, person in enumerate(listed) if place not in places]
    facts = []
    if strangers:
        facts.append(f"only the reference has {_names(strangers)}")
    if absent:
        facts.append(f"only the record has {_names(absent)}")
    if places != sorted(places) and record.order != GUESSED:
        facts.append("the record has another order, which is not always the printed one")
    return f"Authors: {'; '.join(facts) or 'the record spells a name differently'}."


def _names(people: Sequence[Signature]) -> str:
    more = f" and {len(people) - _MOST_NAMES:,} more" if len(people) > _MOST_NAMES else ""
    return ", ".join(cited(person.name) for person in people[:_MOST_NAMES]) + more


def _described(record: Publication) -> str:
    """A record in full, with the address at which anyone can see it."""
    where = f"{record.venue_name} {record.year or ''}".strip()
    source = "(This record is not dblp's.)" if record.is_local else record_url(record.key)
    return ". ".join(filter(None, [byline(record, _MOST_NAMES), f"“{record.title}”", where, source]))
