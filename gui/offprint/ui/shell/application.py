"""Open the main window, and keep the log."""

import asyncio
import logging
import sys
from collections.abc import Sequence
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QSettings

from offprint.core import limits
from offprint.session import Session
from offprint.session.system import default_log_file
from offprint.ui.shell.failures import log
from offprint.ui.shell.window import Window
from offprint.ui.state.event_loop import new_application, new_loop, run_until_closed
from offprint.ui.state.settings import Settings, settings_store
from offprint.version import __version__


def open_window(session: Session, store: QSettings, log_file: Path) -> Window:
    """The window is empty until the library has been opened."""
    window = Window(session, Settings(store), log_file)
    window.show()
    window.state.tasks.start(window.load_icons)
    return window


def _start_log() -> Path:
    path = default_log_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(path, maxBytes=limits.MEGABYTE, backupCount=1, encoding="utf-8")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])
    log.setLevel(logging.INFO)
    log.info("Offprint %s started", __version__)
    return path


def launch(session: Session, paths: Sequence[Path]) -> int:
    application = new_application()
    store = settings_store()
    log_file = _start_log()
    with asyncio.Runner(loop_factory=lambda: new_loop(application)) as runner:
        loop = runner.get_loop()
        window = open_window(session, store, log_file)
        sys.excepthook = lambda _kind, error, _traceback: window.failures.report(error)
        loop.set_exception_handler(
            lambda _, facts: window.failures.report(facts.get("exception") or RuntimeError(facts["message"]))
        )
        if paths:
            window.open_files(paths)
        run_until_closed(application, loop, window)
    return 0
