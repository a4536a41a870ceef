"""Columns that wait on disk while a segment is built, since together they would not fit in memory."""

from pathlib import Path

import numpy as np

from offprint.core.catalog.storage.arrays import Array

_PENDING_BYTES = 1 << 20


class Columns:
    """Named arrays, each written in pieces. A small one stays in memory, and a large one goes to a file in a folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pending: dict[str, bytearray] = {}  # What is not in the column's file yet.
        self._on_disk: set[str] = set()
        self._types: dict[str, np.dtype[np.generic]] = {}

    def _path(self, name: str) -> Path:
        return self._folder / name.encode().hex()  # Windows allows no file the name of the column `sign *`.

    def append(self, name: str, values: Array) -> None:
        self._types[name] = values.dtype
        pending = self._pending.setdefault(name, bytearray())
        pending += values.view(np.uint8).data
        if len(pending) > _PENDING_BYTES:
            self._flush(name)

    def _flush(self, name: str) -> None:
        with self._path(name).open("ab") as file:
            file.write(self._pending.pop(name))
        self._on_disk.add(name)

    def mapped(self, name: str) -> Array:
        """A column that stays on disk. Let go of it before `drop`: Windows deletes no file that is mapped."""
        if name not in self._on_disk:
            return np.frombuffer(self._pending.get(name, b""), self._types.get(name, np.uint64))
        if name in self._pending:
            self._flush(name)
        return np.asarray(np.memmap(self._path(name), self._types[name], "r"))

    def drop(self, name: str) -> None:
        self._pending.pop(name, None)
        if name in self._on_disk:
            self._on_disk.remove(name)
            self._path(name).unlink()

    def take(self, name: str, order: Array | None = None) -> Array:
        """A column in memory, whole or at the places in `order`. It is then no longer on disk."""
        values = self.mapped(name).copy() if order is None else self.mapped(name)[order]
        self.drop(name)
        return values
