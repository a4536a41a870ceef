"""Start the program as `offprint-window` does, and close its window as soon as that has nothing more to do."""

import sys

from PySide6.QtCore import QTimer

from offprint.cli import launcher
from offprint.ui.shell import application

open_window = application.open_window


def open_briefly(*arguments):
    window = open_window(*arguments)
    timer = QTimer(window, interval=50)
    timer.timeout.connect(lambda: window.state.tasks.running or window.close())
    timer.start()
    return window


if __name__ == "__main__":
    application.open_window = open_briefly
    sys.stdin = sys.stdout = sys.stderr = None  # As without a console.
    sys.exit(launcher.main())
