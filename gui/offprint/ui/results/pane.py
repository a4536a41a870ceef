"""The table, or what stands in for it when it is empty."""

import asyncio
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from offprint.core.records.identifiers import bare_arxiv, bare_doi
from offprint.session.search_text import lists_asked, parse
from offprint.session.surveys import end_of_queue
from offprint.ui.results.table import PublicationTable
from offprint.ui.state.search import SETTLING, Found
from offprint.ui.state.state import State
from offprint.ui.widgets.placeholder import Offer, Placeholder

_FEWEST_LINES = 10  # A page's head gives way before the table has less.


class TablePane(QStackedWidget):
    """Shows the table while it has rows, and otherwise why it has none and what to do next."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.table, self.placeholder = PublicationTable(state), Placeholder()
        self.addWidget(self.table)
        self.addWidget(self.placeholder)
        self.setFocusProxy(self.table)
        self.setMinimumHeight(_FEWEST_LINES * self.fontMetrics().height())
        state.search.result_changed.connect(self._choose_view)
        self._choose_view()

    def _offer(self, command: str, text: str) -> Offer:
        return text, self._state.commands.runner(command)

    def _choose_view(self) -> None:
        state, found, say = self._state, self._state.search.found, self.placeholder.say
        state.tasks.cancel(self)
        if found and found.first_rows:
            had_focus = self.placeholder.hasFocus()
            self.setCurrentWidget(self.table)
            if had_focus:
                self.table.setFocus()
            return
        get_all, clear = self._offer("get_dump", "Get All of dblp…"), self._offer("clear", "Clear the Search")
        online = self._offer("search_online", "Search dblp Online…")
        if state.library.failure:
            say("The library cannot be opened", state.library.failure, self._offer("sources", "Show Sources"))
        elif not found:
            say("Opening the library…")
        elif not found.library.size:
            files, sample = self._offer("add_files", "Add Files…"), self._offer("add_sample", "Add the Sample")
            say("The library is empty", "Get dblp, or drop your own files here.", get_all, sample, files)
        elif state.search.text.casefold() == "list:starred":
            say("No starred papers yet", "Select a paper, and press Ctrl+D or the star beside its title.")
        elif ending := end_of_queue(state.library.work, found.result.request):
            say(*ending)
            if self.table.hasFocus():  # One number key too many must not type in the search box.
                self.setCurrentWidget(self.placeholder)
                self.placeholder.setFocus()
        elif empty_list := self._empty_list():
            say(f"No papers in “{empty_list}” yet", "", self._offer("clear", "Show All Papers"))
        elif bare_doi(state.search.text.strip()) or bare_arxiv(state.search.text.strip()):
            advice = "dblp, or the registry at doi.org, may know it."
            say("The library does not have this work", advice, self._offer("fetch_work", "Fetch It"), clear)
        elif found.library.sources.only_samples:
            advice = "The library holds only five sample records so far. Get all of dblp to search it offline."
            say("No matches among the five samples", advice, get_all, online, clear)
        else:
            say("No matches", " ", clear, online)
            state.tasks.restart(self, partial(self._explain, found))
        if self.table.hasFocus():
            self.table.left_upwards.emit()  # Else Qt would hand the focus to whichever widget comes next.
        self.setCurrentWidget(self.placeholder)

    def _empty_list(self) -> str:
        """The name of the list or manuscript whose place the search is, if it is one."""
        text = self._state.search.text
        if len(parse(text)) > 1 or not lists_asked(text):
            return ""
        return next(
            (place.label for place in self._state.places.all if lists_asked(place.text) == lists_asked(text)), ""
        )

    async def _explain(self, found: Found) -> None:
        await asyncio.sleep(SETTLING)
        self.placeholder.detail.setText(
            await self._state.tasks.read(found.library.searches.why_nothing, found.result.request)
        )
