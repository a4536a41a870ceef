"""The orders that a result can be put in."""

from functools import partial

from PySide6.QtWidgets import QMenu

from offprint.session.searches import CITATIONS
from offprint.ui.results.model import COLUMN_OF, FIELDS
from offprint.ui.state.settings import Settings
from offprint.ui.state.state import State
from offprint.ui.widgets.menus import entry

_BEST, _NEWEST = ("", False), ("year", True)


def order_name(settings: Settings, has_words: bool) -> str:
    """The order in use, in words. Without words to match, the best match is the newest."""
    order = settings.order, settings.reverse
    if order == _NEWEST or (order == _BEST and not has_words):
        return "Newest first"
    if settings.order == CITATIONS:
        return "Least cited first" if settings.reverse else "Most cited first"
    name = f"By {FIELDS[COLUMN_OF[settings.order]].heading.lower()}" if settings.order else "Best match"
    return f"{name}, reversed" if settings.reverse else name


def fill_orders(state: State, menu: QMenu) -> None:
    settings, library = state.settings, state.library.current

    def choose(order: str, reverse: bool) -> None:
        settings.order, settings.reverse = order, reverse

    current = settings.order, settings.reverse
    entry(menu, "Best Match", partial(choose, *_BEST), not settings.order)
    entry(menu, "Newest First", partial(choose, *_NEWEST), current == _NEWEST)
    if library and library.sources.counts_credit:
        entry(menu, "Most Cited First", partial(choose, CITATIONS, False), settings.order == CITATIONS)
    menu.addSeparator()
    for field in FIELDS[: COLUMN_OF[CITATIONS]]:
        entry(
            menu, field.heading, partial(choose, field.name, False), settings.order == field.name and current != _NEWEST
        )
    menu.addSeparator()
    entry(menu, "Reversed", partial(choose, settings.order, not settings.reverse), settings.reverse)
