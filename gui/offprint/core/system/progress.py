"""How long work tells the user where it stands."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """Where a stage of some work stands: the fraction done, or None if unknown, and how many `unit` that is."""

    stage: str
    fraction: float | None = None
    count: int = 0
    unit: str = "records"
    notice: bool = False  # Worth telling even where no progress is shown.


Report = Callable[[Progress], object]


def ignore(_: Progress) -> None:
    """The report for work that nobody watches."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 record`, `1,200 records`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


class Narrator:
    """Turns a run of reports into lines with percentage, rate and time left."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._first = Progress("")
        self._since = clock()

    def line(self, progress: Progress) -> str:
        if progress.stage != self._first.stage:
            self._first, self._since = progress, self._clock()
        elapsed = self._clock() - self._since
        parts = [progress.stage]
        if progress.fraction is not None:
            parts.append(f"{progress.fraction:.0%}")
        if progress.count:
            parts.append(f"{progress.count:,} {progress.unit}")
            if elapsed >= 1:
                parts.append(f"{(progress.count - self._first.count) / elapsed:,.0f} a second")
        gained = (progress.fraction or 0) - (self._first.fraction or 0)
        if elapsed >= 1 and gained > 0:
            left = elapsed * (1 - (progress.fraction or 0)) / gained
            parts.append(f"{left / 60:.0f} min left" if left >= 90 else f"{left:.0f} s left")
        return " · ".join(parts)
