"""The command line: it starts the window, or prints. Exit 0 is done, 1 refused or not found, 2 wrong usage."""

import io
import os
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy starts faster, and we use no linear algebra to speak of.
    from offprint.cli import terminal, usage
    from offprint.core.errors import explain

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = usage.parse(sys.argv[1:] if arguments is None else list(arguments))
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        terminal.warn("cancelled")
        return 130
    except Exception as error:
        terminal.warn(explain(error))
        return 1
    return status
