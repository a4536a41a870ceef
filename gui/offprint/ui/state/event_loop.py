"""Start Qt and its event loop, and run that until a window closes."""

import asyncio
import gc
import signal
import sys
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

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


def new_application() -> QApplication:
    application = QApplication(["offprint"])
    application.setApplicationName("Offprint")
    application.setDesktopFileName("offprint")
    return application


def run_until_closed(application: QApplication, loop: asyncio.AbstractEventLoop, window: QWidget) -> None:
    """Ctrl+C and a request to terminate close the window too."""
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
