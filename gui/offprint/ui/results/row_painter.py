"""Paints the publication table's rows, with the search's words marked."""

import re
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from offprint.core.records.model import Publication
from offprint.core.records.names import byline
from offprint.core.records.text import words
from offprint.core.search import query
from offprint.ui.results.model import FIELDS, PublicationModel
from offprint.ui.widgets import theme
from offprint.ui.widgets.rows_view import QuietTable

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
        folded = word[0].lower().encode() if word[0].isascii() else b"".join(words(word[0]))
        lengths = [len(own) for own, whole in wanted if (folded == own if whole else folded.startswith(own))]
        if lengths:
            found.append((word.start(), word.start() + max(lengths) if len(folded) == len(word[0]) else word.end()))
    return found


class RowPainter:
    """Qt's own painting calls Python ten times a cell, which takes longer than a search of all of dblp."""

    def __init__(self, model: PublicationModel, view: QuietTable) -> None:
        self._model = model
        self._view = view
        self._metrics = view.fontMetrics()
        self._fitted = lru_cache(maxsize=2_000)(lambda text, width: self._metrics.elidedText(text, _CUT, width))
        self.mark("")

    def mark(self, search: str) -> None:
        self._sought = [sought(search, field.name) for field in FIELDS]

    def _text(self, record: Publication, column: int, width: int) -> str:
        if column != _AUTHORS:
            return self._fitted(self._model.text(record, column)[:_LONGEST], width)
        names = (byline(record, most, "?")[:_LONGEST] for most in (3, 2))  # Fewer names, rather than no count.
        room = width / self._metrics.averageCharWidth() + 4
        whole = (text for text in names if len(text) < room and self._fitted(text, width) == text)
        return next(whole, "") or self._fitted(byline(record, 1, "?")[:_LONGEST], width)

    def paint(self, painter: QPainter, area: QRect, selection: list[tuple[int, int]]) -> None:
        view, scheme, height = self._view, theme.scheme(), self._view.row_height
        first, current = view.rowAt(area.top()), view.currentIndex().row() if view.hasFocus() else -1
        if first < 0:
            return
        rows = range(first, min(first + area.height() // height + 2, self._model.rowCount()))
        tops = {row: view.rowViewportPosition(first) + (row - first) * height for row in rows}
        chosen = {row for start, stop in selection for row in range(max(start, first), min(stop, rows.stop))}
        for row, top in tops.items():
            if row in chosen or row % 2:
                painter.fillRect(
                    0, top, view.width(), height, QColor(scheme.selection if row in chosen else scheme.stripe)
                )
            if row == current:
                painter.fillRect(0, top, 2, height, QColor(scheme.accent))
        records = [(top, record) for row, top in tops.items() if (record := self._model.record(row))]
        advance, mark = self._metrics.horizontalAdvance, QColor(scheme.mark)
        baseline = (height - self._metrics.height()) // 2 + self._metrics.ascent()
        for column, field in enumerate(FIELDS):
            if view.isColumnHidden(column):
                continue
            left, width = view.columnViewportPosition(column) + theme.TINY, view.columnWidth(column) - theme.SMALL
            painter.setPen(QColor(scheme.text if field.name in ("title", "authors") else scheme.muted))
            for top, record in records:
                text = self._text(record, column, width)
                for start, end in matches(text, self._sought[column]) if self._sought[column] else ():
                    before = advance(text[:start])
                    painter.fillRect(left + before, top + 2, advance(text[:end]) - before, height - 4, mark)
                painter.drawText(left + (width - advance(text) if field.name == "year" else 0), top + baseline, text)
