"""List, remove and mend the library's sources, and add what was fetched."""

import shutil
from collections.abc import Sequence

from offprint.core.catalog.manifest import BUNDLED, Source, source_path
from offprint.core.catalog.opened_files import checked
from offprint.core.library.changing.outcome import Outcome
from offprint.core.library.own_entries import Imported
from offprint.core.online.services import (
    COUNTS_COST,
    DUMPS,
    NOTHING_FOUND,
    RDF,
    XML,
    Dump,
    Fetched,
    Release,
    download_cost,
    endpoint_url,
)
from offprint.core.progress import Report, ignore
from offprint.session.part import SessionPart

__all__ = [
    "BUNDLED", "COUNTS_COST", "DUMPS", "NOTHING_FOUND", "RDF", "XML", "Dump", "Fetched", "Imported",
    "Outcome", "Release", "Source", "Sources", "download_cost", "endpoint_url", "source_path",
]  # fmt: skip


class Sources(SessionPart):
    """`session.sources`"""

    def all(self) -> list[Source]:
        """Each source, marked as damaged or not as it is now."""
        return [checked(self._folder, source) for source in self._folder.manifest().sources]

    def as_listed(self) -> Sequence[Source]:
        """The sources as the manifest lists them, also if the library cannot be opened."""
        return self._access.folder.manifest().sources

    @property
    def only_samples(self) -> bool:
        """Whether the library holds only the bundled records."""
        return self._library.manifest.has_only_samples

    @property
    def counts_credit(self) -> str:
        """A sentence on where the citation counts are from; empty if the library has none."""
        origins = dict.fromkeys(str(source.counts) for source in self._library.manifest.count_sources)
        return f"Citation counts from {'; '.join(origins)}." if origins else ""

    def remove(self, name: str, progress: Report = ignore) -> str:
        """Remove the source with this name, path or file name, and return its whole name."""
        from offprint.core.library.changing import changes

        return changes.remove(self._folder, name, progress)

    def imported(self, sources: Sequence[Source]) -> Imported:
        """What became of the BibTeX, RIS and CSL-JSON entries of these sources."""
        return self._library.imported(sources)

    def add_fetched(self, fetched: Fetched, progress: Report = ignore) -> Outcome:
        """Add what `session.online` has fetched. Whatever it fell short of counts as refused."""
        from offprint.core.library.changing import changes

        outcome = Outcome()
        if fetched.path:
            outcome = changes.add_fetched(self._folder, fetched.path, fetched.supersedes, progress)
        outcome.refused += fetched.shortfalls
        return outcome

    def room_for(self, dump: Dump) -> tuple[int, int]:
        """The bytes of a dump that have been downloaded so far, and the bytes that are free."""
        return dump.received_in(self._folder.downloads), shutil.disk_usage(self._folder.path).free

    def repair(self, progress: Report = ignore) -> list[str]:
        """Check every file whole, and mend what can be mended. Returns a sentence on what was restored."""
        from offprint.core.library.changing import changes

        folder = self._folder
        restored = folder.user.warning()
        if restored:
            folder.user.mend()
        changes.rebuild(folder, thorough=True, report=progress)
        folder.clear_unknown_files()
        return [restored] if restored else []

    def clear_leftovers(self) -> None:
        """Delete what a job left behind when it was stopped."""
        self._access.folder.clear_leftovers()
