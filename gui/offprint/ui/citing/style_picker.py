"""Search the installed CSL styles, with a preview of the selected record."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from offprint.core.errors import OffprintError, explain
from offprint.ui.state.controls.file_choice import ask_for_files
from offprint.ui.state.state import State
from offprint.ui.widgets.controls import button, text_box
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.document import Document, paragraphs, toned
from offprint.ui.widgets.views.rows_model import Column
from offprint.ui.widgets.views.rows_view import RowsView


class StylePicker(Dialog):
    """Calls `chosen` with a style's name or file. Each row of its table is such a name, and a title."""

    def __init__(self, parent: QWidget, state: State, chosen: Callable[[str], object]) -> None:
        super().__init__(parent, "Citation Style")
        self._state = state
        self._styles: dict[str, str] = {}
        self.find_box, self.preview = text_box("Find a style or a journal"), Document("Preview")
        self.table = RowsView(
            "Styles", [Column("Style", lambda style: style[1], tip=lambda style: style[0])], headings=False
        )
        self.table.setSelectionMode(RowsView.SelectionMode.SingleSelection)
        self.buttons.addButton(button("Open a .csl File…", self._ask_for_file), QDialogButtonBox.ButtonRole.ActionRole)
        self.arrange(self.find_box, (self.table, 2), (self.preview, 1), verb="Use This Style", characters=80, lines=32)
        self.go.setEnabled(False)
        self.find_box.textChanged.connect(self._list)
        self.table.moved.connect(
            lambda: self.run_while_open(state.tasks.restart((self, "preview"), self._show_preview))
        )
        self.table.opened.connect(self.go.click)
        self.accepted.connect(lambda: chosen(self.table.item[0]))
        self.run_while_open(state.tasks.restart((self, "load"), self._load))

    async def _load(self) -> None:
        self.preview.show_page(toned("Reading the styles…", "muted"))
        self._styles = await self._state.tasks.read(self._state.session.citations.styles) | self._styles
        self._list()

    def _list(self) -> None:
        sought = self.find_box.text().casefold().split()
        found = []
        for name, title in self._styles.items():
            text = f"{name} {title}".casefold()
            if all(word in text for word in sought):
                found.append((name, title))
        self.go.setEnabled(False)
        self.preview.show_page("" if found else toned("No style matches.", "muted"))
        self.table.show_rows(sorted(found, key=lambda style: len(style[1])) if sought else found)
        self.table.selectRow(0)

    def use_file(self, path: Path) -> None:
        self._styles = {str(path): path.name} | self._styles
        self.find_box.setText(str(path))

    def _ask_for_file(self) -> None:
        ask_for_files(
            self, self._state.settings, "Open a Style", lambda paths: self.use_file(paths[0]), kind="CSL (*.csl)"
        )

    async def _show_preview(self) -> None:
        library, record, style = self._state.library.current, self._state.selection.record, self.table.item
        self.go.setEnabled(style is not None)
        if style and library and record:
            try:
                html = (
                    await self._state.tasks.read(lambda: library.citations.citing([record], style[0]).preview())
                ).html
            except (OffprintError, OSError) as error:
                html = toned(explain(error), "warning")
                self.go.setEnabled(False)
            self.preview.show_page(paragraphs(html))
        elif style:
            self.preview.show_page(toned("Select a record to see a preview.", "muted"))
