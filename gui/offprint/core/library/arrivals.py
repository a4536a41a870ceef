"""Note which records a source brings when it replaces another, and read that back.

Both stores hold their keys' hashes in order, so no record is read.
"""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from offprint.core.errors import DamagedError
from offprint.core.library.folder import Folder, Job
from offprint.core.library.manifest import Manifest, Source
from offprint.core.storage.arrays import Array, ArrayFile, ArrayWriter
from offprint.core.storage.store import Kind, Store


def with_arrivals(folder: Folder, job: Job, source: Source, before: Manifest, replaced: Collection[str]) -> Source:
    """The source, with a file of the records that the library lacked if it replaces its own copy or one of `replaced`.

    The same file or release, read again, keeps what was new in it.
    """
    predecessors = [earlier for earlier in before.sources if earlier.name == source.name or earlier.name in replaced]
    for earlier in predecessors:
        if earlier.fingerprint == source.fingerprint or (source.release and earlier.release == source.release):
            return replace(source, arrivals=earlier.arrivals)
    if not predecessors or any(earlier.damaged for earlier in predecessors):
        return source
    try:
        hashes = _records_lacking(
            Store(folder / source.store), [Store(folder / known.store) for known in before.sound_sources]
        )
    except (DamagedError, FileNotFoundError):  # Without the earlier store, nothing can be told.
        return source
    if not len(hashes):
        return source
    name = job.new_file("sources", "arrivals")
    with ArrayWriter(folder / name) as writer:
        writer.add("hashes", hashes)
        writer.finish({})
    return replace(source, arrivals=name)


def _records_lacking(store: Store, others: list[Store]) -> Array:
    """The sorted hashes of the store's records that none of the others speaks of."""
    hashes, items = store.keys.hashes, store.keys.ids
    for other in sorted(others, key=lambda other: -len(other.kinds)):  # The largest leaves few to look up.
        known = other.keys.hashes
        if len(known):
            lacking = known.take(known.searchsorted(hashes), mode="clip") != hashes
            hashes, items = hashes[lacking], items[lacking]
    return np.asarray(hashes[store.kinds[items] == Kind.RECORD])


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
