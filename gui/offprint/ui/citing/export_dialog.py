"""Choose what to export, and in which format."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QRadioButton, QWidget

from offprint.core.citations.formats import FORMATS, label_of
from offprint.core.system.progress import counted
from offprint.ui.state.state import Session
from offprint.ui.widgets.dialogs import Dialog, ask_where_to_save
from offprint.ui.widgets.parts import label, named, row


def format_choice(session: Session, current: str, styled_only: bool = False) -> QComboBox:
    box = named(QComboBox(), "Format")
    for name in dict.fromkeys([*FORMATS, session.settings.reference_style, current]):
        if not styled_only or name not in FORMATS or FORMATS[name].style:
            box.addItem(label_of(name), name)
    box.setCurrentIndex(box.findData(current))
    return box


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, export: Callable[[Path, str, bool], object]) -> None:
        super().__init__(parent, "Export")
        total, selected = len(session.found.result.rows) if session.found else 0, len(session.selected)
        everything = QRadioButton(f"The &whole result: {counted(total, 'record')}")
        selection = QRadioButton(f"The &selection: {counted(selected, 'record')}")
        (selection if selected > 1 else everything).setChecked(True)
        formats = format_choice(session, session.settings.copy_format)
        self.arrange(everything, selection, row(label("Format"), (formats, 1)), verb="Choose a File…", characters=45)

        def ask() -> None:
            name, whole = formats.currentData(), everything.isChecked()
            file = f"references.{FORMATS[name].ending if name in FORMATS else 'txt'}"
            ask_where_to_save(parent, session.settings, "Export", file, lambda path: export(path, name, whole))

        self.accepted.connect(ask)
