"""Phosphor's icons, from the font that QtAwesome ships. Importing QtAwesome itself would add 0.2 s to the launch."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractButton

from offprint.ui.widgets import theme

_SIZES = (16, 20, 24, 32, 48)  # Sharp at each usual screen scale.


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor-*.ttf"))))
    return QFontDatabase.applicationFontFamilies(number)[0], json.loads(
        next(fonts.glob("phosphor-*.json")).read_bytes()
    )


def _draw(name: str) -> QIcon:
    family, codes = _phosphor()
    icon, font = QIcon(), QFont(family)
    for size in _SIZES:
        picture = QPixmap(size, size)
        picture.fill(Qt.GlobalColor.transparent)
        font.setPixelSize(size)
        with QPainter(picture) as painter:
            painter.setFont(font)
            painter.setPen(QColor(theme.scheme().text))
            painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        icon.addPixmap(picture)
    return icon


def set_icon(owner: QAction | QAbstractButton, name: str) -> None:
    owner.setProperty("icon_name", name)
    owner.setIcon(_draw(name))


def recolour(root: QObject) -> None:
    owners: list[QAction | QAbstractButton] = [*root.findChildren(QAction), *root.findChildren(QAbstractButton)]
    for owner in owners:
        if name := owner.property("icon_name"):
            set_icon(owner, name)
