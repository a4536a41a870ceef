"""What a check found. These are plain values, which can be sent to another process."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from offprint.core.checking.word_diff import WordDiff, word_diff
from offprint.core.formats.batch import Problem
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.text.decoding import with_line_feeds
from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.core.search.resolving.resolver import MOST_CANDIDATES, Resolution

OK, DIFFERS, PUBLISHED, WITHDRAWN = "ok", "differs", "published", "withdrawn"
DUPLICATE, AMBIGUOUS, NOT_FOUND = "duplicate", "ambiguous", "not-found"
STATUSES = (WITHDRAWN, DIFFERS, AMBIGUOUS, NOT_FOUND, DUPLICATE, PUBLISHED, OK)  # Those that most need attention first.
HELD, NOT_HELD, OUTSIDE = "held", "not-held", "outside"  # The volume that a reference names, if it fits no record.
_CAUSES = {NOT_HELD: "in no volume that the library holds", OUTSIDE: "outside dblp"}
_LABELS = {"author": "authors", "booktitle": "venue", "journal": "venue", "eprint": "arXiv number", "url": "link"}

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
    of_form: bool = False  # The entry states nothing wrong, but lacks something or would print badly.

    @property
    def label(self) -> str:
        """The field in plain words."""
        return _LABELS.get(self.field, self.field)

    @property
    def heading(self) -> str:
        """The same, as it begins a line."""
        return {"doi": "DOI", "eprint": self.label}.get(self.field, self.label.capitalize())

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
    errors: list[Difference] = field(default_factory=list)  # What it states that the record contradicts.
    unconfirmed: tuple[str, ...] = ()  # The fields that it states and that the record cannot bear out.

    @property
    def status(self) -> str:
        if self.record.withdrawn:
            return WITHDRAWN
        if self.supersedes_preprint:
            return PUBLISHED
        return OK if not self.errors and all(difference.optional for difference in self.differences) else DIFFERS

    def left_alone(self, caution: str, only_errors: bool = False) -> "Candidate":
        """The same, with no change that is made unasked. `only_errors` drops what is a matter of form."""
        differences = self.errors if only_errors else self.differences
        return replace(self, differences=[replace(change, caution=change.caution or caution) for change in differences])


@dataclass(frozen=True)
class Finding:
    """The verdict on one reference."""

    entry: Entry  # For another format than BibTeX: what it states, with its label as the key and its own text.
    typed: Publication
    status: str
    record: Publication | None = None  # The one that it cites, if that is sure.
    differences: list[Difference] = field(default_factory=list)
    remark: str = ""  # The reason for the status, where the differences do not give it.
    candidates: list[Candidate] = field(default_factory=list)  # Of an ambiguous entry, best first.
    repeats: Entry | None = None  # The first entry for the same work.
    errors: list[Difference] = field(default_factory=list)  # As a candidate's, and the same for every format.
    unconfirmed: tuple[str, ...] = ()
    scope: str = ""  # Only if no record fits.
    is_bibtex: bool = False
    page: int = 0  # Of a PDF.
    has_label: bool = True  # If not, its key is only its place in the list.
    preprint: Publication | None = None  # The one that it cites, if `record` is its published version.
    is_doubted: bool = False  # It may also cite another publication of the record's work.
    is_picked: bool = False  # The user has said that it is this record.
    nearest: Resolution = field(default_factory=lambda: Resolution("none"))  # What the finder made of it.

    def __repr__(self) -> str:
        return f"<Finding, {self.status}: {self.title}>"

    @property
    def title(self) -> str:
        return self.typed.title or (self.record.title if self.record else self.text)

    @property
    def text(self) -> str:
        """The reference as it was read, with line feeds whatever the file's line ends."""
        return with_line_feeds(self.entry.text)

    @property
    def quoted(self) -> str:
        """The reference on one line."""
        typed = self.typed
        if not self.is_bibtex and not typed.entry:
            return " ".join(self.text.split())
        return ". ".join(filter(None, [byline(typed), typed.title, typed.venue_name, typed.year_label])) + "."

    @property
    def agrees(self) -> bool:
        """Whether its paper is known and stands, and all that it states agrees with that."""
        return bool(self.record) and not self.errors and not self.withdrawn

    @property
    def is_problem(self) -> bool:
        """Whether it needs a look. One that the library could not be expected to have does not."""
        return bool(self.errors) or (self.status != OK and not (self.status == NOT_FOUND and self.scope in _CAUSES))

    @property
    def sure_record(self) -> Publication | None:
        """The record that may be cited in its place unasked."""
        is_open = self.withdrawn or (self.errors and self.is_doubted) or any(error.caution for error in self.errors)
        return None if is_open and not self.is_picked else self.preprint or self.record

    @property
    def resolution(self) -> Resolution:
        """The verdict in the finder's terms."""
        cited = self.preprint or self.record
        ranked = [cited, *(candidate.record for candidate in self.candidates), *self.nearest.candidates]
        candidates = tuple({record.key: record for record in ranked if record}.values())[:MOST_CANDIDATES]
        if self.agrees:
            return Resolution("found", cited, candidates)
        reasons = [
            f"The record has {error.label} “{error.ours}”, not “{error.theirs}”." if error.ours else error.caution
            for error in self.errors
        ]
        reason = " ".join(dict.fromkeys(filter(None, [*reasons, self.remark])))
        is_near = cited or self.candidates or self.nearest.verdict != "none"
        return Resolution("unsure" if is_near else "none", None, candidates, reason)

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
            remark=f"{'This paper has been withdrawn. ' * candidate.record.withdrawn}{candidate.remark}".strip(),
            errors=candidate.errors,
            unconfirmed=candidate.unconfirmed,
            scope="",
        )

    def with_companions(self, chosen: Iterable[Difference]) -> list[Difference]:
        """These differences and those that must go with them, as an entry type with the field for its venue."""
        fields = {difference.field for difference in chosen}
        kinds = {difference.kind for difference in self.differences if difference.field in fields} & {"Venue", "Title"}
        return [difference for difference in self.differences if difference.field in fields or difference.kind in kinds]


@dataclass(frozen=True)
class Review:
    """A checked input."""

    name: str
    file: BibFile | None  # If the input is a .bib file, of which a fixed copy can be made.
    findings: list[Finding]  # In the order of the input.
    problems: list[Problem]  # Syntax errors and warnings, by line.
    files: list[Path] = field(default_factory=list)  # Those that were read.
    is_manuscript: bool = False
    library_size: int = 0

    def __repr__(self) -> str:
        return f"<Review of {self.name}: {self.summary}>"

    @property
    def problems_first(self) -> list[Finding]:
        """The findings, by how much they need attention."""

        def rank(finding: Finding) -> tuple[bool, int, bool]:
            status = DIFFERS if finding.errors and not finding.withdrawn else finding.status
            return not finding.is_problem, STATUSES.index(status), not (finding.errors or finding.unconfirmed)

        return sorted(self.findings, key=rank)

    @property
    def unchecked(self) -> dict[str, list[Finding]]:
        """The references that the library could not be expected to have, by the cause in words."""
        missing = [finding for finding in self.findings if finding.status == NOT_FOUND and not finding.errors]
        groups = {cause: [one for one in missing if one.scope == scope] for scope, cause in _CAUSES.items()}
        return {cause: findings for cause, findings in groups.items() if findings}

    @property
    def summary(self) -> str:
        counts = Counter(finding.status for finding in self.findings)
        counts["unreadable"] = sum(not problem.warning for problem in self.problems)
        text = ", ".join(f"{count:,} {status}" for status, count in counts.most_common() if count)
        if held := sum(finding.status == NOT_FOUND and finding.scope == HELD for finding in self.findings):
            text += f"; of those not found, {held:,} in a volume that the library holds"
        return text
