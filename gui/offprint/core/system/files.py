"""Write a file so that readers see all of it or none."""

import errno
import os
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

from offprint.core.system.paths import portable_name

Outcome = TypeVar("Outcome")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)  # In seconds.


def patiently(action: Callable[[], Outcome]) -> Outcome:
    """Do something to a file, and try again for a second if access is denied.

    Windows denies it for as long as another program, such as a virus scanner, has the file open.
    """
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def draft_of(path: Path) -> Path:
    """A new name beside `path`, under which its next contents can be written."""
    if sys.platform == "win32" and path.name != portable_name(path.name):
        raise OSError(errno.EINVAL, "Windows allows no file of this name", str(path))
    if path.is_char_device() or path.is_block_device() or path.is_fifo():
        raise OSError(errno.EINVAL, "This is a device or a pipe, not a file", str(path))
    target = path.resolve()
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.draft")


@contextmanager
def replacing(
    path: Path, draft: Path | None = None, last_check: Callable[[], None] | None = None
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
        with written.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if sys.platform != "win32" and path.exists():  # Windows could not delete a draft that was made read-only.
            shutil.copymode(path, written)
        patiently(take_place)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        written.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())
