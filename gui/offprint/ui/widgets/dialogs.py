"""The frame of every dialog, and the small questions."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFileDialog, QPushButton, QRadioButton, QWidget

from offprint.ui.state.settings import Settings
from offprint.ui.state.tasks import Tasks, Work
from offprint.ui.widgets import theme
from offprint.ui.widgets.parts import Part, column, label, text_box


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def restart(self, tasks: Tasks, name: str, work: Work) -> None:
        """Work for this dialog, which ends when it closes."""
        self._tasks[name] = tasks.restart((self, name), work)

    def done(self, result: int) -> None:
        for task in self._tasks.values():
            task.cancel()
        super().done(result)

    def arrange(self, *parts: Part, verb: str = "", characters: int = 60, lines: int = 0) -> None:
        """With a `verb`, the buttons are that and Cancel; else only Close."""
        if verb:
            self.go: QPushButton = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
            self.go.setDefault(True)
        self.buttons.addButton("Cancel" if verb else "Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.setLayout(column(*parts, self.buttons, margin=theme.LARGE))
        for own in (*self.findChildren(QRadioButton), *self.findChildren(QCheckBox)):
            own.setPalette(theme.for_ticks(QPalette()))
        metrics = self.fontMetrics()
        width = characters * metrics.horizontalAdvance("0")
        self.resize(width, lines * metrics.height() or max(self.heightForWidth(width), self.minimumSizeHint().height()))


def confirm(parent: QWidget, title: str, text: str, verb: str, agreed: Callable[[], object]) -> None:
    dialog = Dialog(parent, title)
    dialog.arrange(label(text, wrap=True), verb=verb)
    dialog.accepted.connect(agreed)
    dialog.open()


def ask_for_text(
    parent: QWidget, title: str, prompt: str, text: str, verb: str, given: Callable[[str], object]
) -> None:
    dialog, box = Dialog(parent, title), text_box(title)
    dialog.arrange(label(prompt, wrap=True), box, verb=verb)
    box.textChanged.connect(lambda typed: dialog.go.setEnabled(bool(typed.strip())))
    dialog.go.setEnabled(False)
    box.setText(text)
    box.selectAll()
    dialog.accepted.connect(lambda: given(box.text().strip()))
    dialog.open()


def _file_dialog(
    parent: QWidget, settings: Settings, title: str, chosen: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, settings.folder)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def finish() -> None:
        paths = list(map(Path, dialog.selectedFiles()))
        settings.folder = str(paths[0].parent)
        chosen(paths)

    dialog.accepted.connect(finish)
    return dialog


def ask_for_files(
    parent: QWidget,
    settings: Settings,
    title: str,
    chosen: Callable[[list[Path]], object],
    folder: bool = False,
    kind: str = "",
) -> None:
    """With a `kind`, such as `BibTeX (*.bib)`, one file of that kind."""
    dialog, modes = _file_dialog(parent, settings, title, chosen), QFileDialog.FileMode
    dialog.setFileMode(modes.Directory if folder else modes.ExistingFile if kind else modes.ExistingFiles)
    if kind:
        dialog.setNameFilters([kind, "All files (*)"])
    dialog.open()


def ask_where_to_save(
    parent: QWidget,
    settings: Settings,
    title: str,
    name: str,
    chosen: Callable[[Path], object],
    overwrites: bool = True,
) -> None:
    dialog = _file_dialog(parent, settings, title, lambda paths: chosen(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not overwrites)
    dialog.setDefaultSuffix(name.rpartition(".")[2])
    dialog.selectFile(name)
    dialog.open()
