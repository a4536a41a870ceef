"""The orders that a result can be put in."""

from functools import partial

from PySide6.QtWidgets import QMenu

from offprint.session.search_text import query
from offprint.session.searches import CITATIONS
from offprint.ui.results.model import COLUMN_OF, FIELDS
from offprint.ui.state.settings import Settings
from offprint.ui.state.state import State
from offprint.ui.widgets.menus import entry

_BEST, _NEWEST = ("", False), ("year", True)


def _is_newest_first(settings: Settings, text: str) -> bool:
    """Without words to match, the best match is the newest."""
    order = settings.order, settings.reverse
    has_words = any(term.field in (*query.TEXT, "like") for term in query.sought_terms(query.parse(text)))
    return order == _NEWEST or (order == _BEST and not has_words)


def order_name(settings: Settings, text: str) -> str:
    """The order of a search, in words."""
    if _is_newest_first(settings, text):
        return "Newest first"
    if settings.order == CITATIONS:
        return "Least cited first" if settings.reverse else "Most cited first"
    name = f"By {FIELDS[COLUMN_OF[settings.order]].heading.lower()}" if settings.order else "Best match"
    return f"{name}, reversed" if settings.reverse else name


def fill_orders(state: State, menu: QMenu) -> None:
    settings, library = state.settings, state.library.current

    def choose(order: str, reverse: bool) -> None:
        settings.order, settings.reverse = order, reverse

    is_newest = _is_newest_first(settings, state.search.text)
    entry(menu, "Best Match", partial(choose, *_BEST), not settings.order and not is_newest)
    entry(menu, "Newest First", partial(choose, *_NEWEST), is_newest)
    if library and library.sources.counts_credit:
        entry(menu, "Most Cited First", partial(choose, CITATIONS, False), settings.order == CITATIONS)
    menu.addSeparator()
    for field in FIELDS[: COLUMN_OF[CITATIONS]]:
        entry(menu, field.heading, partial(choose, field.name, False), settings.order == field.name and not is_newest)
    menu.addSeparator()
    entry(menu, "Reversed", partial(choose, settings.order, not settings.reverse), settings.reverse)
