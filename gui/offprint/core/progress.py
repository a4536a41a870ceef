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
    total_bytes: int = 0  # Of a download. Its `count` is the bytes that have arrived.


Report = Callable[[Progress], object]


def ignore(_: Progress) -> None:
    """The report for work that nobody watches."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 record`, `1,200 records`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def size_text(byte_count: float) -> str:
    """`250 KB`, `130 MB`, `1.1 GB`."""
    if byte_count >= 1e9:
        return f"{byte_count / 1e9:,.1f} GB"
    return f"{byte_count / 1e6:.0f} MB" if byte_count >= 1e6 else f"{byte_count / 1e3:.0f} KB"


def duration_text(seconds: float) -> str:
    """`40 s`, `75 min`, `5.7 h`."""
    if seconds >= 2 * 3600:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{seconds:.0f} s"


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
        rate = (progress.count - self._first.count) / max(elapsed, 1)
        if progress.total_bytes:
            parts.append(f"{size_text(progress.count)} of {size_text(progress.total_bytes)}")
            if elapsed >= 1:
                parts.append(f"{size_text(rate)}/s")
        elif progress.count:
            parts.append(f"{progress.count:,} {progress.unit}")
            if elapsed >= 1:
                parts.append(f"{rate:,.0f} a second")
        gained = (progress.fraction or 0) - (self._first.fraction or 0)
        if elapsed >= 1 and gained > 0:
            left = elapsed * (1 - (progress.fraction or 0)) / gained
            parts.append(f"{duration_text(left)} left")
        return " · ".join(parts)
