"""Choose what to export, and in which format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from offprint.core.progress import counted
from offprint.session.citations import FORMATS, Options
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.controls.format_choice import format_choice, is_styled, options_of
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import label
from offprint.ui.widgets.layouts import row


class ExportDialog(Dialog):
    """Calls `export` with the file, the format, whether to write the whole result, and the options."""

    def __init__(self, parent: QWidget, state: State, export: Callable[[Path, str, bool, Options], object]) -> None:
        super().__init__(parent, "Export")
        found, selected = state.search.found, len(state.selection.records)
        total = (found.result.exact or len(found.result.rows)) if found else 0
        everything = QRadioButton(f"The &whole result: {counted(total, 'record')}")
        selection = QRadioButton(f"The &selection: {counted(selected, 'record')}")
        (selection if selected > 1 else everything).setChecked(True)
        formats = format_choice(state.settings, state.settings.copy_format)
        as_list = QCheckBox("Sort and number as the style's reference &list")
        private = QCheckBox("Include the &private comments and file paths of my entries")
        parts = (everything, selection, row(label("Format"), (formats, 1)), as_list, private)
        self.arrange(*parts, verb="Choose a File…", characters=45)

        def follow_format() -> None:
            as_list.setEnabled(is_styled(formats.currentData()))

        def ask_where() -> None:
            name, whole = formats.currentData(), everything.isChecked()
            options = replace(options_of(state.settings, as_list.isChecked()), private=private.isChecked())
            file = f"references.{FORMATS[name].ending if name in FORMATS else 'txt'}"
            ask_where_to_save(parent, state.settings, "Export", file, lambda path: export(path, name, whole, options))

        follow_format()
        formats.currentIndexChanged.connect(follow_format)
        self.accepted.connect(ask_where)
