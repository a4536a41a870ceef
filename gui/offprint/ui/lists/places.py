"""All papers, the new ones, the lists, the surveys and the saved searches, as places in the sidebar."""

from functools import partial

from PySide6.QtWidgets import QMenu

from offprint.session.lists import NEW, PUBLISHED, STARRED, WITHDRAWN, RecordList
from offprint.session.search_text import quoted
from offprint.session.surveys import UNDECIDED, queue_of, survey_asked
from offprint.ui.lists.commands import Listing
from offprint.ui.lists.news import News, search_for
from offprint.ui.lists.surveys import Surveying
from offprint.ui.state.places import Group, Place
from offprint.ui.state.state import State
from offprint.ui.widgets.menus import entry

_UPDATES = ((PUBLISHED, "Now published", "check-circle"), (WITHDRAWN, "Withdrawn", "warning"))
_SEARCH_ICONS = {"person": "user", "venue": "bell"}  # By the filter that a search begins with.


def _library_places(state: State, news: News) -> list[Place]:
    def fill_menu(menu: QMenu) -> None:
        menu.addAction(state.commands["new_survey"])

    library = state.library.current
    places = [Place("All papers", "books", "", library.size if library else 0, fill_menu=fill_menu)]
    if news.total:
        places.append(Place("New", "sparkle", NEW, news.total))
    for kind, label, icon in _UPDATES:
        if kind in news.papers:
            text = search_for(kind)
            unread = news.unread.get(text, 0)
            places.append(Place(label, icon, text, 0 if unread else len(news.papers[kind]), unread))
    return places


def _list_places(state: State, listing: Listing, surveying: Surveying) -> list[Place]:
    """A survey's lists unfold below it while it is being screened."""
    screened = survey_asked(state.library.lists, state.search.text)
    user_lists = state.library.lists.while_screening(screened)
    lists = user_lists.lists

    def place_of(name: str, label: str) -> Place:
        icon, menu = "star" if name == STARRED else "list-bullets", partial(listing.fill_list_menu, name)
        listed = lists.get(name, RecordList())
        return Place(label, icon, f"list:{quoted(name)}", len(listed.keys), 0, menu, listed.colour, listed.number)

    places = [place_of(STARRED, STARRED)]
    for survey in sorted(user_lists.surveys, key=str.casefold):
        left, menu = len(state.library.work.screenings[survey].keys(UNDECIDED)), partial(surveying.fill_menu, survey)
        places.append(Place(survey, "funnel", queue_of(survey), left, 0, menu))
        for name in user_lists.surveys[survey].lists:
            if survey == screened or lists.get(name, RecordList()).number:
                places.append(place_of(name, name.removeprefix(f"{survey}: ")))
    numbered = [name for _, name in sorted(user_lists.by_number.items())]
    for name in dict.fromkeys([*numbered, *sorted(lists, key=str.casefold)]):
        if name != STARRED and not user_lists.survey_of(name):
            places.append(place_of(name, name))
    return places


def _search_places(state: State, listing: Listing, surveying: Surveying, news: News) -> list[Place]:
    def fill_menu(name: str, menu: QMenu) -> None:
        text = state.library.lists.searches[name]
        entry(menu, "New Survey from This Search…", partial(surveying.ask_to_make, text))
        listing.fill_search_menu(name, menu)

    searches, places = state.library.lists.searches, []
    for name in sorted(searches, key=str.casefold):
        text, menu = searches[name], partial(fill_menu, name)
        icon = _SEARCH_ICONS.get(text.partition(":")[0], "magnifying-glass")
        places.append(Place(name, icon, text, alerts=news.unread.get(text, 0), fill_menu=menu))
    return places


def offer_places(state: State, listing: Listing, surveying: Surveying) -> None:
    """Set these places now, and again whenever the library, the lists, the news or the search change."""
    news = News(state)

    def offer() -> None:
        state.places.set(Group.LIBRARY, _library_places(state, news))
        state.places.set(Group.LISTS, _list_places(state, listing, surveying))
        state.places.set(Group.SEARCHES, _search_places(state, listing, surveying, news))

    def follow_search() -> None:
        if state.library.lists.surveys:
            offer()

    for signal in (state.library.changed, state.library.lists_changed, news.changed):
        signal.connect(offer)
    state.search.text_changed.connect(follow_search)
    offer()
