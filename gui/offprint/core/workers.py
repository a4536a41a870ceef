"""Spread batches of work over the processor's cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_MOST = 6  # One process unpacks for all of them, and can feed no more.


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


def in_order(work: Callable[[Task], Outcome], tasks: Iterable[Task], parallel: bool) -> Iterator[Outcome]:
    """Like `map`; if `parallel`, in other processes, drawing only a few tasks ahead."""
    if not parallel:
        yield from map(work, tasks)
        return
    count = min(os.cpu_count() or 1, _MOST)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start)
    waiting: deque[Future[Outcome]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(work, task))
            if len(waiting) > 3 * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
