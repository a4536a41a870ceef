"""The place above the table for a page's head. The search text alone decides which page is open."""

import asyncio
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from offprint.session import Session
from offprint.ui.state.state import State
from offprint.ui.widgets import theme
from offprint.ui.widgets.layouts import ScrollingPage, column, divider

_AFTER_PAINTING = 0.002  # Seconds. Qt paints before it runs a timer.


class Head(QWidget):
    """One kind of page. Its papers are the table's rows, and its links only change the search."""

    def subject_of(self, text: str) -> Any:
        """What a search is the page of, or None. It is asked on each key, so it reads nothing but the text.

        The head is read again only when this value or the library changes.
        """
        raise NotImplementedError

    def read(self, library: Session, subject: Any) -> Any:
        """All that the head shows, or None if the library has no such page. It runs off the GUI thread."""
        raise NotImplementedError

    def show_page(self, library: Session, page: Any) -> None:
        """Show what `read` gave."""
        raise NotImplementedError


class PageSlot(ScrollingPage):
    """Shows the first of its heads that has a page for the present search, and otherwise takes no room.

    It is as high as the head, and scrolls only where that would leave the table no room.
    """

    changed = Signal()

    def __init__(self, state: State, *heads: Head) -> None:
        super().__init__("Page")
        self.head: Head | None = None  # The one on show.
        self._state = state
        self._heads = heads
        self._wanted: tuple[Session | None, list[tuple[Head, Any]]] = (None, [])
        self.fill(column(*heads, None, divider(), gap=theme.NONE))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        # A head may show less when it is narrower, so a bar that took width could come and go without end.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()
        state.search.result_changed.connect(self._follow_result)
        state.navigation.visited.connect(self._follow_link)

    def sizeHint(self) -> QSize:
        page = self.widget()
        assert page
        height = page.heightForWidth(self.width()) if page.hasHeightForWidth() else page.sizeHint().height()
        return QSize(self.width(), height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().eventFilter(watched, event)

    def _follow_result(self) -> None:
        """While the user types, the rows are painted first."""
        found = self._state.search.found
        self._want(found.library if found else None, found.result.request.text if found else "", _AFTER_PAINTING)

    def _follow_link(self) -> None:
        """A link's page is read beside its rows."""
        text = self._state.search.text
        if any(head.subject_of(text) is not None for head in self._heads):
            self._want(self._state.library.current, text, 0)

    def _want(self, library: Session | None, text: str, delay: float) -> None:
        subjects = [(head, subject) for head in self._heads if (subject := head.subject_of(text)) is not None]
        library = library if subjects else None
        if (library, subjects) == self._wanted:
            return
        self._wanted = (library, subjects)
        if library:
            self._state.tasks.restart(self, partial(self._open, library, subjects, delay))
        else:
            self._state.tasks.cancel(self)
            self._show(None)

    async def _open(self, library: Session, subjects: list[tuple[Head, Any]], delay: float) -> None:
        await asyncio.sleep(delay)
        shown, page = None, None
        for head, subject in subjects:
            page = await self._state.tasks.read(head.read, library, subject)
            if page is not None:
                shown = head
                break
        await self._state.search.settled()
        self._follow_result()  # A link's search may have been dropped before it was answered.
        if self._wanted == (library, subjects):
            if shown:
                shown.show_page(library, page)
            self._show(shown)

    def _show(self, shown: Head | None) -> None:
        self.head = shown
        for head in self._heads:
            head.setVisible(head is shown)
        if shown:
            self.setFocusProxy(shown)
        self.setVisible(shown is not None)
        self.changed.emit()
