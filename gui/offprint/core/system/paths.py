"""What differs between systems in the names of files."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)")


def portable_name(text: str) -> str:
    """A name like `text` that a file can have on any system."""
    name = _FORBIDDEN_ON_WINDOWS.sub("-", text).rstrip(". ")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def path_from(folder: Path, path: Path) -> str:
    """The way from `folder` to `path`, with forward slashes. It is the whole path if that is on another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return Path(os.path.abspath(path)).as_posix()


def is_on_another_share(path: PurePath, known: Iterable[PurePath]) -> bool:
    """Whether `path` is on a network share that holds none of the `known` paths.

    Merely to look for such a file, Windows connects to the server and logs the user in.
    """
    return path.drive.startswith("\\") and all(path.drive.lower() != other.drive.lower() for other in known)


def with_wildcards_filled(paths: Iterable[Path]) -> list[Path]:
    """Each path with `*` or `?` replaced by those that it matches, if there are any."""
    filled = []
    for path in paths:
        matches = glob.glob(str(path).replace("[", "[[]")) if re.search(r"[*?]", path.name) else []
        filled += [Path(match) for match in sorted(matches)] or [path]
    return filled
