"""A person's page, the author pane and the inspector."""

import json
import multiprocessing

import pytest
import rdflib
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from offprint.core import limits
from tests.places import BASTOUL, CASTRO, shared
from tests.samples import record, xml
from tests.server import Reply

pytestmark = pytest.mark.slow


@pytest.fixture
def prolific(load, launch):
    load(shared("xml/person/76_440.xml"))
    app = launch()
    app.window.resize(1280, 720)
    app.type("dusit niy")
    app.click(app.window.summary.people.buttons[0])
    return app


def test_from_a_record_to_an_author_a_coauthor_and_back(app):
    window = app.window
    app.search("venom")
    app.follow(window.record, "Hoefler")
    assert (window.page.head, window.person.name.text(), app.keys) == (window.person, "Torsten Hoefler", [CASTRO])
    app.follow(window.person, "Triples")
    assert "Torsten Hoefler" in window.triples.title.text()
    window.person.coauthors.setFocus()
    app.press("Ctrl+Home", "Return")
    assert (window.search.text(), app.keys) == ('person:"Andrei Ivanov"', [CASTRO])
    app.press("Alt+Left", "Alt+Left")
    assert (window.page.isVisible(), window.search.text()) == (False, "venom")
    app.press("Alt+Right", "Alt+Right")
    assert (window.page.isVisible(), window.person.name.text()) == (True, "Andrei Ivanov")


def test_links_work_by_keyboard(app):
    app.search("venom")
    app.press("Ctrl+1", "Tab", "Tab", "Return")
    assert app.window.person.name.text() == "Roberto L. Castro"


@pytest.mark.parametrize(
    ("text", "is_page"),
    [
        ('person:"Torsten Hoefler" venom year:2023', True),
        ('venue:sc person:"Torsten Hoefler" person:"Andrei Ivanov"', True),
        ('-person:"Torsten Hoefler"', False),
        ('person:"Torsten Hoefler"|"Jie Zhao"', False),
        ('person:"Nobody Known"', False),
    ],
)
def test_the_search_says_whose_page_is_open(app, text, is_page):
    app.search('person:"Jie Zhao"')
    app.state.navigation.go(text)
    app.settle()
    person = app.window.person
    assert (person.isVisible() and person.name.text()) == (is_page and "Torsten Hoefler")
    assert app.state.commands["conflicts"].isEnabled() == is_page


def test_the_author_pane_belongs_to_the_selected_paper(app):
    pane = app.window.author
    app.press("Ctrl+2")
    assert app.text(pane).startswith("Shixun Wu\n1 paper, 2023 · ICS")
    app.follow(pane, "Yujia Zhai")
    assert (app.window.search.text(), len(app.keys)) == ('person:"Yujia Zhai"', 1)
    app.click_cell(app.window.places, 0)
    app.click_cell(app.window.table, app.keys.index(CASTRO))
    assert (pane.isVisible(), "Torsten Hoefler" in app.text(pane), "Zhai" in app.text(pane)) == (True, True, False)


def test_topics_venues_and_coauthors_narrow_the_papers_and_keep_the_page(prolific):
    app, page = prolific, prolific.window.person
    assert len(app.keys) == 758
    assert "federated learning" in page.topics.toPlainText()
    app.follow(page.topics, "federated learning")
    titles = [paper.title.lower() for paper in app.state.search.found.result.rows]
    assert len(titles) > 5
    assert all("federated learning" in title.replace("-", " ") for title in titles)
    app.follow(page.topics, "federated learning")
    assert len(app.keys) == 758
    app.click_cell(page.venues, [choice.label for choice in page.venues.items.rows].index("GLOBECOM"))
    papers = list(app.state.search.found.result.rows)
    assert [choice.total for choice in page.venues.items.rows if choice.checked] == [len(papers)]
    assert {paper.venue_name for paper in papers} == {"GLOBECOM"}
    app.click_cell(page.coauthors, 0)
    closest = page.coauthors.items.rows[0]
    assert (len(app.keys), closest.checked, page.name.text()) == (closest.total, True, "Dusit Niyato")


def test_the_page_works_by_keyboard(prolific):
    app, page = prolific, prolific.window.person
    app.press("Ctrl+F", "F6", "F6", "F6")
    assert page.isAncestorOf(app.focus)
    for _ in range(60):
        if app.focus is not page.venues:
            app.press("Tab")
    app.press("Space")
    assert len(app.keys) == page.venues.items.rows[0].total
    app.press("Tab", "Down", "Return")
    assert page.name.text() != "Dusit Niyato"


def test_the_small_and_the_large_map_group_people_alike_and_escape_closes_the_large(prolific):
    app = prolific
    app.press("Ctrl+2")
    small = set(app.window.author.map.accessibleDescription().split(", "))
    app.give("map")
    assert len(small) == 14
    assert small < set(app.sheet.map.accessibleDescription().split(", "))
    app.press("Esc")
    assert (app.window.sheets.count(), len(app.keys)) == (1, 758)


def test_the_map_leads_to_a_coauthor_by_mouse_and_by_key(prolific):
    app, page = prolific, prolific.window.person
    app.give("map")
    large = app.sheet.map
    labels = [large.label_box(place) for place in range(28)]
    assert not any(
        one.adjusted(0, 1, 0, -1).intersects(other) for one in labels for other in labels if one is not other
    )
    app.click(large, large.centre(0).toPoint())
    first = page.name.text()
    app.press("Alt+Left")
    app.press("Ctrl+Tab")
    large.setFocus()
    app.press("Down", "Return")
    assert page.name.text() == first != "Dusit Niyato"
    assert page.isVisible()


def test_conflicts_the_publication_list_and_a_path(prolific):
    app = prolific
    app.give("conflicts")
    dialog = app.dialog()
    dialog.years.setValue(99)
    app.settle()
    app.push("Copy as Lines")
    assert len(app.clipboard.splitlines()) == len(app.state.session.people.profile("Dusit Niyato").coauthors) > 400
    dialog.reject()
    app.give("person_list")
    app.dialog().formats.setCurrentText("APA")
    app.answer()
    assert len(app.clipboard.splitlines()) == 758
    app.give("path")
    dialog = app.dialog()
    app.type("ekram")
    app.press("Return")
    assert (dialog.isVisible(), dialog.path.toPlainText()[:6]) == (True, "1 step")


def test_a_field_leads_to_its_triples_and_its_repair(app):
    pane = app.window.triples
    app.search("bastoul")
    app.click(app.window.record.fold.heading)
    app.follow(app.window.record, "Authors")
    assert "C√©dric Bastoul → Cédric Bastoul" in pane.origin.toPlainText()
    app.follow(app.window.record, "Pages")
    model = pane.table.items
    marked = [
        model.index(row, 1).data()
        for row in range(model.rowCount())
        if model.index(row, 0).data(Qt.ItemDataRole.BackgroundRole)
    ]
    assert (marked, "cgo-BastoulZRLSJFJC22.txt" in pane.origin.toPlainText()) == (["313-324"], True)


def test_the_inspector_filters_follows_goes_back_and_saves(app, tmp_path, browsed):
    pane = app.window.triples
    app.search("bastoul")
    pane.filter.setText("signature")
    app.press("Ctrl+3", "Down", "Up", "Return")
    assert (pane.description.title, browsed) == ("Blank node", [])
    pane.filter.clear()
    app.click(pane._back)
    app.pick(pane.menu, "Full IRIs")
    app.pick(pane.menu, "Sort by Predicate")
    predicates = [line.fact.triple[1][1:-1] for line in pane.table.items.rows]
    assert predicates == sorted(predicates)
    assert pane.table.items.index(0, 0).data().startswith("http")
    pane.view.setCurrentText("Turtle")
    app.settle()
    app.pick(pane.menu, "Save as RDF/XML")
    app.answer(tmp_path / "out.rdf")
    assert (
        len(rdflib.Graph().parse(data=(tmp_path / "out.rdf").read_bytes(), format="xml"))
        == len(rdflib.Graph().parse(data=pane.source.toPlainText()))
        == 57
    )
    assert BASTOUL in pane.source.toPlainText()


def test_only_web_addresses_reach_the_browser(load, launch, browsed):
    load(a=xml(record("conf/x/A", "T", ee="file:///etc/hostname")))
    app = launch()
    app.press("F3")
    app.click(app.window.record.fold.heading)
    assert "file:///etc/hostname" in app.text(app.window.record)
    assert (browsed, "file:///etc/hostname" in app.links(app.window.record.particulars)) == (
        ["https://dblp.org/rec/conf/x/A"],
        False,
    )


def test_the_console_runs_shows_errors_links_and_exports(app, tmp_path):
    pane = app.window.sparql
    app.search("year:2021")
    app.press("Ctrl+4", "Ctrl+Return")
    assert pane.status.text() == "2 rows"
    pane._ask_to_save("json")
    app.answer(tmp_path / "out.json")
    assert len(json.loads((tmp_path / "out.json").read_text())["results"]["bindings"]) == 2
    assert pane.table.items.index(0, 1).data().startswith("AKG")  # The title, beside the IRI.
    app.click_cell(pane.table, 0)
    assert (app.window.centre.panes.currentWidget(), app.window.triples.description.title[:3]) == (
        app.window.triples,
        "AKG",
    )
    pane.editor.setPlainText("SELECT *\n{ ?s ?p ?o } LIMIT x")
    app.press("Ctrl+4", "Ctrl+Return")
    assert (
        "line 2" in pane.notice.detail.text(),
        pane.editor.textCursor().blockNumber(),
        len(app.state.settings.queries),
    ) == (True, 1, 2)


def test_cancel_stops_an_endless_query(app):
    pane = app.window.sparql
    app.press("Ctrl+4")
    pane.editor.setPlainText("SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }")
    app.press("Ctrl+Return", settle=False)
    app.wait_for(lambda: "Running the query" in pane.notice.detail.text())
    app.click(pane.run_button)
    assert (pane.status.text(), pane.run_button.text(), multiprocessing.active_children()) == ("Cancelled", "Run", [])
    assert pane.notice.detail.text() == ""
    pane.editor.setPlainText("ASK {}")
    app.click(pane.run_button)
    assert pane.status.text() == "1 row"


def test_the_console_keeps_its_process_until_the_search_or_library_changes_or_the_window_closes(app, tmp_path):
    def run():
        app.press("Ctrl+4", "Ctrl+Return")
        (process,) = multiprocessing.active_children()
        return app.window.sparql.status.text(), process.pid

    app.window.sparql.editor.setPlainText("SELECT DISTINCT ?paper { ?paper dc:title|dblp:title ?title }")
    first = run()
    assert (first[0], run()) == ("5 rows", first)
    app.search("year:2021")
    assert (multiprocessing.active_children(), run()[0]) == ([], "2 rows")
    (tmp_path / "more.xml").write_text(xml(record("conf/x/A", "T", year=2021)))
    app.add(tmp_path / "more.xml")
    assert (multiprocessing.active_children(), run()[0]) == ([], "3 rows")
    app.window.close()
    assert multiprocessing.active_children() == []


def test_the_whole_result_is_exported_as_n_triples(app, offprint, tmp_path):
    app.search("year:2021")
    app.press("Ctrl+Shift+E")
    app.dialog().findChild(QComboBox).setCurrentText("N-Triples")
    app.push("Choose a File")
    app.answer(tmp_path / "out.nt")
    lines = (tmp_path / "out.nt").read_text("utf-8").splitlines()
    assert sorted(lines) == sorted(offprint("search", "year:2021", "--format", "nt").out.splitlines())
    assert sum("/elements/1.1/title>" in line for line in lines) == 2


def test_too_many_records_offer_an_endpoint_and_any_endpoint_can_be_asked(load, launch, web_server):
    load(a=xml(*(record(f"conf/x/{number}", "T") for number in range(limits.LOOSE_SPARQL_RECORDS + 1))))
    app = launch()
    pane = app.window.sparql
    pane.editor.setPlainText("ASK { <relative> ?p ?o }")
    app.press("Ctrl+4", "Ctrl+Return")
    assert ("at most 10,000" in pane.notice.detail.text(), "Endpoint" in pane.notice.buttons[0].text()) == (True, True)
    web_server.script = [Reply(body=b'{"boolean": true}')]
    pane.target.setCurrentText(web_server.url)
    app.press("Ctrl+Return")
    assert pane.table.items.index(0, 0).data() == "true"
