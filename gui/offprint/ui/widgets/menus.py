"""Menus whose entries change."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget


def entry(menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None) -> QAction:
    action = menu.addAction(text)
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: chosen())
    return action


def live_menu(title: str, parent: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    """A menu that is filled each time that it opens."""
    menu = QMenu(title, parent)

    def refill() -> None:
        for action in menu.actions():
            if (submenu := QMenu.menuInAction(action)) and submenu.parent() is menu:
                submenu.deleteLater()
        menu.clear()
        fill(menu)
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    menu.aboutToShow.connect(refill)
    return menu
