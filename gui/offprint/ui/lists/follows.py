"""Follow a person or a venue, which saves the search for their papers."""

from contextlib import suppress

from offprint.core.errors import OffprintError
from offprint.session import Session
from offprint.session.lists import UserLists
from offprint.session.search_text import quoted, sole_value
from offprint.ui.lists.commands import Listing
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State
from offprint.ui.widgets import icons


def _person_search(library: Session, handle: str) -> tuple[str, str]:
    """A person's name, and a search for them."""
    return library.people.identity(handle).name, library.people.lasting_search(handle)


def _venue_search(library: Session, value: str) -> tuple[str, str]:
    """A venue's name, and a search for it. Both are empty unless the value means just one."""
    venues = library.searches.venues
    named = venues.named(value).tolist()
    if named and "/" in value:  # A dblp key, which takes in the side events.
        return venues.label(named[0]), f"venue:{quoted(value)}"
    if len(named) == 1:
        return venues.label(named[0]), f"venue:{quoted(venues.search_value(named[0]))}"
    return "", ""


class Following:
    """The command for the person or venue whose page is open. The page has its button."""

    def __init__(self, state: State, listing: Listing) -> None:
        self._state = state
        self._listing = listing
        self._person = self._venue = ""  # As the search names them.
        self._name = self._search = ""
        state.commands.declare(
            Command(
                "follow",
                "Follo&w the Author or Venue",
                Section.PERSON,
                lambda: state.tasks.start(self._toggle),
                icon="bell",
                enabled=lambda: bool(self._person or self._venue),
                checked=self._is_followed,
            )
        )
        state.search.result_changed.connect(self._follow_search)
        state.library.lists_changed.connect(self._follow_lists)

    def _is_followed(self) -> bool:
        return bool(self._search) and self._search in self._state.library.lists.searches.values()

    def _follow_search(self) -> None:
        text = self._state.search.text
        person, venue = sole_value(text, "person"), sole_value(text, "venue")
        if (person, venue) != (self._person, self._venue):
            self._person, self._venue, self._search = person, venue, ""
            self._state.tasks.restart(self, self._identify)

    async def _identify(self) -> None:
        library, read = self._state.library.current, self._state.tasks.read
        if library and self._person:
            with suppress(OffprintError):  # The table says that nothing matches.
                self._name, self._search = await read(_person_search, library, self._person)
        elif library and self._venue:
            self._name, self._search = await read(_venue_search, library, self._venue)
        self._show()

    def _follow_lists(self) -> None:
        if self._search:
            self._show()

    def _show(self) -> None:
        followed = self._is_followed()
        action = self._state.commands["follow"]
        action.setToolTip("Stop following" if followed else "Follow, to see a count of new papers in the sidebar")
        icons.set_icon(action, "bell-fill" if followed else "bell", "accent" if followed else "text")
        self._state.commands.refresh()

    async def _toggle(self) -> None:
        state = self._state
        await self._identify()
        name, text = self._name, self._search
        if not text:
            return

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
