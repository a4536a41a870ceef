"""The library folder: its manifest, its lock, and the clearing of leftovers.

Every file in `sources` and `index` is written once, under the name of the job that made it.
Replacing the manifest publishes them; a file that no manifest names and no running job owns is a leftover.
"""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from offprint.core.errors import DamagedError, OffprintError
from offprint.core.readers.batch import Problem
from offprint.core.system.files import patiently, replace_all
from offprint.core.system.progress import counted
from offprint.core.system.workers import Workers

FORMAT = 2  # Of the manifest, the sources and the user's own files.
INDEX_VERSION = 2  # An index of any other version is rebuilt.
READER_VERSION = 2  # Rises when the readers keep something that they dropped before.
BUNDLED = "Bundled records"
READ_AGAIN = (
    "Reading this source again would add dblp's marks, where it has them: withdrawn papers, "
    "pages that pool namesakes, the venues of joint events, and open access. "
    "Your own entries would be kept as you typed them."
)

_JOB_FILES = "[0-9a-f]" * 12 + "-[0-9]*.*"  # As a glob: the job's id, a number and an ending.

Stored = TypeVar("Stored", bound=Struct)

# The bytes last parsed as each kind of file, and what they gave. Most reads find a file as it was.
_latest: dict[type[Struct], tuple[bytes, Struct]] = {}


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
    def summary(self) -> str:
        parts = [f"{counted(self.records, 'record')} read", f"{self.skipped:,} skipped"]
        if self.people:
            parts.append(counted(self.people, "person", "people"))
        if self.passed_over:
            parts.append(f"{counted(self.passed_over, 'unrelated file')} passed over")
        return ", ".join(parts)


class Part(Struct, frozen=True):
    """The files of a segment, and what it was built from."""

    segment: str
    merged: str
    joins: str
    inputs: tuple[str, ...]
    version: int = INDEX_VERSION
    links: str = ""  # Of an overlay that has entries of the user's: which of them are dblp's records.

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.segment, self.merged, self.joins, self.links)))


class Manifest(Struct, frozen=True):
    """The contents of `library.json`: the sources, and the index that was built from them."""

    format: int = FORMAT
    sources: tuple[Source, ...] = ()  # Sorted by name.
    base: Part | None = None
    overlay: Part | None = None

    @property
    def files(self) -> set[str]:
        """Every store and index file in use."""
        files = {name for source in self.sources for name in (source.store, source.arrivals) if name}
        for part in (self.base, self.overlay):
            if part:
                files.update(part.files)
        return files

    @property
    def sound_sources(self) -> list[Source]:
        """The sources that the index is built from."""
        return [source for source in self.sources if not source.damaged]

    @property
    def has_only_samples(self) -> bool:
        return [source.name for source in self.sources] == [BUNDLED]


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        data = patiently(path.read_bytes)
        last_data, last_contents = _latest.get(kind, (None, None))
        if data == last_data and isinstance(last_contents, kind):
            return last_contents
        found = json.loads(data)
        if (version := found["format"]) > FORMAT:
            raise OffprintError(
                f"{path} has format {version}, from a newer Offprint. Upgrade Offprint to open it; nothing was changed."
            )
        contents = msgspec.convert(found, kind)
        _latest[kind] = data, contents
        return contents
    except FileNotFoundError:
        return kind()
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedError(f"{path} is damaged ({error}). Restore it from a backup; nothing was changed.") from error


def _last_good_copy(path: Path) -> Path:
    return path.with_name(f"{path.name}.copy")


def read_versioned(path: Path, kind: type[Stored]) -> Stored:
    """One of the user's JSON files; if that is damaged, its last good copy; failing both, the default.

    Other readers get the same object, so never change it in place.
    """
    for candidate in (path, _last_good_copy(path)):
        with suppress(DamagedError):
            return _read(candidate, kind)
    return kind()


def is_damaged(path: Path, kind: type[Struct]) -> bool:
    """Whether one of the user's JSON files is there, and cannot be read."""
    try:
        _read(path, kind)
    except DamagedError:
        return True
    return False


def _has_good_copy(path: Path, kind: type[Struct]) -> bool:
    copy = _last_good_copy(path)
    return copy.exists() and not is_damaged(copy, kind)


def _keep_damaged(path: Path) -> None:
    if path.stat().st_size:
        shutil.copy(path, path.with_name(f"{path.name}.damaged-{uuid.uuid4().hex[:8]}"))


def damage_warning(path: Path, kind: type[Struct]) -> str:
    """A sentence on what is used in place of one of the user's JSON files; empty if the file is sound."""
    if not is_damaged(path, kind):
        return ""
    if _has_good_copy(path, kind):
        return f"{path} is damaged, so its last good copy is used."
    return f"{path} is damaged and has no good copy, so it counts as empty. Restore it from a backup if you have one."


class Job:
    """One change in the making. Its files are safe from clearing for as long as it runs."""

    def __init__(self, folder: Path) -> None:
        self.id = uuid.uuid4().hex[:12]
        self.workers = Workers()
        self._folder = folder
        self._numbers = count()

    def new_file(self, directory: str, ending: str) -> str:
        """A name, relative to the library, for a new file of this job."""
        return f"{directory}/{self.id}-{next(self._numbers)}.{ending}"

    def new_scratch(self) -> Path:
        path = self._folder / self.new_file("work", "scratch")
        path.mkdir()
        return path


class Folder:
    """Where a library is on disk. `folder / name` is the path of a file that the manifest names."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.abspath(path))
        self.manifest_path = self.path / "library.json"
        self.downloads = self.path / "downloads"

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def manifest(self) -> Manifest:
        found = _read(self.manifest_path, Manifest)
        if not self.manifest_path.exists() and any((self.path / "sources").glob("*.store")):
            raise OffprintError(f"{self.manifest_path} is missing. Restore it from a backup; nothing was changed.")
        return found

    def stamp(self) -> object:
        """Changes whenever the records or the lists do."""
        states = [path.stat() for path in (self.manifest_path, self.path / "user") if path.exists()]
        return [(state.st_mtime_ns, state.st_ino) for state in states]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held while the manifest or the user's files are read and replaced."""
        self.manifest()  # Refuses a newer format before anything is written.
        for name in ("sources", "index", "work", "user"):
            (self.path / name).mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / "library.lock"):
            yield

    def write(self, path: Path, contents: Struct) -> None:
        """Replace the manifest, or one of the user's files and its copy. Call with the lock held."""
        self.write_all({path: contents})

    def write_all(self, files: Mapping[Path, Struct]) -> None:
        """`write` each file in turn, or none if the disk fills up. Call with the lock held.

        A file of the user's that is damaged is kept beside the new one, since it may hold what its copy lacks.
        """
        encoded = {}
        for path, contents in files.items():
            # One item a line. With `indent`, json would encode in Python, and far slower.
            data = json.dumps(msgspec.to_builtins(contents) | {"format": FORMAT}, separators=(",\n", ": ")).encode()
            if path != self.manifest_path:
                if is_damaged(path, type(contents)):
                    _keep_damaged(path)
                encoded[_last_good_copy(path)] = data  # First, so that a failure here changes nothing that is read.
            encoded[path] = data
        replace_all(encoded, self._new_draft)

    def restore(self, path: Path, kind: type[Struct]) -> None:
        """Put its last good copy, if it has one, in place of a damaged file of the user's. Call with the lock held."""
        if is_damaged(path, kind) and _has_good_copy(path, kind):
            _keep_damaged(path)
            replace_all({path: _last_good_copy(path).read_bytes()}, self._new_draft)

    def _new_draft(self) -> Path:
        return self.path / "work" / f"{uuid.uuid4().hex[:12]}-0.draft"

    @contextmanager
    def job(self) -> Iterator[Job]:
        """A new job. When it ends, those of its files that it did not publish are cleared."""
        job = Job(self.path)
        alive = FileLock(self.path / "work" / f"{job.id}-0.lock")
        with self.locked():
            if not self.manifest_path.exists():
                self.write(self.manifest_path, Manifest())
            self._clear()
            alive.acquire()
        try:
            yield job
        finally:
            job.workers.close()
            alive.release()
            self.clear_leftovers()

    def clear_leftovers(self) -> None:
        """Does nothing while another process is publishing, or in a library that cannot be written."""
        if self.manifest_path.exists() and self._unnamed():
            with suppress(OSError), FileLock(self.path / "library.lock", timeout=0.2):
                self._clear()

    def _running_jobs(self) -> set[str]:
        """The ids of the jobs whose lock some process holds."""
        running = set()
        for lock in (self.path / "work").glob("*.lock"):
            try:
                with FileLock(lock, timeout=0):
                    pass
            except Timeout:
                running.add(_job_of(lock))
        return running

    def _clear(self) -> None:
        running = self._running_jobs()
        for path in self._unnamed():
            if _job_of(path) in running:
                continue
            with suppress(OSError):  # Windows keeps a file that a window still maps; it goes next time.
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()

    def _unnamed(self) -> list[Path]:
        """The files of jobs that the manifest does not name."""
        named = self.manifest().files
        unnamed = []
        for directory in ("sources", "index", "work"):
            for path in (self.path / directory).glob(_JOB_FILES):
                if f"{directory}/{path.name}" not in named:
                    unnamed.append(path)
        return unnamed


def _job_of(path: Path) -> str:
    return path.name.partition("-")[0]
