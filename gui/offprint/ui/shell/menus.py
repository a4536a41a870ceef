"""Build the menu bar and the rows' menu from what the features have declared."""

from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from offprint.ui.state.commands import Commands, Section

# The commands that are used most, or that a newcomer must see. All are in the command search, and keep their keys.
_IN_THE_MENU_BAR = {
    "add_files", "get_dump", "get_counts", "search_online", "check", "add_manuscript", "export", "backup", "restore",
    "quit", "undo", "redo", "copy", "copy_as", "save_search", "preferences", "compact", "fold", "sources", "inspector",
    "star", "to_list", "note", "correct", "open_link", "reviewers", "command_search", "search_help", "shortcuts",
    "about",
}  # fmt: skip


def _add_section(menu: QMenu, commands: Commands, names: list[str]) -> None:
    if names and not menu.isEmpty():
        menu.addSeparator()
    for name in names:
        menu.addAction(commands[name])


def fill_menu_bar(bar: QMenuBar, commands: Commands) -> None:
    menus: dict[str, QMenu] = {}
    for section in Section:
        names = [entry.name for entry in commands.declared if entry.section is section]
        names = [name for name in names if name in _IN_THE_MENU_BAR]
        if not names:
            continue
        if section.menu_title not in menus:
            menus[section.menu_title] = QMenu(section.menu_title, bar)
            bar.addMenu(menus[section.menu_title])
        _add_section(menus[section.menu_title], commands, names)


def row_menu(parent: QWidget, commands: Commands) -> QMenu:
    """The menu of a right-clicked row, with copying first and exporting last."""
    menu = QMenu(parent)
    for section in sorted(Section, key=lambda section: (section is not Section.COPY, section is Section.EXPORT)):
        names = [entry.name for entry in commands.declared if entry.section is section and entry.on_rows]
        _add_section(menu, commands, names)
    return menu
