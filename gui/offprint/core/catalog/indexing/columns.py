"""Columns that wait on disk while a segment is built, since together they would not fit in memory."""

from pathlib import Path

import numpy as np

from offprint.core.catalog.storage.arrays import Array


class Columns:
    """Named arrays in a folder, each written in pieces."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._types: dict[str, np.dtype[np.generic]] = {}

    def _path(self, name: str) -> Path:
        return self._folder / name.encode().hex()  # Windows allows no file the name of the column `sign *`.

    def append(self, name: str, values: Array) -> None:
        self._types[name] = values.dtype
        with self._path(name).open("ab") as file:
            file.write(values.tobytes())

    def mapped(self, name: str) -> Array:
        """A column that stays on disk. Let go of it before `drop`: Windows deletes no file that is mapped."""
        if name not in self._types or not self._path(name).stat().st_size:
            return np.zeros(0, self._types.get(name, np.uint64))
        return np.asarray(np.memmap(self._path(name), self._types[name], "r"))

    def drop(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def take(self, name: str, order: Array | None = None) -> Array:
        """A column in memory, whole or at the places in `order`. It is then no longer on disk."""
        values = self.mapped(name).copy() if order is None else self.mapped(name)[order]
        self.drop(name)
        return values
