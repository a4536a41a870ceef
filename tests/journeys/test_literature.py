"""Following a paper's citations, and a committee's work on people."""

from datetime import date

import pytest

from tests.citation_graph import CITER, HELD, LACKING, LIBRARY, PAPER, serve_citations
from tests.samples import record, xml
from tests.server import Reply

pytestmark = pytest.mark.slow


def test_citations_are_fetched_on_request_open_in_the_table_and_stay_offline(services, load, launch):
    serve_citations(services)
    load(a=LIBRARY)
    app = launch()
    app.search("seeds")
    app.press("Down", "Ctrl+Alt+R")
    assert ("not been fetched" in app.told, services.requests) == (True, [])
    app.press("Ctrl+R")
    shown = app.text(app.window.record)
    for words in ("3 references", "1 more in dblp, 1 outside dblp", "OpenCitations", "incomplete", "grow if x < y"):
        assert words in shown
    app.follow(app.window.record, "3 references")
    assert (app.keys, "1 more in dblp" in app.told) == ([HELD], True)
    assert "grow if" not in app.text(app.window.record)
    app.do(app.notices[-1].accept)
    app.settle()
    assert sorted(app.keys) == [HELD, LACKING]

    services.lasting = Reply(503)
    app = launch()
    app.search(f'list:"Citing {PAPER}"')
    assert app.keys == [CITER]
    app.search("seeds")
    app.press("Down", "Ctrl+R")
    assert ("unavailable" in app.told, "2 citing papers" in app.text(app.window.record)) == (True, True)
    app.press("Ctrl+Shift+R")
    assert app.keys == [CITER]


def test_from_conflicts_to_one_person_their_list_and_reviewers(load, launch, tmp_path):
    now, title = date.today().year, "Graph Sums of Large Numbers"
    papers = (
        record("conf/a/1", "Graph One", "Mei Tan 0001", "Al Abel", year=now - 9),
        record("conf/a/2", title, "Bo Moss", "Mei Tan", year=now),
        record("journals/corr/abs-1", title, "Bo Moss", "Mei Tan", year=now, journal="CoRR"),
        record("conf/a/3", "Graph Three", "Cy Zorn", "Di Marr", year=now),
    )
    load(a=xml(*papers))
    app = launch()
    app.search('person:"Mei Tan 0001"')
    app.follow(app.window.record, "Mei Tan")
    app.give("conflicts")
    dialog = app.dialog()
    assert (len(dialog.table.items.rows), "1 namesake" in app.text(dialog)) == (0, True)
    app.push("Same Person")
    assert ([person.name for person in dialog.table.items.rows], len(app.keys)) == (["Bo Moss"], 3)
    dialog.reject()
    app.activate()
    app.give("undo")
    assert app.keys == ["conf/a/1"]
    app.follow(app.window.person, "1 namesake")
    app.follow(app.window.person, "Same person")

    app.state.settings.fold_preprints = True
    app.give("person_list")
    app.push("Save")
    app.answer(tmp_path / "list.html")
    assert ((tmp_path / "list.html").read_text().count("<b>Mei Tan</b>"), app.told) == (
        2,
        "Saved 2 papers in list.html.",
    )

    app.search("graph")
    app.give("reviewers")
    app.type("Mei Tan, Nobody Known")
    app.press("Return")
    sheet = app.sheet
    assert (sheet.name_box.text(), "no such person" in sheet.complaint.text()) == ("Nobody Known", True)
    assert {person.name for person in sheet.left_out.items.rows} == {"Mei Tan 0001", "Bo Moss"}
    sheet.name_box.clear()
    app.type("zor")
    app.press("Return")
    app.click(sheet.copy_button)
    assert app.clipboard.splitlines()[1:] == ["Al Abel,Al Abel,,1,"]

    app.state.navigation.go('person:"Mei Tan 0001"')
    app.settle()
    app.follow(app.window.person, "Separate")
    assert app.keys == ["conf/a/1"]
