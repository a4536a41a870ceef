"""Note which records a source brings when it replaces another, and read that back.

Both stores hold their keys' hashes in order, so no record is read.
"""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.manifest import Manifest, Source
from offprint.core.catalog.source_stores import SourceStores
from offprint.core.catalog.storage.arrays import Array, ArrayFile, ArrayWriter
from offprint.core.errors import DamagedError


def with_arrivals(folder: Folder, job: Job, source: Source, before: Manifest, predecessors: Sequence[Source]) -> Source:
    """The source, with a file of the records that the library lacked, if it takes the place of some others.

    The same file or release, read again, keeps what was new in it.
    """
    for earlier in predecessors:
        if earlier.fingerprint == source.fingerprint or (source.release and earlier.release == source.release):
            return replace(source, arrivals=earlier.arrivals)
    known = SourceStores(folder, before.sound_sources)
    if not predecessors or any(earlier.store not in known.by_name for earlier in predecessors):
        return source
    hashes = SourceStores(folder, [source]).lacking_in(known)
    if not len(hashes):
        return source
    name = job.new_file("sources", "arrivals")
    with ArrayWriter(folder / name) as writer:
        writer.add("hashes", hashes)
        writer.finish({})
    return replace(source, arrivals=name)


def read(folder: Folder, manifest: Manifest) -> dict[str, Array]:
    """The hashes in each source's file of arrivals, by that file's name. A damaged file counts as empty."""
    batches = {}
    for source in manifest.sound_sources:
        if source.arrivals:
            with suppress(DamagedError, FileNotFoundError):
                file = ArrayFile(folder / source.arrivals)
                file.verify()
                batches[source.arrivals] = file["hashes"]
    return batches
