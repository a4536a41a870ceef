"""Start the program, correct a record several times, and print the seconds from each saving to its painted row.

It uses only what the baseline release has too.
"""

import asyncio
import sys
import time

from offprint import cli
from offprint.core.records.merge import Correction
from offprint.ui.results.table import PublicationTable
from offprint.ui.shell import application

ROUNDS = 5
_PATIENCE_SECONDS = 600
open_window = application.open_window
first_painted = {}  # The clock's time, by the title in the first row.


def paint(table, event):
    super(PublicationTable, table).paintEvent(event)
    if table.model().rowCount() and (record := table.records.record(0)):
        first_painted.setdefault(record.title, time.perf_counter())


async def correct(window):
    state = window.state
    await state.search.settled()
    key = state.search.found.first_rows[0].key
    state.search.set_text(f"key:{key}")
    for number in range(ROUNDS):
        while state.tasks.running:
            await asyncio.wait(state.tasks.running)
        await asyncio.sleep(0.5)  # The window also sees its own change in the folder.
        title, start = f"Corrected Title {number}", time.perf_counter()
        window.record_commands.correct(key, Correction({"title": title}))
        while title not in first_painted:
            await asyncio.sleep(0.01)
        print(first_painted[title] - start, flush=True)


def open_and_correct(*arguments):
    window = open_window(*arguments)
    task = asyncio.get_event_loop().create_task(asyncio.wait_for(correct(window), _PATIENCE_SECONDS))
    task.add_done_callback(lambda _: window.close())
    return window


if __name__ == "__main__":
    PublicationTable.paintEvent = paint
    application.open_window = open_and_correct
    sys.exit(cli.main())
