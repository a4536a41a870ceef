"""What stands in for a view that has nothing to show."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.labels import heading, label
from offprint.ui.widgets.layouts import column, row

Offer = tuple[str, Callable[[], object]]
_MOST_OFFERS = 3


class Placeholder(QWidget):
    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.title, self.detail = heading(""), label(muted=True, wrap=True)
        for own in (self.title, self.detail):
            own.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offers: tuple[Offer, ...] = ()
        self.buttons = [button("", lambda place=place: self._offers[place][1]()) for place in range(_MOST_OFFERS)]  # type: ignore[misc]
        self.setLayout(column(None, self.title, self.detail, row(None, *self.buttons, None), None, margin=theme.LARGE))
        self.say("")

    def say(self, title: str, detail: str = "", *offers: Offer) -> None:
        self._offers = offers
        self.title.setText(title)
        self.detail.setText(detail)
        for place, own in enumerate(self.buttons):
            own.setText(offers[place][0] if place < len(offers) else "")
            own.setVisible(place < len(offers))
