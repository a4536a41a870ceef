"""Make standard output and standard error behave alike on every system."""

import errno
import io
import os
import sys
from typing import Any


class _WindowsOutput(io.FileIO):
    """Windows calls writing to a pipe that its reader has closed an invalid argument."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def prepare() -> None:
    """Afterwards both streams exist and write UTF-8 with line feeds, and a closed pipe raises BrokenPipeError."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # As under pythonw.
            setattr(sys, name, io.StringIO())
    if sys.platform == "win32" and sys.stdout is sys.__stdout__ and not sys.stdout.isatty():
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(_WindowsOutput(sys.stdout.fileno(), "w", closefd=False)), "utf-8"
        )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def discard_output() -> None:
    """Let what is still to be written go nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
