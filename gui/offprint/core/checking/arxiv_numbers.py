"""Report an entry's arXiv number if it is not, or may not be, that of the paper. It is never changed unasked."""

import re
from dataclasses import replace

from offprint.core.checking.findings import Candidate, Difference
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.bibtex.reader import arxiv_number, field_values
from offprint.core.formats.latex.reader import verbatim
from offprint.core.library.library import Library
from offprint.core.matching.comparison import Comparison
from offprint.core.records.identifiers import bare_arxiv
from offprint.core.records.model import Publication

_DATED_NUMBER = re.compile(r"([0-9]{2})([0-9]{2})\.([0-9]+)")
_FIRST_WITH_FIVE_DIGITS = 2015
_MOST_IN_A_MONTH = 70_000  # Over twice what arXiv received in any month up to 2025.


def reported(candidate: Candidate, entry: Entry, typed: Publication, library: Library) -> Candidate:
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
    return replace(candidate, differences=differences, remark=doubt)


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
