"""The unpacked contents of a file, whole if it is small and as a stream if not."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from offprint.core import limits
from offprint.core.errors import Interrupted, OffprintError
from offprint.core.formats.text.decoding import declared_encoding, decode, plain_lines

SMALL_BYTES = 16 * limits.MEGABYTE
CHUNK_BYTES = limits.MEGABYTE
_HEAD_BYTES = limits.MEGABYTE
_STEP = 1 << 16  # A read that hits the cut in a packed file loses what it had gathered, so reads are short.


class Contents:
    """An open file or pipe, unpacked. Reading stops quietly at damage in the packing, and `damage` then says so."""

    def __init__(self, file: IO[bytes], unpacked: IO[bytes], size: int) -> None:
        self._file = file
        self._unpacked = unpacked
        self.size = size  # As it is on disk; 0 for a pipe.
        self.damage = ""
        self.encoding_remark = ""  # What the whole text was read as, if that was not UTF-8.
        first = self._unpack(SMALL_BYTES)
        self.is_small = len(first) < SMALL_BYTES
        self.expected_bytes = len(first) * self.size // max(file.tell(), 1) if size else len(first)
        self.xml_encoding = declared_encoding(first)
        if self.is_small:
            self._text = self._decode_whole(first)
        else:
            whole_lines = first[: first.rfind(b"\n", 0, _HEAD_BYTES) + 1 or _HEAD_BYTES]
            self._text = plain_lines(decode(whole_lines, self.xml_encoding).text)
        if self.is_small and not self.xml_encoding:
            first = self._text.encode(errors="replace")  # Chunks are cut at ASCII bytes, which UTF-16 lacks.
        self._ahead = io.BytesIO(first)

    @property
    def head(self) -> str:
        """The start of the text, which is enough to tell its format."""
        return self._text[:_HEAD_BYTES]

    @property
    def bytes_read(self) -> int:
        """How far reading has come in the file as it is on disk; 0 for a pipe."""
        if not self.size:
            return 0
        if self.is_small:
            return self.size * self._ahead.tell() // max(len(self._text), 1)
        return self._file.tell()

    def read(self, size: int) -> bytes:
        return self._ahead.read(size) or self._unpack(size)

    def text(self) -> str:
        """The whole text, for a format that cannot be streamed."""
        return self._text if self.is_small else self._decode_whole(self._whole())

    def xml(self) -> bytes:
        """The whole file for an XML parser: in `xml_encoding`, or else in UTF-8."""
        return self._whole() if self.xml_encoding else self.text().encode(errors="replace")

    def chunks(self, cut: Callable[[bytes], int], scale: int = 1) -> Iterator[bytes]:
        """Pieces of about `scale` times `CHUNK_BYTES`. Each ends where `cut` says, which answers 0 for nowhere."""
        rest = b""
        while piece := self.read(scale * CHUNK_BYTES):
            data = rest + piece
            if end := cut(data):
                yield data[:end]
            rest = data[end:]
            if len(rest) > limits.RECORD_BYTES:
                raise too_long()
        if rest:
            yield rest

    def _decode_whole(self, data: bytes) -> str:
        decoded = decode(data, self.xml_encoding)
        self.encoding_remark = decoded.remark
        return plain_lines(decoded.text)

    def _whole(self) -> bytes:
        data = self._ahead.getvalue() + self._unpack(limits.WHOLE_FILE_BYTES - SMALL_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise OffprintError(f"a file of this format may hold at most {limits.WHOLE_FILE_BYTES >> 20} MB; split it")
        return data

    def _unpack(self, size: int) -> bytes:
        pieces = []
        try:
            while size > 0 and not self.damage:
                piece = self._unpacked.read1(min(size, _STEP))  # type: ignore[attr-defined]
                if not piece:
                    break
                pieces.append(piece)
                size -= len(piece)
        except Interrupted:
            raise
        except Exception as error:  # Each of the four unpackers has error classes of its own.
            self.damage = f"the packed file is cut short or damaged ({error})"
        return b"".join(pieces)


def too_long() -> OffprintError:
    return OffprintError(f"a record or line is longer than {limits.RECORD_BYTES >> 20} MB, so reading stopped there")


@contextmanager
def unpacking(stream: IO[bytes], size: int) -> Iterator[Contents]:
    """The contents of a stream of `size` bytes. It must have no name, so that xopen goes by what it holds."""
    with xopen(stream, "rb", threads=0) as unpacked:
        yield Contents(stream, unpacked, size)


@contextmanager
def opened(path: Path) -> Iterator[Contents]:
    with (
        path.open("rb") as named,
        open(named.fileno(), "rb", closefd=False) as file,
        unpacking(file, os.fstat(file.fileno()).st_size if file.seekable() else 0) as contents,
    ):
        yield contents
