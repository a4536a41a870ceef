"""What `library.json` says: the sources of a library, and the files of its index."""

import os
import re
from datetime import date
from pathlib import Path

from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from offprint import bundled
from offprint.core.formats.batch import Problem
from offprint.core.progress import counted
from offprint.core.user.tables import FORMAT
from offprint.core.user.work import UserWork

INDEX_VERSION = 5  # An index of any other version is rebuilt.
READER_VERSION = 3  # Rises when the readers keep something that they dropped or misread before.
BUNDLED = "Bundled records"
READ_AGAIN = "Reading this source again may add to its records: an earlier Offprint read it, and kept less."


def source_name(path: Path) -> str:
    """The name that a file or folder has as a source."""
    return BUNDLED if path == bundled.DATA else os.path.abspath(path)


def source_path(name: str) -> Path:
    return bundled.DATA if name == BUNDLED else Path(name)


class Counted(Struct, frozen=True):
    """The citation counts that a source has."""

    works: int
    abstracts: int
    provider: str
    day: date

    def __str__(self) -> str:
        return f"{self.provider}, {self.day.day} {self.day:%B %Y}"


class Source(Struct, frozen=True):
    """A file or folder that was imported: where its copy is stored, and how reading it went."""

    name: str  # The absolute path that the user added, or `BUNDLED`.
    store: str
    records: int = 0
    people: int = 0
    skipped: int = 0
    files: int = 0
    passed_over: int = 0
    problems: tuple[Problem, ...] = ()
    large: bool = False  # Whether it belongs to the base segment.
    fingerprint: str = ""
    reader_version: int = 1
    damaged: bool = False  # Whether its store failed its checksum. Such a source is left out of the index.
    arrivals: str = ""  # The file that says which records it brought, if it replaced a source.
    counts: Counted | None = None

    @property
    def outdated(self) -> bool:
        """Whether reading the files again would keep more of them."""
        return self.reader_version < READER_VERSION and self.name != BUNDLED

    @property
    def release(self) -> date | None:
        """The date of the monthly release of dblp that this is, going by its file's name."""
        found = re.fullmatch(r"dblp-([0-9]{4}-[0-9]{2}-[0-9]{2})\..+", Path(self.name).name)
        try:
            return date.fromisoformat(found[1]) if found else None
        except ValueError:
            return None

    @property
    def days_old(self) -> int:
        """The age of the release that this is; 0 for any other source."""
        return max((date.today() - self.release).days, 0) if self.release else 0

    @property
    def damage(self) -> str:
        """What to tell the user if the source is damaged."""
        return (
            f"The stored copy of {self.name} is damaged, so its records are left out. "
            "Import that source again, or remove it."
        )

    @property
    def remarks(self) -> list[str]:
        """Sentences on the source as a whole: its damage, how old its release is, and whether to read it again."""
        remarks = [self.damage] if self.damaged else []
        if self.release:
            remarks.append(f"This is dblp's release of {self.release}, {counted(self.days_old, 'day')} old.")
        if self.outdated:
            remarks.append(READ_AGAIN)
        return remarks

    @property
    def failed(self) -> bool:
        """Whether anything was left out."""
        return any(not problem.warning for problem in self.problems)

    @property
    def cut_short(self) -> Problem | None:
        """The first sign that one of its files ends before its end."""
        return next((problem for problem in self.problems if problem.cut_short), None)

    @property
    def summary(self) -> str:
        parts = [f"{counted(self.records, 'record')} read", f"{self.skipped:,} skipped"]
        if self.counts:
            said = f"{counted(self.counts.works, 'citation count')} and {counted(self.counts.abstracts, 'abstract')}"
            parts = [*parts[: 2 * bool(self.records)], f"{said} from {self.counts}"]
        if self.people:
            parts.append(counted(self.people, "person", "people"))
        if self.passed_over:
            parts.append(f"{counted(self.passed_over, 'unrelated file')} passed over")
        return ", ".join(parts)


class Part(Struct, frozen=True):
    """The files of a segment."""

    segment: str
    merged: str
    joins: str
    inputs: tuple[str, ...]  # Of the base, its stores. Of an overlay, those whose people it holds.
    version: int = INDEX_VERSION
    counts: str = ""  # Its rows' citation counts, if the library has any.
    counted_from: tuple[str, ...] = ()  # The stores that those are from.

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.segment, self.merged, self.joins, self.counts)))


class Manifest(Struct, frozen=True):
    """The contents of `library.json`: the sources, and the index that was built from them."""

    format: int = FORMAT
    sources: tuple[Source, ...] = ()  # Sorted by name.
    base: Part | None = None  # The segment of the large sources.
    overlays: tuple[Part, ...] = ()  # The segments of the small sources and the corrections, the oldest first.
    indexed: str = ""  # The `digest` for which the index was built. It is empty in a new library.
    retired: tuple[str, ...] = ()  # Files that an earlier manifest named, and that may not be deleted yet.

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.base, *self.overlays) if self.base else self.overlays

    @property
    def files(self) -> set[str]:
        """Every store and index file in use."""
        files = {name for source in self.sources for name in (source.store, source.arrivals) if name}
        return files.union(*(part.files for part in self.parts))

    def digest(self, work: UserWork) -> str:
        """Changes whenever something does that the index is built from."""
        stores = [source.store for source in self.sound_sources]
        return xxh3_64_hexdigest(ascii([INDEX_VERSION, stores, work.index_digest]).encode())

    @property
    def sound_sources(self) -> list[Source]:
        """The sources that the index is built from."""
        return [source for source in self.sources if not source.damaged]

    @property
    def count_sources(self) -> list[Source]:
        """The sound sources that have citation counts. Where they differ, a later one has the last word."""
        dated = [(source.counts.day, source.name, source) for source in self.sound_sources if source.counts]
        return [source for _, _, source in sorted(dated)]

    @property
    def has_only_samples(self) -> bool:
        return [source.name for source in self.sources if source.records or not source.counts] == [BUNDLED]
