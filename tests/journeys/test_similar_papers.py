"""Similar papers in the record, and what a list or a manuscript is missing."""

import pytest
from PySide6.QtWidgets import QMenu

from tests.samples import record, xml

pytestmark = pytest.mark.slow

SUMS, MORE_SUMS, LISTS, RIVERS = "conf/x/Sums", "conf/x/MoreSums", "conf/x/Lists", "conf/x/Rivers"


@pytest.fixture
def app(load, launch):
    load(
        a=xml(
            record(SUMS, "Sparse Sums", "Al Abel"),
            record(MORE_SUMS, "Sparse Sums of <b> Things", "Bo Moss", year=2019),
            record(LISTS, "Sparse Lists", "Di Fir"),
            record(RIVERS, "Ranking Rivers", "Cy Zorn"),
        )
    )
    return launch()


def test_the_record_shows_similar_papers_and_leads_to_all(app):
    similar = app.window.record.similar
    app.search(RIVERS)
    app.click(similar.heading)
    assert app.text(similar) == "The library has no paper like this one."
    app.search(SUMS)
    assert app.text(similar).startswith("Sparse Sums of <b> Things")
    app.follow(similar, "Sparse Lists")
    assert (app.keys, app.state.selection.record.key) == ([MORE_SUMS, LISTS], LISTS)
    assert (app.state.search.text, app.window.summary.order.text()) == (f"like:{SUMS}", "Best match")
    app.follow(similar, "Show all")
    assert app.state.search.text == f"like:{LISTS}"


def test_what_a_list_is_missing_follows_the_list(app):
    app.search(SUMS)
    app.press("Down", "Ctrl+D")
    menu = QMenu()
    next(place for place in app.state.places.all if place.label == "Starred").fill_menu(menu)
    app.pick(menu, "What Am I Missing")
    assert app.keys == [MORE_SUMS, LISTS]
    app.click_cell(app.window.table, 0)
    app.press("Ctrl+D")
    assert app.keys == [LISTS]
    app.press("Esc", "Ctrl+Shift+P")
    app.type("missing starred")
    app.press("Return")
    app.wait_for(lambda: app.keys == [LISTS])


def test_what_a_manuscript_is_missing_is_one_click_from_its_papers(app, tmp_path):
    main = tmp_path / "my paper.tex"
    main.write_text(rf"\cite{{DBLP:{SUMS}}} \bibliography{{offprint}}")
    app.window.open_files([main])
    app.settle()
    pane = app.window.manuscripts.pane
    app.click(pane.missing_button)
    assert app.keys == [MORE_SUMS, LISTS]
    app.click(pane.show_button)
    assert app.keys == [SUMS]
