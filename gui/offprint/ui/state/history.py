"""Back and Forward."""

from typing import Generic, TypeVar

T = TypeVar("T")
_LONGEST = 200


class History(Generic[T]):
    def __init__(self, first: T) -> None:
        self.now = first
        self._before: list[T] = []
        self._after: list[T] = []

    def go(self, place: T) -> None:
        if place != self.now:
            self._before, self.now, self._after = [*self._before[-_LONGEST:], self.now], place, []

    def can_step(self, steps: int) -> bool:
        """`steps` is -1 or 1."""
        return bool(self._before if steps < 0 else self._after)

    def step(self, steps: int) -> None:
        if self.can_step(steps):
            taken, left = (self._before, self._after) if steps < 0 else (self._after, self._before)
            left.append(self.now)
            self.now = taken.pop()
