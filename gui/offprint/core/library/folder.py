"""The library folder: its manifest, its lock, and the clearing of leftovers.

Every file in `sources` and `index` is written once, under the name of the job that made it.
Replacing the manifest publishes them; a file that no manifest names and no running job owns is a leftover.
"""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from offprint.core.errors import OffprintError
from offprint.core.library.json_files import has_good_copy, is_damaged, keep_damaged, last_good_copy, read_strictly
from offprint.core.library.manifest import FORMAT, Manifest
from offprint.core.system.files import replace_all
from offprint.core.system.workers import Workers

_JOB_FILES = "[0-9a-f]" * 12 + "-[0-9]*.*"  # As a glob: the job's id, a number and an ending.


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
        found = read_strictly(self.manifest_path, Manifest)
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
                    keep_damaged(path)
                encoded[last_good_copy(path)] = data  # First, so that a failure here changes nothing that is read.
            encoded[path] = data
        replace_all(encoded, self._new_draft)

    def restore(self, path: Path, kind: type[Struct]) -> None:
        """Put its last good copy, if it has one, in place of a damaged file of the user's. Call with the lock held."""
        if is_damaged(path, kind) and has_good_copy(path, kind):
            keep_damaged(path)
            replace_all({path: last_good_copy(path).read_bytes()}, self._new_draft)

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
