import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from offprint.session.lists import UserLists
from tests.samples import record, xml

KEYS = [f"conf/sc/Paper{number}" for number in range(6)]


def papers(keys):
    return xml(*(record(key, f"Tensors {key[-1]}", "Al Abel", booktitle="SC") for key in keys))


def spoken(app, row):
    return app.window.table.model().index(row, 0).data(Qt.ItemDataRole.AccessibleTextRole)


@pytest.mark.slow
def test_number_keys_file_papers_and_undo_goes_back(load, launch, session):
    load(**{"papers.xml": papers(KEYS)})
    session.lists.edit(lambda _: UserLists().added("In", []).numbered("Out", 2))
    app = launch()
    menu = app.state.commands.submenus["manage_lists"]
    for submenu, choice in (("Number Key of In", "1"), ("Colour of In", "Green")):
        menu.aboutToShow.emit()
        app.pick(next(QMenu.menuInAction(action) for action in menu.actions() if action.text() == submenu), choice)
    assert app.window.places.items.rows[2].label == "In, green, key 1"

    app.search("tensors 1")
    app.window.places.setFocus()
    app.press("1")
    assert session.lists.all().all_keys == set()

    app.search("-list:in -list:out")
    order = app.keys
    app.press("Down")
    app.press("1", "2", "Down", "1", settle=False)
    app.settle()
    assert session.lists.all().keys == {"In": (order[0], order[3]), "Out": (order[1],)}
    assert (app.keys, app.selected) == ([order[2], *order[4:]], [order[4]])
    app.press("Ctrl+Z", "Ctrl+Z")
    assert (session.lists.all().all_keys, app.selected) == ({order[0]}, [order[1]])

    app.search("")
    app.press("Down", "Home", "1")
    assert ("Already" in app.told, app.selected, "In In" in spoken(app, 0)) == (True, [order[1]], True)
    app.press("Up", "0")
    assert (session.lists.all().all_keys, app.selected) == (set(), [order[0]])


def test_a_free_number_key_asks_for_its_list_and_files_the_paper(load, launch, session):
    load(**{"papers.xml": papers(KEYS)})
    session.lists.edit(lambda _: UserLists().added("Later", []))
    app = launch()
    order = app.keys
    app.search("list:later")
    assert app.window.results.placeholder.title.text() == "No papers in “Later” yet"

    app.search("")
    app.press("Down", "1")
    app.answer()
    app.press("1", "7")
    app.answer("later")
    made = session.lists.all()
    assert (made.keys, app.selected) == ({"Later": (order[2],), "Include": tuple(order[:2])}, [order[3]])
    assert (made.by_number, made.lists["Include"].colour) == ({1: "Include", 7: "Later"}, "green")


def test_a_note_is_saved_as_typed_beside_another_writer_a_full_disk_and_closing(load, launch, session, monkeypatch):
    load(**{"papers.xml": papers(KEYS)})
    app = launch()
    app.search("-note:*")
    first, second = app.keys[:2]
    app.press("Down", "Ctrl+N")
    app.type("<b>1 weak")
    assert (session.work().notes, app.selected) == ({first: "<b>1 weak"}, [first])
    assert "Your note: <b>1 weak" in spoken(app, 0)

    session.set_note(first, "<b>1 weak\nFrom elsewhere")
    app.type(" proof")
    app.type("s")
    assert app.window.note.toPlainText() == session.work().notes[first] == "<b>1 weak proofs\nFrom elsewhere"

    def refuse(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("offprint.core.user.tables.write", refuse)
        app.type("!")
        app.press("Esc", "Down", "Up")
        assert ("not saved yet" in app.told, "proofs!" in app.window.note.toPlainText()) == (True, True)
    app.press("Down", "Ctrl+N")
    app.type("Last words", settle=False)
    app.window.close()
    app.wait_for(lambda: session.work().notes.get(second) == "Last words")
    assert session.work().notes == {first: "<b>1 weak proofs!\nFrom elsewhere", second: "Last words"}


def test_a_notes_letter_goes_to_the_disk_without_waiting_for_any_timer(app, session):
    app.search("")
    app.press("Down", "Ctrl+N")
    app.type("x", settle=False)
    app.state.tasks.queue_write(int).result()  # The window's loop stands still, as after a kill.
    assert session.work().notes == {app.selected[0]: "x"}


@pytest.mark.slow
def test_a_new_release_gives_unread_counts_and_a_backup_brings_follows_back(load, launch, session, tmp_path):
    preprint = record("journals/corr/abs-2101-00001", "Sparse Graph Kernels at Scale", "Bo Bell", journal="CoRR")
    load(**{"papers.xml": papers(KEYS[:4]).replace("</dblp>", f"{preprint}</dblp>")})
    session.lists.edit(lambda before: before.added("In", ["journals/corr/abs-2101-00001"]))
    app = launch()
    for page in ('person:"Al Abel"', "venue:sc"):
        app.search(page)
        app.give("follow")

    def alerts():
        return {place.label: place.alerts for place in app.state.places.all if place.alerts}

    assert (list(session.lists.all().searches), alerts()) == (["Al Abel", "SC"], {})
    published = record("conf/sc/Bell22", "Sparse Graph Kernels at Scale", "Bo Bell", year=2022, booktitle="SC")
    (tmp_path / "next.xml").write_text(papers(KEYS).replace("</dblp>", f"{preprint}{published}</dblp>"))
    session.add([tmp_path / "next.xml"], replacing="papers.xml")
    app.reload()
    assert alerts() == {"Now published": 1, "Al Abel": 2, "SC": 3}
    assert app.told == "A preprint in your lists has been published."
    app.click(app.window.status.offer)
    assert (app.keys, "New since" in spoken(app, 0)) == (["conf/sc/Bell22"], True)
    app.click_cell(app.window.places, [place.label for place in app.state.places.all].index("Al Abel"))
    app.click(app.window.status.offer)
    assert (sorted(app.keys), alerts()) == (KEYS[4:], {"SC": 3})

    app.give("backup")
    app.answer(tmp_path / "mine.json")
    app.search("venue:sc")
    app.give("follow")
    assert alerts() == {}
    app.give("restore")
    app.answer(tmp_path / "mine.json")
    assert (app.told, alerts()) == ("Restored 1 list and 2 saved searches.", {"SC": 3})
