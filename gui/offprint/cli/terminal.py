"""Warnings, progress and tables on a terminal."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.core.system.progress import Narrator, Progress, Report

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def warn(message: object) -> None:
    for line in _CONTROLS.sub("?", str(message)).splitlines():
        print(f"offprint: {line}", file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False, indent=2))


@contextmanager
def progress() -> Iterator[Report]:
    """A bar on a terminal. Elsewhere only notices are written, such as a wait that a server asks for."""
    if not sys.stderr.isatty():
        yield lambda step: warn(step.stage) if step.notice else None
        return
    from rich import console
    from rich import progress as bars

    narrator = Narrator()
    columns = bars.BarColumn(20), bars.TextColumn("{task.description}", markup=False)
    with bars.Progress(*columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1, visible=False)

        def report(step: Progress) -> None:
            bar.update(task, description=narrator.line(step), completed=step.fraction or 0, visible=True)

        yield report


def print_table(records: Iterable[Publication]) -> None:
    """Cut to the terminal's width; whole and tab-separated in a pipe."""
    from rich.cells import cell_len, set_cell_size

    spare = max(shutil.get_terminal_size().columns - 30, 40)
    widths = (spare // 2, spare // 5, 10, 4, 10, 0)
    for record in records:
        cells = (
            record.marked_title,
            byline(record),
            record.venue_name,
            str(record.year or ""),
            record.type_label,
            record.key,
        )
        if sys.stdout.isatty():
            cut = (
                set_cell_size(text, width - 1) + "…"
                if cell_len(text) > width > 0
                else set_cell_size(text, width or len(text))
                for text, width in zip(cells, widths, strict=True)
            )
            print("  ".join(cut))
        else:
            print("\t".join(cells))
