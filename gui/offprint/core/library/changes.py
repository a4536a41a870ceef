"""Everything that changes a library's records. Each change is published whole, or not at all."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from offprint import bundled
from offprint.core.errors import DamagedError, OffprintError, explain
from offprint.core.library import arrivals, overlay
from offprint.core.library.folder import Folder, Job
from offprint.core.library.importing import indexer
from offprint.core.library.library import overlay_inputs, verify
from offprint.core.library.linking import Unanswered
from offprint.core.library.manifest import BUNDLED, INDEX_VERSION, Manifest, Part, Source
from offprint.core.library.user import corrections, moves
from offprint.core.library.user.corrections import Corrections
from offprint.core.readers.batch import Problem
from offprint.core.records.merge import Correction
from offprint.core.storage.arrays import ArrayFile
from offprint.core.system.progress import Report, ignore

# Gives the new contents of some of the user's files, by name. It is called with the lock held, and maybe again.
UserFiles = Callable[[], dict[str, Struct]]


@dataclass
class Outcome:
    """What came of adding files: the sources that were added, and the causes of those that were not."""

    added: list[Source] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # Why nothing was read of a path.

    @property
    def failed(self) -> bool:
        return bool(self.refused) or any(source.failed for source in self.added)


@dataclass(frozen=True)
class _Change:
    """What to change in the library as it is at the moment of publishing."""

    added: Sequence[Source] = ()
    removed: Collection[str] = ()  # Names of sources.
    user_files: UserFiles = dict

    def sources_after(self, manifest: Manifest) -> tuple[Source, ...]:
        by_name = {source.name: source for source in manifest.sources if source.name not in self.removed}
        for source in self.added:
            by_name[source.name] = source
        return tuple(by_name[name] for name in sorted(by_name))


def source_name(path: Path) -> str:
    """The name that a file or folder has as a source."""
    return BUNDLED if path == bundled.DATA else os.path.abspath(path)


def source_path(name: str) -> Path:
    return bundled.DATA if name == BUNDLED else Path(name)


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
    from offprint.core.library.importing import importer  # The parsers take long to import.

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
            if unchanged and _is_sound(folder / earlier.store, thorough=True):
                return earlier
        return importer.read_source(folder, job, name, path, report)

    spellings = {Path(name): name for name in known}  # On Windows, paths that differ only in case are equal.
    names = [spellings.setdefault(Path(name), name) for name in map(source_name, paths)]
    return _add(folder, names, read, replaced, report)


def add_fetched(folder: Folder, path: Path, supersedes: Sequence[Path], report: Report = ignore) -> Outcome:
    """Add what was fetched from dblp, in place of those of `supersedes` that the library has."""
    from offprint.core.library.importing import importer

    def read(job: Job, name: str) -> Source:
        return importer.read_source(folder, job, name, path, report, only_whole=path.is_file())

    return _add(folder, [str(path)], read, [str(earlier) for earlier in supersedes], report)


def add_download(folder: Folder, path: Path, verified: bool, report: Report = ignore) -> Outcome:
    """Add a downloaded dump in place of all earlier ones, and delete their files. Refuses one that is cut short."""
    from offprint.core.library.importing import importer

    def read(job: Job, name: str) -> Source:
        source = importer.read_source(folder, job, name, path, report, only_whole=True)
        if not source.records:
            raise OffprintError(f"{path.name} holds no publications, so it was not added.")
        if verified:
            return source
        doubt = Problem("the download is unverified: its checksum was not available", 0, name, warning=True)
        return replace(source, problems=(*source.problems, doubt))

    earlier = [source.name for source in downloaded(folder) if source.name != str(path)]
    outcome = _add(folder, [str(path)], read, earlier, report)
    if outcome.added:
        for name in earlier:
            Path(name).unlink(missing_ok=True)
    elif not verified:
        path.unlink(missing_ok=True)
    return outcome


def _add(
    folder: Folder, names: list[str], read: Callable[[Job, str], Source], replaced: list[str], report: Report
) -> Outcome:
    """Read each named source, and publish those that could be read. If none could, nothing is replaced."""
    outcome = Outcome()
    with folder.job() as job:
        for name in dict.fromkeys(names):
            try:
                source = read(job, name)
                outcome.added.append(arrivals.with_arrivals(folder, job, source, folder.manifest(), replaced))
            except OffprintError as error:
                outcome.refused.append(str(error))
        if outcome.added:
            _publish(folder, job, _Change(added=outcome.added, removed=replaced), report)
    return outcome


def downloaded(folder: Folder) -> list[Source]:
    """The sources that are dumps which Offprint downloaded."""
    return [source for source in folder.manifest().sources if Path(source.name).parent == folder.downloads]


def remove(folder: Folder, text: str, report: Report = ignore) -> str:
    """Remove the source that `text` means, and return its name."""
    name = find_source(folder.manifest(), text)
    with folder.job() as job:
        _publish(folder, job, _Change(removed=[name]), report)
    return name


def correct(folder: Folder, key: str, correction: Correction | None, report: Report = ignore) -> Correction | None:
    """Set or withdraw a record's correction, and return the one that it had."""
    if correction:
        fields = {name: corrections.checked(name, text) for name, text in correction.fields.items()}
        correction = replace(correction, fields=fields)

    def corrected() -> dict[str, Struct]:
        return {corrections.FILE: corrections.load(folder).with_record(key, correction, moves.load(folder))}

    moved = moves.load(folder)
    before = corrections.load(folder).following(moved).records.get(moved.current(key))
    write_user_files(folder, corrected, report)
    return before


def write_user_files(folder: Folder, user_files: UserFiles, report: Report = ignore) -> None:
    """Replace some of the user's files, together with the index if the corrections are among them."""
    with folder.job() as job:
        _publish(folder, job, _Change(user_files=user_files), report)


def rebuild(folder: Folder, thorough: bool = False, report: Report = ignore) -> None:
    """Build again whatever part of the index is missing, stale or damaged, and mark the damaged sources.

    `thorough` reads every file whole to tell.
    """
    with folder.job() as job:
        _publish(folder, job, _Change(), report, thorough)


def _is_sound(path: Path, thorough: bool) -> bool:
    try:
        verify(ArrayFile(path), thorough)
    except (DamagedError, FileNotFoundError):
        return False
    return True


def _is_usable(folder: Folder, part: Part | None, inputs: tuple[str, ...], thorough: bool) -> bool:
    """Whether a part of the index was built from these inputs by this version, and is undamaged."""
    if part is None or part.inputs != inputs or part.version != INDEX_VERSION:
        return False
    return all(_is_sound(folder / name, thorough) for name in part.files)


def checked_sources(folder: Folder) -> list[Source]:
    """The library's sources, each marked as damaged or not as it is now."""
    return [_checked(folder, source, thorough=False) for source in folder.manifest().sources]


def _checked(folder: Folder, source: Source, thorough: bool) -> Source:
    """The source, marked as damaged or not. Damage that was found once is only ruled out by reading the whole store."""
    return replace(source, damaged=not _is_sound(folder / source.store, thorough or source.damaged))


def _publish(folder: Folder, job: Job, change: _Change, report: Report, thorough: bool = False) -> None:
    """Index the library as `change` leaves it, and replace the manifest.

    Building the base and linking many entries may take minutes, so both are done without the lock, and again if
    their sources changed meanwhile.
    """
    built = None
    answered: dict[str, str] = {}
    while True:
        unanswered = None
        with folder.locked():
            manifest = folder.manifest()
            sources = tuple(_checked(folder, source, thorough) for source in change.sources_after(manifest))
            large = [source for source in sources if source.large and not source.damaged]
            stores = tuple(source.store for source in large)
            base = next((part for part in (built, manifest.base) if _is_usable(folder, part, stores, thorough)), None)
            if base or not large:
                changed = Manifest(sources=sources, base=base, overlay=manifest.overlay)
                overlay_report = ignore if built else report
                unanswered = _publish_overlay(folder, job, changed, change, answered, overlay_report, thorough)
                if not unanswered:
                    return
        if unanswered:
            answered |= unanswered.answers(report)
        else:
            built = indexer.build_base(folder, job, large, report)


def _publish_overlay(
    folder: Folder,
    job: Job,
    manifest: Manifest,
    change: _Change,
    answered: dict[str, str],
    report: Report,
    thorough: bool,
) -> Unanswered | None:
    """Write `manifest`, with a new overlay if the one that it names no longer serves. Call with the lock held.

    If the overlay needs more answers of the finder than `answered`, nothing is written, and the questions are returned.
    """
    files = change.user_files()
    edited, moved = files.get(corrections.FILE), moves.load(folder)
    corrected = edited if isinstance(edited, Corrections) else corrections.load(folder)
    if not _is_usable(folder, manifest.overlay, overlay_inputs(manifest, corrected, moved), thorough):
        built = overlay.build(folder, job, folder.manifest(), manifest, corrected, moved, answered, report)
        if isinstance(built, Unanswered):
            return built
        part, moved_now = built
        manifest = replace(manifest, overlay=part)
        if moved_now != moved:
            files = {moves.FILE: moved_now, **files}
    # If a kill comes before the manifest's turn, the next opening sees that the overlay is stale.
    folder.write_all({folder / name: contents for name, contents in files.items()} | {folder.manifest_path: manifest})
    return None
