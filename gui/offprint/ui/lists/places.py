"""All papers, the new ones, the lists and the saved searches, as places in the sidebar."""

from functools import partial

from offprint.session.lists import NEW, PUBLISHED, STARRED, WITHDRAWN, RecordList
from offprint.session.search_text import quoted
from offprint.ui.lists.commands import Listing
from offprint.ui.lists.news import News, search_for
from offprint.ui.state.places import Group, Place
from offprint.ui.state.state import State

_UPDATES = ((PUBLISHED, "Now published", "check-circle"), (WITHDRAWN, "Withdrawn", "warning"))
_SEARCH_ICONS = {"person": "user", "venue": "bell"}  # By the filter that a search begins with.


def _library_places(state: State, news: News) -> list[Place]:
    library = state.library.current
    places = [Place("All papers", "books", "", library.size if library else 0)]
    if news.total:
        places.append(Place("New", "sparkle", NEW, news.total))
    for kind, label, icon in _UPDATES:
        if kind in news.papers:
            text = search_for(kind)
            unread = news.unread.get(text, 0)
            places.append(Place(label, icon, text, 0 if unread else len(news.papers[kind]), unread))
    return places


def _list_places(state: State, listing: Listing) -> list[Place]:
    lists, places = state.library.lists.lists, []
    numbered = [name for _, name in sorted(state.library.lists.by_number.items())]
    for name in dict.fromkeys([STARRED, *numbered, *sorted(lists, key=str.casefold)]):
        icon, menu = "star" if name == STARRED else "list-bullets", partial(listing.fill_list_menu, name)
        listed = lists.get(name, RecordList())
        places.append(
            Place(name, icon, f"list:{quoted(name)}", len(listed.keys), 0, menu, listed.colour, listed.number)
        )
    return places


def _search_places(state: State, listing: Listing, news: News) -> list[Place]:
    searches, places = state.library.lists.searches, []
    for name in sorted(searches, key=str.casefold):
        text, menu = searches[name], partial(listing.fill_search_menu, name)
        icon = _SEARCH_ICONS.get(text.partition(":")[0], "magnifying-glass")
        places.append(Place(name, icon, text, alerts=news.unread.get(text, 0), fill_menu=menu))
    return places


def offer_places(state: State, listing: Listing) -> None:
    """Set these places now, and again whenever the library, the lists or the news change."""
    news = News(state)

    def offer() -> None:
        state.places.set(Group.LIBRARY, _library_places(state, news))
        state.places.set(Group.LISTS, _list_places(state, listing))
        state.places.set(Group.SEARCHES, _search_places(state, listing, news))

    for signal in (state.library.changed, state.library.lists_changed, news.changed):
        signal.connect(offer)
    offer()
