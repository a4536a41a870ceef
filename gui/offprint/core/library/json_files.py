"""Read a library's JSON files, which state their format. Each of the user's has a last good copy beside it."""

import json
import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from offprint.core.errors import DamagedError, OffprintError
from offprint.core.library.manifest import FORMAT
from offprint.core.system.files import patiently

Stored = TypeVar("Stored", bound=Struct)

# The bytes last parsed as each kind of file, and what they gave. Most reads find a file as it was.
_latest: dict[type[Struct], tuple[bytes, Struct]] = {}


def read_strictly(path: Path, kind: type[Stored]) -> Stored:
    """The contents of a file, or the default if there is none. Raises DamagedError, and never reads the copy."""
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


def last_good_copy(path: Path) -> Path:
    return path.with_name(f"{path.name}.copy")


def read_versioned(path: Path, kind: type[Stored]) -> Stored:
    """One of the user's JSON files; if that is damaged, its last good copy; failing both, the default.

    Other readers get the same object, so never change it in place.
    """
    for candidate in (path, last_good_copy(path)):
        with suppress(DamagedError):
            return read_strictly(candidate, kind)
    return kind()


def is_damaged(path: Path, kind: type[Struct]) -> bool:
    """Whether one of the user's JSON files is there, and cannot be read."""
    try:
        read_strictly(path, kind)
    except DamagedError:
        return True
    return False


def has_good_copy(path: Path, kind: type[Struct]) -> bool:
    copy = last_good_copy(path)
    return copy.exists() and not is_damaged(copy, kind)


def keep_damaged(path: Path) -> None:
    """Copy a damaged file to a name of its own, before it is replaced."""
    if path.stat().st_size:
        shutil.copy(path, path.with_name(f"{path.name}.damaged-{uuid.uuid4().hex[:8]}"))


def damage_warning(path: Path, kind: type[Struct]) -> str:
    """A sentence on what is used in place of one of the user's JSON files; empty if the file is sound."""
    if not is_damaged(path, kind):
        return ""
    if has_good_copy(path, kind):
        return f"{path} is damaged, so its last good copy is used."
    return f"{path} is damaged and has no good copy, so it counts as empty. Restore it from a backup if you have one."
