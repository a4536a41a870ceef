"""What is new for the user, worked out in the background whenever the library or the lists change."""

import asyncio
from functools import partial

from PySide6.QtCore import QObject, Signal

from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.lists import NEW, PUBLISHED, WITHDRAWN, Update, UserWork, unread_updates, updates_in_words
from offprint.session.search_text import quoted, with_clause
from offprint.ui.state.search import SETTLING
from offprint.ui.state.state import State

_LIST_NAMES = {PUBLISHED: "Preprints now published", WITHDRAWN: "Listed but withdrawn"}


def search_for(kind: str) -> str:
    """The search that finds the papers of all updates of one kind."""
    return f"list:{quoted(_LIST_NAMES[kind])}"


class News(QObject):
    """Unread counts and updates. Going to a place marks what is there as read."""

    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state.library)
        self.total = 0  # Of new records.
        self.unread: dict[str, int] = {}  # By the text of the search.
        self.papers: dict[str, tuple[str, ...]] = {}  # The keys that the updates lead to, by their kind.
        self._state = state
        self._unread_updates: list[Update] = []
        self._library: Session | None = None  # That all this was worked out for.
        self._counted_in: Session | None = None
        self._counted: dict[tuple[str, tuple[str, ...]], int] = {}  # By a search, and the batches seen in it.
        self._told: set[Update] = set()
        for signal in (state.library.changed, state.library.lists_changed):
            signal.connect(self._refresh)
        state.navigation.visited.connect(self._mark_read)

    def _refresh(self) -> None:
        self._state.tasks.restart(self, self._work_out)

    async def _work_out(self) -> None:
        state, read = self._state, self._state.tasks.read_slowly
        await state.search.settled()
        library, user_lists = state.library.current, state.library.lists
        if not library:
            return
        if library.lists.has_arrivals or user_lists.lists:
            await asyncio.sleep(SETTLING)
        looked_at = state.library.work
        if self._counted_in is not library:
            self._counted_in, self._counted = library, {}
        updates = await read(library.lists.updates, user_lists)
        total, unread = 0, {}
        if library.lists.has_arrivals:
            total = await read(library.lists.count_new)
            for text in user_lists.searches.values():
                unread[text] = await self._count(library, text, looked_at)
        self.total, self.unread, self._unread_updates = total, unread, unread_updates(updates, looked_at)
        keys_by_kind: dict[str, dict[str, None]] = {}
        for update in updates:
            keys_by_kind.setdefault(update.kind, {})[update.key] = None
        self.papers = {kind: tuple(keys) for kind, keys in keys_by_kind.items()}
        for kind in self.papers:
            self.unread[search_for(kind)] = len({update.key for update in self._unread_updates if update.kind == kind})
        if library is not self._library:
            self._library = library
            self._tell_updates()
        self.changed.emit()
        state.library.set_derived_lists("news", {_LIST_NAMES[kind]: keys for kind, keys in self.papers.items()})

    async def _count(self, library: Session, text: str, looked_at: UserWork) -> int:
        """Only a search that asks about lists or notes is run again when those change."""
        state, question = self._state, (text, looked_at.seen_batches.get(text, ()))
        if question not in self._counted or "list:" in text.lower() or "note:" in text.lower():
            request = state.library.request(text)
            self._counted[question] = await state.tasks.read_slowly(library.lists.count_unread, request, looked_at)
        return self._counted[question]

    def _tell_updates(self) -> None:
        untold = [update for update in self._unread_updates if update not in self._told]
        self._told.update(untold)
        if untold:
            show = partial(self._state.navigation.go, text=search_for(untold[-1].kind))
            self._state.notices.tell(updates_in_words(untold), "question", "Show", show)

    def _mark_read(self) -> None:
        state, text = self._state, self._state.search.text
        count = self.unread.get(text)
        if not count or not self._library:
            return
        updates = [update for update in self._unread_updates if search_for(update.kind) == text]
        searches, mark_read = [] if updates else [text], self._library.lists.mark_read
        if searches:
            narrow = partial(state.navigation.go, text=with_clause(text, NEW))
            state.notices.tell(
                f"{counted(count, 'new paper')} since you last looked.", "question", "Show the New Ones", narrow
            )
        self.unread[text] = 0
        self.changed.emit()

        async def mark() -> None:
            state.library.set_work(await state.tasks.write(mark_read, searches, updates))
            self._refresh()

        state.tasks.start(mark)
