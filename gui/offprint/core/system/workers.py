"""Spread batches of work over the processor's cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_MOST = 6  # One process unpacks for all of them, and can feed no more.


class _Process(SpawnProcess):
    """A process that does not run its parent's script again, so a script needs no `__main__` guard."""

    _starting = threading.Lock()

    def start(self) -> None:
        with self._starting:
            script = sys.modules["__main__"]
            sys.modules["__main__"] = ModuleType("__main__")  # It names no file for the child to import.
            try:
                super().start()
            finally:
                sys.modules["__main__"] = script


class _Context(SpawnContext):
    Process = _Process


SPAWN = _Context()


def end_with_parent() -> None:
    """Make this child process leave Ctrl+C to its parent, and end when the parent does, even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _start() -> None:
    end_with_parent()
    gc.set_threshold(1_000_000)  # A batch is millions of small objects with no cycles.
    # glibc gives a batch's memory back to the system, to be paged in anew for the next, until it has seen a block of
    # this size freed. See the dynamic mmap threshold in mallopt(3).
    bytes(16 << 20)


class Workers:
    """A pool of processes, which start when they are first needed."""

    def __init__(self) -> None:
        self._count = min(os.cpu_count() or 1, _MOST)
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def in_order(self, work: Callable[[Task], Outcome], tasks: Iterable[Task], parallel: bool) -> Iterator[Outcome]:
        """Like `map`; if `parallel`, in the other processes, drawing only a few tasks ahead."""
        if not parallel:
            yield from map(work, tasks)
            return
        self._pool = self._pool or ProcessPoolExecutor(self._count, SPAWN, _start)
        waiting: deque[Future[Outcome]] = deque()
        for task in tasks:
            waiting.append(self._pool.submit(work, task))
            if len(waiting) > 3 * self._count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
