"""Clocks and memory readings."""

import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

OFFPRINT = [sys.executable, "-m", "offprint"]


def timed(work, *arguments, **options):
    """The seconds that `work(*arguments, **options)` takes."""
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def median_seconds(work, *arguments, **options):
    """The median time of seven calls of `work(*arguments, **options)`."""
    return statistics.median(timed(work, *arguments, **options) for _ in range(7))


def process_tree(process):
    """A process and all its descendants."""
    return [process, *process.children(recursive=True)]


def private_megabytes(process):
    """The memory of a process and its descendants, without mapped files, whose pages the system can drop."""
    total = 0
    for member in process_tree(process):
        with suppress(psutil.Error):
            memory = member.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total / 1e6


def run_measured(command, environment=None):
    """Run a command. Returns its seconds and its peak of private memory in megabytes."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=environment) as process:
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
    """Print one figure, and return it."""
    decimals = 0 if isinstance(value, int) or value >= 100 else 2
    print(f"{name:<76}{value:>12,.{decimals}f} {unit}", flush=True)
    return value
