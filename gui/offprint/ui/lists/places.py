"""All papers, the starred ones, the lists and the saved searches, as places in the sidebar."""

from functools import partial

from offprint.core.library.user.lists import STARRED, RecordList
from offprint.core.search.query import quoted
from offprint.ui.lists.commands import Listing
from offprint.ui.state.places import Group, Place
from offprint.ui.state.state import State


def offer_places(state: State, listing: Listing) -> None:
    """Set these places now, and again whenever the library or the lists change."""

    def offer() -> None:
        library, user_lists = state.library.current, state.library.lists
        keys, lists, searches = user_lists.keys, [], []
        for name in [STARRED, *sorted(keys.keys() - {STARRED}, key=str.casefold)]:
            icon, menu = "star" if name == STARRED else "list-bullets", partial(listing.fill_list_menu, name)
            listed = user_lists.lists.get(name, RecordList())
            text = f"list:{quoted(name)}"
            lists.append(Place(name, icon, text, len(listed.keys), 0, menu, listed.colour, listed.number))
        for name in sorted(user_lists.searches, key=str.casefold):
            menu = partial(listing.fill_search_menu, name)
            searches.append(Place(name, "magnifying-glass", user_lists.searches[name], fill_menu=menu))
        state.places.set(Group.LIBRARY, [Place("All papers", "books", "", library.size if library else 0)])
        state.places.set(Group.LISTS, lists)
        state.places.set(Group.SEARCHES, searches)

    state.library.changed.connect(offer)
    state.library.lists_changed.connect(offer)
    offer()
