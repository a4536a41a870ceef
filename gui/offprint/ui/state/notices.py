"""What the window tells the user."""

from collections.abc import Callable

from msgspec import Struct
from PySide6.QtCore import QObject, Signal


class Notice(Struct, frozen=True):
    """A message, perhaps with a button labelled `offer` that calls `accept`."""

    text: str
    level: str = (
        "done"  # Or, shown for longer, `warning` and `question`; or `failure`, which stays until it is dismissed.
    )
    offer: str = ""
    accept: Callable[[], object] | None = None


class Notices(QObject):
    """Carries messages from any feature to the status bar and the banner."""

    told = Signal(object)

    def tell(self, text: str, level: str = "done", offer: str = "", accept: Callable[[], object] | None = None) -> None:
        self.told.emit(Notice(text, level, offer, accept))
