"""The dot that stands for a list, in the sidebar and on the rows of its papers."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from offprint.ui.widgets import theme


@cache
def _picture(colour: str, number: int, side: int, pixel_ratio: float, scheme: theme.Scheme) -> QPixmap:
    picture = QPixmap(round(side * pixel_ratio), round(side * pixel_ratio))
    picture.setDevicePixelRatio(pixel_ratio)
    picture.fill(Qt.GlobalColor.transparent)
    shade, box = scheme.list_colour(colour), QRectF(0, 0, side, side)
    filling = QColor(shade)
    if number:
        filling.setAlpha(70)
    inset = 1 if number else side / 3
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(shade, 1.5))
        painter.setBrush(filling)
        painter.drawEllipse(box.adjusted(inset, inset, -inset, -inset))
        if number:
            font = theme.heading_font()
            font.setPixelSize(round(0.65 * side))
            painter.setFont(font)
            painter.setPen(QColor(scheme.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))
    return picture


def paint_list_dot(painter: QPainter, square: QRect, colour: str, number: int) -> None:
    """A dot in the list's colour, or a grey one if it has none; with its number key inside, if it has one."""
    picture = _picture(colour, number, square.height(), painter.device().devicePixelRatioF(), theme.scheme())
    painter.drawPixmap(square.topLeft(), picture)
