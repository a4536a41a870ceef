"""What the user has not seen yet: new records in saved searches, and changes to the papers in their lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.search.requests import RELEVANCE, Request
from offprint.core.user.lists import UserLists
from offprint.core.user.work import UserWork

NEW = "is:new"
PUBLISHED, WITHDRAWN = "published", "withdrawn"


@dataclass(frozen=True)
class Update:
    """Something that has happened to a listed paper."""

    kind: str  # `PUBLISHED` or `WITHDRAWN`.
    listed: str  # The key in the list.
    key: str  # Of the record to look at: the published version, or the withdrawn paper itself.

    @property
    def name(self) -> str:
        """What it is remembered by once it has been seen."""
        return f"{self.kind} {self.key}"


class UpdateFinder:
    """Finds the updates in one library. It looks each listed key up once, however often the lists change."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._looked_up: set[str] = set()
        self._withdrawn: set[str] = set()
        self._versions: dict[str, set[str]] = {}  # The keys of each preprint's published versions.

    def _look_up(self, keys: set[str]) -> None:
        library = self.library
        rows = library.rows_with_keys(list(keys))
        self._withdrawn.update(paper.key for paper in library.records(rows[library.tagged("withdrawn", rows)]))
        for preprint, paper in zip(*map(library.records, library.published_versions(rows)), strict=True):
            if not paper.withdrawn:
                self._versions.setdefault(preprint.key, set()).add(paper.key)
        self._looked_up |= keys

    def updates(self, user_lists: UserLists) -> list[Update]:
        """The listed papers that are withdrawn, and the listed preprints with a published version that no list has."""
        keys = user_lists.all_keys
        if new_keys := keys - self._looked_up:
            self._look_up(new_keys)
        found = []
        for preprint_key in sorted(keys & self._versions.keys()):
            if keys.isdisjoint(self._versions[preprint_key]):
                found += [Update(PUBLISHED, preprint_key, key) for key in sorted(self._versions[preprint_key])]
        return found + [Update(WITHDRAWN, key, key) for key in sorted(keys & self._withdrawn)]


def unread_updates(found: Sequence[Update], work: UserWork) -> list[Update]:
    names = set(work.seen_updates)
    return [update for update in found if update.name not in names]


def updates_in_words(found: Sequence[Update]) -> str:
    """A sentence for each kind among some updates."""
    sentences = []
    for kind, noun in ((PUBLISHED, "preprint"), (WITHDRAWN, "paper")):
        count = len({update.listed for update in found if update.kind == kind})
        if count == 1:
            sentences.append(f"A {noun} in your lists has been {kind}.")
        elif count:
            sentences.append(f"{count:,} {noun}s in your lists have been {kind}.")
    return " ".join(sentences)


def unread_count(library: Library, request: Request, work: UserWork) -> int:
    """How many new records the search box would match exactly, of those that came since the search was last seen."""
    seen_batches = work.seen_batches.get(request.text, ())
    if set(library.arrivals.batches) <= set(seen_batches):
        return 0
    try:
        result = library.search(replace(request, order=RELEVANCE))
    except OffprintError:  # A search that is past a limit says so when it is opened.
        return 0
    return library.count_new(result, besides=seen_batches)
