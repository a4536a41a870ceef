"""A library as it was at one moment. It stays whole and usable while other processes change the folder."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from offprint.core import limits
from offprint.core.errors import DamagedError
from offprint.core.index.index import Index
from offprint.core.index.people import Persons
from offprint.core.index.segment import Segment
from offprint.core.library.folder import INDEX_VERSION, Folder, Manifest
from offprint.core.library.user import corrections
from offprint.core.rdf.converted import convert
from offprint.core.rdf.terms import Triple
from offprint.core.records.model import Claim
from offprint.core.search.engine import Engine
from offprint.core.storage.arrays import ArrayFile
from offprint.core.storage.store import Store
from offprint.core.storage.tables import hash_of

_ALWAYS_VERIFIED = 128 * limits.MEGABYTE  # Reading this much takes some 20 ms.


class NeedsRebuild(DamagedError):
    """The index is missing, stale or damaged; `changes.rebuild` mends that."""


@dataclass(frozen=True)
class Statement:
    """What one file says of one resource."""

    file: str
    claim: Claim
    triples: list[Triple]
    converted: bool  # Whether the triples were made from the claim, because the file is not RDF.


def verify(file: ArrayFile, thorough: bool = False) -> None:
    if thorough or file.size <= _ALWAYS_VERIFIED:
        file.verify()


def overlay_inputs(manifest: Manifest, own: corrections.Corrections) -> tuple[str, ...]:
    return *(source.store for source in manifest.sources), manifest.base.segment if manifest.base else "", own.digest


class Snapshot:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        manifest = self.manifest = folder.manifest()
        own = corrections.load(folder)
        self.corrections = own.records
        parts = [part for part in (manifest.base, manifest.overlay) if part]
        overlay = manifest.overlay
        if (
            not overlay
            or overlay.inputs != overlay_inputs(manifest, own)
            or any(p.version != INDEX_VERSION for p in parts)
        ):
            raise NeedsRebuild("The index is out of date.")
        try:
            segments = [Segment(folder / part.segment) for part in parts]
            joins = [ArrayFile(folder / part.joins) for part in parts]
            for file in (
                *joins,
                *(segment.file for segment in segments),
                *(segment.stores[0].file for segment in segments),
            ):
                verify(file)
            self._stores = [Store(folder / source.store) for source in manifest.sources]
        except (DamagedError, FileNotFoundError) as error:
            raise NeedsRebuild(f"The index cannot be read: {error}") from error
        self.index = Index(segments, joins[-1], joins[0] if manifest.base else None)
        self.persons = Persons(self.index)
        engine = Engine(self.index, self.persons, {source.name: source.store for source in manifest.sources})
        self.search, self.why_nothing = engine.search, engine.why_nothing

    def _items(self, key: str | int) -> Iterator[tuple[Store, int, str]]:
        """Where the sources hold something under a key, or under its hash, and the file that it came from."""
        code = hash_of(key) if isinstance(key, str) else key
        for store in self._stores:
            files = store.file.facts["files"]
            for item in store.keys.find_hash(code).tolist():
                yield store, item, files[bisect_right(files, item, key=lambda entry: entry[0]) - 1][1]

    def claims(self, key: str | int) -> list[tuple[str, Claim]]:
        """Each file that says something under this key, and what."""
        return [(file, store.claim(item)) for store, item, file in self._items(key)]

    def statements(self, key: str | int) -> list[Statement]:
        found = []
        for store, item, file in self._items(key):
            claim, read = store.claim(item), store.triples(item)
            found.append(Statement(file, claim, list(dict.fromkeys(read or convert(claim))), not read))
        return found
