"""The frame of every dialog, and the small questions."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import text_box
from offprint.ui.widgets.labels import label
from offprint.ui.widgets.layouts import Part, column
from offprint.ui.widgets.task_owner import TaskOwner


class Dialog(QDialog, TaskOwner):
    """A titled window with a row of buttons, which deletes itself when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def done(self, result: int) -> None:
        self.cancel_tasks()
        super().done(result)

    def arrange(self, *parts: Part, verb: str = "", characters: int = 60, lines: int = 0) -> None:
        """With a `verb`, the buttons are that and Cancel; else only Close."""
        if verb:
            self.go: QPushButton = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
            self.go.setDefault(True)
            self.go.setProperty("primary", True)
        leave = self.buttons.addButton("Cancel" if verb else "Close", QDialogButtonBox.ButtonRole.RejectRole)
        leave.setAutoDefault(bool(verb))  # Else Enter in any box would close the dialog.
        self.setLayout(column(*parts, self.buttons, margin=theme.LARGE, gap=theme.MEDIUM))
        metrics = self.fontMetrics()
        width = characters * metrics.horizontalAdvance("0")
        self.resize(width, lines * metrics.height() or max(self.heightForWidth(width), self.minimumSizeHint().height()))


def confirm(parent: QWidget, title: str, text: str, verb: str, agreed: Callable[[], object]) -> None:
    """Ask a question, and call `agreed` if the user presses `verb`."""
    dialog = Dialog(parent, title)
    dialog.arrange(label(text, wrap=True), verb=verb)
    dialog.accepted.connect(agreed)
    dialog.open()


def ask_for_text(
    parent: QWidget, title: str, prompt: str, text: str, verb: str, given: Callable[[str], object]
) -> None:
    """Ask for a line of text, starting from `text`."""
    dialog, box = Dialog(parent, title), text_box(title)
    dialog.arrange(label(prompt, wrap=True), box, verb=verb)
    box.textChanged.connect(lambda typed: dialog.go.setEnabled(bool(typed.strip())))
    dialog.go.setEnabled(False)
    box.setText(text)
    box.selectAll()
    dialog.accepted.connect(lambda: given(box.text().strip()))
    dialog.open()
