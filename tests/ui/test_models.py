import pytest

from offprint.core.inspection.resources import Fact
from offprint.ui.inspector import triple_lines
from offprint.ui.results.highlights import Highlights
from offprint.ui.widgets.labels import tooltip
from offprint.ui.widgets.views.rows_model import Column, RowsModel
from tests.samples import record, xml


@pytest.mark.parametrize("rows", [[], [("a", 1), ("b", 2)]])
def test_the_rows_model_passes_the_model_tester(qapp, qtmodeltester, rows):
    columns = [
        Column("A", lambda one: one[0], checked=lambda _: True, mono=True),
        Column("B", str, number=True, tone=lambda _: "muted"),
    ]
    model = RowsModel(columns)
    model.set_rows(rows)
    qtmodeltester.check(model)
    model.set_rows([("c", 3)], columns[:1])
    assert (model.rowCount(), model.columnCount(), model.index(0, 0).data()) == (1, 1, "c")


@pytest.mark.slow
def test_the_windows_models_pass_the_model_tester_empty_filled_and_reset(launch, load, qtmodeltester):
    app = launch()
    window = app.window
    views = (
        window.table,
        window.filters.venues.list,
        window.filters.types.list,
        window.triples.table,
        window.sources.table,
    )
    for step in (
        lambda: None,
        lambda: load(a=xml(*(record(f"conf/x{n % 3}/{n}", f"T{n}", "A B") for n in range(200)))),
        lambda: app.search("t1"),
    ):
        step()
        app.reload()
        app.settle()
        for view in views:
            qtmodeltester.check(view.model())
    assert window.table.model().rowCount() == 111


def test_far_rows_are_read_only_when_asked_for(load, launch):
    load(a=xml(*(record(f"conf/x/{n}", f"T{n:04}") for n in range(1_000))))
    app = launch()
    model = app.window.table.records
    assert model.index(900, 0).data() == ""
    app.settle()
    assert model.index(900, 0).data() == "T0900"


def test_matches_are_marked_as_the_search_finds_them():
    text = "Tensor Größe intense graphs"
    found = Highlights("tens grosse graph$ -intense author:graphs").stretches(text, "title")
    assert [text[start:end] for start, end in found] == ["Tens", "Größe"]


def test_blank_nodes_nest_once_even_in_a_cycle():
    said = [("<a>", "<p>", "_:x"), ("<a>", "<q>", '"1"'), ("_:x", "<p>", "_:y"), ("_:y", "<p>", "_:x")]
    lines = triple_lines.nested([Fact(triple, "", False, "<a>") for triple in said])
    assert [(said.index(line.fact.triple), line.depth) for line in lines] == [(0, 0), (2, 1), (3, 2), (1, 0)]


def test_a_tooltip_is_never_markup():
    assert tooltip("<b>x</b>") == "<p>&lt;b&gt;x&lt;/b&gt;</p>"
