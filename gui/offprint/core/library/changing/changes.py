"""Everything that changes a library's records. Each change is published whole, or not at all."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from offprint.core.catalog import new_records
from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.manifest import Manifest, Source, source_name, source_path
from offprint.core.catalog.opened_files import checked
from offprint.core.catalog.source_stores import SourceStores
from offprint.core.errors import OffprintError, explain
from offprint.core.formats.batch import Problem
from offprint.core.library.changing.outcome import Outcome
from offprint.core.library.changing.publishing import Change, publish
from offprint.core.progress import Report, counted, ignore
from offprint.core.user.database import Edit
from offprint.core.user.restoring import with_backup

if TYPE_CHECKING:
    from offprint.core.formats.text.contents import Contents


class Download(Protocol):
    """A dump on its way to `path`. Its methods raise Interrupted if it fails or begins anew."""

    path: Path

    def contents(self) -> AbstractContextManager["Contents"]:
        """The file from its start, as it arrives."""

    def verified(self) -> bool:
        """Wait for its end. Returns whether a published checksum confirmed it."""


def find_source(manifest: Manifest, text: str) -> str:
    """The name of the source that `text` means: its name, a relative path, or a file name that only it has."""
    names = [source.name for source in manifest.sources]
    exact = [name for name in names if Path(name) in (Path(text), Path(os.path.abspath(text)))]
    matches = exact or [name for name in names if os.path.normcase(Path(name).name) == os.path.normcase(text)]
    if not matches:
        raise OffprintError(f"{text}: no such source")
    if len(matches) > 1:
        raise OffprintError(f"{text}: several sources have this name; give the whole path")
    return matches[0]


def add(folder: Folder, paths: Sequence[Path], replacing: str = "", report: Report = ignore) -> Outcome:
    """Add each path as a source, in place of its earlier copy and of the source named `replacing`."""
    from offprint.core.catalog.importing import importer

    manifest = folder.manifest()
    replaced = [find_source(manifest, replacing)] if replacing else []
    known = {source.name: source for source in manifest.sources}

    def read(job: Job, name: str) -> Source:
        path = source_path(name)
        try:
            files = importer.files_in(path, folder.path)
        except OSError as error:
            raise OffprintError(explain(error)) from error
        earlier = known.get(name)
        if earlier and earlier.large and not earlier.outdated:
            unchanged = earlier.fingerprint == importer.fingerprint(files)
            if unchanged and not checked(folder, earlier, thorough=True).damaged:
                return earlier
        return importer.read_source(folder, job, name, path, report)

    spellings = {Path(name): name for name in known}  # On Windows, paths that differ only in case are equal.
    names = [spellings.setdefault(Path(name), name) for name in map(source_name, paths)]
    return _add(folder, names, read, replaced, report)


def add_fetched(folder: Folder, path: Path, supersedes: Sequence[Path], report: Report = ignore) -> Outcome:
    """Add what was fetched, in place of those of `supersedes` that the library has."""
    from offprint.core.catalog.importing import importer

    def read(job: Job, name: str) -> Source:
        source = importer.read_source(folder, job, name, path, report)
        return _whole(source) if path.is_file() else source

    return _add(folder, [str(path)], read, [str(earlier) for earlier in supersedes], report)


def add_download(folder: Folder, download: Download, report: Report = ignore) -> Outcome:
    """Add a dump as it arrives, in place of all earlier ones, and delete their files. Refuses one that is cut short."""
    from offprint.core.catalog.importing import importer

    path = download.path

    def read(job: Job, name: str) -> Source:
        with download.contents() as contents:
            source = importer.read_source(folder, job, name, path, report, contents)
        is_verified = download.verified()
        source = replace(_whole(source), fingerprint=importer.fingerprint([path]))
        if not source.records:
            raise OffprintError(f"{path.name} holds no publications, so it was not added.")
        if is_verified:
            return source
        doubt = Problem("the download is unverified: its checksum was not available", 0, name, warning=True)
        return replace(source, problems=(*source.problems, doubt))

    earlier = [source.name for source in downloaded(folder) if source.name != str(path)]
    outcome = _add(folder, [str(path)], read, earlier, report)
    if outcome.added:
        for name in earlier:
            Path(name).unlink(missing_ok=True)
    elif not download.verified():
        path.unlink(missing_ok=True)
    return outcome


def _add(
    folder: Folder, names: list[str], read: Callable[[Job, str], Source], replaced: list[str], report: Report
) -> Outcome:
    """Read each named source, and publish those that could be read. Unless all could, `replaced` stay."""
    outcome = Outcome()
    with folder.job() as job:
        for name in dict.fromkeys(names):
            try:
                source, before = read(job, name), folder.manifest()
                predecessors = [earlier for earlier in before.sources if earlier.name in (name, *replaced)]
                if source.cut_short:
                    _refuse_if_poorer(folder, source, predecessors)
                outcome.added.append(new_records.with_arrivals(folder, job, source, before, predecessors))
            except OffprintError as error:
                outcome.refused.append(str(error))
        if outcome.added:
            change = Change(outcome.added, removed=() if outcome.refused else replaced)
            outcome.warnings = publish(folder, job, change, report)
    return outcome


def _refuse_if_poorer(folder: Folder, source: Source, predecessors: Sequence[Source]) -> None:
    """A source that is cut short must not take the place of one whose records it lacks."""
    if lost := len(SourceStores(folder, predecessors).lacking_in(SourceStores(folder, [source]))):
        raise OffprintError(
            f"{source.cut_short}\n{source.name} was not added, since it is cut short and lacks "
            f"{counted(lost, 'record')} of what it would replace. The library is as it was."
        )


def _whole(source: Source) -> Source:
    if source.cut_short:
        name = Path(source.name).name
        raise OffprintError(f"{name} is cut short or damaged, so it was not added. The library is as it was.")
    return source


def downloaded(folder: Folder) -> list[Source]:
    """The sources that are dumps which Offprint downloaded."""
    sources = folder.manifest().sources
    return [source for source in sources if Path(source.name).parent == folder.downloads and not source.counts]


def remove(folder: Folder, text: str, report: Report = ignore) -> str:
    """Remove the source that `text` means, and return its name."""
    name = find_source(folder.manifest(), text)
    with folder.job() as job:
        publish(folder, job, Change(removed=[name]), report)
    return name


def edit_work(folder: Folder, edit: Edit, report: Report = ignore) -> None:
    """Change the user's work together with the index, as a correction must."""
    with folder.job() as job:
        publish(folder, job, Change(edit=edit), report)


def restore(folder: Folder, path: Path, report: Report = ignore) -> tuple[str, list[str]]:
    """Add a backup to the user's work. Returns what it held in words, and a sentence on each thing that differed."""
    from offprint.core.search.language.query import with_side_events
    from offprint.core.user import backups

    backup, encoding_remark = backups.read(path, with_side_events)
    try:
        _, remarks = with_backup(folder.user.read(), backup)
    except OffprintError as error:
        raise OffprintError(f"{path}: {error} Nothing was changed.") from error
    edit_work(folder, lambda work: with_backup(work, backup)[0], report)
    if encoding_remark:
        remarks.append(f"{path}: {encoding_remark}.")
    return backups.summary(backup), remarks


def rebuild(folder: Folder, thorough: bool = False, report: Report = ignore) -> None:
    """Build again whatever part of the index is missing, stale or damaged, and mark the damaged sources.

    `thorough` reads every file whole to tell.
    """
    with folder.job() as job:
        publish(folder, job, Change(), report, thorough)
