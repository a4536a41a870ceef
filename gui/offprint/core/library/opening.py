"""Open a library for reading, making or mending it first where that is needed."""

from pathlib import Path

from offprint import bundled
from offprint.core.library import changes
from offprint.core.library.folder import Folder
from offprint.core.library.library import Library, NeedsRebuild
from offprint.core.system.progress import Report, ignore
from offprint.core.system.user_folders import chosen_library, default_library

_ATTEMPTS = 5  # Another process may publish between our reading the manifest and opening its files.


def choose(path: str | Path | None) -> Folder:
    """The library at `path`, or the default one."""
    return Folder(chosen_library(path))


def prepare(folder: Folder) -> None:
    """The default library starts with the bundled records; any other starts empty."""
    manifest = folder.manifest()
    if folder.path == default_library() and not manifest.overlay and not manifest.sources:
        changes.add(folder, [bundled.DATA])


def mend(folder: Folder, report: Report = ignore) -> None:
    """Make the library if it is new, and rebuild whatever part of its index cannot be used."""
    prepare(folder)
    changes.rebuild(folder, report=report)


def open_library(folder: Folder, report: Report = ignore) -> Library:
    """The library as it is now, mended first if need be."""
    folder.clear_leftovers()
    for _ in range(_ATTEMPTS):
        try:
            return Library(folder)
        except NeedsRebuild:
            mend(folder, report)
    return Library(folder)
