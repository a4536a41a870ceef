"""The window's tabs: the papers, and any sheets of longer work. With no sheet open, there is no strip of tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State
from offprint.ui.widgets.controls import tool
from offprint.ui.widgets.labels import literal
from offprint.ui.widgets.sheet import Sheet


class Sheets(QTabWidget):
    """Searching or following a link comes back to the papers, and leaves the sheets as they are."""

    def __init__(self, state: State, papers: QWidget) -> None:
        super().__init__(documentMode=True, tabBarAutoHide=True)
        self._state = state
        self.tabBar().setAccessibleName("Open tabs")
        self.tabBar().setExpanding(False)
        self.setFocusProxy(None)  # type: ignore[arg-type]  # Else Tab would stop at the hidden strip, and stay there.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addTab(papers, "Papers")
        state.commands.declare(
            Command(
                "next_tab", "Next &Tab", Section.FOCUS, self._show_next, "Ctrl+Tab", enabled=lambda: self.count() > 1
            ),
            Command(
                "close_tab",
                "C&lose the Tab",
                Section.FOCUS,
                self._close_current,
                "Ctrl+W",
                enabled=lambda: self.currentIndex() > 0,
            ),
        )
        self.currentChanged.connect(self._follow_tab)
        state.navigation.sheet_opened.connect(self._open)
        state.navigation.visited.connect(self.show_papers)
        state.search.text_changed.connect(self.show_papers)

    def show_papers(self) -> None:
        self.setCurrentIndex(0)

    def _open(self, sheet: Sheet) -> None:
        index = self.addTab(sheet, literal(sheet.windowTitle(), 40))
        close_button, side = tool("Close the tab", sheet.close, "x"), self.fontMetrics().height()
        close_button.setFixedSize(side + 2, side + 2)
        close_button.setParent(self.tabBar())  # Else PySide 6.8 frees it, and the next paint crashes.
        self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close_button)
        sheet.closed.connect(lambda: self._remove(sheet))
        self.setCurrentIndex(index)
        sheet.setFocus()

    def _remove(self, sheet: Sheet) -> None:
        self.removeTab(self.indexOf(sheet))
        sheet.deleteLater()
        self._state.commands.refresh()

    def _show_next(self) -> None:
        self.setCurrentIndex((self.currentIndex() + 1) % self.count())

    def _close_current(self) -> None:
        self.currentWidget().close()

    def _follow_tab(self, index: int) -> None:
        self._state.selection.hidden = index > 0
        self._state.commands.refresh()
