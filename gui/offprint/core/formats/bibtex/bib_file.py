"""Read a user's .bib file as text, and write it back with its encoding and byte order mark. Nothing else writes one."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from xopen import xopen

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.text.decoding import decode
from offprint.core.system.confinement import refuse_if_outside
from offprint.core.system.files import replacing
from offprint.core.system.user_folders import cache_folder


@contextmanager
def _taking_turns() -> Iterator[None]:
    """Keep the user's other Offprint processes from saving a .bib file meanwhile, if the cache can hold a lock."""
    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(FileLock(cache_folder() / "bib.lock"))
        yield


class Splice(NamedTuple):
    """Text that takes the place of a stretch of the file."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class BibFile:
    """A .bib file as it was when it was read."""

    path: Path
    text: str = ""
    encoding: str = "utf-8"
    mark: bytes | None = b""  # The byte order mark; None if the bytes cannot be restored from the text.

    @classmethod
    def read(cls, path: Path) -> "BibFile":
        refuse_if_outside(path)
        with xopen(path, "rb", threads=0) as file:
            data = file.read(limits.WHOLE_FILE_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise OffprintError(f"{path}: a bibliography may hold at most {limits.WHOLE_FILE_BYTES >> 20} MB")
        decoded = decode(data)
        text, encoding = decoded.text, decoded.encoding
        body = text.encode(encoding, "replace")
        return cls(path, text, encoding, data[: len(data) - len(body)] if data.endswith(body) else None)

    @classmethod
    def read_if_present(cls, path: Path) -> "BibFile":
        """An empty file if there is none at `path` yet."""
        refuse_if_outside(path)
        if path.exists() and not path.is_file():
            raise OffprintError(f"{path} is not a file")
        return cls.read(path) if path.exists() else cls(path)

    @property
    def line_end(self) -> str:
        if "\r\n" in self.text:
            return "\r\n"
        return "\r" if "\r" in self.text else "\n"

    def spliced(self, splices: Iterable[Splice]) -> str:
        """The text with these stretches replaced, and all else as it is."""
        pieces = []
        position = 0
        for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
            pieces += [self.text[position : splice.start], splice.text]
            position = splice.end
        return "".join(pieces) + self.text[position:]

    def encode(self, text: str) -> bytes:
        """`text` as this file would hold it. Raises OffprintError if any letter would be lost."""
        if self.mark is None:
            raise OffprintError(f"{self.path} mixes encodings, so it cannot be copied exactly. Save it as UTF-8.")
        body = text.encode(self.encoding, "replace")
        if body.decode(self.encoding) != text:
            raise OffprintError(
                f"{self.path} is in {self.encoding.upper()}, which lacks some letters. Save it as UTF-8."
            )
        return self.mark + body

    def save(self, text: str) -> None:
        """Put `text` in place of the file, unless someone has changed that since it was read."""
        data = self.encode(text)
        with _taking_turns(), replacing(self.path, last_check=self._refuse_if_changed) as stream:
            stream.write(data)

    def save_copy(self, data: bytes, path: Path) -> None:
        """Write what `encode` gave to another file. Refuses a path that leads to this one."""
        if path.exists() and self.path.exists() and path.samefile(self.path):
            raise OffprintError(
                f"{path} is the original, which is never changed. Choose another name for the fixed copy."
            )
        with replacing(path) as stream:
            stream.write(data)

    def _refuse_if_changed(self) -> None:
        if self.read_if_present(self.path) != self:
            raise OffprintError(f"{self.path} changed just now, so it was not updated. Try again.")
