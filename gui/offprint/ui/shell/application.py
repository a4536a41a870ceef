"""Start Qt and its event loop, and keep the log."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import AsyncGenerator, Sequence
from concurrent.futures import ThreadPoolExecutor
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from offprint.core import limits
from offprint.session import Session
from offprint.session.system import chosen_home, default_log_file
from offprint.ui.shell.failures import log
from offprint.ui.shell.window import Window
from offprint.ui.state.settings import Settings
from offprint.version import __version__

_PULSE_MILLISECONDS = 500
_SWITCH_SECONDS = 0.0002  # A repaint calls Python hundreds of times, and each call may wait this long for a worker.


def new_loop(application: QApplication) -> asyncio.AbstractEventLoop:
    import qasync  # After PySide6, so that it picks that binding.

    sys.setswitchinterval(_SWITCH_SECONDS)
    loop: asyncio.AbstractEventLoop = qasync.QEventLoop(application)
    loop.set_default_executor(ThreadPoolExecutor(32))  # Each job in another process has a thread that waits for it.
    asyncio.set_event_loop(loop)  # So that tasks can be made before it runs.

    def close(generator: AsyncGenerator[object, None]) -> None:
        loop.call_soon_threadsafe(asyncio.ensure_future, generator.aclose())

    # qasync sets no hook to close an abandoned async generator, and httpx abandons some.
    sys.set_asyncgen_hooks(finalizer=close)
    return loop


def open_window(session: Session, store: QSettings, log_file: Path) -> Window:
    """The window is empty until the library has been opened."""
    window = Window(session, Settings(store), log_file)
    window.show()
    window.state.library.open()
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


def _settings_store() -> QSettings:
    if home := chosen_home():
        return QSettings(str(home / "offprint.ini"), QSettings.Format.IniFormat)
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "offprint", "offprint")


def launch(session: Session, paths: Sequence[Path]) -> int:
    application = QApplication(["offprint"])
    application.setApplicationName("Offprint")
    application.setDesktopFileName("offprint")
    store = _settings_store()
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
        if sys.platform == "win32":  # Its loops take no signals. The handler runs when Python next does.
            pulse = QTimer(application, interval=_PULSE_MILLISECONDS)
            pulse.timeout.connect(lambda: None)
            pulse.start()
            signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(window.close))
        else:
            for stop in (signal.SIGINT, signal.SIGTERM):
                loop.add_signal_handler(stop, window.close)
        gc.freeze()  # Else each full collection walks all of PySide6, and stalls the typing.
        gc.enable()
        loop.run_forever()
    if application.platformName() == "offscreen":
        application.clipboard().clear()  # This platform frees the contents after Python has gone, and crashes.
    return 0
