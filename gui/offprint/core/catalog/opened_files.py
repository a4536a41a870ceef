"""Open a library's stores and segments. Each is checked once, and shared for as long as it is in use."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from msgspec.structs import replace

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.index.importance import CountStore, Importance
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.manifest import Part, Source
from offprint.core.catalog.storage.arrays import ArrayFile
from offprint.core.catalog.storage.store import Store
from offprint.core.errors import DamagedError
from offprint.core.system.watching import stamp_of

Opened = TypeVar("Opened", Store, Segment, ArrayFile)

_in_use: WeakValueDictionary[object, Any] = WeakValueDictionary()


def opened(kind: type[Opened], path: Path) -> Opened:
    """A store, a segment or another file of arrays. Raises DamagedError or FileNotFoundError if it cannot be read."""
    version = path, stamp_of(path)
    found: Opened | None = _in_use.get(version)
    if found is None:
        found = kind(path)
        found.verify(thorough=False)
        _in_use[version] = found
    return found


def checked(folder: Folder, source: Source, thorough: bool = False) -> Source:
    """The source, marked as damaged or not. Damage that was found once is only ruled out by reading the whole store."""
    try:
        store = opened(Store, folder / source.store)
        if thorough or source.damaged:
            store.verify(thorough=True)
    except (DamagedError, FileNotFoundError):
        return replace(source, damaged=True)
    return replace(source, damaged=False)


def open_index(folder: Folder, parts: Sequence[Part], current_key: Callable[[str], str] = str) -> Index:
    """The index that these parts make up. Raises as `opened` does."""
    joins = [opened(ArrayFile, folder / part.joins) for part in parts]
    importance = []
    for part, its_joins in zip(parts, joins, strict=True):
        stores = [CountStore(opened(Store, folder / name)) for name in part.counted_from]
        importance.append(
            Importance(its_joins, opened(ArrayFile, folder / part.counts) if part.counts else None, stores)
        )
    return Index([opened(Segment, folder / part.segment) for part in parts], joins, importance, current_key)
