"""The part of the record pane that shows a paper's references, the papers that cite it, and its fetched abstract."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from offprint.session.searches import Neighbours, origin_of_abstract, origin_of_links
from offprint.ui.snowball.commands import Snowballing, offer_to_add
from offprint.ui.state.controls.fold import Fold
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.ui.widgets.layouts import column, holder, row

_INVITATION = "Ask dblp what this paper cites and what cites it, and doi.org for its abstract."
_LONGEST_ABSTRACT = 6_000


class SnowballSection(QWidget):
    """A fold with the figures and the button that fetches them, and beneath it the abstract, once there is one."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._snowballing = Snowballing(state, self)
        self.figures, self.abstract = Document("References and citations", grows=True), Document("Abstract", grows=True)
        self.fetch_button = button("Fetch", state.commands.runner("snowball"))
        self.fetch_button.setToolTip("Ask dblp and doi.org about this paper (Ctrl+R)")
        content = holder(column(self.figures, row(self.fetch_button, None), gap=theme.TINY))
        self.fold = Fold("References and citations", content, state.settings)
        self.setLayout(column(self.fold, self.abstract, gap=theme.MEDIUM))
        self.abstract.hide()
        for signal in (state.selection.record_changed, state.library.changed, self.fold.toggled):
            signal.connect(self._load)
        self._snowballing.changed.connect(self._follow_fetch)

    def _follow_fetch(self) -> None:
        if self._snowballing.fetching and not self.fold.is_open:
            self.fold.heading.click()
        self._load()

    def _load(self) -> None:
        self._state.tasks.restart(self, self._read_and_show)

    async def _read_and_show(self) -> None:
        state, library, record = self._state, self._state.library.current, self._state.selection.record
        if not library or not record:
            return
        work = await state.library.read_work()
        links = work.current_links.get(record.key)
        abstract = None if record.abstract else work.current_abstracts.get(record.key)
        if abstract and abstract.text:
            self._show_abstract(abstract.text, origin_of_abstract(abstract))
        elif record.abstract or record.citations is None:
            self.abstract.hide()
        else:
            text, origin = await state.tasks.read(library.searches.abstract_with_counts, record)
            self._show_abstract(text, f"From {origin}.")
        if not self.fold.is_open:
            return
        page, lines = Page(), []
        if links and links.covered:
            for citing in (False, True):
                lines.append(
                    self._line(page, record.key, await state.tasks.read(library.searches.neighbours, links, citing))
                )
        lines.append(toned(origin_of_links(links) if links else _INVITATION, "muted"))
        if abstract and not abstract.text:
            lines.append(toned(origin_of_abstract(abstract), "muted"))
        self.figures.show_page(paragraphs(*lines), page)
        if record.key in self._snowballing.fetching:
            self.fetch_button.setText("Fetching…")
        else:
            self.fetch_button.setText("Fetch Again" if links else "Fetch")

    def _show_abstract(self, text: str, origin: str) -> None:
        self.abstract.setVisible(bool(text))
        parts = toned("Abstract", "caption"), escape(text[:_LONGEST_ABSTRACT]), toned(origin, "muted")
        self.abstract.show_page(paragraphs(*parts))

    def _line(self, page: Page, key: str, side: Neighbours) -> str:
        if not side.works.total:
            return escape(side.title)
        title = page.link(side.title, partial(self._snowballing.open, key, side)) if side.held else escape(side.title)
        parts = [f"<b>{title}</b>", escape(side.whereabouts)]
        if side.lacking:
            parts.append(page.link(offer_to_add(side), partial(self._snowballing.add_lacking, key, side)))
        return "<br>".join(parts)
