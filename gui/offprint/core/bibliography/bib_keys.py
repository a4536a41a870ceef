"""The keys that a .bib file answers to."""

import re

from offprint.core.readers.batch import Batch
from offprint.core.readers.bibtex_entries import Definitions, Entry, entries

_HEADING = re.compile(r"@\s*+(?!string|preamble)[a-z]++\s*+[{(]\s*+([^\s,={}]++)", re.IGNORECASE)


def keys_needed_by(entry: Entry) -> list[str]:
    """The keys of the entries that this one cannot be printed without."""
    lists = [entry.latex(field) for field in ("crossref", "xref", "xdata", "entryset", "related")]
    return [key.strip() for text in lists if text for key in text.split(",")]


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
