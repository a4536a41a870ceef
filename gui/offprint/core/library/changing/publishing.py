"""Bring the index in line with a change, and publish both by replacing the manifest."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from msgspec.structs import replace

from offprint.core.catalog.counted_parts import with_counts, without_stale_counts
from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.importing.base_segment import build_base
from offprint.core.catalog.manifest import INDEX_VERSION, Manifest, Part, Source
from offprint.core.catalog.opened_files import checked, open_index
from offprint.core.catalog.overlays import Stack
from offprint.core.catalog.source_stores import SourceStores
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.tables import distinct, hashes_of, is_among, sorted_hashes
from offprint.core.errors import DamagedError
from offprint.core.formats.batch import Problem
from offprint.core.library.changing.key_changes import SourceChange, carried_over
from offprint.core.library.changing.misfiled_entries import part_misfiled
from offprint.core.progress import Report, ignore
from offprint.core.records.model import LOCAL
from offprint.core.user.database import Edit
from offprint.core.user.work import UserWork


@dataclass(frozen=True)
class Change:
    """What to change in the library as it is at the moment of publishing."""

    added: Sequence[Source] = ()
    removed: Collection[str] = ()  # Names of sources.
    edit: Edit = lambda work: work  # It may be called several times.

    def sources_after(self, manifest: Manifest) -> tuple[Source, ...]:
        by_name = {source.name: source for source in manifest.sources if source.name not in self.removed}
        for source in self.added:
            by_name[source.name] = source
        return tuple(by_name[name] for name in sorted(by_name))


def _are_usable(folder: Folder, parts: Sequence[Part], thorough: bool) -> bool:
    """Whether these parts of an index were built by this version, and are undamaged."""
    if not parts or any(part.version != INDEX_VERSION for part in parts):
        return False
    try:
        index = open_index(folder, parts)
        for segment in index.segments if thorough else ():
            segment.verify(thorough=True)
    except (DamagedError, FileNotFoundError):
        return False
    return True


def publish(folder: Folder, job: Job, change: Change, report: Report, thorough: bool = False) -> list[Problem]:
    """Make the change, and rebuild whatever part of the index cannot be used. Returns warnings on the sources.

    Building the base may take minutes, so it is done without the lock, and again if its sources changed meanwhile.
    """
    built = None
    while True:
        with folder.locked():
            before = folder.manifest()
            sources = tuple(checked(folder, source, thorough) for source in change.sources_after(before))
            before = without_stale_counts(folder, before, Manifest(sources=sources), thorough)
            large = [source for source in sources if source.large and not source.damaged]
            stores = tuple(source.store for source in large)
            fitting = [part for part in (built, before.base) if part and part.inputs == stores]
            base = next((part for part in fitting if _are_usable(folder, [part], thorough)), None)
            if base or not large:
                after = Manifest(sources=sources, base=base)
                return _Publishing(folder, job, before, after, change, thorough).run(ignore if built else report)
        built = build_base(folder, job, large, report)


class _Publishing:
    """The step from one manifest to the next, whose base is ready. It is taken with the lock held."""

    def __init__(
        self, folder: Folder, job: Job, before: Manifest, after: Manifest, change: Change, thorough: bool
    ) -> None:
        self._folder = folder
        self._job = job
        self._before = before
        self._after = after
        self._change = change
        self._stored = folder.user.read()
        damaged = {source.store for source in after.sources if source.damaged}
        self._old = SourceStores(folder, [source for source in before.sound_sources if source.store not in damaged])
        self._is_indexed = (  # Whether the overlays can be built on.
            before.base == after.base
            and before.indexed == before.digest(self._stored)
            and len(self._old.by_name) == len(before.sound_sources)
            and _are_usable(folder, before.parts, thorough)
        )
        self._indexed_stores = self._old.small if self._is_indexed else set()

    def run(self, report: Report) -> list[Problem]:
        folder, before = self._folder, self._folder.manifest()
        new = SourceStores(folder, self._after.sound_sources)
        arriving = new.hashes_in(new.small - self._indexed_stores)
        parting = part_misfiled(folder, self._job, self._after.sources, arriving, self._old.by_name)
        after = replace(self._after, sources=parting.sources)

        def edit(work: UserWork) -> UserWork:
            return self._change.edit(work.with_keys_replaced(parting.new_keys) if parting.new_keys else work)

        overlays, work = self._overlays(SourceStores(folder, after.sound_sources), edit(self._stored), report)
        after = with_counts(folder, self._job, replace(after, overlays=overlays, indexed=after.digest(work)), work)
        retired = [name for name in sorted({*before.retired, *before.files} - after.files) if (folder / name).exists()]

        # If a kill comes between this and the manifest's turn, the next opening sees that the index is stale.
        def store_work() -> None:
            folder.user.change(lambda now: dataclasses.replace(edit(now), moved=work.moved, departed=work.departed))

        if work != self._stored or after != replace(before, retired=()):
            folder.write_manifest(
                replace(after, retired=tuple(retired)), self._job, store_work if work != self._stored else None
            )
        return parting.warnings

    def _overlays(self, new: SourceStores, work: UserWork, report: Report) -> tuple[tuple[Part, ...], UserWork]:
        """The overlays for the new sources, and the user's work as it fits them."""
        old, is_indexed = self._old, self._is_indexed
        stack = Stack(self._folder, self._job, self._after.base, self._before.overlays if is_indexed else (), new)
        leaving = self._indexed_stores - new.small
        changed = distinct(np.concatenate([old.hashes_in(leaving), new.hashes_in(new.small - self._indexed_stores)]))
        records = new.records(changed)
        if len(changed) or not is_indexed or work.departed != self._stored.departed:
            old_records = old.records(changed) if is_indexed else []
            change = SourceChange(old, new, old_records, records, is_indexed, is_replacement=bool(self._change.added))
            work = carried_over(work, change, stack, report)
        keys = _keys_affected(self._stored if is_indexed else UserWork(), work)
        changed = distinct(np.concatenate([changed, sorted_hashes(keys), _linked_rows(changed, work)]))
        with_people = [name for name in leaving if old.by_name[name].has_people]
        return stack.updated(changed, records, work, with_people, report), work


def _keys_affected(before: UserWork, after: UserWork) -> set[str]:
    """The keys of the rows that differ because the user's work does."""
    keys: set[str] = set()
    for entry_and_row in before.moved.items() ^ after.moved.items() if before.moved is not after.moved else ():
        if entry_and_row[0].startswith(LOCAL):
            keys.update(entry_and_row)
    pairs = (before.current_corrections, after.current_corrections), (before.dropped, after.dropped)
    for old, new in pairs:
        keys.update(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    return keys


def _linked_rows(changed: Array, work: UserWork) -> Array:
    """The hashes of the rows that these entries are part of."""
    return hashes_of(compress(work.moved.values(), is_among(hashes_of(work.moved), changed)))
