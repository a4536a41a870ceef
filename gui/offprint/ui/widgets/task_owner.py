"""Tasks that end with the dialog or sheet that they fill."""

import asyncio
from functools import cached_property


class TaskOwner:
    """Mixed into a widget, which calls `cancel_tasks` as it closes."""

    @cached_property
    def _tasks(self) -> set[asyncio.Task[None]]:
        return set()

    def run_while_open(self, task: asyncio.Task[None]) -> None:
        """Cancel this task when the widget closes."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()
