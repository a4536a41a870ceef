"""The window over time: new releases, other programs, an old library and a lost file."""

import subprocess
import sys
import tarfile
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from offprint.session import Session
from tests.samples import record, xml

SUMS, RIVERS = "conf/x/Abel21", "conf/x/Zorn21"


def sums(key=SUMS):
    return record(key, "Sparse Sums of Large Tensors", "Al Abel", "Bo Bell", booktitle="X", pages="1-9")


def rivers():
    return record(RIVERS, "Ranking Rivers", "Cy Zorn", booktitle="X")


def spoken(app):
    return app.window.table.model().index(0, 0).data(Qt.ItemDataRole.AccessibleTextRole)


def warnings(app):
    return [chip.text() for chip in app.window.summary.warnings.buttons if chip.isVisible()]


def watch_threads():
    return [thread for thread in threading.enumerate() if thread.name == "watch"]


@pytest.fixture
def app(load, launch):
    load(**{"release.xml": xml(sums(), rivers())})
    return launch()


@pytest.fixture
def marked(app):
    """The window, showing the starred papers. The one on sums is among them, and has a note."""
    app.search("sums")
    app.press("Down", "Ctrl+D", "Ctrl+N")
    app.type("Read twice")
    app.search("list:starred")
    return app


@pytest.mark.slow
def test_a_starred_paper_that_a_release_drops_stays_with_its_mark_and_note(marked, tmp_path):
    (tmp_path / "release.xml").write_text(xml(rivers()))
    marked.add(tmp_path / "release.xml")
    for text in ("list:starred", "is:dropped", "sums"):
        marked.search(text)
        assert (marked.keys, marked.window.note.toPlainText()) == ([SUMS], "Read twice")
    assert ("dblp has dropped" in spoken(marked), "Your note: Read twice" in spoken(marked)) == (True, True)
    assert "no longer in dblp" in marked.text(marked.window.record)
    assert any("Sparse Sums" in fact.triple[2] for fact in marked.window.triples.description.facts)


@pytest.mark.slow
def test_a_starred_paper_that_a_release_renames_keeps_its_star_and_note(marked, tmp_path):
    (tmp_path / "release.xml").write_text(xml(sums("conf/x/AbelB21"), rivers()))
    marked.add(tmp_path / "release.xml")
    marked.search("list:starred")
    assert (marked.keys, marked.window.note.toPlainText()) == (["conf/x/AbelB21"], "Read twice")
    assert "dblp has dropped" not in spoken(marked)
    marked.press("Down", "Ctrl+D")
    assert (marked.keys, marked.state.session.lists.all().all_keys) == ([], set())


def test_ruling_out_a_list_that_does_not_exist_says_so(app):
    app.search("-list:typo")
    assert warnings(app) == ["⚠ No list “typo”"]
    app.search("-list:starred")
    assert (len(app.keys), warnings(app)) == (2, [])


def test_screening_starts_before_its_lists_exist(app):
    app.search("-list:include -list:exclude")
    first, second = app.keys
    app.press("Down", "1")
    app.answer()
    assert (app.keys, app.state.library.lists.keys) == ([second], {"Include": (first,)})
    app.press("2")
    app.answer()
    assert (app.keys, app.state.library.lists.keys) == ([], {"Include": (first,), "Exclude": (second,)})
    assert warnings(app) == []


def test_another_programs_note_and_import_are_seen(app, folder, tmp_path):
    app.search("sums")
    with Session(folder.path) as other:
        for text in ("From elsewhere", "And again"):
            other.set_note(SUMS, text)
            app.wait_for(lambda text=text: app.window.note.toPlainText() == text)
        (tmp_path / "more.xml").write_text(xml(record("conf/x/Moss20", "Dense Sums", "Di Moss", year=2020)))
        other.add([tmp_path / "more.xml"])
    app.wait_for(lambda: sorted(app.keys) == [SUMS, "conf/x/Moss20"])
    app.settle()


def test_an_import_that_ends_while_the_window_is_being_made_is_seen(load, launch, monkeypatch):
    load(**{"first.xml": xml(sums())})
    snapshot, stamps, imported = Session.snapshot, Session.stamps, threading.Event()

    def snapshot_before_an_import(session):
        taken = snapshot(session)
        if not imported.is_set():
            load(**{"second.xml": xml(rivers())})
            imported.set()
        return taken

    monkeypatch.setattr(Session, "snapshot", snapshot_before_an_import)
    monkeypatch.setattr(Session, "stamps", lambda *arguments: imported.wait() and stamps(*arguments))
    assert sorted(launch().keys) == [SUMS, RIVERS]


@pytest.mark.slow
def test_the_window_starts_without_what_only_later_work_needs():
    script = "import sys, offprint.ui.shell.application; print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split())
    slow = {b"httpx", b"lxml", b"pyoxigraph", b"rdflib", b"offprint.core.citations.writers", b"offprint.core.checking"}
    assert (b"offprint.ui.results.table" in loaded, loaded & slow) == (True, set())


@pytest.mark.slow
def test_each_saving_of_a_manuscript_is_seen_and_no_watch_outlives_the_window(app, tmp_path):
    main, draft, bib = tmp_path / "main.tex", tmp_path / "main.tex~", tmp_path / "offprint.bib"
    main.write_text(r"\bibliography{offprint}")
    app.window.open_files([main])
    app.settle()
    main.write_text(rf"\cite{{DBLP:{SUMS}}}\bibliography{{offprint}}")
    app.wait_for(lambda: app.keys == [SUMS])
    draft.write_text(rf"\cite{{DBLP:{RIVERS}}}\bibliography{{offprint}}")
    draft.replace(main)  # As many editors save.
    app.wait_for(lambda: app.keys == [RIVERS])
    app.settle()
    assert ("Ranking Rivers" in bib.read_text(), bool(watch_threads())) == (True, True)
    app.window.close()
    assert watch_threads() == []


@pytest.mark.slow
def test_a_manuscript_that_could_not_be_read_is_read_again_once_it_is_back(app, tmp_path):
    main = tmp_path / "main.tex"
    main.write_text(rf"\cite{{DBLP:{SUMS}}}\bibliography{{offprint}}")
    app.window.open_files([main])
    app.settle()
    main.unlink()  # As when git switches branches.
    app.wait_for(lambda: app.window.manuscripts.follower.failures)
    main.write_text(rf"\cite{{DBLP:{RIVERS}}}\bibliography{{offprint}}")
    app.wait_for(lambda: app.keys == [RIVERS])
    app.settle()


@pytest.fixture
def format_2(folder, tmp_path):
    """What release 3a563a2 made of two papers, a star, a list, a saved search, a note and a correction."""
    with tarfile.open(Path(__file__).with_name("format-2.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "format-2").rename(folder.path)


@pytest.mark.slow
def test_a_library_of_format_2_opens_with_its_work(format_2, launch):
    app = launch()
    assert (len(app.keys), app.window.banner.isVisible()) == (2, False)
    assert {"Thesis", "Rivers"} <= {place.label for place in app.state.places.all}
    app.search("list:starred")
    assert (app.keys, app.window.note.toPlainText()) == ([SUMS], "Read twice")
    app.search("list:thesis")
    assert (app.keys, "Ranking Long Rivers" in spoken(app)) == ([RIVERS], True)


@pytest.mark.slow
def test_cancelling_the_preparation_of_a_library_says_so(format_2, launch, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tests.ui.driver.Driver.settle", lambda _: None)
        app = launch()
    app.wait_for(lambda: app.state.tasks.jobs)
    app.do(app.window.status.cancel.click)
    app.settle()
    assert "cancelled" in app.window.results.placeholder.detail.text()
    app.reload()
    assert len(app.keys) == 2


def test_a_missing_file_of_the_users_work_is_told_and_its_backup_shown(load, launch, folder):
    load(a=xml(sums(), rivers()))
    with Session(folder.path) as earlier:
        earlier.add_to_list("Starred", [SUMS])
    (folder.path / "user.sqlite").unlink()
    app = launch()
    assert app.window.banner.isVisible()
    assert "user.sqlite is missing, so your work was restored from" in app.window.banner.message.text()
    app.search("list:starred")
    assert app.keys == [SUMS]
