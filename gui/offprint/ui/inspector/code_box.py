"""A monospaced editor that colours SPARQL and the RDF syntaxes."""

import re

from PySide6.QtCore import QEvent
from PySide6.QtGui import QSyntaxHighlighter
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from offprint.ui.widgets import theme

_KEYWORDS = """
    a as ask base bind by construct count desc describe distinct exists filter from group having in limit minus not
    offset optional order prefix select service union values where
"""
_TOKEN = re.compile(
    rf"""(?P<warning>"(?:[^"\\]|\\.)*+"|[?$]\w+)
      | (?P<accent><[^\s<>]*+>|\b\w++:[\w/.%-]*+)
      | (?P<muted>\#.*|@\w+|\b(?:{"|".join(_KEYWORDS.split())})\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_LINE = 2_000


class _Colours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        scheme = theme.scheme()
        for found in _TOKEN.finditer(text[:_LONGEST_LINE]):
            self.setFormat(found.start(), len(found[0]), scheme.colour(found.lastgroup or "text"))


class CodeBox(QPlainTextEdit):
    """Tab leaves it, as it does any other field."""

    def __init__(self, name: str, read_only: bool = False) -> None:
        super().__init__(tabChangesFocus=True, readOnly=read_only)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(theme.mono_font())
        self.setAcceptDrops(False)
        self._colours = _Colours(self.document())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_colours"):
            self._colours.rehighlight()
