"""The few choices that are made once. Each takes effect at once."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from offprint.core.records.entry_styles import ENTRY_STYLES
from offprint.session.citations import KEY_STYLES
from offprint.ui.state.controls.format_choice import format_choice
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
    """`choices` and `ticks` hold the box for each setting, by the setting's name."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Preferences")
        settings, form = state.settings, QFormLayout()
        self.choices: dict[str, QComboBox] = {}
        self.ticks: dict[str, QCheckBox] = {}
        for name, text, box in (
            (
                "theme",
                "Colours",
                _choice({"system": "Follow the system", "light": "Light", "dark": "Dark"}, settings.theme),
            ),
            ("copy_format", "Copy as", format_choice(state.settings, settings.copy_format)),
            (
                "reference_style",
                "Formatted references",
                format_choice(state.settings, settings.reference_style, styled_only=True),
            ),
            ("key_style", "Citation keys", _choice(KEY_STYLES, settings.key_style)),
            ("entries", "Copied entries", _choice(ENTRY_STYLES, settings.entries)),
        ):
            self.choices[name] = box
            box.setAccessibleName(text)
            box.currentIndexChanged.connect(lambda _, name=name, box=box: setattr(settings, name, box.currentData()))
            form.addRow(text, box)
        for name, text in (
            ("short_venues", "Short venue names, without city and dates"),
            ("raw_links", "Write no BibTeX @preamble for the _ and % of links"),
        ):
            tick = self.ticks[name] = QCheckBox(text)
            tick.setChecked(getattr(settings, name))
            tick.toggled.connect(partial(setattr, settings, name))
            form.addRow("", tick)
        form.addRow("Library", label(str(state.session.path), wrap=True))
        self.arrange(form)
