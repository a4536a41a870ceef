"""Time whole commands, with Python's start, in this program and in a release."""

import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import psutil

from offprint import bundled
from tests.bench.measuring import OFFPRINT, private_megabytes, say, timed

_ROUNDS = 9
_LAUNCH = [sys.executable, "-P", Path(__file__).with_name("gui") / "launch.py"]
_EMPTY_WINDOW = (
    "import asyncio, numpy; from PySide6.QtWidgets import *; from PySide6.QtCore import Qt\n"
    "application = QApplication(); table = QTableView(); table.show(); application.processEvents()\n"
    "print(flush=True); application.exec()"
)


def _run(program, library, *arguments):
    subprocess.run(
        [*OFFPRINT, "--library", library, *arguments], env=program.environment, capture_output=True, check=True
    )


def _until_first_line(command, environment):
    """The seconds until a program prints a line, and its private memory a moment later."""
    start = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout.readline()
        seconds = time.perf_counter() - start
        time.sleep(0.5)
        memory = private_megabytes(process)
        process.kill()
    return seconds, memory


def report(programs, library, xml_file, records, scratch):
    """Each figure is a median. The programs take turns, so that a drift in the speed of the machine favours neither."""
    small = [scratch / f"five-{number}" for number in range(len(programs))]
    large = [library, *(release.library(records) for release in programs[1:])]
    for program, few, many in zip(programs, small, large, strict=True):
        _run(program, few, "import", bundled.DATA)
        if not many.exists():
            _run(program, many, "import", xml_file)
    figures = defaultdict(list)
    for _ in range(_ROUNDS):
        for program, few, many in zip(programs, small, large, strict=True):
            name, environment = program.name, program.environment | {"OFFPRINT_HOME": f"{few}-home"}
            seconds, memory = _until_first_line([*_LAUNCH, "--library", many], environment)
            figures[f"{name}, launch to a painted table", "s"].append(seconds)
            figures[f"{name}, private memory after the launch", "MB"].append(memory)
            figures[f"{name}, find, 5 records", "s"].append(timed(_run, program, few, "find", "castro venom"))
            figures[f"{name}, find, {records:,} records", "s"].append(timed(_run, program, many, "find", "neural net"))
        bare = programs[0].environment | {"OPENBLAS_NUM_THREADS": "1"}
        seconds, _ = _until_first_line([sys.executable, "-c", _EMPTY_WINDOW], bare)
        figures["Python, NumPy and Qt alone, to an empty table", "s"].append(seconds)
    for (name, unit), values in figures.items():
        say(name, statistics.median(values), unit)
