"""Ways to complete the filter that is being typed, in a list beneath the search box."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from offprint.session.searches import Slot, Suggestion
from offprint.ui.results.search_box import SearchBox
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.views.choice_list import Choice, PaintedList
from offprint.ui.widgets.views.rows_view import ENTER

_MOST = 8
_WIDTH_IN_CHARACTERS = 52


def _choice(place: int, suggestion: Suggestion) -> Choice:
    label = f"{suggestion.label} · {suggestion.detail}" if suggestion.detail else suggestion.label
    return Choice(label, suggestion.records or None, False, place)


def _adds_nothing(suggestion: Suggestion, slot: Slot) -> bool:
    """Whether the value has been typed in full, so that Down should go to the table as usual."""
    is_same_search = suggestion.text.casefold().split() == slot.text.casefold().split()
    return is_same_search or suggestion.label.casefold() == slot.typed.casefold()


class SuggestionList(PaintedList):
    """Never takes the focus. Down and Up move through it, Enter or Tab accepts, and Esc puts it away."""

    def __init__(self, state: State, box: SearchBox, window: QWidget) -> None:
        self._box = box  # First, since Qt calls `eventFilter` while the list is being made.
        super().__init__("Suggestions", paper=True)
        self._state = state
        self._suggestions: list[Suggestion] = []
        self.row_height += theme.TINY
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.setParent(window)
        self.setProperty("floating", True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()
        self.chosen.connect(self._accept)
        box.textEdited.connect(self._follow_typing)
        state.navigation.visited.connect(self._dismiss)
        box.installEventFilter(self)

    def _dismiss(self) -> None:
        self._state.tasks.cancel(self)
        self.hide()

    def _follow_typing(self) -> None:
        text, cursor, library = self._box.text(), self._box.cursorPosition(), self._state.library.current
        slot = Slot.at(text, cursor)
        if not library or not slot:
            self._dismiss()
            return
        self.setCurrentIndex(self.items.index(-1, -1))

        async def suggest() -> None:
            suggestions = await self._state.tasks.read(library.searches.suggest, text, cursor, _MOST)
            is_complete = any(_adds_nothing(suggestion, slot) for suggestion in suggestions)
            self._show([] if is_complete or self._box.text() != text else suggestions)

        self._state.tasks.restart(self, suggest)

    def _show(self, suggestions: list[Suggestion]) -> None:
        self._suggestions = suggestions
        self.show_rows([_choice(place, suggestion) for place, suggestion in enumerate(suggestions)])
        width = _WIDTH_IN_CHARACTERS * self.fontMetrics().horizontalAdvance("0")
        corner = self._box.mapTo(self._box.window(), QPoint(0, self._box.height() + 2))
        self.setGeometry(corner.x(), corner.y(), width, len(suggestions) * self.row_height + 2 * self.frameWidth())
        self.setVisible(bool(suggestions) and self._box.hasFocus())
        self.raise_()

    def _accept(self, choice: Choice) -> None:
        suggestion = self._suggestions[int(choice.value)]
        self._state.search.set_text(suggestion.text)
        self._box.setCursorPosition(suggestion.cursor)
        self._dismiss()

    def _handle(self, key: int) -> bool:
        """Act on a key pressed in the box, and return whether it was meant for this list."""
        row = self.currentIndex().row()
        if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            row = min(row + 1, len(self._suggestions) - 1) if key == Qt.Key.Key_Down else row - 1
            self.setCurrentIndex(self.items.index(row, 0))
            self.viewport().update()
        elif key == Qt.Key.Key_Tab or (key in ENTER and row >= 0):
            self._accept(self.items.rows[max(row, 0)])
        elif key == Qt.Key.Key_Escape:
            self._dismiss()
        else:
            return False
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self._box:
            return super().eventFilter(watched, event)
        if event.type() == QEvent.Type.FocusOut:
            self._dismiss()
        elif isinstance(event, QKeyEvent) and self.isVisible():
            if event.type() == QEvent.Type.KeyPress:
                return self._handle(event.key())
            if event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Escape:
                event.accept()  # Else Esc would clear the search.
                return True
        return False

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        choice = self.items.rows[row]
        if row == self.currentIndex().row():
            painter.fillRect(box, QColor(theme.scheme().selection))
        self.paint_texts(painter, box.adjusted(theme.SMALL, 0, -theme.TINY, 0), choice.label, choice.shown_total)
