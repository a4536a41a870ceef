"""What the table's rows show."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt

from offprint.ui.results.model import COLUMN_OF
from tests.samples import record, xml

CROWD = [f"Given{number} Family{number}x" for number in range(60)]


def first_row(app, column, line=0):
    """The pixels of one line of a cell of the first row."""
    table, height = app.window.table, app.window.table.fontMetrics().height()
    cell = table.visualRect(table.records.index(0, COLUMN_OF[column]))
    return table.viewport().grab(QRect(cell.left() + 4, line * (height + 6), cell.width() - 8, height + 3)).toImage()


@pytest.mark.parametrize("compact", [False, True])
def test_each_field_is_painted_in_its_place(load, launch, compact):
    load(
        a=xml(
            record("conf/x/A", "Sums", "Al Abel", year=2020, booktitle="X"),
            record("conf/y/B", "Lists", "Bo Moss", year=2021, booktitle="Y"),
            record("conf/x/C", "Sums", "Al Abel", year=2020, booktitle="X"),
        )
    )
    app = launch()
    app.window.resize(1280, 720)  # In a narrower one, the panes push one another aside.
    app.state.settings.compact_rows = compact
    pictures = []
    for key in ("conf/x/A", "conf/y/B", "conf/x/C"):
        app.search(f"key:{key}")
        authors = first_row(app, "authors") if compact else first_row(app, "title", line=1)
        pictures.append([first_row(app, "title"), authors, first_row(app, "venue"), first_row(app, "year")])
    assert [one != other for one, other in zip(pictures[0], pictures[1], strict=True)] == [True] * 4
    assert pictures[0] == pictures[2]


@pytest.mark.parametrize("search", ["family47x", "given47 fam", 'person:"Given47 Family47x"', "sums author:family47x"])
@pytest.mark.slow
def test_the_author_who_was_searched_for_is_in_view(load, launch, search):
    load(a=xml(record("conf/x/A", "Sums", *CROWD)))
    app = launch()
    app.search(search)
    rows, paper = app.window.table.rows, app.state.selection.record
    names = rows.names(paper, 400)
    assert (names.startswith("Given0 Family0x, "), "…, Given47 Family47x +" in names) == (True, True)
    assert int(names.rpartition("+")[2]) + names.count("Family") == 60
    assert app.window.table.fontMetrics().horizontalAdvance(names) <= 400


def test_a_screen_reader_gets_all_that_a_row_shows(load, launch):
    load(a=xml(record("journals/corr/abs-1", "Sums", "Al Abel", "Bo Moss", year=2020, journal="CoRR")))
    app = launch()
    app.press("Down", "Ctrl+D")
    spoken = app.window.table.records.index(0, 0).data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken == "Sums. Al Abel, Bo Moss. CoRR 2020. A preprint. Starred"


def test_a_click_beside_the_title_stars_that_row(app):
    table = app.window.table
    app.click(table.viewport(), table.visualRect(table.records.index(2, 0)).topLeft() + QPoint(8, 8))
    assert (app.state.library.lists.keys["Starred"], app.told) == ((app.keys[2],), "Starred 1 paper.")
