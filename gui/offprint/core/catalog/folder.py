"""The library folder: its manifest, its lock, and the clearing of leftovers.

Every file in `sources` and `index` is written once, under the name of the job that made it. Replacing the manifest
publishes them. A file is deleted only if it is known to be of no use, since in a synced folder it may arrive before
the manifest that names it.
"""

import json
import os
import platform
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from xxhash import xxh3_64_hexdigest

from offprint.core.catalog.manifest import Manifest, Part
from offprint.core.errors import DamagedError, NewerFormatError, OffprintError
from offprint.core.system.files import file_lock, replacing, retry_if_locked
from offprint.core.system.watching import Stamp, stamp_of
from offprint.core.user.database import UserDatabase
from offprint.core.user.tables import FORMAT

if TYPE_CHECKING:
    from offprint.core.catalog.indexing.collector import Collector

_JOB_FILES = "[0-9a-f]" * 12 + "-[0-9]*.*"  # As a glob: the job's id, a number and an ending.
_MACHINE = xxh3_64_hexdigest(os.fsencode(platform.node()))[:8]


class Job:
    """One change in the making. It has a folder in `work` for as long as it may have left files behind."""

    def __init__(self, library: Path) -> None:
        from offprint.core.system.workers import Workers

        self.id = uuid.uuid4().hex[:12]
        self.work = library / "work" / f"{self.id}-0.{_MACHINE}"
        self.workers = Workers()
        self.collector: Collector | None = None  # What the base will need of the dumps that this job has read.
        self._numbers = count()

    def new_file(self, directory: str, ending: str) -> str:
        """A name, relative to the library, for a new file of this job."""
        return f"{directory}/{self.id}-{next(self._numbers)}.{ending}"

    def new_part(self, inputs: tuple[str, ...]) -> Part:
        """Names for the files of a new segment."""
        segment, merged, joins = (self.new_file("index", ending) for ending in ("segment", "store", "joins"))
        return Part(segment, merged, joins, inputs)

    def new_scratch(self) -> Path:
        path = self.work / str(next(self._numbers))
        path.mkdir()
        return path


class Folder:
    """Where a library is on disk. `folder / name` is the path of a file that the manifest names."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.abspath(path))
        self.manifest_path = self.path / "library.json"
        self.downloads = self.path / "downloads"
        self.user = UserDatabase(self.path)

    def __reduce__(self) -> tuple[type["Folder"], tuple[Path]]:
        return Folder, (self.path,)

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def manifest(self) -> Manifest:
        """What `library.json` says now. Raises OffprintError if it is newer, damaged or lost."""
        try:
            found = json.loads(retry_if_locked(self.manifest_path.read_bytes))
            if found["format"] > FORMAT:
                raise NewerFormatError(self.manifest_path, found["format"])
            return msgspec.convert(found, Manifest)
        except FileNotFoundError:
            if not any((self.path / "sources").glob("*.store")):
                return Manifest()
            fault = "missing"
        except (ValueError, KeyError, TypeError) as error:
            fault = f"damaged ({error})"
        raise DamagedError(f"{self.manifest_path} is {fault}. Restore it from a backup; nothing was changed.")

    def write_manifest(self, manifest: Manifest, job: Job, last_step: Callable[[], object] | None = None) -> None:
        """Replace the manifest. `last_step` is taken once nothing else can fail. Call with the lock held."""
        with replacing(self.manifest_path, job.work / "manifest", last_step) as stream:
            stream.write(json.dumps(msgspec.to_builtins(manifest), separators=(",\n", ": ")).encode())

    def stamps(self, with_work: bool = True) -> dict[Path, Stamp]:
        """Of the files that change whenever the records do, or also the user's work."""
        paths = (self.manifest_path, self.user.path) if with_work else (self.manifest_path,)
        return {path: stamp_of(path) for path in paths}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held while the manifest is read and replaced."""
        self.manifest()  # Refuses a newer format before anything is written.
        for name in ("sources", "index", "work"):
            (self.path / name).mkdir(parents=True, exist_ok=True)
        with file_lock(self.path / "library.lock"):
            yield

    @contextmanager
    def job(self) -> Iterator[Job]:
        """A new job. When it ends, those of its files that it did not publish are cleared."""
        job = Job(self.path)
        alive = file_lock(job.work / "lock")
        try:
            with self.locked():
                self._clear()
                job.work.mkdir()
                alive.acquire()
                if not self.manifest_path.exists():
                    self.write_manifest(Manifest(), job)
            yield job
        finally:
            job.workers.close()
            alive.release()
            self.clear_leftovers()

    def clear_leftovers(self) -> None:
        """Delete retired files, and what this machine's ended jobs did not publish, unless a change is under way."""
        with suppress(OSError, OffprintError):
            if (self.path / "work").is_dir():
                with file_lock(self.path / "library.lock", seconds=0.2):
                    self._clear()

    def clear_unknown_files(self) -> None:
        """Delete every index and work file that nothing here uses, whoever made it."""
        with self.locked():
            named = self.manifest().files
            running = {_job_of(work) for work in (self.path / "work").glob(_JOB_FILES) if _is_running(work)}
            for directory in ("index", "work"):
                for path in (self.path / directory).glob(_JOB_FILES):
                    if f"{directory}/{path.name}" not in named and _job_of(path) not in running:
                        _delete(path)

    def _clear(self) -> None:
        manifest = self.manifest()
        named, retired = manifest.files, set(manifest.retired)
        ended = {_job_of(work): work for work in (self.path / "work").glob(f"*.{_MACHINE}") if not _is_running(work)}
        unfinished = set()
        for directory in ("sources", "index"):
            for path in (self.path / directory).glob(_JOB_FILES):
                name = f"{directory}/{path.name}"
                if name not in named and (name in retired or _job_of(path) in ended) and not _delete(path):
                    unfinished.add(_job_of(path))
        for job_id in ended.keys() - unfinished:
            _delete(ended[job_id])


def _job_of(path: Path) -> str:
    return path.name.partition("-")[0]


def _is_running(work: Path) -> bool:
    """Whether some process holds the lock in a job's folder."""
    if not work.is_dir():
        return False
    try:
        with file_lock(work / "lock", seconds=0):
            return False
    except TimeoutError:
        return True


def _delete(path: Path) -> bool:
    """Returns whether it is gone. Windows keeps a file that a window still maps, which then goes the next time."""
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return not path.exists()
