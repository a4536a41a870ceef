"""The user's choices and the window's layout, kept between launches."""

import json
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QSettings, Signal

from offprint.core.records.entry_styles import DBLP_STYLE, ENTRY_STYLES
from offprint.session.system import chosen_home

T = TypeVar("T")
VERSION = 1


class _Setting(Generic[T]):
    """Stored as JSON. A damaged value reads as the default."""

    def __init__(self, default: T, choices: tuple[T, ...] = ()) -> None:
        self._default = default
        self._choices = choices

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, settings: "Settings", _: type) -> T:
        if settings is None:
            return self._default
        if self._name in settings.known:
            known: T = settings.known[self._name]
            return known
        value = self._read(settings)
        if not isinstance(value, list | dict):  # Those are read each time, since another window may add to them.
            settings.known[self._name] = value
        return value

    def _read(self, settings: "Settings") -> T:
        try:
            value: Any = json.loads(str(settings.store.value(self._name)))
        except ValueError:
            return self._default
        return value if self._is_sound(value) else self._default

    def _is_sound(self, value: Any) -> bool:
        if type(value) is not type(self._default):
            return False
        if isinstance(value, dict):
            return all(isinstance(item, str) for item in value.values())
        if isinstance(value, list):
            return all(isinstance(item, str) for item in value)
        return value in self._choices or not self._choices

    def __set__(self, settings: "Settings", value: T) -> None:
        if value != self.__get__(settings, Settings):
            settings.store.setValue(self._name, json.dumps(value))
            settings.known.pop(self._name, None)
            settings.changed.emit(self._name)


class Settings(QObject):
    """Each setting is stored under its attribute's name, which `changed` also gives."""

    changed = Signal(str)

    theme = _Setting("system", ("system", "light", "dark"))
    copy_format = _Setting("bibtex")
    reference_style = _Setting("apa")
    key_style = _Setting("dblp", ("dblp", "word", "short"))
    entries = _Setting(DBLP_STYLE, tuple(ENTRY_STYLES))
    short_venues = _Setting(False)
    raw_links = _Setting(False)
    fold_preprints = _Setting(False)
    order = _Setting("", ("", "title", "authors", "venue", "year", "type", "key", "doi", "pages", "citations"))
    cited_column = _Setting(True)
    reverse = _Setting(False)
    compact_rows = _Setting(False)
    unfolded = _Setting(list[str]())  # The parts of the record pane that the user has opened.
    full_iris = _Setting(False)
    conflict_years = _Setting(4, tuple(range(1, 100)))
    folder = _Setting("")  # Where the last file was chosen.
    recent_files = _Setting(list[str]())
    manuscripts = _Setting(list[str]())  # The paths of their main files.
    current_manuscript = _Setting("")
    queries = _Setting(list[str]())
    endpoints = _Setting(list[str]())
    declined_columns = _Setting(list[str]())  # Those that a wide table is not to add by itself.
    last_search = _Setting("")
    last_paper = _Setting("")  # The key of the one that was selected in it.
    layout = _Setting(dict[str, str]())  # Qt's saved states, in hexadecimal.

    def __init__(self, store: QSettings) -> None:
        super().__init__()
        self.store = store
        self.known: dict[str, Any] = {}  # The values that have been read. Many are asked for on each key.
        store.setValue("version", VERSION)


def settings_store() -> QSettings:
    if home := chosen_home():
        return QSettings(str(home / "offprint.ini"), QSettings.Format.IniFormat)
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "offprint", "offprint")


def most_recent(items: list[str], item: str, most: int) -> list[str]:
    """`items` with `item` moved to the front, cut to `most`."""
    return list(dict.fromkeys([item, *items]))[:most]
