"""Everything that changes a library's records. Each change is published whole, or not at all."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from offprint import bundled
from offprint.core.errors import DamagedError, OffprintError, explain
from offprint.core.library.folder import BUNDLED, INDEX_VERSION, Folder, Job, Manifest, Part, Source
from offprint.core.library.importing import indexer
from offprint.core.library.library import overlay_inputs, verify
from offprint.core.library.user import corrections
from offprint.core.library.user.corrections import Corrections
from offprint.core.readers.batch import Problem
from offprint.core.records.merge import Correction
from offprint.core.storage.arrays import ArrayFile
from offprint.core.system.progress import Report, ignore

Sources = dict[str, Source]


@dataclass
class Outcome:
    added: list[Source] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # Why nothing was read of a path.

    @property
    def failed(self) -> bool:
        return bool(self.refused) or any(source.failed for source in self.added)


def source_name(path: Path) -> str:
    return BUNDLED if path == bundled.DATA else os.path.abspath(path)


def source_path(name: str) -> Path:
    return bundled.DATA if name == BUNDLED else Path(name)


def find_source(manifest: Manifest, text: str) -> str:
    """The name of the source that `text` means: its name, a relative path, or a file name that only it has."""
    names = [source.name for source in manifest.sources]
    exact = [name for name in names if name in (text, os.path.abspath(text))]
    matches = exact or [name for name in names if Path(name).name == text]
    if len(matches) != 1:
        raise OffprintError(
            f"{text}: " + ("several sources have this name; give the whole path" if matches else "no such source")
        )
    return matches[0]


def add(folder: Folder, paths: Sequence[Path], replacing: str = "", report: Report = ignore) -> Outcome:
    """Add each path as a source, in place of its earlier copy and of the source named `replacing`."""
    from offprint.core.library.importing import importer  # The parsers take long to import.

    outcome = Outcome()
    manifest = folder.manifest()
    replaced = replacing and find_source(manifest, replacing)
    known = {source.name: source for source in manifest.sources}
    with folder.job() as job:
        for name in dict.fromkeys(map(source_name, paths)):
            path, earlier = source_path(name), known.get(name)
            try:
                files = importer.files_in(path, folder.path)
            except OSError as error:
                outcome.refused.append(explain(error))
                continue
            try:
                reusable = earlier and earlier.large and not earlier.outdated
                same = earlier and reusable and earlier.fingerprint == importer.fingerprint(files)
                unchanged = earlier if earlier and same and _sound(folder / earlier.store) else None
                outcome.added.append(unchanged or importer.read_source(folder, job, name, path, report))
            except OffprintError as error:
                outcome.refused.append(str(error))
        if outcome.added:
            new = {source.name: source for source in outcome.added}
            _publish(folder, job, lambda sources: _without(sources, replaced) | new, report)
    return outcome


def add_fetched(folder: Folder, path: Path, supersedes: Sequence[Path], report: Report = ignore) -> Outcome:
    """Add what was fetched from dblp, in place of those of `supersedes` that the library has."""
    from offprint.core.library.importing import importer

    with folder.job() as job:
        try:
            source = importer.read_source(folder, job, str(path), path, report, only_whole=path.is_file())
        except OffprintError as error:
            return Outcome(refused=[str(error)])
        _publish(folder, job, lambda sources: _without(sources, *map(str, supersedes)) | {source.name: source}, report)
    return Outcome([source])


def add_download(folder: Folder, path: Path, verified: bool, report: Report = ignore) -> Outcome:
    """Add a downloaded dump in place of all earlier ones, and delete their files. Refuses one that is cut short."""
    from offprint.core.library.importing import importer

    with folder.job() as job:
        try:
            source = importer.read_source(folder, job, str(path), path, report, only_whole=True)
            if not source.records:
                raise OffprintError(f"{path.name} holds no publications, so it was not added.")
        except OffprintError as error:
            if not verified:
                path.unlink(missing_ok=True)
            return Outcome(refused=[str(error)])
        if not verified:
            doubt = Problem("the download is unverified: its checksum was not available", 0, str(path), warning=True)
            source = replace(source, problems=(*source.problems, doubt))
        earlier = [other.name for other in downloaded(folder) if other.name != source.name]
        _publish(folder, job, lambda sources: _without(sources, *earlier) | {source.name: source}, report)
    for name in earlier:
        Path(name).unlink(missing_ok=True)
    return Outcome([source])


def downloaded(folder: Folder) -> list[Source]:
    """The sources that are dumps which Offprint downloaded."""
    return [source for source in folder.manifest().sources if Path(source.name).parent == folder.downloads]


def remove(folder: Folder, text: str, report: Report = ignore) -> str:
    name = find_source(folder.manifest(), text)
    with folder.job() as job:
        _publish(folder, job, lambda sources: _without(sources, name), report)
    return name


def correct(folder: Folder, key: str, correction: Correction | None, report: Report = ignore) -> Correction | None:
    """Set or withdraw a record's correction, and return the one that it had."""
    if correction:
        correction = replace(
            correction, fields={name: corrections.checked(name, text) for name, text in correction.fields.items()}
        )
    with folder.job() as job:
        before = corrections.load(folder).records.get(key)
        _publish(folder, job, dict, report, amend=lambda own: own.with_record(key, correction))
    return before


def rebuild(folder: Folder, thorough: bool = False, report: Report = ignore) -> None:
    """Build again whatever part of the index is missing, stale or damaged; `thorough` reads all of it to tell."""
    with folder.job() as job:
        _publish(folder, job, dict, report, thorough)


def _without(sources: Sources, *names: str) -> Sources:
    return {name: source for name, source in sources.items() if name not in names}


def _sound(path: Path, thorough: bool = True) -> bool:
    try:
        verify(ArrayFile(path), thorough)
    except (DamagedError, FileNotFoundError):
        return False
    return True


def _usable(folder: Folder, part: Part | None, inputs: tuple[str, ...], thorough: bool) -> bool:
    current = part is not None and part.inputs == inputs and part.version == INDEX_VERSION
    return current and part is not None and all(_sound(folder / name, thorough) for name in part.files)


def _publish(
    folder: Folder,
    job: Job,
    edit: Callable[[Sources], Sources],
    report: Report,
    thorough: bool = False,
    amend: Callable[[Corrections], Corrections] | None = None,
) -> None:
    """The base may take minutes, so it is built without the lock, and again if its sources changed meanwhile."""
    built = None
    while True:
        with folder.locked():
            manifest = folder.manifest()
            sources = tuple(source for _, source in sorted(edit({own.name: own for own in manifest.sources}).items()))
            for source in sources:
                if not _sound(folder / source.store, thorough):
                    raise DamagedError(
                        f"The stored copy of {source.name} is damaged. Import that source again, or remove it."
                    )
            large = [source for source in sources if source.large]
            wanted = tuple(source.store for source in large)
            base = next((part for part in (built, manifest.base) if _usable(folder, part, wanted, thorough)), None)
            if base or not large:
                own = corrections.load(folder)
                own = amend(own) if amend else own
                inputs = overlay_inputs(Manifest(sources=sources, base=base), own)
                overlay = manifest.overlay
                if not _usable(folder, overlay, inputs, thorough):
                    overlay = indexer.build_overlay(
                        folder, job, sources, base, own.records, inputs, ignore if built else report
                    )
                if amend:  # If the next line is never reached, the next opening sees that the overlay is stale.
                    folder.write(folder / corrections.FILE, own)
                folder.write(folder.manifest_path, Manifest(sources=sources, base=base, overlay=overlay))
                return
        built = indexer.build_base(folder, job, large, report)
