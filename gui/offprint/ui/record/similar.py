"""The part of the record pane that shows the papers most like the selected one."""

from functools import partial

from offprint.core.records.names import byline
from offprint.session.search_text import quoted
from offprint.ui.state.controls.fold import Fold
from offprint.ui.state.state import State
from offprint.ui.widgets.document import Document, Page, paragraphs, toned

_SHOWN = 5
_LONGEST_TITLE = 200


class SimilarSection(Fold):
    """A few papers, and a link to the search for all. They are sought only while the fold is open."""

    def __init__(self, state: State) -> None:
        papers = Document("Similar papers", grows=True)
        super().__init__("Similar papers", papers, state.settings)
        self.papers = papers
        self._state = state
        for signal in (state.selection.record_changed, state.library.changed, self.toggled):
            signal.connect(lambda: state.tasks.restart(self, self._find_and_show))

    async def _find_and_show(self) -> None:
        state, library, record = self._state, self._state.library.current, self._state.selection.record
        if not library or not record or not self.is_open:
            self.papers.show_page("")
            return
        request = state.library.request(f"like:{quoted(record.key)}")
        similar = await state.tasks.read_slowly(lambda: library.searches.answer(request)[:_SHOWN])
        page, lines, show_all = Page(), [], partial(state.navigation.go, text=request.text)
        for paper in similar:
            title = page.link(paper.title[:_LONGEST_TITLE], partial(show_all, key=paper.key), tone="text")
            where = " ".join(filter(None, (paper.venue_name, str(paper.year or ""))))
            lines.append(f"{title}<br>{toned(' · '.join(filter(None, (byline(paper, 2), where))), 'muted')}")
        last = page.link("Show all", show_all) if similar else toned("The library has no paper like this one.", "muted")
        self.papers.show_page(paragraphs(*lines, last), page)
