"""Where a key leads that no longer has a row of its own.

dblp may rename a record, and the user may edit an entry or have it linked to dblp's record. Lists, notes and
corrections keep the keys that they were made with, and are read through this table.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeVar

from offprint.core.records.model import LOCAL

Value = TypeVar("Value")


@dataclass(frozen=True)
class Moves:
    """The keys that lead to another. A key may lead to one that has moved too."""

    moved: dict[str, str] = field(default_factory=dict)

    def trail(self, key: str) -> list[str]:
        """The key, and each one that it leads to in turn."""
        trail = [key]
        while (following := self.moved.get(trail[-1])) and following not in trail:
            trail.append(following)
        return trail

    def current(self, key: str) -> str:
        """The key of the row that `key` stands for now."""
        return self.trail(key)[-1] if key in self.moved else key

    def current_in_dblp(self, key: str) -> str:
        """Like `current`, but a key of dblp's never stands for one of the user's entries."""
        current = self.current(key)
        return key if current.startswith(LOCAL) and not key.startswith(LOCAL) else current

    def after(self, present: Container[str], followed: Mapping[str, str]) -> dict[str, str]:
        """Where the keys that no source holds lead after a change. `followed` leads from those that have just gone.

        If a key is present and the one that it led to is not, the way is turned round: so a star on a linked row goes
        to the entry when dblp is removed.
        """
        moved = {key: target for key, target in self.moved.items() if key not in present}
        for key in sorted(self.moved):
            if key in present or key in followed:
                for target in takewhile(lambda target: target not in present, self.trail(key)[1:]):
                    moved[target] = followed.get(key, key)
        return moved | dict(followed)

    def carried(self, by_key: Mapping[str, Value]) -> dict[str, Value]:
        """The mapping, with each value also under the key that its row has now, unless that has a value already."""
        return {self.current(key): value for key, value in by_key.items()} | dict(by_key)
