"""Run one function in a process of its own, which can be stopped at any moment."""

import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

from offprint.core.errors import OffprintError, explain
from offprint.core.system.progress import Progress, Report
from offprint.core.system.workers import end_with_parent

Outcome = TypeVar("Outcome")
_BETWEEN_REPORTS = 0.1


def _serve(work: Callable[..., object], pipe: Connection) -> None:
    """Send each Progress, and last either an exception or the result, in a tuple so that it is taken for neither."""
    end_with_parent()
    if sys.platform != "win32":
        os.nice(10)  # The window comes first.
    last = 0.0

    def report(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last > _BETWEEN_REPORTS or not progress.count:
            last = time.monotonic()
            pipe.send(progress)

    try:
        pipe.send((work(report=report),))
    except OffprintError as error:
        pipe.send(error)
    except OSError as error:
        pipe.send(OffprintError(explain(error)))
    except Exception as error:
        fault = RuntimeError(repr(error))
        fault.add_note(traceback.format_exc())
        pipe.send(fault)


class Child(Generic[Outcome]):
    """A process that calls `work(report=...)` and hands back its result. `work` must be picklable."""

    def __init__(self, work: Callable[..., Outcome]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, self._child_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(work, self._child_end))
        self._starting = threading.Lock()
        self._stopped = False

    def run(self, report: Report) -> Outcome:
        """Do the work, and return its result or raise its error, only when the process has ended."""
        with self._pipe:
            with self._starting, self._child_end:
                if self._stopped:
                    raise OffprintError("Cancelled.")
                self._process.start()
            try:
                while isinstance(message := self._pipe.recv(), Progress):
                    report(message)
            except (EOFError, OSError) as error:
                raise OffprintError("The work was stopped before it was done; nothing was changed.") from error
            finally:
                self._process.kill()  # It has said all; tearing down an interpreter only takes time.
                self._process.join()
        if isinstance(message, Exception):
            raise message
        outcome: Outcome = message[0]
        return outcome

    def stop(self) -> None:
        """Kill the process, or keep it from starting. May be called from any thread."""
        with self._starting:
            self._stopped = True
            if self._process.pid:
                self._process.kill()
