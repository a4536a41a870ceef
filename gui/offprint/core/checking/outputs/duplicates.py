"""Merge the entries that cite one work into one."""

from dataclasses import dataclass

from offprint.core.checking.findings import Difference, Review
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.latex.reader import to_text

# These say where one version of a work appeared, so they do not carry over to an entry for another version.
_OF_ONE_VERSION = {
    "journal", "journaltitle", "booktitle", "howpublished", "series", "volume", "number", "issue", "pages", "year",
    "date", "month", "publisher", "organization", "editor", "address", "location", "doi", "url", "isbn", "issn",
}  # fmt: skip
# Added to another entry, these would repeat or contradict what it says in other words.
_NEVER_COPIED = {"crossref", "xdata", "subtitle", "date", "journaltitle", "issue", "biburl", "timestamp", "bibsource"}


@dataclass(frozen=True)
class Merge:
    """Entries for one work: one stays, and gains the fields that only the others have."""

    kept: Entry
    removed: tuple[Entry, ...]

    @property
    def lost_keys(self) -> list[str]:
        """The keys that a manuscript can no longer cite."""
        return list(dict.fromkeys(entry.key for entry in self.removed if entry.key != self.kept.key))

    @property
    def additions(self) -> list[Difference]:
        """The fields that the kept entry gains."""
        gained: dict[str, Difference] = {}
        for entry in self.removed:
            left_out = self.kept.fields.keys() | _NEVER_COPIED | set(entry.undefined)
            if entry.type != self.kept.type or _venue(entry) != _venue(self.kept):
                left_out |= _OF_ONE_VERSION
            for name, field in entry.fields.items():
                if name not in left_out and field.latex.strip():
                    gained.setdefault(name, Difference(name, field.latex, "", to_text(field.latex), optional=True))
        return list(gained.values())

    def keeping(self, entry: Entry) -> "Merge":
        """The same merge, with another of its entries as the one that stays."""
        return Merge(entry, tuple(other for other in (self.kept, *self.removed) if other.start != entry.start))


def merges(review: Review) -> list[Merge]:
    """A merge for each work that is cited more than once, which keeps its first entry.

    An entry that others inherit from is never removed. Nor are two works that only share a key merged.
    """
    parents = {parent.start for finding in review.findings for parent in finding.entry.parents}
    groups: dict[int, list[Entry]] = {}
    for finding in review.findings:
        if finding.repeats and parents.isdisjoint((finding.repeats.start, finding.entry.start)):
            groups.setdefault(finding.repeats.start, [finding.repeats]).append(finding.entry)
    return [Merge(first, tuple(others)) for first, *others in groups.values()]


def _venue(entry: Entry) -> str:
    return to_text(entry.latex("journal") or entry.latex("journaltitle") or entry.latex("booktitle")).casefold()
