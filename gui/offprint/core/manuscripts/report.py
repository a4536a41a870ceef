"""What became of each key that a manuscript cites. All of it can be sent between processes."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from offprint.core.manuscripts.syntaxes.manuscript import Notice, Place
from offprint.core.records.identifiers import bare_arxiv, bare_doi
from offprint.core.records.model import Publication
from offprint.core.system.watching import Stamp, has_changed


class Status(StrEnum):
    PRESENT = "present"  # The manuscript's own bibliography has it.
    ADDED = "added"
    GUESSED = "guessed"  # Added from a key that only describes the paper, such as `he2016deep`.
    AMBIGUOUS = "ambiguous"
    MISSING = "missing"
    UNUSED = "unused"  # In a bibliography, but not cited.


@dataclass(frozen=True)
class KeyReport:
    """One citation key."""

    key: str
    status: Status
    places: tuple[Place, ...] = ()  # Where it is cited; of an unused key, where its entry is.
    match: str = ""  # The key of the record that it means, even if this library lacks that.
    record: Publication | None = None  # What is cited, if this library has it: that record, or an entry linked to it.
    candidates: tuple[Publication, ...] = ()  # The papers that an open key may mean, best first.
    reason: str = ""  # A sentence on why it is open.

    @property
    def is_open(self) -> bool:
        """Whether the manuscript cites it, and it has no entry."""
        return self.status in (Status.AMBIGUOUS, Status.MISSING)

    @property
    def can_be_fetched(self) -> bool:
        """Whether it is a DOI or an arXiv number that the library lacks, and doi.org may have."""
        return self.is_open and not self.candidates and bool(bare_doi(self.key) or bare_arxiv(self.key))


class ProblemKind(StrEnum):
    UNREAD = "unread"  # A file, or a part of one, could not be read.
    DUPLICATE = "duplicate"  # Two keys mean one paper.
    PUBLISHED = "published"  # A cited preprint has been published.
    WITHDRAWN = "withdrawn"
    DOUBTFUL = "doubtful"  # A key keeps the paper of a guess that would not be made today.
    REPLACED = "replaced"  # The record that an entry was made from has become another paper.
    ABRIDGED = "abridged"  # An entry lacks some of its letters, or its note.
    GUESSED_ORDER = "guessed order"  # Of the authors.


class Problem(Struct, frozen=True):
    """Something to put right that does not keep the manuscript from compiling."""

    kind: ProblemKind
    text: str
    place: Place
    key: str = ""  # The citation key that it is about.
    better: Publication | None = None  # A preprint's published version.

    @classmethod
    def unread(cls, notice: Notice) -> "Problem":
        return cls(ProblemKind.UNREAD, notice.text, notice.place)


@dataclass(frozen=True)
class ManuscriptReport:
    """A manuscript's bibliography after a run, or as a dry run would leave it."""

    main: Path
    output: Path
    keys: tuple[KeyReport, ...]  # The cited ones in the order of first use, then the unused ones.
    problems: tuple[Problem, ...]
    advice: str  # What to add, if the manuscript does not load the output.
    changed: bool  # Whether the output was written, or in a dry run would be.
    stamps: dict[Path, Stamp]  # Of each file to watch, as it was read. Some may not exist yet.
    short_venues: bool
    entries: str  # The house style of the output.
    held_back: tuple[str, ...]  # The keys whose entries stay as written, since this library has less or older data.
    revised: tuple[str, ...]  # The keys whose entries now say something else, since dblp has changed their records.
    lacks_a_bibliography: bool  # Whether one that the manuscript names was not found.

    @property
    def open_keys(self) -> list[KeyReport]:
        return [key for key in self.keys if key.is_open]

    @property
    def cited_records(self) -> tuple[str, ...]:
        """The keys of the library's records that it cites."""
        cited = [key.record.key for key in self.keys if key.record and key.status is not Status.UNUSED]
        return tuple(dict.fromkeys(cited))

    @property
    def summary(self) -> str:
        """Such as `12 present, 3 added, 1 missing`."""
        counts = Counter(key.status for key in self.keys)
        return ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status]) or "nothing is cited"

    def is_stale(self) -> bool:
        """Whether a file that the report rests on has been saved, made or deleted since."""
        return has_changed(self.stamps)
