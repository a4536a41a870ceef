"""What `Session.check` and `Session.resolve` give, and saving a fixed copy."""

from typing import NamedTuple

from offprint.core.checking.findings import (
    AMBIGUOUS,
    DIFFERS,
    DUPLICATE,
    HELD,
    NOT_FOUND,
    NOT_HELD,
    OK,
    OUTSIDE,
    PUBLISHED,
    STATUSES,
    WITHDRAWN,
    Candidate,
    Difference,
    Finding,
    Review,
)
from offprint.core.checking.inputs import files_in
from offprint.core.checking.outputs.duplicates import Merge, merges
from offprint.core.checking.outputs.fixing import fixed, save_fixed
from offprint.core.checking.outputs.report import report
from offprint.core.checking.word_diff import Span
from offprint.core.formats.batch import Problem
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.search.resolving.resolver import Resolution

__all__ = [
    "AMBIGUOUS",
    "DIFFERS",
    "DUPLICATE",
    "HELD",
    "NOT_FOUND",
    "NOT_HELD",
    "OK",
    "OUTSIDE",
    "PUBLISHED",
    "STATUSES",
    "WITHDRAWN",
    "Candidate",
    "Difference",
    "Entry",
    "Finding",
    "Merge",
    "Problem",
    "Resolution",
    "Resolved",
    "Review",
    "Span",
    "files_in",
    "fixed",
    "merges",
    "report",
    "save_fixed",
]  # fmt: skip


class Resolved(NamedTuple):
    """A reference as it was typed, and what it was found to mean."""

    text: str
    resolution: Resolution
