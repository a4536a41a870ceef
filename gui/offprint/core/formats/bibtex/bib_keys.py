"""The keys that a .bib file answers to."""

import re
from collections.abc import Iterable

from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex.entries import Definitions, Entry, entries
from offprint.core.records.identifiers import dblp_key

_NAMING_ENTRIES = ("crossref", "xref", "xdata", "entryset", "related")
_HEADING = re.compile(r"@\s*+(?!string|preamble)[a-z]++\s*+[{(]\s*+([^\s,={}]++)", re.IGNORECASE)


def keys_needed_by(entry: Entry, fields: Iterable[str] = _NAMING_ENTRIES) -> list[str]:
    """The keys of the entries that this one cannot be printed without."""
    return [key.strip() for field in fields for key in entry.latex(field).split(",") if key.strip()]


def are_two_papers(key: str, other: str) -> bool:
    """Whether two keys that BibTeX takes for one are dblp's for two papers, as `Liu20` and `LiU20` are.

    A key that is all in one case has been changed by some program, and tells nothing.
    """
    records = {dblp_key(key), dblp_key(other)}
    return len(records) == 2 and not any(record in (record.lower(), record.upper()) for record in records)


class BibKeys:
    """The entries of a .bib file by key, and the line of each key.

    An entry that is commented out has no key. One with a syntax error has, so that it never gets a rival.
    """

    def __init__(self, text: str, neighbours: Definitions | None = None) -> None:
        batch = Batch()
        self.entries: dict[str, Entry] = {}
        for entry in entries(text, batch, neighbours):
            self.entries.setdefault(entry.key, entry)
        self.lines = {key: entry.line for key, entry in self.entries.items()}
        self.errors = [problem for problem in batch.problems if not problem.warning]
        for error in self.errors:
            if heading := _HEADING.match(error.cause):
                self.lines.setdefault(heading[1].removesuffix(":"), error.line)
