"""The unpacked contents of a file, whole if it is small and as a stream if not."""

import io
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from bs4 import UnicodeDammit
from xopen import xopen

from offprint.core import limits
from offprint.core.errors import OffprintError

SMALL_BYTES = 16 * limits.MEGABYTE
CHUNK_BYTES = limits.MEGABYTE
_STEP = 1 << 16  # A read that hits the cut in a packed file loses what it had gathered, so reads are short.

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns, naming no file, of each that is not text.


def decode(data: bytes) -> UnicodeDammit:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])


def text_of(data: bytes) -> str:
    """The text, with every line ending in a line feed."""
    text = decode(data).unicode_markup or ""
    return re.sub(r"(?<!\r)\r++\n", "\n", text).replace("\r", "\n") if "\r" in text else text


class Contents:
    """Reading stops quietly at damage in the packing, and `damage` then says so."""

    def __init__(self, file: IO[bytes], unpacked: IO[bytes]) -> None:
        self._file = file
        self._unpacked = unpacked
        self._size = os.fstat(file.fileno()).st_size
        self.damage = ""
        first = self._unpack(SMALL_BYTES)
        self.is_small = len(first) < SMALL_BYTES
        self.expected_bytes = len(first) * self._size // max(file.tell(), 1)
        self._text = text_of(first if self.is_small else first[: first.rfind(b"\n", 0, 1 << 20) + 1 or 1 << 20])
        self._ahead = io.BytesIO(self._text.encode(errors="replace") if self.is_small else first)

    @property
    def head(self) -> str:
        return self._text[: 1 << 20]

    @property
    def bytes_read(self) -> int:
        """Of the file as it is on disk."""
        return self._size * self._ahead.tell() // max(len(self._text), 1) if self.is_small else self._file.tell()

    def _unpack(self, size: int) -> bytes:
        pieces = []
        try:
            while size > 0 and not self.damage and (piece := self._unpacked.read1(min(size, _STEP))):  # type: ignore[attr-defined]
                pieces.append(piece)
                size -= len(piece)
        except Exception as error:  # Each of the four unpackers has error classes of its own.
            self.damage = f"the packed file is cut short or damaged ({error})"
        return b"".join(pieces)

    def read(self, size: int) -> bytes:
        return self._ahead.read(size) or self._unpack(size)

    def text(self) -> str:
        """All of it, for a format that cannot be streamed."""
        if self.is_small:
            return self._text
        data = self._ahead.getvalue() + self._unpack(limits.WHOLE_FILE_BYTES - SMALL_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise OffprintError(f"a file of this format may hold at most {limits.WHOLE_FILE_BYTES >> 20} MB; split it")
        return text_of(data)

    def chunks(self, cut: Callable[[bytes], int]) -> Iterator[bytes]:
        """Pieces that each end where `cut` says; it answers 0 if there is no such place."""
        rest = b""
        while piece := self.read(CHUNK_BYTES):
            data = rest + piece
            if end := cut(data):
                yield data[:end]
            rest = data[end:]
            if len(rest) > limits.RECORD_BYTES:
                raise too_long()
        if rest:
            yield rest


def too_long() -> OffprintError:
    return OffprintError(f"a record or line is longer than {limits.RECORD_BYTES >> 20} MB, so reading stopped there")


@contextmanager
def opened(path: Path) -> Iterator[Contents]:
    # Given a stream with no name, xopen goes by the content.
    with (
        path.open("rb") as named,
        open(named.fileno(), "rb", closefd=False) as file,
        xopen(file, "rb", threads=0) as unpacked,
    ):
        yield Contents(file, unpacked)
