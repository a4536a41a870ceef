"""Time JabRef and Offprint from outside, by one rule: a program is done when its processes go idle."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from tests.bench.measuring import OFFPRINT, private_megabytes, process_tree

_WITHOUT_NETWORK = ["unshare", "--net", "--map-root-user"]
_POLL_SECONDS = 0.1
_BUSY_CORES = 0.25  # A program that uses less than this is idle.
_QUIET_SECONDS = 2


class Visit(NamedTuple):
    """What it cost to start a program and search once."""

    launch_seconds: float
    megabytes: float
    search_seconds: float


def is_available():
    """Whether there is a display, JabRef, and the means to drive it without a network."""
    if not os.environ.get("DISPLAY") or not all(map(shutil.which, ("jabref", "dpkg-query", "unshare", "xdotool"))):
        return False
    return subprocess.run([*_WITHOUT_NETWORK, "true"], check=False).returncode == 0


def jabref_version():
    return subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version}", "jabref"], text=True)


def visit_jabref(bib_file, word):
    return _warm_visit(["jabref", bib_file], bib_file.name, word)


def visit_offprint(library_path, word):
    return _warm_visit([*OFFPRINT, "--library", library_path], "Offprint", word)


def _warm_visit(command, window_title, word):
    _visit(command, window_title, word)  # Brings the program and its input into the system's file cache.
    return _visit(command, window_title, word)


def _visit(command, window_title, word):
    """Start a program with default settings and no network, search for `word`, and end it."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "JAVA_TOOL_OPTIONS": f"-Duser.home={home} -Djava.util.prefs.userRoot={home} -Xmx6g",
            "XDG_CONFIG_HOME": home,
            "XDG_STATE_HOME": home,
        }
        start = time.perf_counter()
        with psutil.Popen(
            [*_WITHOUT_NETWORK, *command], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            try:
                while not _is_shown(window_title):
                    assert process.poll() is None, f"{command} ended"
                    assert time.perf_counter() - start < 600, f"{command} showed no window"
                    time.sleep(_POLL_SECONDS)
                launch_seconds = _last_busy(process) - start
                megabytes = private_megabytes(process)
                subprocess.run(["xdotool", "key", "Escape", "sleep", "1", "key", "ctrl+f", "sleep", "2"], check=True)
                start = time.perf_counter()
                subprocess.run(["xdotool", "type", "--delay", "0", f"{word}\n"], check=True)
                return Visit(launch_seconds, megabytes, _last_busy(process) - start)
            finally:
                for member in process_tree(process):
                    with suppress(psutil.NoSuchProcess):
                        member.kill()


def _is_shown(window_title):
    command = ["xdotool", "search", "--onlyvisible", "--name", window_title]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _processor_seconds(process):
    total = 0
    for member in process_tree(process):
        with suppress(psutil.NoSuchProcess):
            times = member.cpu_times()
            total += times.user + times.system
    return total


def _last_busy(process):
    """Wait until the process and its children have gone idle. Returns the `perf_counter` time of their last work."""
    last_busy, used = time.perf_counter(), _processor_seconds(process)
    while time.perf_counter() - last_busy < _QUIET_SECONDS:
        time.sleep(_POLL_SECONDS)
        used_before, used = used, _processor_seconds(process)
        if used - used_before > _BUSY_CORES * _POLL_SECONDS:
            last_busy = time.perf_counter()
    return last_busy
