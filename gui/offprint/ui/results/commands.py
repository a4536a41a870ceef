"""The commands on the search and the table."""

from functools import partial

from offprint.ui.results.orders import fill_orders
from offprint.ui.results.search_box import SearchBox
from offprint.ui.results.table import PublicationTable
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.state import State


def declare_commands(state: State, box: SearchBox, table: PublicationTable) -> None:
    settings = state.settings

    def start_typing() -> None:
        box.setFocus()
        box.selectAll()

    def clear() -> None:
        state.search.set_text("")
        box.setFocus()

    def toggle_folding() -> None:
        settings.fold_preprints = not settings.fold_preprints

    def toggle_compact() -> None:
        settings.compact_rows = not settings.compact_rows

    state.commands.declare(
        Command(
            "select_all", "&Select All", Section.SELECT, table.selectAll, "Ctrl+A", enabled=state.selection.is_usable
        ),
        Submenu("sort", "&Sort By", Section.TABLE, partial(fill_orders, state)),
        Submenu("columns", "&Columns", Section.TABLE, table.fill_columns),
        Command("compact", "Co&mpact Rows", Section.TABLE, toggle_compact, checked=lambda: settings.compact_rows),
        Command(
            "fold",
            "&Fold Preprints into Published Versions",
            Section.TABLE,
            toggle_folding,
            checked=lambda: settings.fold_preprints,
        ),
        Command("find", "&Search", Section.SEARCH, start_typing, "Ctrl+F", icon="magnifying-glass"),
        Command("clear", "&Clear the Search", Section.SEARCH, clear, "Esc"),
    )
