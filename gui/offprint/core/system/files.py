"""Read a file of limited size, and write one so that readers see all of it or none."""

import errno
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.system.paths import portable_name

if TYPE_CHECKING:
    from filelock import BaseFileLock

Outcome = TypeVar("Outcome")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)  # In seconds.


def retry_if_locked(action: Callable[[], Outcome]) -> Outcome:
    """Do something to a file, and try again for a second if access is denied.

    Windows denies it for as long as another program, such as a virus scanner, has the file open.
    """
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def file_lock(path: Path, seconds: float = -1) -> "BaseFileLock":
    """A lock between processes. Taking it raises TimeoutError after so many `seconds`; by default it waits for ever."""
    from filelock import FileLock  # It is slow to import, and reading needs no lock.

    return FileLock(path, seconds)


def read_at_most(path: Path, most_bytes: int, kind: str) -> bytes:
    """A file's contents. Refuses a larger file or pipe, which the message calls `kind`, without reading the rest."""
    with path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise OffprintError(f"{path}: {kind} may hold at most {most_bytes // limits.MEGABYTE} MB")
    return data


def draft_of(path: Path) -> Path:
    """A new name beside `path`, under which its next contents can be written."""
    if sys.platform == "win32" and path.name != portable_name(path.name):
        raise OSError(errno.EINVAL, "Windows allows no file of this name", str(path))
    if path.is_char_device() or path.is_block_device() or path.is_fifo():
        raise OSError(errno.EINVAL, "This is a device or a pipe, not a file", str(path))
    target = path.resolve()
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.draft")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the file that the user knows, and not its draft."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


@contextmanager
def _drafting(path: Path, draft: Path) -> Iterator[BinaryIO]:
    """A stream to the new file `draft`, which ends up on disk with the permissions of `path`."""
    with draft.open("xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
    if sys.platform != "win32" and path.exists():  # Windows could not delete a draft that was made read-only.
        shutil.copymode(path, draft)


@contextmanager
def replacing(
    path: Path, draft: Path | None = None, last_check: Callable[[], object] | None = None
) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` if the block ends without an error.

    `last_check` may still raise one, at the last instant: the wait for the disk comes before it.
    """

    def take_place() -> None:
        if last_check:
            last_check()
        written.replace(path.resolve())

    written = draft or draft_of(path)
    try:
        with _blaming(path):
            with _drafting(path, written) as stream:
                yield stream
            retry_if_locked(take_place)
    finally:
        written.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())
