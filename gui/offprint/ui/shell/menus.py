"""Build the menu bar and the rows' menu from what the features have declared."""

from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from offprint.ui.state.commands import Commands, Section


def _add_section(menu: QMenu, commands: Commands, names: list[str]) -> None:
    if names and not menu.isEmpty():
        menu.addSeparator()
    for name in names:
        menu.addAction(commands[name])


def fill_menu_bar(bar: QMenuBar, commands: Commands) -> None:
    menus: dict[str, QMenu] = {}
    for section in Section:
        if section is Section.IN_PLACE:
            continue
        if section.menu_title not in menus:
            menus[section.menu_title] = QMenu(section.menu_title, bar)
            bar.addMenu(menus[section.menu_title])
        names = [entry.name for entry in commands.declared if entry.section is section]
        _add_section(menus[section.menu_title], commands, names)


def row_menu(parent: QWidget, commands: Commands) -> QMenu:
    """The menu of a right-clicked row, with copying first and exporting last."""
    menu = QMenu(parent)
    for section in sorted(Section, key=lambda section: (section is not Section.COPY, section is Section.EXPORT)):
        names = [entry.name for entry in commands.declared if entry.section is section and entry.on_rows]
        _add_section(menu, commands, names)
    return menu
