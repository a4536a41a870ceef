"""Call a function in a process of its own, which can be stopped at any moment."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from offprint.core.errors import OffprintError, explain
from offprint.core.progress import Progress, Report
from offprint.core.system.workers import SPAWN, end_with_parent

Outcome = TypeVar("Outcome")
_BETWEEN_REPORTS = 0.1


def _serve(pipe: Connection) -> None:
    """Greet the parent, receive the work, and then call it with each tuple of arguments that follows."""
    end_with_parent()
    if sys.platform != "win32":
        os.nice(10)  # The window comes first.
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        pipe.send(None)
        work = pipe.recv()
        while True:
            _call(work, pipe.recv(), pipe)


def _call(work: Callable[..., object], arguments: tuple[object, ...], pipe: Connection) -> None:
    """Send each Progress, and last either an exception or the result, in a tuple so that it is taken for neither."""
    last = 0.0

    def report(progress: Progress) -> None:
        nonlocal last
        if time.monotonic() - last > _BETWEEN_REPORTS or not progress.count:
            last = time.monotonic()
            pipe.send(progress)

    try:
        pipe.send((work(*arguments, progress=report),))
    except OffprintError as error:
        pipe.send(error)
    except OSError as error:
        pipe.send(OffprintError(explain(error)))
    except Exception as error:
        fault = RuntimeError(repr(error))
        fault.add_note(traceback.format_exc())
        pipe.send(fault)


class Child(Generic[Outcome]):
    """A process that calls `work(*arguments, progress=...)`, one call at a time, until it is closed.

    `work` is pickled once, so the object of a bound method keeps its state from call to call.
    """

    def __init__(self, work: Callable[..., Outcome]) -> None:
        self.closed = False
        self._work = work
        self._pipe, self._child_end = SPAWN.Pipe()
        self._process = SPAWN.Process(target=_serve, args=(self._child_end,))
        self._starting_or_killing = threading.Lock()
        self._calling = threading.Lock()

    def call(self, report: Report, *arguments: object) -> Outcome:
        """Do the work, and return its result or raise its error. The first call starts the process."""
        try:
            with self._calling:
                self._start()
                self._pipe.send(arguments)
                while isinstance(message := self._pipe.recv(), Progress):
                    report(message)
        except (EOFError, OSError) as error:
            self.close()
            raise OffprintError("The work was stopped before it was done; nothing was changed.") from error
        if isinstance(message, Exception):
            raise message
        outcome: Outcome = message[0]
        return outcome

    def _start(self) -> None:
        with self._starting_or_killing:
            if self.closed:
                raise OffprintError("Cancelled.")
            if self._process.pid:
                return
            with self._child_end:
                self._process.start()
        # On Windows the pipe outlives a child that is killed before it has taken its end, and would wait for ever.
        if self._pipe not in wait([self._pipe, self._process.sentinel]):
            raise EOFError
        self._pipe.recv()
        self._pipe.send(self._work)

    def kill(self) -> None:
        """Kill the process, or keep it from starting, and do not wait. May be called from any thread."""
        with self._starting_or_killing:
            self.closed = True
            if self._process.pid:
                self._process.kill()

    def close(self) -> None:
        """Kill the process, and return when it has ended. May be called from any thread."""
        self.kill()
        with self._calling:
            if self._process.pid:
                self._process.join()
            self._pipe.close()
            self._child_end.close()
