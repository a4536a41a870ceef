"""All work that the window does not wait for: short reads and writes in threads, and long jobs in processes."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from offprint.core.progress import Narrator, Progress, Report
from offprint.session.system import Child, Stamp, wait_for_change

T = TypeVar("T")
_BEFORE_WATCHING = 0.3  # Seconds. What has just changed is shown first, and a run of changes starts only one watch.
Work = Callable[[], Coroutine[Any, Any, object]]


@dataclass(eq=False)
class Job:
    """Long work that the status bar shows."""

    task: asyncio.Task[Any]
    progress: Progress
    narrator: Narrator = field(default_factory=Narrator)


class Tasks(QObject):
    """Every task of one window. A failure of any comes out as `failed`."""

    failed = Signal(object)
    jobs_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.jobs: list[Job] = []
        self.running: set[asyncio.Task[None]] = set()
        self._latest: dict[object, asyncio.Task[None]] = {}
        self._children: set[Child[Any]] = set()
        self._watches: dict[object, threading.Event] = {}  # What stops each.
        self._watchers: WeakSet[threading.Thread] = WeakSet()
        self._closed = False
        self._searching = ThreadPoolExecutor(4, "search")  # One slow phrase must not hold up the next key.
        self._reading = ThreadPoolExecutor(2, "details")
        self._slow_reading = ThreadPoolExecutor(1, "slow")
        self._writing_in_order = ThreadPoolExecutor(1, "writes")  # Never shut down, so that no write is dropped.

    async def read(self, work: Callable[..., T], *arguments: object) -> T:
        """Run a short piece of reading off the GUI thread."""
        return await asyncio.get_event_loop().run_in_executor(self._reading, work, *arguments)

    async def read_rows(self, work: Callable[..., T], *arguments: object) -> T:
        """Run a search, or read the table's rows, in threads that other reading cannot hold up."""
        return await asyncio.wrap_future(self.begin_reading_rows(work, *arguments))

    def begin_reading_rows(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        """`read_rows`, begun this instant. A task would begin only when Qt has handled what else is waiting."""
        return Future() if self._closed else self._searching.submit(work, *arguments)

    async def read_slowly(self, work: Callable[..., T], *arguments: object) -> T:
        """Run what follows a search, one piece at a time, so that what a newer search cancels is never begun."""
        return await asyncio.get_event_loop().run_in_executor(self._slow_reading, work, *arguments)

    async def write(self, work: Callable[..., T], *arguments: object) -> T:
        """Change files in a thread that no reading holds up. Once begun, it is finished even if the window closes."""
        return await asyncio.to_thread(work, *arguments)

    def queue_write(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        """Change files after all that was queued before. This also works while the window closes."""
        return self._writing_in_order.submit(work, *arguments)

    def watch(self, name: object, stamps: Mapping[Path, Stamp], react: Callable[[], object]) -> None:
        """Call `react` once, when one of these files no longer has its stamp. It replaces the watch of that name."""
        self.stop_watching(name)
        loop, stop = asyncio.get_event_loop(), threading.Event()

        def react_unless_stopped() -> None:
            if not stop.is_set():
                react()

        def wait() -> None:
            if not stop.wait(_BEFORE_WATCHING):
                wait_for_change(stamps, stop)
                if not stop.is_set():
                    loop.call_soon_threadsafe(react_unless_stopped)

        if not self._closed:
            self._watches[name] = stop
            watcher = threading.Thread(target=wait, name="watch")
            self._watchers.add(watcher)
            watcher.start()

    def stop_watching(self, name: object) -> None:
        if stop := self._watches.pop(name, None):
            stop.set()

    def start(self, work: Work) -> asyncio.Task[None]:
        async def run() -> None:
            if not self._closed:
                await work()

        task = asyncio.get_event_loop().create_task(run())
        self.running.add(task)
        task.add_done_callback(self._finish)
        return task

    def restart(self, name: object, work: Work) -> asyncio.Task[None]:
        """Start `work` in place of the task that last had this name."""
        self.cancel(name)
        task = self._latest[name] = self.start(work)
        task.add_done_callback(partial(self._forget, name))
        return task

    def _forget(self, name: object, task: asyncio.Task[None]) -> None:
        if self._latest.get(name) is task:
            del self._latest[name]

    def cancel(self, name: object) -> None:
        if task := self._latest.get(name):
            task.cancel()

    async def finished(self, name: object) -> None:
        """Returns when no task of this name is running, also if it was restarted meanwhile."""
        while (task := self._latest.get(name)) and not task.done():
            await asyncio.wait([task])

    def _finish(self, task: asyncio.Task[None]) -> None:
        self.running.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._closed:
            self.failed.emit(error)

    async def shown(self, title: str, work: Callable[[Report], Awaitable[T]]) -> T:
        """Await `work` as a job that the user can watch, and cancel along with the task that awaits it."""
        task = asyncio.current_task()
        assert task
        job = Job(task, Progress(title))
        self.jobs.append(job)
        self.jobs_changed.emit()
        try:
            return await work(lambda progress: setattr(job, "progress", progress))
        finally:
            self.jobs.remove(job)
            if not self._closed:
                self.jobs_changed.emit()

    async def in_process(self, title: str, function: Callable[..., T], *arguments: object) -> T:
        """Run `function(*arguments, progress=...)` as a job in a new process, which has ended when this returns.

        For Python-heavy work, which in a thread would slow each repaint and could not be cancelled.
        """
        child = Child(function)
        try:
            return await self.shown(title, lambda report: self.call(child, report, *arguments))
        finally:
            await self.dismiss(child)

    async def call(self, child: Child[T], report: Report, *arguments: object) -> T:
        """Call a child, which then lives until it is dismissed or the window closes. Cancelling kills it."""
        loop = asyncio.get_running_loop()
        self._children.add(child)

        def report_unless_cancelled(progress: Progress) -> None:
            if not child.closed:
                report(progress)

        def relay(progress: Progress) -> None:
            loop.call_soon_threadsafe(report_unless_cancelled, progress)

        try:
            return await asyncio.to_thread(child.call, relay, *arguments)
        except asyncio.CancelledError:
            await self.dismiss(child)
            raise

    async def dismiss(self, child: Child[Any]) -> None:
        """Kill a child. Returns when it has ended, so that the caller can clear up after it."""
        if child in self._children:
            self._children.remove(child)
            child.kill()
            await asyncio.to_thread(child.close)

    def close(self) -> None:
        """Cancel every task, and end every process and watch."""
        self._closed = True
        for task in self.running:
            task.cancel()
        for name in list(self._watches):
            self.stop_watching(name)
        for child in self._children:
            child.close()
        for threads in (self._searching, self._reading, self._slow_reading):
            threads.shutdown(wait=False, cancel_futures=True)
        for watcher in list(self._watchers):
            watcher.join()
