"""Start a window, or say in one line why it cannot start."""

import builtins
import ctypes
import gc
import os
import sys
from argparse import Namespace

from offprint.cli import system_libraries
from offprint.cli.terminal import Command, warn
from offprint.core.errors import OffprintError
from offprint.session import Session


def _reaches_x11() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    # The connection stays open: a server that is started for one program resets when its last client leaves.
    return not failed


def _prepare_for_a_window() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    x11 = sys.platform == "linux" and platform == "xcb"
    no_display = "there is no display to open the window on. `offprint --help` lists the commands that need none."
    if x11 and not os.environ.get("DISPLAY"):
        raise OffprintError(no_display)
    if complaint := system_libraries.complaint(x11, install="OFFPRINT_INSTALL_LIBRARIES" in os.environ):
        raise OffprintError(complaint)
    if x11 and not _reaches_x11():
        raise OffprintError(no_display)
    gc.disable()  # Until the window is built: nearly all that is made up to then stays in use.
    _import_qt()


def _import_qt() -> None:
    """Import PySide, and take out the hook with which it reads the source of every module that is imported later.

    It looks there for `from __feature__ import`, which we do not use.
    """
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import


def run_window(session: Session, options: Namespace) -> int:
    _prepare_for_a_window()
    from offprint.ui.shell.application import launch

    return launch(session, options.paths)


def run_pick(session: Session, options: Namespace) -> int:
    if options.format == "table":
        options.refuse("a table is no citation; choose another --format")
    if options.main and not options.main.is_file():
        raise OffprintError(f"{options.main} is not a file")
    _prepare_for_a_window()
    from offprint.ui.picker.window import pick

    picked = pick(session, options.main, options.format)
    if not picked:
        return 1
    for warning in picked.warnings:
        warn(warning)
    print(picked.text.rstrip("\n"))
    return 0


COMMANDS: dict[str, Command] = {"window": run_window, "pick": run_pick}
