"""What to do for a manuscript. Importing this loads none of the library's code."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass(frozen=True)
class BibJob:
    """A manuscript to supply, and how."""

    main: Path
    output: Path | None = None  # By default `offprint.bib` beside the main file.
    dry_run: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)  # The user's choice of record for some citation keys.
    short_venues: bool | None = None  # None leaves them as the output has them.
    short_venues_if_new: bool = False  # For an output that Offprint has not written to yet.
    match_unused: bool = False  # Find the records of unused entries too.
    unsaved: Mapping[Path, str] = field(default_factory=dict)  # An editor's texts. With any, no entry is dropped.
    drops: bool = True  # Whether the entries that nothing cites may go.
    guesses: bool = True  # If not, a key that would be guessed is ambiguous.
    only_choices: bool = False  # Supply the keys of `choices`, cited or not, and leave all else as it is.
    entries: str | None = None  # The house style. None leaves it as the output has it, or makes a new output tidy.

    def settling(self, key: str, record_key: str) -> "BibJob":
        """The job that makes this key mean this record. Once it has run, the output remembers that."""
        return replace(self, choices={**self.choices, key: record_key})
