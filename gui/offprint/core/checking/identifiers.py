"""Report a DOI, arXiv number or link that is not, or may not be, the paper's. None is changed unasked here."""

import re
from dataclasses import replace

from offprint.core.checking.findings import DIFFERS, OK, Candidate, Difference, Finding
from offprint.core.checking.scope import Volumes
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.bibtex.reader import arxiv_number, field_values
from offprint.core.formats.latex.reader import verbatim
from offprint.core.library.library import Library
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.titles import TitleFit, nearly_same_title, title_fit
from offprint.core.records.identifiers import bare_arxiv
from offprint.core.records.model import Publication

_DATED_NUMBER = re.compile(r"([0-9]{2})([0-9]{2})\.([0-9]+)")
_LINK = re.compile(r"https?://(?:www\.)?(.+[/=])([\w.-]*[0-9A-Z][\w.-]*?)(?:\.pdf|\.html|/)?")
_ARXIV_PREFIX = "10.48550/arXiv."
_FIRST_WITH_FIVE_DIGITS = 2015
_MOST_IN_A_MONTH = 70_000  # Over twice what arXiv received in any month up to 2025.


def reported(candidate: Candidate, entry: Entry, typed: Publication, library: Library, volumes: Volumes) -> Candidate:
    """The candidate with what speaks against the entry's identifiers, and with the fields that it cannot confirm."""
    record = candidate.record
    unconfirmed = []
    if typed.doi and not bare_arxiv(typed.doi) and (not record.doi or bare_arxiv(record.doi)):
        bearers = [bearer for bearer in library.named(typed.doi) if not bearer.is_local]
        if bearers and not any(Comparison(record, bearer).same_work for bearer in bearers):
            candidate = _with_error(candidate, "doi", typed.doi, "", f"The DOI belongs to “{bearers[0].title}”.")
        elif not volumes.has_doi_like(typed.doi, record):
            unconfirmed.append("doi")
    if link := _other_link(typed.url, record):
        candidate = _with_error(candidate, "url", typed.url, link, "The link seems to be another paper's.")
    if not candidate.supersedes_preprint and record.type != "preprint":
        stated = ("pages", "volume") if record.type == "article" else ("pages",)
        unconfirmed += [name for name in stated if getattr(typed, name) and not getattr(record, name)]
    return _with_arxiv_number(replace(candidate, unconfirmed=tuple(unconfirmed)), entry, typed, library)


def _with_error(candidate: Candidate, field: str, stated: str, right: str, doubt: str) -> Candidate:
    error = Difference(field, right, stated, right, caution=doubt)
    differences = [change for change in candidate.differences if change.field != field]
    errors = [change for change in candidate.errors if change.field != field]
    return replace(candidate, differences=[*differences, error], errors=[*errors, error])


def _other_link(url: str, record: Publication) -> str:
    """The record's link, if it differs from the stated one in just the paper's own name on that site."""
    stated = _LINK.fullmatch(url.replace("/pdf?", "/forum?"))
    if not stated or re.search("arxiv|doi", stated[1]):
        return ""
    other = ""
    for link in (record.url, *record.links):
        if (known := _LINK.fullmatch(link.replace("/pdf?", "/forum?"))) and known[1] == stated[1]:
            if known[2].lower().startswith(stated[2].lower()) or stated[2].lower().startswith(known[2].lower()):
                return ""
            other = link
    return other


def left_in(finding: Finding) -> list[str]:
    """The DOIs, arXiv's among them, that a reference states and that the library could not judge."""
    typed = finding.typed
    dois = []
    if typed.doi and not bare_arxiv(typed.doi) and (not finding.record or "doi" in finding.unconfirmed):
        dois.append(typed.doi)
    judged = {record.arxiv_number for record in (finding.record, finding.preprint) if record}
    if typed.arxiv_number not in {"", *judged} and not any(error.field == "eprint" for error in finding.errors):
        dois.append(_ARXIV_PREFIX + typed.arxiv_number)
    return dois


def is_work_of(cited: Publication, work: Publication) -> bool:
    """Whether the work that a stated identifier names is the cited one. A registry may lack the subtitle."""
    if not cited.title or nearly_same_title(cited.title, work.title) or nearly_same_title(work.title, cited.title):
        return True
    fit = title_fit(cited.title, work.title)
    return fit > TitleFit.SIMILAR or (fit is TitleFit.SIMILAR and bool(Comparison(cited, work).people))


def answered(finding: Finding, doi: str, work: Publication | None) -> Finding:
    """The finding once doi.org has given the work with this DOI, or has said that there is none."""
    field, stated = ("eprint", bare_arxiv(doi)) if doi.startswith(_ARXIV_PREFIX) else ("doi", doi)
    finding = replace(finding, unconfirmed=tuple(name for name in finding.unconfirmed if name != field))
    if work and is_work_of(finding.record or finding.typed, work):
        return finding
    doubt = f"doi.org has {doi} as “{work.title}”." if work else f"doi.org knows no DOI {doi}."
    error = Difference(field, "", stated, "", caution=doubt)
    status = DIFFERS if finding.status == OK else finding.status
    return replace(finding, status=status, differences=[*finding.differences, error], errors=[*finding.errors, error])


def _with_arxiv_number(candidate: Candidate, entry: Entry, typed: Publication, library: Library) -> Candidate:
    """The candidate, with a remark on the entry's number and, if that is wrong, the changes that would mend it."""
    typed_number = arxiv_number(field_values(entry))
    if not typed_number:
        return candidate
    number, record = bare_arxiv(typed_number) or typed_number, candidate.record
    known = {version.arxiv_number for version in (record, *library.versions(record)) if not version.is_local} - {""}
    if number in known:
        return candidate
    changed = {difference.field for difference in candidate.differences}
    holders = [name for name in ("eprint", "url", "doi", "note") if typed_number in entry.latex(name)]
    holders = [name for name in holders if name not in changed]
    doubt = _doubt(number, known, typed, record, library)
    if not doubt:
        is_kept_unchecked = holders and candidate.supersedes_preprint
        return (
            replace(candidate, remark=f"The library cannot confirm arXiv:{number}.") if is_kept_unchecked else candidate
        )
    differences = list(candidate.differences)
    for name in holders:
        latex = entry.latex(name).replace(typed_number, min(known)) if known else ""
        differences.append(Difference(name, latex, verbatim(entry.latex(name)), verbatim(latex), caution=doubt))
    right = min(known, default="")
    errors = [error for error in candidate.errors if typed_number not in error.theirs]
    errors.append(Difference("eprint", right, number, right, caution=doubt))
    return replace(candidate, differences=differences, errors=errors, remark=doubt)


def _doubt(number: str, known: set[str], typed: Publication, record: Publication, library: Library) -> str:
    """What speaks against a number that is none of the record's `known` ones; empty if nothing does."""
    bearers = [bearer for bearer in library.named(number) if not bearer.is_local and bearer.creators]
    if bearers and not any(Comparison(record, bearer).people for bearer in bearers):
        return f"arXiv:{number} is “{bearers[0].title}”."
    if known and not bearers:
        return f"The paper is arXiv:{min(known)}, not {number}."
    dated = _DATED_NUMBER.fullmatch(number)
    if bearers or not dated:
        return ""
    year, month, serial = 2000 + int(dated[1]), int(dated[2]), dated[3]
    digits = 5 if year >= _FIRST_WITH_FIVE_DIGITS else 4
    if not 1 <= month <= 12 or len(serial) != digits or not 0 < int(serial) <= _MOST_IN_A_MONTH:
        return f"arXiv has no number {number}."
    sent_in = year - 1 if month == 1 else year  # What is sent in the last days of a year is numbered in January.
    if typed.type == "preprint" and typed.year and sent_in > typed.year:
        return f"arXiv:{number} is from {year}, and the entry from {typed.year}."
    return ""
