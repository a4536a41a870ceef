"""A user's .bib file as text that can be written back byte for byte."""

from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.readers.decoding import decode


@dataclass(frozen=True)
class BibFile:
    path: Path
    text: str = ""
    encoding: str = "utf-8"
    mark: bytes | None = b""  # The byte order mark; None if the bytes cannot be restored from the text.

    @classmethod
    def read(cls, path: Path) -> "BibFile":
        with xopen(path, "rb", threads=0) as file:
            data = file.read(limits.WHOLE_FILE_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise OffprintError(f"{path}: a bibliography may hold at most {limits.WHOLE_FILE_BYTES >> 20} MB")
        decoded = decode(data)
        text, encoding = decoded.text, decoded.encoding
        body = text.encode(encoding, "replace")
        return cls(path, text, encoding, data[: len(data) - len(body)] if data.endswith(body) else None)

    @property
    def line_end(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\r" if "\r" in self.text else "\n"

    def encode(self, text: str) -> bytes:
        if self.mark is None:
            raise OffprintError(f"{self.path} mixes encodings, so it cannot be copied exactly. Save it as UTF-8.")
        return self.mark + text.encode(self.encoding, "replace")
