import re
from collections import Counter

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QLineEdit, QWidget

from offprint.ui.state.settings import Settings
from offprint.ui.widgets import theme
from offprint.ui.widgets.document import Document
from tests.places import ROOT
from tests.samples import record, xml


def contrast(*colours):
    def brightness(colour):
        parts = [
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in QColor(colour).getRgbF()
        ]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    low, high = sorted(map(brightness, colours))
    return high / low


@pytest.mark.parametrize("scheme", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_all_text_has_enough_contrast(scheme):
    for ink in ("text", "muted", "accent", "warning", "good"):
        for paper in ("window", "base", "stripe", "hover", "selection", "mark", "alert"):
            assert contrast(getattr(scheme, ink), getattr(scheme, paper)) >= 4.5, (ink, paper)


@pytest.mark.slow
def test_the_theme_changes_live_with_its_icons_and_documents(app):
    seen = []
    for mode in ("dark", "light"):
        app.state.settings.theme = mode
        app.settle()
        icons = [
            one.icon().pixmap(32).toImage() for one in app.window.findChildren(QAction) if one.property("icon_name")
        ]
        assert not any(icon.isNull() for icon in icons)
        assert theme.scheme().accent in app.window.record.head.toHtml()
        seen.append((icons[0], app.window.grab().toImage().pixelColor(2, 2).lightness() > 128))
    assert (seen[0][0] != seen[1][0], seen[0][1], seen[1][1]) == (True, False, True)


def test_inputs_views_and_buttons_have_accessible_names(app):
    for widget in app.window.findChildren(QWidget):
        ours = (
            not isinstance(widget, QHeaderView)
            and not isinstance(widget.parent(), QComboBox)
            and widget.window() is app.window
        )
        if ours and isinstance(widget, QLineEdit | QAbstractItemView | QComboBox | Document):
            assert widget.accessibleName(), widget
        if isinstance(widget, QAbstractButton) and widget.isVisible():
            assert widget.accessibleName() or widget.text(), widget


def test_no_two_commands_share_a_shortcut(app):
    keys = Counter(key.toString() for action in app.window.actions() for key in action.shortcuts())
    assert [key for key, count in keys.items() if key and count > 1] == []


@pytest.mark.slow
def test_the_window_fits_a_small_screen_and_shows_24_compact_rows_without_the_inspector(load, launch):
    load(a=xml(*(record(f"conf/x/{n}", "Long " * 200, *(f"Al N{m}x" for m in range(300))) for n in range(40))))
    app = launch()
    app.search("long year:2021 venue:x type:inproceedings -a -b -c -d -e")
    assert app.window.minimumSizeHint().boundedTo(theme.FIRST_SIZE).toTuple() <= (1280, 720)
    assert app.window.minimumSizeHint().height() <= 720
    app.window.resize(1280, 800)
    app.press("Esc")
    app.give("compact")
    assert app.window.table.viewport().height() // app.window.table.row_height >= 24


def test_f6_walks_the_panes_and_tab_leaves_the_table(app):
    window, stops = app.window, []
    app.press("Ctrl+I")
    for _ in range(6):
        app.press("F6")
        stops.append(app.focus)
    panes = [window.places, window.filters.years, window.table, window.record.head, window.triples.table]
    assert stops == [*panes, window.search]
    app.press("Down", "Tab")
    assert app.focus is not window.table


def test_margins_come_from_the_theme():
    for path in (ROOT / "gui").rglob("*.py"):
        assert not re.search(r"(?:Margins?|Spacing)\([0-9]|(?:margin|gap)=[2-9]", path.read_text("utf-8")), path


@pytest.mark.parametrize("stored", ["{", '"neon"', "3", "[1]", Qt.Key.Key_A.value])
def test_a_damaged_setting_falls_back_to_its_default(qapp, tmp_path, stored):
    store = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    for name in ("theme", "recent_files", "layout"):
        store.setValue(name, stored)
    one = Settings(store)
    assert (one.theme, one.recent_files, one.layout) == ("system", [], {})


def test_each_menu_is_short_and_its_entries_have_letters_of_their_own(app):
    bar = app.window.menuBar()
    for menu in (bar, *(action.menu() for action in bar.actions())):
        labels = [action.text().lower() for action in menu.actions() if not action.isSeparator()]
        letters = [label.partition("&")[2][0] for label in labels if "&" in label]
        assert len(labels) <= 14
        assert sorted(letters) == sorted(set(letters)), labels


def test_the_sidebar_stays_readable_on_a_small_screen_at_150_percent(app):
    app.window.resize(853, 480)
    app.settle()
    assert app.window.width() == 853
    assert app.window.filters.width() >= 140
