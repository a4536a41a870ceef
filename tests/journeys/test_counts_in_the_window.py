"""Getting citation counts in the window, and seeing them."""

import pytest
from PySide6.QtCore import QPoint, Qt

from offprint.ui.results.model import COLUMN_OF
from tests.counted import ABSTRACT, COUNTS, GAN, OBSCURE, RESNET, TABLE, WIDGETS, release

CITED = COLUMN_OF["citations"]


@pytest.fixture
def counted(load, launch):
    load(**{"dblp.xml": release(), "counts.tsv": TABLE})
    return launch()


def cells(app):
    model = app.window.table.records
    return {model.record(row).key: model.index(row, CITED).data() for row in range(model.rowCount())}


def test_the_column_is_there_only_while_the_library_has_counts(counted, tmp_path):
    app, table = counted, counted.window.table
    assert not table.isColumnHidden(CITED)
    assert cells(app).items() >= {RESNET: "200,000", WIDGETS: "0", OBSCURE: ""}.items()
    assert "A Survey" in table.records.headerData(CITED, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    app.give("compact")
    for is_hidden in (True, False):
        app.pick(app.state.commands.submenus["columns"], "Cited")
        assert table.isColumnHidden(CITED) == is_hidden
    app.window.adding.remove(str(tmp_path / "counts.tsv"))
    app.settle()
    assert table.isColumnHidden(CITED)


def test_the_header_and_the_menu_sort_by_citations(counted):
    app, header = counted, counted.window.table.horizontalHeader()
    app.search("-type:preprint")
    unsorted, most_first = app.keys, [RESNET, GAN, WIDGETS, OBSCURE]
    for order in (most_first, [WIDGETS, GAN, RESNET, OBSCURE], unsorted):
        app.click(header.viewport(), QPoint(header.sectionViewportPosition(CITED) + 15, 5))
        assert app.keys == order
    app.pick(app.state.commands.submenus["sort"], "Most Cited First")
    assert (app.keys, header.sortIndicatorOrder()) == (most_first, Qt.SortOrder.DescendingOrder)


def test_a_record_shows_its_count_and_abstract_and_a_row_why_it_matches(counted):
    app, model = counted, counted.window.table.records
    app.search("resnet")
    shown = app.text(app.window.record)
    assert "Cited by 200,000 · A Survey, 1 March 2026" in shown
    assert f"{ABSTRACT}\nFrom A Survey, 1 March 2026." in shown
    assert "By abstract" in [mark.text for mark in model.marks(app.state.selection.record)]
    app.search("third paper")
    shown = app.text(app.window.record)
    assert ("Cited by" in shown, "Abstract" in shown, model.marks(app.state.selection.record)) == (False, False, [])


def test_get_all_of_dblp_gets_counts_too_unless_told_not_to(sample, services, launch):
    services.publish(release())
    services.counts = COUNTS
    app = launch()
    for wanted in (False, True):
        app.give("get_dump")
        assert app.dialog().with_counts.isChecked()
        app.dialog().with_counts.setChecked(wanted)
        app.answer()
        assert app.window.table.isColumnHidden(CITED) != wanted
    assert "3 citation counts and 0 abstracts from Semantic Scholar" in app.told


def test_counts_show_as_they_arrive_and_cancel_keeps_them(load, services, launch):
    load(**{"dblp.xml": release()})
    services.counts, services.page_size = COUNTS | {OBSCURE: 11}, 1
    services.script = [None, None, None, "stall"]
    app = launch()
    app.give("get_counts")
    app.do(app.dialog().accept)
    app.wait_for(lambda: len(services.requests) == 4 and not app.window.table.isColumnHidden(CITED))
    app.do(app.state.tasks.jobs[-1].task.cancel)
    app.settle()
    assert (cells(app)[WIDGETS], cells(app)[OBSCURE]) == ("12", "")
    app.give("get_counts")
    app.answer()
    assert (cells(app)[OBSCURE], len(services.requests)) == ("11", 5)
