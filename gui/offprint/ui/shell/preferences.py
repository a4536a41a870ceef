"""The few choices that are made once. Each takes effect at once."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from offprint.core.citations.keys import KEY_STYLES
from offprint.ui.state.format_choice import format_choice
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import label


def _choice(options: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for name, text in options.items():
        box.addItem(text, name)
    box.setCurrentIndex(box.findData(current))
    return box


class PreferencesDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Preferences")
        own, form = state.settings, QFormLayout()
        self.choices: dict[str, QComboBox] = {}
        for name, text, box in (
            ("theme", "Colours", _choice({"system": "Follow the system", "light": "Light", "dark": "Dark"}, own.theme)),
            ("copy_format", "Copy as", format_choice(state.settings, own.copy_format)),
            (
                "reference_style",
                "Formatted references",
                format_choice(state.settings, own.reference_style, styled_only=True),
            ),
            ("key_style", "Citation keys", _choice(KEY_STYLES, own.key_style)),
        ):
            self.choices[name] = box
            box.setAccessibleName(text)
            box.currentIndexChanged.connect(lambda _, name=name, box=box: setattr(own, name, box.currentData()))
            form.addRow(text, box)
        form.addRow("Library", label(str(state.folder.path), wrap=True))
        self.arrange(form)
