"""Keep the citation counts of each part of the index in step with the sources."""

from contextlib import suppress

from msgspec.structs import replace

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.index.importance import CountStore
from offprint.core.catalog.indexing.counts import write_counts
from offprint.core.catalog.manifest import Manifest, Part
from offprint.core.catalog.opened_files import open_index, opened
from offprint.core.catalog.storage.arrays import ArrayFile
from offprint.core.catalog.storage.store import Store
from offprint.core.errors import DamagedError
from offprint.core.records.model import LOCAL
from offprint.core.user.work import UserWork


def without_stale_counts(folder: Folder, manifest: Manifest, sources: Manifest, thorough: bool) -> Manifest:
    """The manifest, without those of its parts' counts that are damaged or are not from just these sources."""
    overlays = tuple(_checked(folder, part, sources, thorough) for part in manifest.overlays)
    return replace(
        manifest, base=manifest.base and _checked(folder, manifest.base, sources, thorough), overlays=overlays
    )


def _checked(folder: Folder, part: Part, sources: Manifest, thorough: bool) -> Part:
    with suppress(DamagedError, FileNotFoundError):
        if part.counts and part.counted_from == tuple(source.store for source in sources.count_sources):
            counts = opened(ArrayFile, folder / part.counts)
            if thorough:
                counts.verify()
            return part
    return replace(part, counts="", counted_from=())


def with_counts(folder: Folder, job: Job, manifest: Manifest, work: UserWork) -> Manifest:
    """The manifest, with citation counts for each part of the index that lacks them."""
    names = tuple(source.store for source in manifest.count_sources)
    if not names:
        return manifest
    index, stores = open_index(folder, manifest.parts), [CountStore(opened(Store, folder / name)) for name in names]
    renamed = {key: work.moves.current(key) for key in work.moved if not key.startswith(LOCAL)}
    parts = list(manifest.parts)
    for level, part in enumerate(parts):
        if not part.counts:
            parts[level] = replace(part, counts=job.new_file("index", "counts"), counted_from=names)
            write_counts(folder / parts[level].counts, index, level, stores, renamed)
    base = parts.pop(0) if manifest.base else None
    return replace(manifest, base=base, overlays=tuple(parts))
