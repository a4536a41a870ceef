"""Finding a paper from memory, and the papers of a pasted list."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QCheckBox

from tests.places import shared
from tests.samples import record, xml

pytestmark = pytest.mark.slow

SPARSE, LONGER, RIVERS = "conf/x/Abel19", "conf/x/Moss22", "conf/y/Zorn20"
REFERENCES = """References
[1] A. Abel and B. Moss. Sparse tensor alge-
bra. In X, 2019.
[2] D. Young. Supervised ranking of rivers. In Y, 2020.
[3] E. Nobody. Whatever became of quantum gardening. 1999.
"""


@pytest.fixture
def app(load, launch):
    load(
        a=xml(
            record(SPARSE, "Sparse Tensor Algebra", "Al Abel", "Bo Moss", year=2019, booktitle="X"),
            record(LONGER, "A Compiler and a Runtime for Sparse Tensor Algebra", "Bo Moss", year=2022, booktitle="X"),
            record("conf/x/Moss21", "Dense Tensor Algebra", "Bo Moss", year=2021, booktitle="X"),
            record(RIVERS, "Supervised Ranking of Rivers", "Cy Zorn", year=2020, booktitle="Yonder"),
        )
    )
    return launch()


def test_the_best_match_is_first_close_ones_follow_and_the_newest_is_one_click_away(app):
    table, summary = app.window.table, app.window.summary
    assert (app.keys[0], summary.order.text()) == (LONGER, "Newest first")
    app.type("sparse tensor algebra")
    assert (app.keys, summary.order.text()) == ([SPARSE, LONGER, "conf/x/Moss21"], "Best match")
    assert (table.records.divider, summary.count.text()) == ((2, "Close matches"), "2 exact, 1 close")
    app.press("Down", "Down", "Down")
    assert app.state.selection.record.key == "conf/x/Moss21"
    app.click_cell(table, 2)
    app.press("Shift+Up", "Ctrl+Shift+K")
    assert app.clipboard == f"DBLP:{LONGER},DBLP:conf/x/Moss21"
    app.pick(summary.order.menu(), "Newest First")
    assert app.keys[:2] == [LONGER, SPARSE]
    app.press("Esc")
    assert (table.records.divider, table.records.rowCount()) == (None, 4)


def test_a_typo_is_corrected_highlighted_and_can_be_copied_before_it_is_answered(app):
    app.type("zorn supervised rankng", settle=False)
    app.press("Down", "Ctrl+K", settle=False)
    app.settle()
    rows = app.window.table.rows
    assert (app.clipboard, "“ranking”" in app.window.table.records.divider[1]) == (rf"\cite{{DBLP:{RIVERS}}}", True)
    assert rows.highlights.stretches("Supervised Ranking of Rivers", "title") == [(0, 10), (11, 18)]


def test_one_reference_pasted_from_a_pdf_is_searched_for(app):
    app.paste("[7] A. Abel and B. Moss. “Sparse tensor alge-\nbra,” in Proc. X (X’19),\npp. 1-10, 2019.")
    assert (app.keys[0], app.window.sheets.count(), "\n" in app.window.search.text()) == (SPARSE, 1, False)
    assert not app.window.summary.filters.buttons[0].isVisible()


def test_a_pasted_list_is_resolved_settled_copied_and_made_a_list(app):
    app.type("dense")
    app.paste(REFERENCES)
    sheet = app.sheet
    assert [line.status for line in sheet.table.items.rows] == ["not-found", "not-found", "ok"]
    assert (app.window.search.text(), app.state.commands["star"].isEnabled()) == ("dense", False)
    app.click_cell(sheet.pane.candidates, 0)
    app.click(sheet.copy_button)
    assert [line.partition("DBLP:")[2] for line in app.clipboard.splitlines() if "@" in line] == [
        f"{SPARSE},",
        f"{RIVERS},",
    ]
    app.click(sheet.list_button)
    app.answer("Reading")
    assert (sorted(app.keys), app.window.table.isVisible()) == ([SPARSE, RIVERS], True)
    app.press("Ctrl+Tab", "Ctrl+W")
    assert app.window.sheets.count() == 1


@pytest.mark.parametrize("keys", [["Ctrl+A"], ["Left"], ["Home"], []])
def test_a_pasted_list_is_taken_whole_wherever_the_cursor_was(app, keys):
    lines = ["Sparse Tensor Algebra. Al Abel, Bo Moss. X 2019.", "Dense Tensor Algebra. Bo Moss. X 2021."]
    app.type("Sparse")
    app.press(*keys)
    app.paste("\n".join(lines))
    assert ([line.text for line in app.sheet.table.items.rows], app.window.search.text()) == (lines, "Sparse")


def test_a_dropped_reading_list_is_resolved_and_not_imported(app, tmp_path):
    text = "# To read\r\n\r\n- Sparse Tensor Algebra. Al Abel, Bo Moss. X 2019\r\n"
    text += "- Dense Tensor Algebra. Bo Moss. X 2021\r\n"
    (tmp_path / "reading.md").write_bytes(text.encode("utf-16"))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "reading.md")])
    left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, left, plain))
    app.settle()
    assert ([paper.key for paper in app.sheet.decisions.records], len(app.state.library.sources)) == (
        [SPARSE, "conf/x/Moss21"],
        1,
    )


def test_a_checked_list_gives_a_report_and_a_bib_file(app, tmp_path):
    app.paste(REFERENCES)
    app.click(app.sheet.report_button)
    assert "Found, with nothing to note: 1" in app.clipboard
    app.click(app.sheet.save_button)
    app.answer(tmp_path / "out.bib")
    written = (tmp_path / "out.bib").read_text("utf-8")
    assert (SPARSE in written, written.count("% Not confirmed")) == (True, 2)


def test_a_record_from_another_venue_is_copied_only_once_it_is_confirmed(app):
    app.paste("[1] Al Abel, Bo Moss. Sparse Tensor Algebra. Journal of Ponds, 3:1-9, 2020.\n[2] Di Fir. Else. 2019.")
    assert (app.sheet.table.item.match, app.sheet.copy_button.isEnabled()) == (SPARSE, False)
    app.do(app.sheet.pane.widget().findChild(QCheckBox).click)
    app.click(app.sheet.copy_button)
    assert SPARSE in app.clipboard


def test_the_author_facet_shows_who_writes_on_a_topic_and_filters(app):
    app.type("tensor")
    authors = app.window.filters.authors.list
    assert [(choice.label, choice.total) for choice in authors.items.rows] == [("Bo Moss", 3), ("Al Abel", 1)]
    app.click_cell(authors, 1)
    assert (app.window.search.text(), app.keys) == ('tensor person:"Al Abel"', [SPARSE])
    app.click_cell(authors, next(row for row, choice in enumerate(authors.items.rows) if choice.checked))
    assert app.window.search.text() == "tensor"


def test_a_half_typed_filter_is_completed_by_keyboard(app):
    suggestions, box = app.window.suggestions, app.window.search
    app.type("venue:yo")
    app.press("Tab")
    assert (box.text(), app.keys, suggestions.isVisible()) == ("venue:Yonder ", [RIVERS], False)
    app.type("author:zor")
    app.press("Down", "Return")
    assert (box.text(), app.focus) == ('venue:Yonder person:"Cy Zorn" ', box)
    app.type("type:c")
    app.press("Esc")
    assert (box.text().endswith("type:c"), suggestions.isVisible()) == (True, False)
    app.search("venue:yonder")
    app.press("Down")
    assert app.focus is app.window.table


def test_groups_and_or_have_chips_that_remove_them(app):
    app.type("moss (dense tensor)|(ranking rivers)")
    assert app.keys[: app.state.search.found.result.exact] == ["conf/x/Moss21"]
    app.click(app.window.summary.filters.buttons[0])
    assert app.window.search.text() == "moss"


def test_the_best_match_is_selected_though_the_last_paper_is_a_close_one(load, launch):
    load(a=xml(record("conf/x/Sums", "Sparse Sums"), record("conf/x/Lists", "Sparse Lists")))
    app = launch()
    app.search("sparse lists")
    app.press("Down")
    app.search("sparse sums")
    assert (app.keys, app.selected) == (["conf/x/Sums", "conf/x/Lists"], ["conf/x/Sums"])
    app.press("Down", "Down", "Ctrl+D")
    assert app.selected == ["conf/x/Lists"]


def test_a_dropped_pdf_opens_a_sheet_of_its_references(app):
    app.window.open_files([shared("papers/preprint-numbered.pdf")])
    app.settle()
    assert len(app.sheet.table.items.rows) == 23
