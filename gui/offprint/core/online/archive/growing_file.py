"""A file that one thread writes from its start to its end, while another reads it."""

import threading
from pathlib import Path

from offprint.core.system.files import retry_if_locked


class GrowingFile:
    """It is open only during each call, under a lock, so that it can be moved and deleted on any system."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fresh_starts = 0  # How often what could be read was thrown away.
        self._readable = 0  # What an earlier run left counts once the writer goes on from it.
        self._changed = threading.Condition()

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def write(self, piece: bytes, offset: int) -> None:
        """Append a piece, or at offset 0, begin anew with it."""
        with self._changed:
            if not offset:
                self.discard()
            with self.path.open("ab") as file:
                file.write(piece)
            self._readable = offset + len(piece)
            self._changed.notify_all()

    def discard(self) -> None:
        with self._changed:
            self.fresh_starts += self._readable > 0
            self._readable = 0
            retry_if_locked(lambda: self.path.unlink(missing_ok=True))

    def move_to(self, path: Path) -> None:
        """Give the file, which is whole, its lasting name."""
        with self._changed:
            retry_if_locked(lambda: self.path.replace(path))
            self.continue_at(path)

    def continue_at(self, path: Path) -> None:
        """From now on, stand for this whole file."""
        with self._changed:
            self.path = path
            self._readable = self.size
            self._changed.notify_all()

    def read(self, offset: int, most: int, patience: float) -> bytes:
        """Some bytes from `offset` on; none if they do not come within `patience` seconds."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._readable > offset, patience):
                return b""
            with self.path.open("rb") as file:
                file.seek(offset)
                return file.read(most)
