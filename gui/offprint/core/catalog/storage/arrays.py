"""A file of named arrays that is written once and then mapped into memory.

Layout: the data, each array aligned to 64 bytes; a JSON footer; the footer's length and checksum; a signature.
"""

import json
import mmap
import os
import struct
import threading
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from offprint.core.errors import DamagedError

Array = NDArray[Any]
Bitmap = NDArray[np.uint64]  # A set of one segment's rows, one bit a row.
Marks = NDArray[np.bool_]  # A yes or no for each item of some other array.
RowIds = NDArray[np.uint32 | np.signedinteger[Any]]  # Numbers of rows, in a segment or in the whole index.
PersonIds = NDArray[np.uint32 | np.signedinteger[Any]]  # Numbers of people, likewise.

_SIGNATURE = b"OFFPRINT"
_TRAILER = struct.Struct("<QQ8s")
_READ_WHOLE = 1 << 18  # A mapping holds a file descriptor, and a library may have hundreds of small files.
_ALWAYS_VERIFIED = 128 << 20  # Reading this much takes some 20 ms.


class ArrayWriter:
    """Writes a file of named arrays. A file that is not finished is never valid. Threads may `add` at once."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("x+b")
        self._checksum = xxh3_64()
        self._size = 0
        self._adding = threading.Lock()
        self._arrays: dict[str, tuple[str, int, int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def append(self, data: bytes | memoryview) -> int:
        """Write unnamed bytes, and return where they start."""
        offset = self._size
        self._size += self._file.write(data)
        self._checksum.update(data)
        return offset

    def read(self, offset: int, length: int) -> bytes:
        self._file.seek(offset)
        data = self._file.read(length)
        self._file.seek(self._size)
        return data

    def add(self, name: str, array: Array) -> None:
        flat = np.ascontiguousarray(array).reshape(-1)
        with self._adding:
            self.append(bytes(-self._size % 64))
            self._arrays[name] = (flat.dtype.str, self.append(flat.view(np.uint8).data), len(flat))

    def finish(self, facts: dict[str, Any]) -> None:
        footer = json.dumps({"arrays": self._arrays, "facts": facts, "checksum": self._checksum.intdigest()}).encode()
        self._file.write(footer + _TRAILER.pack(len(footer), xxh3_64_intdigest(footer), _SIGNATURE))
        self._file.flush()
        os.fsync(self._file.fileno())


class ArrayFile:
    """A finished file of arrays, read by name, and the `facts` that were written with them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            small = os.fstat(file.fileno()).st_size <= _READ_WHOLE
            self._data = memoryview(file.read() if small else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        self.size = len(self._data)
        length, checksum, signature = _TRAILER.unpack(bytes(self._data[-_TRAILER.size :]).rjust(_TRAILER.size))
        self._end = self.size - _TRAILER.size - length
        footer = self._data[max(self._end, 0) : -_TRAILER.size]
        if signature != _SIGNATURE or xxh3_64_intdigest(footer) != checksum:
            raise DamagedError(f"{path} is damaged")
        self._footer = json.loads(bytes(footer))
        self.facts: dict[str, Any] = self._footer["facts"]

    def __getitem__(self, name: str) -> Array:
        dtype, offset, count = self._footer["arrays"][name]
        return np.frombuffer(self._data, dtype, count, offset)

    def read(self, offset: int, length: int) -> memoryview:
        return self._data[offset : offset + length]

    def verify(self, thorough: bool = True) -> None:
        """Read the whole file against its checksum; a large one only if `thorough`."""
        if self.size > _ALWAYS_VERIFIED and not thorough:
            return
        if xxh3_64_intdigest(self._data[: self._end]) != self._footer["checksum"]:
            raise DamagedError(f"{self.path} is damaged")
