"""The box that the search is typed in."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from offprint.core import limits
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import add_clear_button
from offprint.ui.widgets.views.rows_view import ENTER

_COMMAND_KEYS = (Qt.Key.Key_D, Qt.Key.Key_K, Qt.Key.Key_U)  # With Ctrl, X11 would take these for deleting text.


class SearchBox(QLineEdit):
    """Leaves to the window the keys that have nothing to act on here."""

    typed = Signal(str)
    lines_pasted = Signal(str)  # Or more than a search may hold. The box keeps what it had.
    left_downwards = Signal()

    def __init__(self) -> None:
        super().__init__(maxLength=limits.REFERENCE_LIST_BYTES + 1)
        self._before = ""
        self._clear = add_clear_button(self, "Clear the search")
        self._replaced = (0, 0)  # The stretch of `_before` whose place pasted text takes.
        self.textChanged.connect(self._hand_over)
        self.selectionChanged.connect(self._note_cursor)
        self.cursorPositionChanged.connect(self._note_cursor)
        self.setPlaceholderText("Search by title, author or venue, or paste a reference")
        self.setAccessibleName("Search")
        self.setAcceptDrops(False)  # A dropped file is for the window.
        self.setTextMargins(theme.TINY, theme.TINY // 2, theme.TINY, theme.TINY // 2)

    def _note_cursor(self) -> None:
        """Qt tells of the cursor only after it has told of a change of the text."""
        cursor = self.cursorPosition()
        self._replaced = (self.selectionStart(), self.selectionEnd()) if self.hasSelectedText() else (cursor, cursor)

    def _hand_over(self, text: str) -> None:
        if len(text) <= limits.QUERY_CHARACTERS and len(text.splitlines()) <= 1:
            self._before = text
            self.typed.emit(text)
            return
        start, end = self._replaced
        pasted = text.removeprefix(self._before[:start]).removesuffix(self._before[end:])
        self.setText(self._before)
        self.lines_pasted.emit(pasted)

    def follow(self, text: str) -> None:
        """Show a search that was made elsewhere; Undo brings the typed one back."""
        self._before = text
        if text != self.text():
            self.blockSignals(True)
            self.selectAll()
            self.insert(text)
            self.blockSignals(False)
            self._clear.setVisible(bool(text))
            self._note_cursor()

    def forget_typing(self) -> None:
        """So that Undo next means the window's latest change."""
        place = self.cursorPosition()
        self.setText(self.text())
        self.setCursorPosition(place)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            idle = event.matches(QKeySequence.StandardKey.Copy) and not self.hasSelectedText()
            idle |= event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable()
            idle |= event.matches(QKeySequence.StandardKey.Redo) and not self.isRedoAvailable()
            if idle or (event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in _COMMAND_KEYS):
                event.ignore()
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, *ENTER):
            self.left_downwards.emit()
        else:
            super().keyPressEvent(event)
