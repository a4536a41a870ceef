"""The selected paper's authors, at a glance."""

import asyncio
from functools import partial
from html import escape

from PySide6.QtGui import QShowEvent

from offprint.core.records.names import cited
from offprint.session import Session
from offprint.session.people import Namesake, search_for
from offprint.session.search_text import sole_value
from offprint.ui.people.map_view import MapView
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.labels import caption
from offprint.ui.widgets.layouts import ScrollingPage, column, holder

_MOST_AUTHORS = 30
_ON_SMALL_MAP = 14
_FEWEST_ON_MAP = 3


class AuthorPane(ScrollingPage):
    """Who each author is, with a link to their page; then the map of the one whose page is open, or of the first."""

    def __init__(self, state: State) -> None:
        super().__init__("Authors")
        self._state = state
        self._mapped_in: Session | None = None  # The snapshot in which the map's numbers hold.
        self.head, self.map, self._map_caption = Document("Authors", grows=True), MapView(), caption("")
        self._map_caption.setWordWrap(True)
        self._small_map = holder(column(self._map_caption, self.map, gap=theme.TINY))
        self._small_map.hide()
        self.fill(column(self.head, self._small_map, None, margin=theme.LARGE, gap=theme.LARGE))
        self.setFocusProxy(self.head)
        self.map.person_chosen.connect(lambda person: state.tasks.restart("visit", partial(self._visit, person)))
        for signal in (state.selection.record_changed, state.library.changed, state.navigation.visited):
            signal.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_selection()

    def _follow_selection(self) -> None:
        if self.isVisible():
            self._state.tasks.restart(self, self._load)
        else:
            self._state.tasks.cancel(self)
            self.head.show_page("")
            self._small_map.hide()

    async def _load(self) -> None:
        state = self._state
        library, record = state.library.current, state.selection.record
        authors = await state.tasks.read(library.people.authors_of, record, _MOST_AUTHORS) if library and record else []
        self._small_map.hide()
        self.verticalScrollBar().setValue(0)
        if not library or not record or not authors:
            self.head.show_page(toned("This record names nobody." if record else "No paper is selected.", "muted"))
            return
        self._show_authors(authors, max(len(record.creators) - _MOST_AUTHORS, 0))
        await asyncio.sleep(SETTLING / 2)
        on_page = sole_value(state.search.text, "person")
        mapped = next((author for author, _ in authors if author.handle == on_page), authors[0][0])
        coauthors = await state.tasks.read(library.people.coauthor_map, mapped.handle, _ON_SMALL_MAP)
        self._mapped_in = library
        self._map_caption.setText(f"Who writes with {cited(mapped.name)}")
        self.map.show_map(coauthors)
        self._small_map.setVisible(len(coauthors.nodes) >= _FEWEST_ON_MAP)

    def _show_authors(self, authors: list[tuple[Namesake, str]], others: int) -> None:
        page, parts = Page(), []
        for author, affiliation in authors:
            visit = partial(self._state.navigation.go, search_for(author.handle))
            lines = (
                f"<b>{page.link(cited(author.name), visit, author.name)}</b>",
                escape(affiliation),
                toned(" · ".join(filter(None, (author.output, ", ".join(author.venues)))), "muted"),
            )
            parts.append("<br>".join(filter(None, lines)))
        self.head.show_page(paragraphs(*parts, toned(f"and {others:,} more", "muted") if others else ""), page)

    async def _visit(self, person: int) -> None:
        assert self._mapped_in
        self._state.navigation.go(search_for(await self._state.tasks.read(self._mapped_in.people.handle, person)))
