"""Checking the user's .bib file, and adding their own library."""

import pytest
from PySide6.QtWidgets import QComboBox

from tests.samples import record, xml

pytestmark = pytest.mark.slow

ENTRY = "@inproceedings{%s, author = {%s}, title = {%s}, booktitle = {X}, %s}\n"
SUMS = ENTRY % ("sums", "Al Abel", "Sparse Sums of Squares", "year = {2020}, pages = {1--8}")
AGAIN = ENTRY % ("again", "Al Abel", "Sparse Sums of Squares", "year = {2021}")
RIVERS = ENTRY % ("rivers", "Cy Zorn and Di Young", "Supervised Ranking of Rivers", "year = {2015}")


@pytest.fixture
def app(load, launch):
    load(
        a=xml(
            record(
                "conf/x/Abel21",
                "Sparse Sums of Squares",
                "Al Abel",
                booktitle="X",
                pages="1-9",
                ee="https://doi.org/10.1000/a",
            ),
            record("conf/x/Zorn21", "Supervised Ranking of Rivers", "Cy Zorn", booktitle="X"),
        )
    )
    return launch()


@pytest.fixture
def check(app, tmp_path):
    def check(text):
        (tmp_path / "paper.bib").write_text(text)
        app.press("Ctrl+B")
        app.answer(tmp_path / "paper.bib")
        return app.sheet

    return check


@pytest.fixture
def saved(app, tmp_path):
    def saved():
        path = tmp_path / "fixed.bib"
        path.unlink(missing_ok=True)
        app.click(app.sheet.save_button)
        app.answer(path)
        return path.read_text()

    return saved


def show(app, status):
    tabs = app.sheet.tabs
    app.click(tabs, tabs.tabRect([tabs.tabData(tab) for tab in range(tabs.count())].index(status)).center())


def test_changes_that_go_together_give_their_reason_once(app, check):
    sheet = check(AGAIN.replace("inproceedings", "article").replace("booktitle", "journal"))
    cautions = [difference.caution for difference in sheet.pane.ticks if difference.caution]
    assert (len(cautions), app.text(sheet.pane).count(cautions[0])) == (3, 1)


def test_differences_are_accepted_one_by_one_or_by_kind(app, check, saved, tmp_path):
    sheet = check(SUMS)
    ticks = {difference.field: (tick, difference.optional) for difference, tick in sheet.pane.ticks.items()}
    assert {field: optional for field, (_, optional) in ticks.items()} == {"year": False, "pages": False, "doi": True}
    assert not sheet.save_button.isEnabled()
    ticks["year"][0].click()
    assert saved() == SUMS.replace("2020", "2021")
    app.pick(sheet.accept_menu, "Nothing")
    app.pick(sheet.accept_menu, "Volume and pages")
    assert saved() == SUMS.replace("1--8", "1--9")
    app.pick(sheet.accept_menu, "All Corrections")
    assert saved() == SUMS.replace("1--8", "1--9").replace("2020", "2021")
    app.pick(sheet.accept_menu, "All Optional")
    assert ("10.1000/a" in saved(), (tmp_path / "paper.bib").read_text()) == (True, SUMS)


def test_the_sheet_corrects_and_leaves_what_the_command_does(app, check, saved, offprint, tmp_path):
    preprint = "@article{rivers, author = {Cy Zorn}, title = {Supervised Ranking of Rivers}, journal = {arXiv}}\n"
    sheet = check(SUMS.replace("pages", "eprint = {2013.00001}, pages") + preprint)
    app.pick(sheet.accept_menu, "All Corrections")
    printed = offprint("check", tmp_path / "paper.bib", "--fix", tmp_path / "by-command.bib")
    assert saved() == (tmp_path / "by-command.bib").read_text()
    assert ("2013.00001" in saved(), "arXiv" in saved()) == (True, False)
    assert "left to you, in 1 entry" in sheet.outcome.text()
    assert "1 entry has differences that are left to you" in printed.err


def test_an_ambiguous_entry_changes_only_once_its_paper_and_its_change_are_chosen(app, check, saved):
    near = RIVERS.replace("of Rivers", "of Rivers (Extended Abstract)")
    sheet = check(SUMS + near)
    app.pick(sheet.accept_menu, "All Corrections")
    assert saved().endswith(near)
    show(app, "ambiguous")
    assert [finding.entry.key for finding in sheet.table.items.rows] == ["rivers"]
    app.click_cell(sheet.pane.candidates, 0)
    app.pick(sheet.accept_menu, "All Corrections")
    assert "Di Young" in saved()  # Dropping an author takes a tick of its own.
    next(tick for difference, tick in sheet.pane.ticks.items() if difference.field == "author").click()
    assert ("Zorn" in saved(), "Young" in saved()) == (True, False)


def test_merging_duplicates_says_which_key_goes_away(app, check, saved):
    sheet = check(SUMS + AGAIN)
    show(app, "duplicate")
    app.click_cell(sheet.table, 0)
    assert ("go away: again." in sheet.outcome.text(), saved()) == (True, SUMS)
    sheet.pane.widget().findChild(QComboBox).setCurrentIndex(1)
    assert "go away: sums." in sheet.outcome.text()
    assert ("{sums" in saved(), "{again" in saved(), "1--8" in saved()) == (False, True, True)


def test_a_syntax_error_is_shown_with_its_line(app, check):
    sheet = check(SUMS + "\n@article{broken, title = {Open <b>, year = 2020\n")
    show(app, "syntax")
    assert (sheet.table.item.line, "3  @article{broken, title = {Open <b>" in app.text(sheet.pane)) == (3, True)


def test_an_own_library_is_linked_listed_shown_and_cited_as_typed(app, tmp_path, browsed):
    typed = AGAIN.replace("}}", "}, abstract = {We <i>add</i> up.}, keywords = {sums, squares}, file = {sums.pdf}}")
    (tmp_path / "mine.bib").write_text(typed + RIVERS)
    (tmp_path / "sums.pdf").write_text("")
    app.add(tmp_path / "mine.bib")
    assert app.told == "Added 2 papers of yours, and linked 1 to dblp's records."
    app.click(app.window.status.offer)
    app.answer()
    assert (app.window.search.text(), len(app.keys)) == ("list:mine", 2)
    app.search("sums")
    text = app.text(app.window.record)
    assert (app.keys, "up." in text, "sums, squares" in text) == (["conf/x/Abel21"], True, True)
    app.follow(app.window.record, "sums.pdf")
    assert browsed == [(tmp_path / "sums.pdf").as_uri()]
    app.press("Ctrl+C")
    assert app.clipboard.strip() == AGAIN.strip()
    app.follow(app.window.record, "dblp's version")
    assert app.clipboard.startswith("@inproceedings{DBLP:conf/x/Abel21")


def test_a_selection_is_copied_as_a_reference_list_with_short_venues(load, launch):
    long_name = "Proceedings of the 5th Conference on Sums, SUM 2021, Rome, Italy, May 3-5, 2021"
    papers = [("Cy Zorn", "Alpha"), ("Al Abel", "Gamma"), ("Al Abel", "Beta")]
    load(
        a=xml(
            record("conf/sum/2021", long_name, tag="proceedings", booktitle="SUM"),
            *(
                record(f"conf/sum/{title}", title, name, booktitle="SUM", crossref="conf/sum/2021")
                for name, title in papers
            ),
        )
    )
    app = launch()
    app.press("Ctrl+,")
    app.dialog().ticks["short_venues"].click()
    app.press("Esc")
    app.search("type:inproceedings")
    app.press("Down", "Ctrl+A", "Ctrl+Shift+L")
    expected = ["Abel, A. (2021a). Beta. SUM.", "Abel, A. (2021b). Gamma. SUM.", "Zorn, C. (2021). Alpha. SUM."]
    assert app.clipboard.splitlines() == expected
