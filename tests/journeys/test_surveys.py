from PySide6.QtWidgets import QCheckBox

from tests.samples import record, xml

KEYS = [f"conf/sc/Paper{number}" for number in range(4)]


def papers():
    wanted = [record(key, f"Sparse Tensor Kernels {key[-1]}", "Al Abel", booktitle="SC") for key in KEYS]
    return xml(*wanted, record("conf/sc/Near", "Sparse Tensor Cores", "Bo Bell", booktitle="SC"))


def test_a_survey_is_made_screened_to_its_end_and_exported(load, launch, session, tmp_path):
    load(**{"papers.xml": papers()})
    session.lists.change("Later", number=1)
    session.surveys.make("Other", ["sparse"])
    app = launch()
    app.search("sparse tensor kernels")
    app.give("new_survey")
    app.answer("Fast <b>")
    order, head = app.keys, app.window.page.head
    assert (sorted(order), head.progress.text()) == (KEYS, "0 of 4 decided: 0 in, 0 out, 0 maybe")

    app.press("1", "2", "2", settle=False)
    app.settle()
    app.press("3", "1")
    assert app.window.results.placeholder.title.text() == "Every paper is decided"
    assert head.progress.text() == "4 of 4 decided: 1 in, 2 out, 1 maybe"
    app.press("Ctrl+Z", "1")
    assert session.lists.keys("Fast <b>: Include") == (order[0], order[3])
    assert (session.lists.keys("Later"), session.lists.all().by_number) == ((), {1: "Later"})
    assert str(session.surveys.all()["Other"]).startswith("0 of 5")

    app.search('list:"Fast <b>: Exclude"')
    app.press("Down", "1", "0")
    assert head.progress.text() == "3 of 4 decided: 3 in, 0 out, 0 maybe"

    session.set_note(order[0], "Weak baseline")
    app.pick(app.state.commands.submenus["surveys"], "Export Fast")
    report = app.dialog()
    assert "Undecided: 1" in app.text(report)
    report.findChild(QCheckBox).setChecked(True)
    app.push("Decisions")
    app.answer(tmp_path / "decisions.csv")
    assert "Weak baseline" in (tmp_path / "decisions.csv").read_text()


def test_a_survey_is_renamed_in_one_step(load, launch, session):
    load(**{"papers.xml": papers()})
    session.surveys.make("Fast", ["kernels"])
    session.surveys.decide("Fast", "include", KEYS[:1])
    before, app = session.lists.all(), launch()
    app.pick(app.state.commands.submenus["surveys"], "Rename Fast")
    app.answer("Quick")
    assert (app.window.page.head.title.text(), len(app.keys)) == ("Quick", 3)
    app.press("Ctrl+Z")
    assert (session.lists.all(), app.window.page.head.title.text(), len(app.keys)) == (before, "Fast", 3)


def test_a_search_from_the_window_is_kept_in_words_that_find_the_same_by_command(load, launch, session):
    load(**{"papers.xml": papers()})
    session.surveys.make("Fast")
    app = launch()
    app.search(f"kernels {session.record(KEYS[0]).year}")
    app.pick(app.state.commands.submenus["surveys"], "Add a Search to Fast")
    app.answer()
    (search,) = session.surveys.report("Fast").status()["searches"]
    assert search["found"] == len(session.search(search["search"])) == len(app.keys) == 4
    app.press("Ctrl+Z")
    assert app.window.results.placeholder.title.text() == "Nothing to screen yet"


def test_without_a_survey_a_paper_has_one_decision_and_the_queue_ends(load, launch, session):
    load(**{"papers.xml": papers()})
    session.lists.change("Include", number=1)
    session.lists.change("Exclude", number=2)
    app = launch()
    app.search("sparse tensor kernels")
    first = app.keys[0]
    app.press("Down", "1", "Up", "2")
    assert session.lists.all().keys == {"Include": (), "Exclude": (first,)}

    app.search("sparse tensor kernels -list:include -list:exclude")
    assert set(app.keys) == set(KEYS) - {first}
    app.press("Down", "1", "1", "1", "1")
    assert (app.keys, app.window.results.placeholder.title.text()) == ([], "Nothing left to screen")
    assert session.lists.all().all_keys == set(KEYS)


def test_the_next_paper_stays_in_view_after_a_quick_run_of_keys(load, launch, session):
    load(**{"papers.xml": xml(*(record(f"conf/sc/P{number}", f"Tensors {number}", "Al Abel") for number in range(90)))})
    session.surveys.make("Fast", ["tensors"])
    app = launch()
    app.pick(app.state.commands.submenus["surveys"], "Screen Fast")
    order, table = app.keys, app.window.table
    app.press(*"2" * 40, settle=False)
    app.settle()
    assert (session.lists.keys("Fast: Exclude"), app.selected) == (tuple(order[:40]), [order[40]])
    assert table.viewport().rect().intersects(table.visualRect(table.currentIndex()))
