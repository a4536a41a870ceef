"""Open a library for reading, making or mending it first where that is needed."""

from offprint import bundled
from offprint.core.catalog.folder import Folder
from offprint.core.library.library import Library, NeedsRebuild
from offprint.core.progress import Report, ignore
from offprint.core.search.language.query import with_side_events
from offprint.core.system.user_folders import default_library

_ATTEMPTS = 5  # Another process may publish between our reading the manifest and opening its files.


def prepare(folder: Folder, report: Report = ignore) -> list[str]:
    """Migrate a library of an earlier format, and start the default one with the bundled records. Returns warnings."""
    from offprint.core.catalog import migration
    from offprint.core.library.changing import changes

    warnings = migration.migrate(folder, with_side_events, report)
    if folder.path == default_library() and not folder.manifest().indexed and not folder.manifest().sources:
        changes.add(folder, [bundled.DATA])
    return warnings


def open_library(folder: Folder, report: Report = ignore) -> Library:
    """The library as it is now, with its index rebuilt first if need be."""
    for _ in range(_ATTEMPTS):
        try:
            return Library(folder)
        except NeedsRebuild:
            from offprint.core.library.changing import changes

            prepare(folder, report)
            changes.rebuild(folder, report=report)
    return Library(folder)
