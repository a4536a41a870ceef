"""Back and Forward."""

from typing import Generic, TypeVar

T = TypeVar("T")
_LONGEST = 200


class History(Generic[T]):
    """The present place, with those before and after it, as in a browser."""

    def __init__(self, first: T) -> None:
        self.now = first
        self._before: list[T] = []
        self._after: list[T] = []

    def go(self, place: T) -> None:
        """Move to a new place, and forget those ahead."""
        if place != self.now:
            self._before = [*self._before[-_LONGEST:], self.now]
            self._after = []
            self.now = place

    def can_step(self, steps: int) -> bool:
        """Whether there is a place to go back to, for -1, or forward to, for 1."""
        return bool(self._before if steps < 0 else self._after)

    def step(self, steps: int) -> None:
        """Go back with -1, or forward with 1."""
        if self.can_step(steps):
            taken, left = (self._before, self._after) if steps < 0 else (self._after, self._before)
            left.append(self.now)
            self.now = taken.pop()
