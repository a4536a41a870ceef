"""`offprint-window`: the window without a console. What `offprint` would print goes into a message box."""

import ctypes
import io
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

from offprint import cli

_ERROR_ICON, _INFORMATION_ICON = 0x10, 0x40


def _tell(text: str, failed: bool) -> None:
    """Uses no Qt, since that may be what failed to start."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "Offprint", _ERROR_ICON if failed else _INFORMATION_ICON)
    else:
        print(text, file=sys.stderr if failed else sys.stdout)


def _open_window() -> int:
    try:
        return cli.main(only_window=True)
    except SystemExit as stop:  # The arguments were wrong, or asked for help.
        return 2 if stop.code else 0
    except Exception:  # Such as a dependency that cannot be imported.
        traceback.print_exc()
        return 1


def main() -> int:
    with redirect_stdout(io.StringIO()) as answer, redirect_stderr(io.StringIO()) as complaint:
        status = _open_window()
    if text := (complaint if status else answer).getvalue().strip():
        _tell(text, failed=bool(status))
    return status
