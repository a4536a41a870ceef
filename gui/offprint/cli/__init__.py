"""The command line: it starts the window, or prints. Exit 0 is done, 1 refused or not found, 2 wrong usage."""

import gc
import os
import sys
from collections.abc import Sequence

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Nearly all that starting makes stays in use, so a short command collects none.


def main(arguments: Sequence[str] | None = None, only_window: bool = False) -> int:
    """With `only_window`, every argument is for the window, even one that is the name of a command."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy starts faster, and we use no linear algebra to speak of.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from offprint.cli import dispatch, streams, terminal, usage
    from offprint.core.errors import explain

    streams.prepare()
    parse = usage.parse_window if only_window else usage.parse
    options = parse(sys.argv[1:] if arguments is None else list(arguments))
    if sys.platform == "win32" and "paths" in options:  # Its shells leave wildcards to the program.
        from offprint.session.system import with_wildcards_filled

        options.paths = with_wildcards_filled(options.paths)
    try:
        status = dispatch.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        streams.discard_output()
        return 0
    except KeyboardInterrupt:
        terminal.warn("cancelled")
        return 130
    except Exception as error:
        terminal.warn(explain(error))
        return 1
    return status
