"""Where a key leads that no longer has a row: its entry was edited, or became one row with a dblp record.

Lists, notes and corrections keep the keys that they were made with, and are read through this table.
"""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct, json
from xxhash import xxh3_64_hexdigest

from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT
from offprint.core.records.model import Publication

FILE = "user/moves.json"

Value = TypeVar("Value")


class Moves(Struct, frozen=True):
    """The keys that lead to another, and the entries that may yet come back under a new one."""

    format: int = FORMAT
    moved: dict[str, str] = {}  # A key may lead to one that has moved too.
    departed: tuple[Publication, ...] = ()  # Listed, annotated or corrected entries whose source is away.

    @property
    def digest(self) -> str:
        """Changes whenever a key leads elsewhere, which tells that the overlay is stale."""
        return xxh3_64_hexdigest(json.encode(self.moved, order="sorted"))

    def trail(self, key: str) -> list[str]:
        """The key, and each one that it leads to in turn."""
        trail = [key]
        while (following := self.moved.get(trail[-1])) and following not in trail:
            trail.append(following)
        return trail

    def current(self, key: str) -> str:
        """The key of the row that `key` stands for now."""
        return self.trail(key)[-1] if key in self.moved else key

    def carried(self, by_key: Mapping[str, Value]) -> dict[str, Value]:
        """The mapping, with each value also under the key that its row has now, unless that has a value already."""
        return {self.current(key): value for key, value in by_key.items()} | dict(by_key)


def load(folder: Folder) -> Moves:
    return read_versioned(folder / FILE, Moves)
