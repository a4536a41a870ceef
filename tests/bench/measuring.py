"""Clocks and memory readings."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

OFFPRINT = [sys.executable, "-m", "offprint"]


def timed(work):
    """Seconds."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def private_megabytes(process):
    """Of the process and its children. Mapped files are left out, since the system can drop those pages."""
    total = 0
    for own in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            memory = own.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total / 1e6


def watched(command):
    """A command's seconds and its peak of private memory."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.Error):
                peak = max(peak, private_megabytes(process))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(0.2)
                break
    assert status == 0, command
    return time.perf_counter() - start, peak


def disk_megabytes(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*")) / 1e6


def say(name, value, unit):
    print(f"{name:<66}{value:>14,.{2 if value < 100 else 0}f} {unit}", flush=True)
    return value
