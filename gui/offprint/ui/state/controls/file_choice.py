"""Ask for a file, starting in the folder where the last one was chosen."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from offprint.session.system import portable_name
from offprint.ui.state.settings import Settings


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
    if folder:
        dialog.setFileMode(modes.Directory)
    else:
        dialog.setFileMode(modes.ExistingFile if kind else modes.ExistingFiles)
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
    dialog.selectFile(portable_name(name))
    dialog.open()
