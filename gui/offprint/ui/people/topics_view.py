"""A person's topics over the years, as lines of links."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent

from offprint.core.progress import counted
from offprint.session.people import Period
from offprint.ui.widgets import theme
from offprint.ui.widgets.document import Document, Page, toned

_BETWEEN = " · "


class TopicsView(Document):
    """A line for each span of years, with as many of its phrases as fit."""

    chosen = Signal(str)  # The clauses that find the papers of a span, or those of a phrase in it.

    def __init__(self) -> None:
        super().__init__("Topics", grows=True)
        self._shown: tuple[list[Period], list[str], int] = ([], [], 0)

    def show_periods(self, periods: list[Period], marked: list[str], line_height: int) -> None:
        if (periods, marked, line_height) != self._shown:
            self._shown = periods, marked, line_height
            self._write()

    def _write(self) -> None:
        (periods, marked, line_height), page, metrics = self._shown, Page(), self.fontMetrics()
        room = self.width() - metrics.horizontalAdvance("0000–0000") - 2 * theme.MEDIUM - theme.TINY
        above = (line_height - metrics.height()) // 2
        cell = f'<td nowrap style="padding-top: {above}px; padding-bottom: {line_height - metrics.height() - above}px">'
        lines = []
        for first, last, papers, phrases in periods:
            years = str(first) if first == last else f"{first}-{last}"
            show_span = partial(self.chosen.emit, f"year:{years}")
            span, links = page.link(years.replace("-", "–"), show_span, counted(papers, "paper"), "muted"), []
            for count, phrase in enumerate(phrases, 1):
                if count == 1 or metrics.horizontalAdvance(_BETWEEN.join(phrases[:count])) <= room:
                    show = partial(self.chosen.emit, f'year:{years} title:"{phrase}"')
                    links.append(page.link(phrase, show, tone="marked" if phrase in marked else ""))
            lines.append(f"<tr>{cell}{span}</td>{cell}{toned(_BETWEEN, 'muted').join(links)}</td></tr>")
        self.show_page(f'<table cellspacing="0">{"".join(lines)}</table>', page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            QTimer.singleShot(0, self, self._write)  # Writing changes the height, which must not happen in a layout.
