"""What a check found. These are plain values, which can be sent to another process."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from offprint.core.checking.word_diff import WordDiff, word_diff
from offprint.core.formats.batch import Problem
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.progress import counted
from offprint.core.records.model import Publication

OK, DIFFERS, PUBLISHED = "ok", "differs", "published"
DUPLICATE, AMBIGUOUS, NOT_FOUND = "duplicate", "ambiguous", "not-found"
STATUSES = (DIFFERS, PUBLISHED, DUPLICATE, AMBIGUOUS, NOT_FOUND, OK)  # Those that most need attention first.

TYPE = "entry type"  # Stands for a field's name in the difference that changes the word after `@`.
_KINDS = {
    "Authors": ("author", "editor"),
    "Title": ("title", "subtitle"),
    "Venue": (TYPE, "journal", "journaltitle", "booktitle", "howpublished"),
    "Year": ("year", "date", "month"),
    "Volume and pages": ("volume", "number", "issue", "pages"),
    "Links": ("doi", "url", "eprint", "biburl"),
}


@dataclass(frozen=True)
class Difference:
    """One field in which an entry and a record differ."""

    field: str
    latex: str  # The new value; empty takes the field away.
    theirs: str  # What the entry prints now.
    ours: str  # What it would print.
    optional: bool = False  # An addition or improvement, as opposed to an error.
    caution: str = ""  # Why only the user may accept it; empty if it is safe.

    @property
    def kind(self) -> str:
        """What it is about, as a label under which to accept many at once: Authors, Title, Venue, Year and so on."""
        return next((kind for kind, fields in _KINDS.items() if self.field in fields), "Other")

    @property
    def words(self) -> WordDiff:
        """`theirs` and `ours`, with the words marked that differ."""
        return word_diff(self.theirs, self.ours)


@dataclass(frozen=True)
class Candidate:
    """A record that an entry may mean, and what would change if it does."""

    record: Publication
    differences: list[Difference]
    supersedes_preprint: bool = False  # The entry cites a preprint, and this is a published work.
    remark: str = ""  # What is doubtful in the entry, where no difference may say it.

    @property
    def status(self) -> str:
        if self.supersedes_preprint:
            return PUBLISHED
        return OK if all(difference.optional for difference in self.differences) else DIFFERS


@dataclass(frozen=True)
class Finding:
    """The verdict on one entry."""

    entry: Entry
    title: str
    status: str
    record: Publication | None = None  # The one that it cites, if that is sure.
    differences: list[Difference] = field(default_factory=list)
    remark: str = ""  # The reason for the status, where the differences do not give it.
    candidates: list[Candidate] = field(default_factory=list)  # Of an ambiguous entry, best first.
    repeats: Entry | None = None  # The first entry for the same work.

    @property
    def line(self) -> int:
        return self.entry.line

    @property
    def match(self) -> str | None:
        return self.record.key if self.record else None

    @property
    def withdrawn(self) -> bool:
        """Whether dblp marks the cited record as withdrawn."""
        return bool(self.record and self.record.withdrawn)

    @property
    def safe(self) -> list[Difference]:
        """The differences that have no caution, and need not go with one that has."""
        held_back = self.with_companions(difference for difference in self.differences if difference.caution)
        return [difference for difference in self.differences if difference not in held_back]

    @property
    def fixes(self) -> list[Difference]:
        """What is changed without asking: the safe errors, and with them all details of a preprint's published form."""
        errors = [difference for difference in self.safe if not difference.optional]
        is_moved = self.status == PUBLISHED and any(error.kind == "Venue" for error in errors)
        return self.safe if is_moved else errors

    @property
    def left_to_user(self) -> list[Difference]:
        """The errors that are reported and not fixed, since the user may know better."""
        safe = self.safe
        return [difference for difference in self.differences if not difference.optional and difference not in safe]

    def choose(self, candidate: Candidate) -> "Finding":
        """The finding once the user has said which of `candidates` is meant. They stay, for a change of mind."""
        return replace(
            self,
            status=candidate.status,
            record=candidate.record,
            differences=candidate.differences,
            remark=candidate.remark,
        )

    def with_companions(self, chosen: Iterable[Difference]) -> list[Difference]:
        """These differences and those that must go with them, as an entry type with the field for its venue."""
        fields = {difference.field for difference in chosen}
        kinds = {difference.kind for difference in self.differences if difference.field in fields} & {"Venue", "Title"}
        return [difference for difference in self.differences if difference.field in fields or difference.kind in kinds]


@dataclass(frozen=True)
class Review:
    """A checked file."""

    file: BibFile
    findings: list[Finding]  # In file order.
    problems: list[Problem]  # Syntax errors and warnings, by line.

    @property
    def summary(self) -> str:
        counts = Counter(finding.status for finding in self.findings)
        counts["unreadable"] = sum(not problem.warning for problem in self.problems)
        text = ", ".join(f"{count:,} {status}" for status, count in counts.most_common() if count)
        if withdrawn := sum(finding.withdrawn for finding in self.findings):
            text += f"; {counted(withdrawn, 'entry cites', 'entries cite')} a withdrawn paper"
        return text
