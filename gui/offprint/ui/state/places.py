"""The places that the features offer in the sidebar."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu


class Group(Enum):
    """Places are listed group by group, in this order."""

    LIBRARY = auto()
    LISTS = auto()
    SEARCHES = auto()
    MANUSCRIPTS = auto()


@dataclass(frozen=True)
class Place:
    """Somewhere to go: a search, with a name."""

    label: str
    icon: str
    text: str  # The search.
    total: int = 0
    alerts: int = 0  # How many things there want attention.
    fill_menu: Callable[[QMenu], None] | None = field(default=None, compare=False)  # For a right-click.
    colour: str = ""  # Of a list. A dot of it stands in place of the icon.
    number: int = 0  # The key that files a paper there.


class Places(QObject):
    """Each feature sets the places of its own groups."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._groups: dict[Group, list[Place]] = {group: [] for group in Group}

    @property
    def all(self) -> list[Place]:
        return [place for places in self._groups.values() for place in places]

    def set(self, group: Group, places: list[Place]) -> None:
        if places != self._groups[group]:
            self._groups[group] = places
            self.changed.emit()
