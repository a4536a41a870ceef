"""A person's closest coauthors on a ring, community by community, with a curve for each pair that shares papers.

Each name has a line of its own at the ring's left or right, so no two labels can overlap.
"""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from offprint.core.progress import counted
from offprint.core.records.names import cited
from offprint.session.people import CoauthorMap
from offprint.ui.widgets import theme
from offprint.ui.widgets.labels import tooltip
from offprint.ui.widgets.views.rows_view import ENTER

_GAP = 0.6  # Between communities, in lines.
_SMALL_RING, _LARGE_RING = 0.12, 0.22  # The ring's radius across, as a share of the width.
_LEFT, _RIGHT = -1, 1


class MapView(QWidget):
    """Draws a `CoauthorMap`. A `large` one fills the room that it is given, and adds each person's count."""

    person_chosen = Signal(int)

    def __init__(self, large: bool = False) -> None:
        super().__init__(accessibleName="Coauthor map", mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._large = large
        self._map = CoauthorMap([], [])
        self._seats: list[tuple[int, float]] = []  # For each node, its side and its height as a share.
        self._lit = -1  # The node under the pointer or the keyboard's cursor.
        if large:
            font = theme.title_font()
            font.setBold(False)
            self.setFont(font)
        self._line = self.fontMetrics().height() + theme.TINY

    def show_map(self, coauthors: CoauthorMap) -> None:
        """Seat the first half of the nodes down the right side, and the rest up the left."""
        self._map, self._lit, self._seats = coauthors, -1, []
        half, most_lines = math.ceil(len(coauthors.nodes) / 2), 0.0
        for side, nodes in ((_RIGHT, coauthors.nodes[:half]), (_LEFT, coauthors.nodes[half:])):
            lines = []
            for place, node in enumerate(nodes):
                gaps_above = min(node.community - nodes[0].community, place)
                lines.append(place + _GAP * gaps_above)
            for line in lines:
                share = (line + 0.5) / (lines[-1] + 1)
                self._seats.append((side, share if side == _RIGHT else 1 - share))
                most_lines = max(most_lines, line + 1)
        self.setMinimumHeight(int(most_lines * self._line))
        groups = [f"{node.coauthor.name}: group {node.community + 1}" for node in coauthors.nodes]
        self.setAccessibleDescription(", ".join(groups))
        self.update()

    def centre(self, place: int) -> QPointF:
        """Where a node's dot is."""
        side, share = self._seats[place]
        radius = min(self.width() * _LARGE_RING, self.height() * 0.6) if self._large else self.width() * _SMALL_RING
        bulge = math.sqrt(1 - (1.8 * share - 0.9) ** 2)
        return QPointF(self.width() / 2 + side * radius * bulge, share * self.height())

    def label_box(self, place: int) -> QRectF:
        """The room for a node's name, from its dot to the edge."""
        centre, gap = self.centre(place), theme.LARGE if self._large else theme.SMALL
        top = centre.y() - self._line / 2
        if self._seats[place][0] == _RIGHT:
            return QRectF(centre.x() + gap, top, self.width() - centre.x() - gap, self._line)
        return QRectF(0, top, centre.x() - gap, self._line)

    def _colour(self, place: int) -> QColor:
        series = theme.scheme().series
        return QColor(series[self._map.nodes[place].community % len(series)])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_edges(painter)
            for place in range(len(self._map.nodes)):
                self._paint_node(painter, place)

    def _paint_edges(self, painter: QPainter) -> None:
        nodes, middle = self._map.nodes, QRectF(self.rect()).center()
        strongest = max((weight for _, _, weight in self._map.edges), default=1)
        for one, other, weight in self._map.edges:
            together = nodes[one].community == nodes[other].community
            colour = self._colour(one) if together else QColor(theme.scheme().muted)
            strength = math.sqrt(weight / strongest)
            if self._lit < 0:
                colour.setAlphaF(0.12 + 0.4 * strength)
            else:
                colour.setAlphaF(0.9 if self._lit in (one, other) else 0.05)
            start, end = self.centre(one), self.centre(other)
            path = QPainterPath(start)
            path.quadTo(QPointF(middle.x(), (start.y() + end.y() + middle.y()) / 3), end)
            painter.strokePath(path, QPen(colour, 0.6 + (4 if self._large else 1.8) * strength))

    def _paint_node(self, painter: QPainter, place: int) -> None:
        coauthor, scheme, metrics = self._map.nodes[place].coauthor, theme.scheme(), self.fontMetrics()
        most = max(node.coauthor.papers for node in self._map.nodes)
        radius = 2.5 + (8 if self._large else 3) * math.sqrt(coauthor.papers / most)
        painter.setPen(QColor(scheme.text) if place == self._lit else Qt.PenStyle.NoPen)
        painter.setBrush(self._colour(place))
        painter.drawEllipse(self.centre(place), radius, radius)

        box, name = self.label_box(place), cited(coauthor.name)
        if self._large:
            name = f"{name} ({coauthor.papers:,})"
        elif metrics.horizontalAdvance(name) > box.width():
            name = f"{name[0]}. {name.rpartition(' ')[2]}"
        name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()))
        align = Qt.AlignmentFlag.AlignLeft if self._seats[place][0] == _RIGHT else Qt.AlignmentFlag.AlignRight
        painter.setPen(QColor(scheme.accent if place == self._lit else scheme.text))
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
        boxes = (self.label_box(place).adjusted(-theme.HUGE, 0, theme.HUGE, 0) for place in range(len(self._seats)))
        self._light(next((place for place, box in enumerate(boxes) if box.contains(event.position())), -1))

    def leaveEvent(self, event: object) -> None:
        self._light(-1)

    def hideEvent(self, event: object) -> None:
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
