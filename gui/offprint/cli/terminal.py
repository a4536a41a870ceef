"""Warnings, progress and tables on a terminal."""

import json
import re
import shutil
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from types import MappingProxyType

from offprint.core.progress import Narrator, Progress, Report
from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.session import Session

Command = Callable[[Session, Namespace], int]  # It returns the exit status.

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COUNT_WIDTH = 7
_FIRST_LINE_SECONDS, _LINE_SECONDS = 5, 60  # When a download tells a log how far it is.


def warn(message: object) -> None:
    for line in _CONTROLS.sub("?", str(message)).splitlines():
        print(f"offprint: {line}", file=sys.stderr)


def show(line: str) -> None:
    """Print a line that holds text from a file, which may have a terminal's control characters."""
    print(_CONTROLS.sub("?", line))


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False, indent=2))


class _Log:
    """Progress for a pipe or a file: each notice, and now and then a line on a download."""

    def __init__(self) -> None:
        self._narrator = Narrator()
        self._next_line: float | None = None

    def report(self, step: Progress) -> None:
        line, now = self._narrator.line(step), time.monotonic()
        if step.notice:
            warn(step.stage)
        elif step.total_bytes:
            self._next_line = self._next_line or now + _FIRST_LINE_SECONDS
            if now >= self._next_line:
                warn(line)
                self._next_line = now + _LINE_SECONDS


@contextmanager
def progress() -> Iterator[Report]:
    """A bar on a terminal. Elsewhere only notices, such as a wait that a server asks for, and a download's course."""
    if not sys.stderr.isatty():
        yield _Log().report
        return
    with ExitStack() as shown:
        bar = cache(lambda: shown.enter_context(_bar()))  # Most work reports nothing, and a bar is slow to import.
        yield lambda step: bar()(step)


@contextmanager
def _bar() -> Iterator[Report]:
    from rich import console, table
    from rich import progress as bars

    narrator = Narrator()
    wrapped = table.Column(no_wrap=False)  # Else a narrow terminal would cut off the time left.
    columns = bars.BarColumn(20), bars.TextColumn("{task.description}", markup=False, table_column=wrapped)
    with bars.Progress(*columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda step: bar.update(task, description=narrator.line(step), completed=step.fraction or 0)


def load(session: Session) -> None:
    """Open the library, with progress if that takes long, and warn of whatever is damaged in it."""
    with progress() as report:
        warnings = session.load(report)
    for warning in warnings:
        warn(f"warning: {warning}")


def _fitted(text: str, width: int) -> str:
    """`text` padded or cut to `width` columns of the terminal."""
    from rich.cells import cell_len, set_cell_size

    if cell_len(text) > width:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, width)


def print_table(
    records: Iterable[Publication], counts_credit: str = "", remarks: Mapping[str, str] = MappingProxyType({})
) -> None:
    """One line a record: cut to the terminal's width, or whole and tab-separated in a pipe.

    A terminal also gets the citation counts, and the remark for a key. A pipe's columns are always the same.
    """
    spare = max(shutil.get_terminal_size().columns - 30 - _COUNT_WIDTH * bool(counts_credit), 40)
    widths = (spare // 2, spare // 5, 10, 4, 10)
    on_terminal = sys.stdout.isatty()
    for record in records:
        cells = (record.marked_title, byline(record), record.venue_name, str(record.year or ""), record.type_label)
        if on_terminal:
            line = list(map(_fitted, cells, widths))
            if counts_credit:
                line.append(("" if record.citations is None else f"{record.citations:,}").rjust(_COUNT_WIDTH))
            print(*line, f"{record.key} ({remarks[record.key]})" if record.key in remarks else record.key, sep="  ")
        else:
            print("\t".join((*cells, record.key)))
            if record.key in remarks:
                warn(f"{record.key} matches {remarks[record.key]}")
    if on_terminal and counts_credit:
        print(counts_credit, file=sys.stderr)
