"""The folders that an assistant may use, and how their files are named to it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from offprint.core.errors import OffprintError
from offprint.session.system import is_outside, refuse_if_outside

_SEPARATOR = re.escape(os.sep)
_LEADING_FOLDERS = re.compile(rf"(?<![^\s(“'\"])(?:[A-Za-z]:)?{_SEPARATOR}(?:[^\s{_SEPARATOR}]++{_SEPARATOR})++")


class Folders:
    """Those that the user named."""

    def __init__(self, named: Sequence[Path], library: Path) -> None:
        for folder in named:
            if not folder.is_dir():
                raise OffprintError(f"{folder} is not a folder")
        self.paths = [folder.resolve() for folder in named]
        self._library = library

    def file(self, name: str) -> Path:
        """The file that an assistant names: by its whole path, or from one of the folders. Call it while confined."""
        if not self.paths:
            raise OffprintError("Offprint may open no file. The user can allow a folder with `offprint mcp FOLDER`.")
        found = {}
        for folder in self.paths:
            path = Path(os.path.normpath(folder / name))
            if not is_outside(path) and os.path.isfile(path):
                found[path.resolve()] = path
        if not found:
            refuse_if_outside(Path(os.path.normpath(self.paths[0] / name)))
            raise OffprintError(f"{name}: no such file in the folders that Offprint may use.")
        if len(found) > 1:
            raise OffprintError(f"{name}: several of the folders have such a file. Give its whole path.")
        return found.popitem()[1]

    def without_paths(self, message: str) -> str:
        """The message with each file named from its folder, and with no word of where anything else is."""
        for library in (self._library.absolute(), self._library.resolve()):
            message = message.replace(str(library), "the library")
        for folder in sorted(self.paths, reverse=True):  # An inner one goes before that which holds it.
            message = message.replace(f"{folder}{os.sep}", "")
        return _LEADING_FOLDERS.sub("", message)
