"""The record's citation, as it would be copied."""

import re

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from offprint.session.citations import Details
from offprint.ui.widgets import theme
from offprint.ui.widgets.document import Document, Page, toned
from offprint.ui.widgets.layouts import column
from offprint.ui.widgets.views.choice_list import fill_rounded

_LONGEST = 4_000
_FIRST_LINES = 4
_LONGEST_LINE = 100  # Characters, which the card wraps to about three lines.
_ENTRY_HEAD = re.compile(r"(?i)@(?!preamble|string)")


def _tightened(code: str) -> list[str]:
    """The lines of BibTeX or the like, without the padding and line breaks that only align it."""
    code = re.sub(r"\n {8,}", " ", code)
    return [" = ".join(part.rstrip() for part in line.split(" = ", 1)) for line in code.splitlines()]


def _cut(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…"


def _opening(lines: list[str]) -> list[str]:
    """The first few lines of the entry itself, without the definitions that BibTeX needs above it."""
    first = next((number for number, line in enumerate(lines) if _ENTRY_HEAD.match(line)), 0)
    return [_cut(line) for line in lines[first : first + _FIRST_LINES]]


class Preview(QWidget):
    """A card with a formatted reference in full, or the first lines of a data format and a link to the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._details: Details | None = None
        self._whole = False
        self.document = Document("Citation", grows=True)
        self.setLayout(column(self.document, margin=theme.SMALL))

    def show_citation(self, details: Details) -> None:
        self._details = details
        self._show()

    def _toggle(self) -> None:
        self._whole = not self._whole
        self._show()

    def _show(self) -> None:
        if not (details := self._details):
            return
        page, heading = Page(), toned(details.format_label, "caption")
        if not details.citation:
            body = toned(details.complaint, "warning")
        elif details.citation.html and len(details.citation.text) < _LONGEST:
            body = details.citation.html
        else:
            lines = _tightened(details.citation.text[:_LONGEST])
            shown = lines if self._whole else _opening(lines)
            if self._whole or shown != lines:
                heading += " &nbsp; " + page.link("Show less" if self._whole else "Show all", self._toggle)
            body = "".join(f'<div class="hanging">{toned(line, "code")}</div>' for line in shown)
        self.document.show_page(f"<p>{heading}</p>{body}", page)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), QColor(theme.scheme().window))
