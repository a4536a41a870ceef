"""A manuscript in the window."""

import json

import pytest
from PySide6.QtWidgets import QApplication

from tests.samples import record, xml
from tests.server import Reply, serving

pytestmark = pytest.mark.slow

SUMS, LISTS, RIVERS = "conf/x/Abel21", "conf/x/Abel21a", "conf/x/Zorn21"


@pytest.fixture
def app(load, launch):
    load(
        a=xml(
            record(SUMS, "Sparse Sums", "Al Abel"),
            record(LISTS, "Sparse Lists", "Al Abel"),
            record(RIVERS, "Ranking Rivers", "Cy Zorn"),
        )
    )
    return launch()


def follow(app, path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    app.window.open_files([path])
    app.settle()
    return app.window.manuscripts.pane


def test_a_dropped_manuscript_is_supplied_settled_followed_and_cited_for(app, tmp_path, launch):
    main, bib = tmp_path / "main.tex", tmp_path / "offprint.bib"
    text = "\\citep{zorn2021rankingrivers}\n\\citep{abel2021sparse}\n\\bibliography{offprint}\n"
    pane = follow(app, main, text)
    place = app.state.places.all[-1]
    assert (place.label, place.total, place.alerts, app.keys) == ("main.tex", 1, 1, [RIVERS])
    assert [(issue.kind, issue.where) for issue in pane.issues.items.rows] == [
        ("Ambiguous", "main.tex:2"),
        ("Guessed", "main.tex:1"),
    ]

    app.click(pane.pick_button)
    app.type("sparse sums")
    app.press("Ctrl+U")
    picked = pane.issues.items.rows[-1]
    assert (picked.kind, picked.text) == ("Picked", "abel2021sparse is “Sparse Sums”")
    app.click_cell(pane.issues, len(pane.issues.items.rows) - 1)
    app.click(pane.pick_button)
    app.type("sparse lists")
    app.press("Down", "Ctrl+U")
    assert (sorted(app.keys), app.state.places.all[-1].alerts) == ([LISTS, RIVERS], 0)
    assert ("{abel2021sparse," in bib.read_text(), "Sparse Lists" in bib.read_text(), main.read_text()) == (
        True,
        True,
        text,
    )

    app.search("rivers")
    app.press("Down", "Ctrl+K")
    assert app.clipboard == r"\citep{zorn2021rankingrivers}"
    app.search("sparse sums")
    app.press("Down", "Ctrl+K")
    main.write_text(app.clipboard + text)
    app.wait_for(lambda: "Sparse Sums" in bib.read_text())
    app.settle()
    app.window.close()
    assert launch().state.places.all[-1].total == 3


def test_markdown_is_cited_in_its_own_syntax_until_it_is_put_aside(app, tmp_path):
    pane = follow(app, tmp_path / "paper.md", "As shown [@zorn2021rankingrivers].\n")
    assert "bibliography:" in pane.advice.text()
    app.press("Ctrl+K")
    assert app.clipboard == "[@zorn2021rankingrivers]"
    app.search("rivers")
    app.pick(app.state.commands.submenus["manuscripts"], "Cite for paper.md")
    app.press("Ctrl+K")
    assert (app.clipboard, pane.isVisible()) == (rf"\cite{{DBLP:{RIVERS}}}", False)


def test_manuscripts_of_one_name_are_told_apart_and_a_lost_one_says_so(app, tmp_path):
    follow(app, tmp_path / "one" / "main.tex", rf"\cite{{DBLP:{SUMS}}}")
    pane = follow(app, tmp_path / "two" / "main.tex", rf"\cite{{DBLP:{LISTS}}}")
    assert ([place.label for place in app.state.places.all[-2:]], app.keys) == (
        ["one/main.tex", "two/main.tex"],
        [LISTS],
    )
    (tmp_path / "two" / "main.tex").unlink()
    app.wait_for(pane.retry_button.isVisible)
    assert ("main.tex" in pane.advice.text(), "Sparse Lists" in (tmp_path / "two" / "offprint.bib").read_text()) == (
        True,
        True,
    )
    app.pick(app.state.commands.submenus["manuscripts"], "Stop Following two")
    assert app.state.places.all[-1].label == "main.tex"


def test_a_tied_list_is_cited_by_the_keys_in_its_file(app, tmp_path):
    app.search("rivers")
    app.press("Down", "Ctrl+D")
    app.window.listing.tie("Starred", tmp_path / "starred.bib")
    app.settle()
    app.state.settings.key_style = "word"
    app.search("list:starred")
    app.press("Down", "Ctrl+K")
    assert app.clipboard == rf"\cite{{DBLP:{RIVERS}}}"


def test_an_arxiv_number_that_the_library_lacks_is_fetched_on_request(app, monkeypatch):
    work = {
        "type": "article",
        "title": "Quantum Gardens",
        "author": [{"family": "Oak", "given": "Di"}],
        "abstract": "They grow.",
    }
    with serving() as registry:
        monkeypatch.setenv("OFFPRINT_DOI_URL", registry.url)
        headers = {"Content-Type": "application/vnd.citationstyles.csl+json"}
        registry.script = [Reply(body=json.dumps(work).encode(), headers=headers)]
        app.search("arXiv:2401.00001")
        assert registry.requests == []
        app.click(app.window.results.placeholder.buttons[0])
    assert (app.state.selection.record.title, "They grow." in app.text(app.window.record)) == ("Quantum Gardens", True)


def test_an_earlier_guess_is_confirmed_with_two_presses(app, offprint, tmp_path):
    main, bib = tmp_path / "main.tex", tmp_path / "offprint.bib"
    main.write_text(text := r"\cite{abel2021sparse}\bibliography{offprint}")
    offprint("bib", main, "--use", "abel2021sparse", LISTS)
    bib.write_text(bib.read_text().replace(f"{LISTS}, ", f"{LISTS}, guessed, "))
    pane = follow(app, main, text)
    assert ([issue.kind for issue in pane.issues.items.rows], app.state.places.all[-1].alerts) == (["Doubtful"], 1)
    app.click(pane.pick_button)
    app.press("Ctrl+U")
    assert (app.keys, app.state.places.all[-1].alerts, "guessed" in bib.read_text()) == ([LISTS], 0, False)


def test_the_file_says_whether_venues_are_short_and_the_menu_changes_that(load, launch, offprint, tmp_path):
    volume = record("conf/x/2021", "Proceedings of X, Oslo", tag="proceedings")
    load(a=xml(record(SUMS, "Sparse Sums", "Al Abel", booktitle="X", crossref="conf/x/2021"), volume))
    main, bib = tmp_path / "main.tex", tmp_path / "offprint.bib"
    main.write_text(text := rf"\cite{{{SUMS}}}\bibliography{{offprint}}")
    offprint("bib", main, "--short-venues", "--entries", "dblp")
    follow(app := launch(), main, text)
    assert "Oslo" not in bib.read_text()
    app.pick(app.state.commands.submenus["manuscripts"], "Short Venue Names in main.tex")
    assert "Oslo" in bib.read_text()


def test_the_pane_sets_a_manuscripts_style_and_the_preference_that_of_copies_and_new_tied_files(load, launch, tmp_path):
    volume = record("conf/x/2021", "Proceedings of the 3rd Conference on Xylophones, Oslo", tag="proceedings")
    load(a=xml(record(SUMS, "Sparse Sums", "Al Abel", booktitle="X", pages="1-9", crossref="conf/x/2021"), volume))
    main, bib = tmp_path / "main.tex", tmp_path / "offprint.bib"
    pane = follow(app := launch(), main, rf"\cite{{{SUMS}}}\bibliography{{offprint}}")
    assert (pane.entries.currentData(), "{Conference on Xylophones {(X)}}" in bib.read_text()) == ("tidy", True)
    pane.entries.setFocus()
    app.press("Down")
    assert ("% with compact entries" in bib.read_text(), "1--9" in bib.read_text()) == (True, False)

    app.search("sparse")
    app.press("Down", "Ctrl+C")
    assert "Oslo" in QApplication.clipboard().text()
    app.state.settings.entries = "tidy"
    app.press("Ctrl+C", "Ctrl+D")
    assert "{Conference on Xylophones {(X)}}" in QApplication.clipboard().text()
    app.window.listing.tie("Starred", tied := tmp_path / "starred.bib")
    app.settle()
    app.state.settings.entries = "dblp"
    app.window.listing.tie("Starred", tied)
    app.settle()
    assert ("Xylophones {(X)}" in tied.read_text(), "% with compact entries" in bib.read_text()) == (True, True)


def test_an_import_leaves_the_file_of_a_tied_list_alone(load, launch, tmp_path):
    load(a=xml(record(RIVERS, "Ranking Rivers at Scale", "Cy Zorn", "Bo Moss", booktitle="X")))
    app = launch()
    app.search("rivers")
    app.press("Down", "Ctrl+D")
    app.window.listing.tie("Starred", bib := tmp_path / "starred.bib")
    app.settle()
    written = bib.read_text()
    own = "@inproceedings{zorn, author={C. Zorn and others}, title={Ranking rivers at scale}, year=2021, annote={No}}"
    (tmp_path / "thesis.bib").write_text(own)
    app.window.open_files([tmp_path / "thesis.bib"])
    app.settle()
    assert (app.state.library.current.searches.records([RIVERS])[0].cite_key, bib.read_text()) == ("zorn", written)
