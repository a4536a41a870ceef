"""The user's choice of citation format and options."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox

from offprint.session.citations import FORMATS, Options, label_of
from offprint.ui.state.settings import Settings
from offprint.ui.widgets.labels import named


def is_styled(name: str) -> bool:
    """Whether a format is a formatted reference: a built-in style, or any other CSL style."""
    return name not in FORMATS or bool(FORMATS[name].style)


def options_of(settings: Settings, reference_list: bool = False, keys: Mapping[str, str] | None = None) -> Options:
    given = tuple((keys or {}).items())
    return Options(reference_list, settings.short_venues, settings.raw_links, keys=given, entries=settings.entries)


def format_choice(settings: Settings, current: str, styled_only: bool = False) -> QComboBox:
    """Offers the built-in formats and the user's own style. Each item's data is the format's name."""
    box = named(QComboBox(), "Format")
    for name in dict.fromkeys([*FORMATS, settings.reference_style, current]):
        if is_styled(name) or not styled_only:
            box.addItem(label_of(name), name)
    box.setCurrentIndex(box.findData(current))
    return box
