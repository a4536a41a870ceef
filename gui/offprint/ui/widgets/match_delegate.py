"""Paints the publication table's cells, with the search's words marked."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from offprint.core.records.names import byline
from offprint.core.records.text import words
from offprint.core.search import query
from offprint.ui import theme
from offprint.ui.models.publications import FIELDS, PublicationModel
from offprint.ui.models.rows import Index

_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_CUT = Qt.TextElideMode.ElideRight
_SEARCHED = {"title": ("", "title"), "authors": ("", "author"), "venue": ("",)}
_WORD = re.compile(r"[^\W_]+")
_AUTHORS = [field.name for field in FIELDS].index("authors")
_LONGEST = 400  # Characters; no column shows more.

Sought = list[tuple[bytes, bool]]


def sought(text: str, column: str) -> Sought:
    terms = [term for clause in query.parse(text) if not clause.negated for term in clause.terms]
    return [word for term in terms if term.field in _SEARCHED.get(column, ()) for word in term.words]


def matches(text: str, wanted: Sought) -> list[tuple[int, int]]:
    """The stretches of the text that the search's words account for."""
    found = []
    for word in _WORD.finditer(text):
        folded = b"".join(words(word[0]))
        lengths = [len(own) for own, whole in wanted if (folded == own if whole else folded.startswith(own))]
        if lengths:
            found.append((word.start(), word.start() + max(lengths) if len(folded) == len(word[0]) else word.end()))
    return found


class MatchDelegate(QStyledItemDelegate):
    """Draws directly: the standard delegate asks the model for seven roles a cell."""

    def __init__(self, model: PublicationModel, view: QWidget) -> None:
        super().__init__(view)
        self._model = model
        self._metrics = view.fontMetrics()
        self.prepare("")

    def prepare(self, text: str) -> None:
        """Call when the search or the theme has changed."""
        own = theme.scheme()
        self._sought = [sought(text, field.name) for field in FIELDS]
        self._pens = [QColor(own.text if field.name in ("title", "authors") else own.muted) for field in FIELDS]
        self._selection, self._mark, self._accent = QColor(own.selection), QColor(own.mark), QColor(own.accent)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, box, state, metrics = index.column(), option.rect, option.state, self._metrics
        if state & _SELECTED:
            painter.fillRect(box, self._selection)
        if state & _FOCUSED:
            painter.fillRect(QRect(0, box.top(), 2, box.height()), self._accent)
        box = box.adjusted(theme.SMALL if column == 0 else theme.TINY, 0, -theme.TINY, 0)
        text = self._model.text(index.row(), column)[:_LONGEST]
        if column == _AUTHORS and (record := self._model.record(index.row())):
            for most in (2, 1):  # Fewer names, rather than a cut one and no count.
                text = byline(record, most, "?") if metrics.horizontalAdvance(text) > box.width() else text
        text = metrics.elidedText(text, _CUT, box.width())
        for start, end in matches(text, self._sought[column]) if self._sought[column] else ():
            left, right = metrics.horizontalAdvance(text[:start]), metrics.horizontalAdvance(text[:end])
            painter.fillRect(box.left() + left, box.top() + 3, right - left, box.height() - 6, self._mark)
        painter.setPen(self._pens[column])
        painter.drawText(box, _RIGHT if FIELDS[column].name == "year" else _LEFT, text)
