"""What stands in for a view that has nothing to show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.labels import heading, label
from offprint.ui.widgets.layouts import column, row

Offer = tuple[str, Callable[[], object]]  # A button's text, and what it does.
_MOST_OFFERS = 3


class Placeholder(QWidget):
    """A title, a sentence, and up to three buttons, in the middle of the view."""

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.title, self.detail = heading(""), label(muted=True, wrap=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.detail.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._offers: tuple[Offer, ...] = ()
        self.buttons = [button("", partial(self._accept, place), primary=not place) for place in range(_MOST_OFFERS)]
        self.setLayout(column(None, self.title, self.detail, row(None, *self.buttons, None), None, margin=theme.MEDIUM))
        self.say("")

    def _accept(self, place: int) -> None:
        _, action = self._offers[place]
        action()

    def say(self, title: str, detail: str = "", *offers: Offer) -> None:
        self._offers = offers
        self.title.setText(title)
        self.detail.setText(detail)
        for place, offer_button in enumerate(self.buttons):
            offer_button.setText(offers[place][0] if place < len(offers) else "")
            offer_button.setVisible(place < len(offers))
