"""Phosphor's icons from QtAwesome, tinted from the theme.

QtAwesome takes a quarter of a second to load, so the window opens with blank icons, and `load` fills them in.
"""

import asyncio
from functools import cache
from importlib import import_module
from types import ModuleType

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractButton

from offprint.ui.widgets import theme

_qtawesome: ModuleType | None = None


async def load() -> None:
    """Import QtAwesome in short steps, between which the window answers. Call `recolour` afterwards.

    It asks for every class of Qt. PySide makes each on first use, and crashes if two threads do that at once.
    """
    global _qtawesome
    for part in ("QtCore", "QtGui", "QtWidgets"):
        classes = import_module(f"PySide6.{part}")
        for name in dir(classes):
            if name not in vars(classes):
                getattr(classes, name)
                await asyncio.sleep(0)
        import_module(f"qtpy.{part}")
    _qtawesome = import_module("qtawesome")
    icon.cache_clear()
    _picture.cache_clear()


@cache
def icon(name: str, colour: str) -> QIcon:
    """The Phosphor icon of this name."""
    if _qtawesome:
        drawn: QIcon = _qtawesome.icon(f"ph.{name}", color=colour, color_disabled=theme.DISABLED)
        return drawn
    blank = QPixmap(theme.LARGE, theme.LARGE)
    blank.fill(Qt.GlobalColor.transparent)
    return QIcon(blank)


@cache
def _picture(name: str, colour: str, side: int, pixel_ratio: float) -> QPixmap:
    pixels = round(side * pixel_ratio)
    picture = icon(name, colour).pixmap(QSize(pixels, pixels), 1.0)
    picture.setDevicePixelRatio(picture.width() / side)
    return picture


def draw(painter: QPainter, name: str, colour: str, left: int, middle: int) -> None:
    """Paint an icon as high as the painter's font, centred on the height `middle`."""
    side = painter.fontMetrics().height()
    painter.drawPixmap(left, middle - side // 2, _picture(name, colour, side, painter.device().devicePixelRatioF()))


def set_icon(owner: QAction | QAbstractButton, name: str, tone: str = "text") -> None:
    """Give a button or action an icon that follows the theme."""
    owner.setProperty("icon_name", name)
    owner.setProperty("icon_tone", tone)
    owner.setIcon(icon(name, theme.scheme().colour(tone).name()))


def recolour(root: QObject) -> None:
    """Draw the icons of all buttons and actions under `root` again."""
    owners: list[QAction | QAbstractButton] = [*root.findChildren(QAction), *root.findChildren(QAbstractButton)]
    for owner in owners:
        if name := owner.property("icon_name"):
            set_icon(owner, name, owner.property("icon_tone"))
