"""Copy text so that it can still be pasted when this process has ended.

On X11 and Wayland the clipboard is only a promise by a running program. Run as a module, this is such a program.
"""

import subprocess
import sys
from contextlib import suppress

from PySide6.QtGui import QGuiApplication

_TOOLS = {
    "xcb": (["xclip", "-selection", "clipboard"], ["xsel", "--clipboard", "--input"]),
    "wayland": (["wl-copy"],),
}
_SECONDS = 5


def hand_over(text: str, platform: str) -> None:
    """Leave the text with a process that lasts until something else is copied. It waits, so call it in a thread."""
    data = text.encode()
    nowhere = subprocess.DEVNULL  # Else whoever reads our output would wait for that process too.
    for command in _TOOLS.get(platform, ()):
        with suppress(OSError, subprocess.SubprocessError):  # It is not installed, or it failed.
            subprocess.run(
                command,
                input=data,
                stdout=nowhere,
                stderr=nowhere,
                timeout=_SECONDS,
                start_new_session=True,
                check=True,
            )
            return
    if platform == "xcb":
        pipe, command = subprocess.PIPE, [sys.executable, "-P", "-m", __name__]
        keeper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True)
        assert keeper.stdin and keeper.stdout
        with keeper.stdin:
            keeper.stdin.write(data)
        with keeper.stdout:
            keeper.stdout.readline()


def _keep() -> None:
    """Offer standard input on the clipboard, say so with a line, and end when another program takes over."""
    application = QGuiApplication(["offprint", "-platform", "xcb"])
    clipboard = application.clipboard()
    clipboard.setText(sys.stdin.buffer.read().decode())
    clipboard.dataChanged.connect(lambda: clipboard.ownsClipboard() or application.quit())
    print(flush=True)
    application.exec()


if __name__ == "__main__":
    _keep()
