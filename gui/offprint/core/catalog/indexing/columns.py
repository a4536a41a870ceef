"""Columns that wait on disk while a segment is built, since together they would not fit in memory."""

from pathlib import Path

import numpy as np

from offprint.core.catalog.storage.arrays import Array

_SMALL_BYTES = 1 << 16


class Columns:
    """Named arrays, each written in pieces. A small one stays in memory, and a large one goes to a file in a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._small: dict[str, bytes] = {}
        self._types: dict[str, np.dtype[np.generic]] = {}

    def _path(self, name: str) -> Path:
        return self._folder / name.encode().hex()  # Windows allows no file the name of the column `sign *`.

    def append(self, name: str, values: Array) -> None:
        is_small = name in self._small or name not in self._types
        self._types[name] = values.dtype
        data = self._small.pop(name, b"") + values.tobytes()
        if is_small and len(data) <= _SMALL_BYTES:
            self._small[name] = data
        else:
            with self._path(name).open("ab") as file:
                file.write(data)

    def mapped(self, name: str) -> Array:
        """A column that stays on disk. Let go of it before `drop`: Windows deletes no file that is mapped."""
        if name in self._small or name not in self._types:
            return np.frombuffer(self._small.get(name, b""), self._types.get(name, np.uint64))
        return np.asarray(np.memmap(self._path(name), self._types[name], "r"))

    def drop(self, name: str) -> None:
        if self._small.pop(name, None) is None:
            self._path(name).unlink(missing_ok=True)

    def take(self, name: str, order: Array | None = None) -> Array:
        """A column in memory, whole or at the places in `order`. It is then no longer on disk."""
        values = self.mapped(name).copy() if order is None else self.mapped(name)[order]
        self.drop(name)
        return values
