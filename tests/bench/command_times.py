"""Time a whole command, with Python's start, in this program and in a release."""

import statistics
import subprocess

from offprint import bundled
from tests.bench.measuring import OFFPRINT, say, timed

_ROUNDS = 9


def report(programs, library, xml_file, records, scratch):
    """The programs take turns, so that a drift in the speed of the machine favours neither."""

    def run(program, folder, *arguments):
        command = [*OFFPRINT, "--library", folder, *arguments]
        subprocess.run(command, env=program.environment, capture_output=True, check=True)

    small = [scratch / f"five-{number}" for number in range(len(programs))]
    large = [library, *(release.library(records) for release in programs[1:])]
    for program, few, many in zip(programs, small, large, strict=True):
        run(program, few, "import", bundled.DATA)
        if not many.exists():
            run(program, many, "import", xml_file)
    for count, folders, text in ((5, small, "castro venom"), (records, large, "neural net")):
        times = [[] for _ in programs]
        for _ in range(_ROUNDS):
            for program, folder, its_times in zip(programs, folders, times, strict=True):
                its_times.append(timed(run, program, folder, "find", text))
        for program, its_times in zip(programs, times, strict=True):
            say(f"{program.name}, find {text}, {count:,} records", statistics.median(its_times), "s")
