"""One list of filters in the sidebar."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import text_box, tool
from offprint.ui.widgets.labels import caption
from offprint.ui.widgets.layouts import column, padded, row
from offprint.ui.widgets.views.choice_list import Choice, ChoiceList

_MORE = 5  # Each request for more shows this many times as many.
_MOST_ROWS = 200  # The others are reached by name.


class Facet(QWidget):
    """A caption over the first of some choices, and "More…". It never scrolls: the sidebar does."""

    chosen = Signal(object)
    wanted = Signal()  # The user asks for other choices, by `rows` or `sought`.

    def __init__(self, title: str, first_rows: int, find: str = "") -> None:
        """`find` names the box that finds a choice by its name. Without it there is none."""
        super().__init__()
        self.rows = self._first_rows = first_rows  # How many choices are shown.
        self._has_more = False
        self.list, self.more = ChoiceList(f"{title}s"), tool("More…", self._show_more)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.more.setProperty("link", True)
        heading = row(caption(title), gap=theme.MEDIUM)
        self.find_box = text_box(find, quiet=True)
        if find:
            self.find_box.setPlaceholderText("Find…")
            heading.addWidget(self.find_box, 1)
        self._foot = row(self.more, None)
        self.setLayout(column(padded(heading, theme.TINY, theme.TINY), self.list, self._foot, gap=theme.NONE))
        self.hide()
        self.list.chosen.connect(self.chosen)
        self.find_box.textChanged.connect(self.wanted)
        self.find_box.returnPressed.connect(self._tick_first)

    @property
    def sought(self) -> str:
        return self.find_box.text()

    def add_link(self, button: QWidget) -> None:
        """Put a button beside "More…"."""
        button.setProperty("link", True)
        self._foot.addWidget(button)

    def show_choices(self, choices: Sequence[Choice]) -> None:
        """Only the choices that are shown are asked for, so the sequence may be long and lazy."""
        shown = [choices[place] for place in range(min(len(choices), self.rows))]
        if shown != self.list.items.rows:
            self.list.show_rows(shown, stay=self.list.hasFocus())
            self.list.fit(self.rows)
        self._has_more = len(choices) > self.rows and self.rows < _MOST_ROWS
        self.more.setText("More…" if self._has_more else "Fewer")
        self.more.setAccessibleName(f"{self.more.text()} {self.list.accessibleName()}")
        self.more.setVisible(len(choices) > self._first_rows)
        self.setVisible(bool(shown or self.sought or self.find_box.hasFocus()))

    def _show_more(self) -> None:
        self.rows = min(self.rows * _MORE, _MOST_ROWS) if self._has_more else self._first_rows
        self.wanted.emit()

    def _tick_first(self) -> None:
        unticked = next((choice for choice in self.list.items.rows if not choice.checked), None)
        if self.sought and unticked:
            self.chosen.emit(unticked)
            self.find_box.clear()
