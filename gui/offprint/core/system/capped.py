"""Call a function that untrusted input may crash or stall, under a cap on memory and time."""

import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from offprint.core.errors import OffprintError
from offprint.core.progress import Report, ignore
from offprint.core.system.child import Child

Outcome = TypeVar("Outcome")


class Overrun(Exception):
    """The work crashed, or wanted more memory or time than it may have."""


def call_capped(work: Callable[[], Outcome], memory_bytes: int, seconds: float) -> Outcome:
    """The result of `work`, called in a process of its own. Only Linux enforces the cap on memory."""
    with closing(Child(_within_memory)) as child:
        timer = threading.Timer(seconds, child.kill)
        timer.start()
        try:
            outcome: Outcome = child.call(ignore, work, memory_bytes)
        except OffprintError as error:
            if child.closed:
                raise Overrun from error
            raise
        finally:
            timer.cancel()
    return outcome


def _within_memory(work: Callable[[], Outcome], memory_bytes: int, progress: Report) -> Outcome:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # A lower cap is in force, or the system has none.
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    try:
        return work()
    except MemoryError:
        sys.exit(1)
