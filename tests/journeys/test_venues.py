"""Venues, editions and areas in the window."""

import pytest

from tests.samples import record, xml

EDITIONS = [("toy", 2020, "TOY")] * 30 + [("toy", 2021, "TOY (1)")] * 12 + [("toy", 2021, "TOY Workshops")]
EDITIONS += [("cvpr", 2021, "CVPR")] * 5 + [("soda", 2019, "SODA")] * 3


@pytest.fixture
def app(load, launch):
    papers = [
        record(
            f"conf/{venue}/P{number}",
            f"{'Radiance Fields' if year == 2021 else 'Sorting'} <b>{number}",
            f"Al Abel{'' if number % 2 else 'son'}",
            year=year,
            booktitle=name,
        )
        for number, (venue, year, name) in enumerate(EDITIONS)
    ]
    load(a=xml(*papers), **{"counts.tsv": "key\tcitations\nconf/toy/P41\t9\n"})
    return launch()


def labels(facet):
    return [choice.label for choice in facet.list.items.rows]


def tick(app, facet, label):
    app.click_cell(facet.list, labels(facet).index(label))


def test_a_ticked_venue_is_the_conference_and_its_workshops_stand_beside_it(app):
    venues = app.window.filters.venues
    tick(app, venues, "TOY")
    assert (len(app.keys), labels(venues)) == (42, ["TOY", "TOY Workshops", "CVPR", "SODA"])
    assert "42 papers" in app.text(app.window.page)
    tick(app, venues, "TOY Workshops")
    assert (len(app.keys), app.window.page.isVisible()) == (43, False)
    app.search("venue:conf/toy")
    tick(app, venues, "TOY")
    assert app.state.search.text == 'venue:"TOY Workshops"'


def test_a_record_leads_to_its_edition_and_each_item_there_to_its_papers(app):
    page = app.window.page
    app.search("conf/toy/P31")
    app.follow(app.window.record, "TOY (1) 2021")
    assert (app.state.search.text, app.selected) == ("venue:TOY year:2021", ["conf/toy/P31"])
    for link, papers in (("radiance", 12), ("Workshops", 1), ("Abelson", 6), ("2020", 30), ("All", 42)):
        app.follow(page, link)
        assert len(app.keys) == papers
        app.press("Alt+Left")
    app.follow(page, "<b>41")
    assert app.selected == ["conf/toy/P41"]
    app.click(page.head.follow_button)
    assert app.state.library.lists.searches == {"TOY": "venue:TOY"}


def test_a_span_of_years_has_a_page(app):
    app.search("venue:toy year:2015-2024")
    assert "TOY 2020–2021" in app.text(app.window.page)
    app.follow(app.window.page, "radiance")
    assert (len(app.keys), "year:2020-2021" in app.state.search.text) == (12, True)


def test_the_page_works_by_keyboard(app):
    app.search("venue:toy year:2021")
    for _ in range(6):
        if not app.window.page.isAncestorOf(app.focus):
            app.press("F6")
    app.press("Tab", "Return")
    assert app.state.search.text == "venue:TOY year:2020"
    assert app.window.page.isAncestorOf(app.focus)


def test_an_edition_that_the_library_lacks_is_named(app):
    app.search("SODA 2020")
    assert (app.keys, app.window.results.placeholder.detail.text()[:28]) == ([], "The library has no SODA 2020")
    assert "does not have this edition" in app.text(app.window.page)
    app.search("SODA 2019")
    assert not app.window.page.isVisible()
    app.search("venue:soda year:2020")
    app.follow(app.window.page, "2019")
    assert len(app.keys) == 3


def test_areas_are_ticked_made_of_ticked_venues_and_deleted(app):
    filters = app.window.filters
    tick(app, filters.areas, "Computer vision")
    assert (app.state.search.text, labels(filters.venues)) == ("area:vision", ["CVPR"])
    tick(app, filters.areas, "Computer vision")
    for name in ("SODA", "TOY Workshops"):
        tick(app, filters.venues, name)
    app.click(filters.save_area)
    app.answer("My Survey")
    assert (app.state.search.text, len(app.keys), labels(filters.areas)[0]) == ('area:"My Survey"', 4, "My Survey")
    app.pick(app.state.commands.submenus["delete_area"], "My Survey")
    assert "The areas are ai, " in app.window.results.placeholder.detail.text()
    app.give("undo")
    assert len(app.keys) == 4
