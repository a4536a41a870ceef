"""Follow a person or a venue, which saves the search for their papers."""

from contextlib import suppress

from offprint.core.errors import OffprintError
from offprint.session import Session
from offprint.session.lists import UserLists
from offprint.session.search_text import quoted
from offprint.ui.lists.commands import Listing
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.navigation import RECORD, VENUE
from offprint.ui.state.state import State
from offprint.ui.widgets import icons
from offprint.ui.widgets.controls import tool


def _person_search(library: Session, handle: str) -> tuple[str, str]:
    """A person's name, and a search for them."""
    return library.people.identity(handle).name, library.people.lasting_search(handle)


class Following:
    """The command and the button for the person or venue that was last visited."""

    def __init__(self, state: State, listing: Listing) -> None:
        self._state = state
        self._listing = listing
        self._page = (RECORD, "")  # The kind and the handle.
        self._name = self._search = ""
        state.commands.declare(
            Command(
                "follow",
                "Follo&w the Author or Venue",
                Section.PERSON,
                lambda: state.tasks.start(self._toggle),
                enabled=lambda: bool(self._page[1]),
                checked=self._is_followed,
            )
        )
        self.button = tool("Follow", state.commands.runner("follow"), "bell")
        state.navigation.visited.connect(self._follow_visit)
        state.library.lists_changed.connect(self._follow_lists)

    def _is_followed(self) -> bool:
        return bool(self._search) and self._search in self._state.library.lists.searches.values()

    def _follow_visit(self) -> None:
        visit = self._state.navigation.visit
        if visit.kind != RECORD and (visit.kind, visit.handle) != self._page:
            self._page, self._search = (visit.kind, visit.handle), ""
            self._state.tasks.restart(self, self._identify)

    async def _identify(self) -> None:
        library, (kind, handle) = self._state.library.current, self._page
        if kind == VENUE:
            self._search = f"venue:{quoted(handle)}"
        elif library and handle:
            with suppress(OffprintError):  # The author pane says who is missing.
                self._name, self._search = await self._state.tasks.read(_person_search, library, handle)
        self._show()

    def _follow_lists(self) -> None:
        if self._search:
            self._show()

    def _show(self) -> None:
        followed = self._is_followed()
        text = "Stop following" if followed else "Follow, to see a count of new papers in the sidebar"
        self.button.setToolTip(text)
        self.button.setAccessibleName(text)
        icons.set_icon(self.button, "bell-fill" if followed else "bell", "accent" if followed else "text")
        self._state.commands.refresh()

    async def _toggle(self) -> None:
        state = self._state
        await self._identify()
        library, name, text, (kind, handle) = state.library.current, self._name, self._search, self._page
        if not library or not text:
            return
        if kind == VENUE:
            name = (await state.tasks.read(library.people.venue, handle)).venue.label

        def follow(user_lists: UserLists) -> UserLists:
            return user_lists.with_search(user_lists.name_for_search(name, text), text)

        def unfollow(user_lists: UserLists) -> UserLists:
            for saved_name, saved in user_lists.searches.items():
                if saved == text:
                    user_lists = user_lists.with_search(saved_name, None)
            return user_lists

        if text in state.library.lists.searches.values():
            self._listing.edit(f"Stop Following {name}", f"You no longer follow {name}.", unfollow)
        else:
            self._listing.edit(f"Follow {name}", f"You follow {name}. New papers are counted in the sidebar.", follow)
