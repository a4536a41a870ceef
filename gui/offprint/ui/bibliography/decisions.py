"""What the user has accepted of a check's findings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from offprint.core.records.model import Publication
from offprint.session.checking import Candidate, Difference, Entry, Finding, Merge, Review, merges, save_fixed


class Decisions:
    """Starts with nothing accepted. An entry is known by its identity, since keys may repeat."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self.can_fix = review.file is not None
        self._findings = {id(finding.entry): finding for finding in review.findings}
        self._accepted: dict[int, list[Difference]] = {}
        self._merges = merges(review) if self.can_fix else []
        self._merge_of: dict[int, int] = {}  # For each entry that repeats or is repeated, its place in `_merges`.
        self._merging: set[int] = set()
        for place, merge in enumerate(self._merges):
            for entry in (merge.kept, *merge.removed):
                self._merge_of[entry.start] = place

    @property
    def findings(self) -> list[Finding]:
        """In file order, each with the candidate that the user chose."""
        return list(self._findings.values())

    @property
    def review(self) -> Review:
        return replace(self._review, findings=self.findings)

    @property
    def records(self) -> list[Publication]:
        """Each paper that is sure or was picked, once, in the order of the input."""
        cited = [finding.sure_record for finding in self.findings]
        return list({record.key: record for record in cited if record}.values())

    def current(self, finding: Finding) -> Finding:
        return self._findings[id(finding.entry)]

    # Differences

    def accepted(self, finding: Finding) -> list[Difference]:
        return self._accepted.get(finding.entry.start, [])

    def accept(self, finding: Finding, differences: Iterable[Difference], accepted: bool = True) -> None:
        """Accept some of an entry's differences, or take them back, with those that must go with them."""
        before, chosen = self.accepted(finding), finding.with_companions(differences)
        after = [difference for difference in before if difference not in chosen]
        self._accepted[finding.entry.start] = after + chosen if accepted else after

    def safe(self, finding: Finding, optional: bool) -> list[Difference]:
        """What `--fix` changes in an entry, or else its further additions that are safe."""
        fixes = finding.fixes
        return [difference for difference in finding.safe if difference not in fixes] if optional else fixes

    def accept_kind(self, optional: bool, kind: str | None = None) -> None:
        """Accept the safe errors or additions of every entry: those of one kind, or all."""
        for finding in self.findings:
            self.accept(
                finding, [difference for difference in self.safe(finding, optional) if kind in (None, difference.kind)]
            )

    def choose(self, finding: Finding, candidate: Candidate | None) -> None:
        """Say which record an ambiguous entry means, or that it is open again."""
        original = next(other for other in self._review.findings if other.entry is finding.entry)
        self._findings[id(finding.entry)] = (
            replace(original.choose(candidate), is_picked=True) if candidate else original
        )
        self._accepted.pop(finding.entry.start, None)

    def confirm(self, finding: Finding, confirmed: bool) -> None:
        """Say that a reference means its record though they differ, or take that back."""
        self._findings[id(finding.entry)] = replace(self.current(finding), is_picked=confirmed)

    def clear(self) -> None:
        self._accepted, self._merging = {}, set()

    # Duplicates

    def merge_of(self, finding: Finding) -> Merge | None:
        place = self._merge_of.get(finding.entry.start)
        return None if place is None else self._merges[place]

    def is_merged(self, finding: Finding) -> bool:
        return self._merge_of.get(finding.entry.start) in self._merging

    def merge(self, finding: Finding, merged: bool, keeping: Entry | None = None) -> None:
        """Merge the entries for this one's work, or leave them apart."""
        place = self._merge_of[finding.entry.start]
        if keeping:
            self._merges[place] = self._merges[place].keeping(keeping)
        if merged:
            self._merging.add(place)
        else:
            self._merging.discard(place)

    def merge_all(self) -> None:
        self._merging = set(range(len(self._merges)))

    @property
    def has_duplicates(self) -> bool:
        return bool(self._merges)

    # The outcome

    def changes(self, finding: Finding) -> bool:
        return bool(self.accepted(finding)) or self.is_merged(finding)

    @property
    def merges(self) -> list[Merge]:
        return [self._merges[place] for place in sorted(self._merging)]

    def saver(self, path: Path) -> Callable[[], None]:
        """A function that writes the fixed copy as decided now, and that may be called in another thread."""
        assert self._review.file
        accepted = [(finding.entry, self.accepted(finding)) for finding in self.findings]
        return partial(save_fixed, self._review.file, accepted, path, self.merges)
