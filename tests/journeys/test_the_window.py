"""The sidebar, the table's width, the menus, and what a start shows."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QScrollBar

from offprint.ui.results.model import COLUMN_OF
from tests.places import CASTRO
from tests.samples import record, xml

pytestmark = pytest.mark.slow


@pytest.fixture
def crowded(load, launch):
    """Sixty venues, each with an author of its own, at 1280×720."""
    papers = []
    for venue in range(60):
        for year in range(2020, 2022 + (venue < 10)):
            key, author = f"conf/v{venue}/{year}", f"Al Name{venue}x"
            papers.append(record(key, f"Paper {venue} {year}", author, year=year, booktitle=f"V{venue}"))
    load(a=xml(*papers))
    app = launch()
    app.window.resize(1280, 720)
    app.settle()
    return app


def is_in_view(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect().size() == widget.size()


def labels(facet):
    return [choice.label for choice in facet.list.items.rows]


def test_the_sidebar_shows_eight_venues_beneath_any_number_of_places_and_scrolls_as_one(crowded, session):
    app, filters, places = crowded, crowded.window.filters, crowded.window.places
    for number in range(20):
        session.add_to_list(f"List {number:02}", ["conf/v1/2020"])
    app.reload()
    assert [is_in_view(part) for part in (places.viewport(), filters.years, filters.venues.list.viewport())] == [
        True
    ] * 3
    assert len(labels(filters.venues)) == 8
    app.click(filters.venues.more)
    app.click_cell(places, len(places.items.rows) - 1)
    assert (len(labels(filters.venues)), len(places.items.rows)) == (40, 23)
    sidebar = filters.parentWidget().parentWidget().parentWidget()
    assert [bar for bar in sidebar.findChildren(QScrollBar) if bar.isVisible()] == [sidebar.verticalScrollBar()]
    venues = filters.venues.list
    venues.setFocus()
    app.press("Ctrl+End", "Space")
    assert venues.viewport().visibleRegion().contains(QPoint(5, venues.visualRect(venues.currentIndex()).center().y()))
    assert app.window.search.text().startswith("venue:V")


def test_a_facets_box_finds_what_is_not_listed(crowded):
    app, filters = crowded, crowded.window.filters
    for facet, typed, found in ((filters.venues, "v57", "V57"), (filters.authors, "name57", "Al Name57x")):
        assert found not in labels(facet)
        facet.find_box.setFocus()
        app.type(typed)
        assert [(choice.label, choice.total) for choice in facet.list.items.rows] == [(found, 2)]
        app.press("Return")
        assert (len(app.keys), facet.sought) == (2, "")
        app.search("")


def test_the_year_chart_shows_its_focus_and_its_cursor(crowded):
    app, chart = crowded, crowded.window.filters.years
    pictures = [chart.grab().toImage()]
    app.press("F6", "F6")
    pictures.append(chart.grab().toImage())
    app.press("Left")
    assert pictures[0].pixel(0, 20) != pictures[1].pixel(0, 20)
    assert pictures[1] != chart.grab().toImage()


def test_select_all_and_the_facets_take_only_what_was_asked_for(load, launch):
    load(
        a=xml(
            record("conf/x/A", "Sparse Tensor Sums", "Al Abel", booktitle="X"),
            record("conf/y/B", "Sparse Tenser Sums", "Bo Moss", booktitle="Y"),
        )
    )
    app = launch()
    app.search("sparse tensor sums")
    app.press("Down", "Ctrl+A")
    filters = app.window.filters
    assert (app.keys, app.selected) == (["conf/x/A", "conf/y/B"], ["conf/x/A"])
    assert (labels(filters.venues), labels(filters.authors)) == (["X"], ["Al Abel"])


def test_a_wide_table_has_more_columns_but_for_those_turned_off(app, launch):
    def shown(app, width):
        app.window.resize(width, 800)
        app.settle()
        return [name for name, column in COLUMN_OF.items() if not app.window.table.isColumnHidden(column)]

    few = ["title", "venue", "year"]
    assert shown(app, 1280) == few
    assert {"type", "pages", "doi"} <= set(shown(app, 1920))
    app.pick(app.state.commands.submenus["columns"], "Pages")
    app.window.close()
    again = launch()
    assert ("pages" in shown(again, 1920), "doi" in shown(again, 1920), shown(again, 1280)) == (False, True, few)


def test_the_order_button_and_its_menu_agree(app):
    button = app.window.summary.order
    for text in ("", "year:2021", "gpu"):
        app.search(text)
        button.menu().aboutToShow.emit()
        ticked = [action.text().lower() for action in button.menu().actions() if action.isChecked()]
        assert ticked == [button.text().lower()] == ["best match" if text == "gpu" else "newest first"]


def test_the_search_the_place_and_the_paper_survive_a_restart(app, launch):
    app.press("Down", "Ctrl+A", "Ctrl+D")
    app.search("list:Starred year:2023")
    app.click_cell(app.window.table, 1)
    app.window.close()
    again = launch()
    here = [row.place.label for row in again.window.places.items.rows if row.checked]
    assert (again.window.search.text(), here, again.selected) == ("list:Starred year:2023", ["Starred"], [CASTRO])
    again.type("akg")
    assert again.window.search.text() == "akg"


def test_a_first_start_shows_a_search_a_paper_and_one_way_to_each_kind_of_data(app):
    window = app.window
    buttons = [button.text() for button in window.findChildren(QAbstractButton) if button.isVisible()]
    assert [text for text in buttons if "dblp" in text or "Add" in text] == ["Get All of dblp…", "Add Files…"]
    assert (app.focus, window.record.isVisible(), window.triples.isVisible()) == (window.search, True, False)
    app.click(window.centre.tabs, window.centre.tabs.tabRect(0).center())
    assert (window.triples.isVisible(), len(window.triples.table.items.rows) > 10) == (True, True)


def test_the_menus_have_at_most_32_entries_and_the_other_commands_keep_their_keys(app):
    menus = [action.menu() for action in app.window.menuBar().actions()]
    entries = [action for menu in menus for action in menu.actions() if not action.isSeparator()]
    assert 20 < len(entries) <= 32
    assert app.state.commands["copy_keys"] not in entries
    app.press("Down", "Ctrl+Shift+K")
    assert app.clipboard.startswith("DBLP:conf/")


def test_the_folded_preview_shows_the_entry_and_not_its_preamble(app, load):
    load(a=xml(record("conf/x/A", "Underscores", "Al Abel", ee="https://doi.org/10.1007/3-540_7")))
    app.search("underscores")
    preview = app.window.record.preview
    assert ("@preamble" in app.text(preview), "Al Abel" in app.text(preview)) == (False, True)
    app.follow(preview, "Show all")
    assert "@preamble" in app.text(preview)


def test_the_preview_and_the_sparql_editor_have_room_on_a_small_screen(app):
    app.window.resize(1280, 720)
    app.search("venom")
    app.press("Ctrl+4")
    editor = app.window.sparql.editor
    assert "Unleashing the Power of Sparse" in app.text(app.window.record.preview)
    assert editor.height() // editor.fontMetrics().height() >= 12
    assert editor.width() // editor.fontMetrics().horizontalAdvance("0") >= 45


def test_reviewers_have_only_columns_with_content(app):
    app.search("gpu")
    app.give("reviewers")
    table = app.sheet.table
    shown = [column.heading for number, column in enumerate(table.items.columns) if not table.isColumnHidden(number)]
    assert shown == ["Name", "Papers"]


@pytest.mark.parametrize("own_entry", [False, True])
@pytest.mark.parametrize("cited_for", ["nothing", "a manuscript", "a tied list"])
def test_the_cite_command_the_entry_the_preview_and_the_export_have_one_key(
    load, launch, tmp_path, cited_for, own_entry
):
    mine = "@inproceedings{mine, title={Ranking Rivers}, author={Cy Zorn}, year=2021, booktitle={X}}"
    load(a=xml(record("conf/x/Zorn21", "Ranking Rivers", "Cy Zorn")), **({"own.bib": mine} if own_entry else {}))
    app = launch()
    if cited_for == "a manuscript":
        (tmp_path / "main.tex").write_text("\\citep{zorn2021rankingrivers}\n\\bibliography{offprint}\n")
        app.window.open_files([tmp_path / "main.tex"])
    elif cited_for == "a tied list":
        app.press("Down", "Ctrl+D")
        app.window.listing.tie("Starred", tmp_path / "starred.bib")
        app.settle()
        app.state.settings.key_style = "short"
        app.search("list:starred")
    app.settle()
    app.window.table.setFocus()
    app.press("Ctrl+K")
    key = re.fullmatch(r"\\citep?\{(.+)\}", app.clipboard)[1]
    usual = "mine" if own_entry else "DBLP:conf/x/Zorn21"
    assert key == ("zorn2021rankingrivers" if cited_for == "a manuscript" else usual)
    app.press("Ctrl+C")
    assert (f"{{{key}," in app.clipboard, f"{{{key}," in app.text(app.window.record.preview)) == (True, True)
    app.press("Ctrl+Shift+K")
    assert app.clipboard == key
    app.press("Ctrl+Shift+E")
    app.answer()
    app.answer(tmp_path / "out.bib")
    assert f"{{{key}," in (tmp_path / "out.bib").read_text()


def test_tab_goes_round_the_whole_window(app):
    stops = []
    for _ in range(120):
        app.press("Tab", settle=False)
        stops.append(app.focus)
    assert {app.window.places, app.window.table, app.window.search} <= set(stops)
