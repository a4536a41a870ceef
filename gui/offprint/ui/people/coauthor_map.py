"""A person's closest coauthors on a ring, community by community, with a curve for each pair that shares papers.

Each name has a line of its own at the ring's left or right, so no two labels can overlap.
"""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from offprint.core.people.network import CoauthorMap
from offprint.core.records.names import cited
from offprint.core.system.progress import counted
from offprint.ui.widgets import theme
from offprint.ui.widgets.labels import tooltip
from offprint.ui.widgets.rows_view import ENTER

_GAP = 0.6  # Between communities, in lines.
_RING = 0.15  # Its radius, as a share of the width.


class MapView(QWidget):
    person_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName="Coauthor map", mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._map = CoauthorMap([], [])
        self._seats: list[tuple[int, float]] = []  # The side, -1 or 1, and the height as a share.
        self._lit = -1
        self._line = self.fontMetrics().height() + theme.TINY

    def show_map(self, own: CoauthorMap) -> None:
        self._map, self._lit, self._seats = own, -1, []
        half, lines = -(-len(own.nodes) // 2), 0.0
        for side, nodes in ((1, own.nodes[:half]), (-1, own.nodes[half:])):
            offsets = [
                place + _GAP * min(node.community - nodes[0].community, place) for place, node in enumerate(nodes)
            ]
            for offset in offsets:
                share = (offset + 0.5) / (offsets[-1] + 1)
                self._seats.append((side, share if side > 0 else 1 - share))
                lines = max(lines, offset + 1)
        self.setFixedHeight(int(lines * self._line))
        self.setAccessibleDescription(
            ", ".join(f"{node.coauthor.name}: group {node.community + 1}" for node in own.nodes)
        )
        self.update()

    def centre(self, place: int) -> QPointF:
        side, share = self._seats[place]
        bulge = math.sqrt(1 - (1.8 * share - 0.9) ** 2)
        return QPointF(self.width() * (0.5 + side * _RING * bulge), share * self.height())

    def _label(self, place: int) -> QRectF:
        centre = self.centre(place)
        left, right = (
            (centre.x() + theme.MEDIUM, self.width()) if self._seats[place][0] > 0 else (0, centre.x() - theme.MEDIUM)
        )
        return QRectF(left, centre.y() - self._line / 2, right - left, self._line)

    def _colour(self, place: int) -> QColor:
        series = theme.scheme().series
        return QColor(series[self._map.nodes[place].community % len(series)])

    def paintEvent(self, event: QPaintEvent) -> None:
        nodes, scheme, middle = self._map.nodes, theme.scheme(), QRectF(self.rect()).center()
        strongest = max((weight for _, _, weight in self._map.edges), default=1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for one, other, weight in self._map.edges:
                colour = self._colour(one) if nodes[one].community == nodes[other].community else QColor(scheme.muted)
                strength = math.sqrt(weight / strongest)
                colour.setAlphaF(
                    0.9 if self._lit in (one, other) else 0.05 if self._lit >= 0 else 0.1 + 0.35 * strength
                )
                start, end = self.centre(one), self.centre(other)
                path = QPainterPath(start)
                path.quadTo(QPointF(middle.x(), (start.y() + end.y() + middle.y()) / 3), end)
                painter.strokePath(path, QPen(colour, 0.6 + 1.8 * strength))
            most = max((node.coauthor.papers for node in nodes), default=1)
            for place, node in enumerate(nodes):
                radius = 2.5 + 4 * math.sqrt(node.coauthor.papers / most)
                painter.setPen(QColor(scheme.text) if place == self._lit else Qt.PenStyle.NoPen)
                painter.setBrush(self._colour(place))
                painter.drawEllipse(self.centre(place), radius, radius)
                painter.setPen(QColor(scheme.accent if place == self._lit else scheme.text))
                box, name = self._label(place), cited(node.coauthor.name)
                if self.fontMetrics().horizontalAdvance(name) > box.width():
                    name = f"{name[0]}. {name.rpartition(' ')[2]}"
                align = Qt.AlignmentFlag.AlignLeft if self._seats[place][0] > 0 else Qt.AlignmentFlag.AlignRight
                name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()))
                painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter, name)

    def _light(self, place: int) -> None:
        if place != self._lit:
            self._lit = place
            self.update()
            self.setCursor(Qt.CursorShape.PointingHandCursor if place >= 0 else Qt.CursorShape.ArrowCursor)
            QToolTip.hideText()
            if place >= 0:
                node = self._map.nodes[place]
                lines = [f"{node.coauthor.name}: {counted(node.coauthor.papers, 'shared paper')}", *node.titles]
                QToolTip.showText(self.mapToGlobal(self.centre(place).toPoint()), tooltip("\n• ".join(lines)), self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        boxes = (self._label(place).adjusted(-theme.HUGE, 0, theme.HUGE, 0) for place in range(len(self._seats)))
        self._light(next((place for place, box in enumerate(boxes) if box.contains(event.position())), -1))

    def leaveEvent(self, event: object) -> None:
        self._light(-1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._lit >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self.person_chosen.emit(self._map.nodes[self._lit].coauthor.number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1}
        if self._seats and (step := steps.get(Qt.Key(event.key()))):
            self._light((self._lit + step) % len(self._seats))
        elif self._lit >= 0 and event.key() in (*ENTER, Qt.Key.Key_Space):
            self.person_chosen.emit(self._map.nodes[self._lit].coauthor.number)
        else:
            super().keyPressEvent(event)
