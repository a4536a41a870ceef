"""Choose what to export, and in which format."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QRadioButton, QWidget

from offprint.core.citations.formats import FORMATS
from offprint.core.system.progress import counted
from offprint.ui.state.file_choice import ask_where_to_save
from offprint.ui.state.format_choice import format_choice
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import label
from offprint.ui.widgets.layouts import row


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, export: Callable[[Path, str, bool], object]) -> None:
        super().__init__(parent, "Export")
        total, selected = len(state.search.found.result.rows) if state.search.found else 0, len(state.selection.records)
        everything = QRadioButton(f"The &whole result: {counted(total, 'record')}")
        selection = QRadioButton(f"The &selection: {counted(selected, 'record')}")
        (selection if selected > 1 else everything).setChecked(True)
        formats = format_choice(state.settings, state.settings.copy_format)
        self.arrange(everything, selection, row(label("Format"), (formats, 1)), verb="Choose a File…", characters=45)

        def ask() -> None:
            name, whole = formats.currentData(), everything.isChecked()
            file = f"references.{FORMATS[name].ending if name in FORMATS else 'txt'}"
            ask_where_to_save(parent, state.settings, "Export", file, lambda path: export(path, name, whole))

        self.accepted.connect(ask)
