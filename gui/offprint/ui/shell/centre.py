"""The middle of the window: the table, with the inspector beneath it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import named
from offprint.ui.widgets.layouts import Splitter, column, divider, holder, row

_TABLE_HEIGHT, _INSPECTOR_HEIGHT = 325, 300
_NARROWEST = 360
_UNLIMITED = 16_777_215  # Qt's largest size of a widget.


class Centre(Splitter):
    """The inspector's tabs can fold to their strip, or take the table's room as well."""

    def __init__(self, table: QWidget, panes: dict[str, QWidget]) -> None:
        self.tabs = named(QTabBar(expanding=False), "Inspector")
        self.panes = QStackedWidget()
        self.panes.setMinimumWidth(_NARROWEST)  # Else the widest row of buttons would decide.
        for title, pane in panes.items():
            self.tabs.addTab(title)
            self.panes.addWidget(pane)
        self.enlarge_button = tool(
            "Give the inspector the whole centre", lambda: self.enlarge(not self.enlarged), "arrows-out-simple"
        )
        self.fold_button = tool("Fold or unfold the inspector", lambda: self.fold(not self.folded), "caret-down")
        self._strip = holder(row(self.tabs, None, self.enlarge_button, self.fold_button, gap=theme.NONE))
        self._body = holder(column(divider(), self.panes, gap=theme.NONE), paper=True)
        self._stacking = column(self._strip, (self._body, 1), gap=theme.NONE)
        self._inspector = holder(self._stacking)
        self._table = table
        self.open_height = _INSPECTOR_HEIGHT  # What the inspector goes back to.
        super().__init__(Qt.Orientation.Vertical, 0, (table, _TABLE_HEIGHT), (self._inspector, _INSPECTOR_HEIGHT))
        self.tabs.currentChanged.connect(self.panes.setCurrentIndex)
        self.tabs.tabBarClicked.connect(self._follow_click)

    @property
    def folded(self) -> bool:
        return self._body.isHidden()

    @property
    def enlarged(self) -> bool:
        return self._table.isHidden()

    def _follow_click(self, index: int) -> None:
        if index >= 0:
            self.fold(index == self.tabs.currentIndex() and not self.folded)

    def _arrange(self, folded: bool, enlarged: bool) -> None:
        if (folded, enlarged) == (self.folded, self.enlarged):
            return
        if self.isVisible() and not self.folded and not self.enlarged:
            self.open_height = self.sizes()[1]
        self._body.setHidden(folded)
        self._table.setHidden(enlarged)
        height = self._strip.sizeHint().height() if folded else self.open_height
        self._inspector.setMaximumHeight(height if folded else _UNLIMITED)
        self._stacking.activate()  # So that its minimum height is the new one.
        if not enlarged:
            self.setSizes([self.height() - height - self.handleWidth(), height])
        icons.set_icon(self.fold_button, "caret-up" if folded else "caret-down")
        icons.set_icon(self.enlarge_button, "arrows-in-simple" if enlarged else "arrows-out-simple")

    def fold(self, folded: bool) -> None:
        self._arrange(folded, self.enlarged and not folded)

    def enlarge(self, enlarged: bool) -> None:
        self._arrange(self.folded and not enlarged, enlarged)

    def reveal(self, pane: QWidget) -> None:
        """Show one of the inspector's panes."""
        self.fold(False)
        self.tabs.setCurrentIndex(self.panes.indexOf(pane))
