"""Photograph the window's states on the real corpus, light and dark.

    xvfb-run -s "-screen 0 2600x1800x24" .venv/bin/python -m tests.ui.screenshots FOLDER [--size 1920x1080] [--font 1.5]

The corpus is imported into FOLDER/library once. docs/ shows `nickname-light.png` and `small-map-dark.png`.
"""

import argparse
import csv
import shutil
import tempfile
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QApplication

from offprint import bundled
from offprint.core.catalog.folder import Folder
from offprint.core.library.changing import changes
from offprint.core.user.fetched import Abstract, Links, Works
from tests.places import SHARED
from tests.samples import record, xml
from tests.ui.driver import Driver, event_loop


def _dialog(app, name):
    yield name, app.dialog()
    app.dialog().reject()
    app.activate()


def _crowded(path):
    authors = " and ".join(f"Given{number} Family{number}" for number in range(300))
    title = "On <b>Very</b> Long Titles & 中文: " + "a further qualification of the claim, " * 14
    path.write_text(f"@article{{crowd, title={{{title}}}, author={{{authors}}}, journal={{J. Crowds}}, year=2024}}")
    return path


def first_steps(app, scratch):
    """Starts from an empty library. Each scene yields the name of each state, with the widget to photograph."""
    window = app.window
    yield "empty", window
    app.add(bundled.DATA)
    yield "samples", window
    app.search("nothing like this")
    yield "not-in-samples", window
    app.search("bastoul")
    app.click(window.record.fold.heading)
    app.follow(window.record, "Authors")
    yield "repair", window
    app.press("F2")
    yield from _dialog(app, "correction")
    app.add(_crowded(scratch / "crowd.bib"))
    app.search("given299")
    app.press("Down", "Ctrl+D", "Ctrl+5")
    yield "crowded", window
    app.pick(app.state.commands.submenus["copy_as"], "Other Style")
    app.dialog().find_box.setText("nature")
    app.settle()
    yield from _dialog(app, "styles")
    for name in ("get_dump", "preferences", "export", "search_help", "shortcuts", "about", "command_search"):
        app.give(name)
        yield from _dialog(app, name)
    (scratch / "dblp.rdf.gz").write_text("<html><body>Are you a robot?</body></html>")
    app.add(scratch / "dblp.rdf.gz")
    app.search("zzzzqq")
    yield "failure", window


def finding(app, scratch):
    window = app.window
    app.search("graph neural year:2018-")
    app.press("Down", "Down", "Ctrl+D", "Shift+Down", "Shift+Down")
    app.pick(app.state.commands.submenus["to_list"], "New List")
    app.answer("Thesis")
    app.press("Home", "Down")
    yield "record", window
    app.give("compact")
    yield "compact", window
    app.give("compact")
    app.search("resnet")
    yield "nickname", window
    app.search("ioffe batch normalizaton 2015")
    yield "close", window
    app.search("polosukhin")
    app.press("Ctrl+I")
    yield "inspector", window
    app.press("Ctrl+I")
    app.search("transformer author:ben")
    yield "suggestions", window
    with (SHARED / "references/pasted.tsv").open(encoding="utf-8") as file:
        references = [line["reference"] for line in csv.DictReader(file, delimiter="\t")]
    app.search("")
    app.paste("\n".join(references[::8]))
    yield "references", window
    app.press("Ctrl+W")


def reviewing(app, scratch):
    app.window.open_files([SHARED / "papers/preprint-numbered.pdf"])
    app.settle()
    yield "paper", app.window


def people(app, scratch):
    window = app.window
    app.search("yoshua bengio")
    app.click(window.summary.people.buttons[0])
    yield "author", window
    app.click_cell(window.person.coauthors, 1)
    app.press("Ctrl+2")
    yield "small-map", window
    app.give("map")
    yield "map", window
    app.press("Ctrl+W")
    app.give("conflicts")
    app.dialog().years.setValue(8)
    app.settle()
    yield from _dialog(app, "conflicts")
    app.give("path")
    app.dialog().find_box.setText("wei")
    app.settle()
    yield from _dialog(app, "path")
    app.state.navigation.go("venue:iclr year:2015")
    app.press("Ctrl+4", "Ctrl+Return")
    yield "venue-and-sparql", window
    app.press("Ctrl+I")
    window.filters.years.setFocus()
    app.press("Left", "Left")
    yield "year-cursor", window


def writing(app, scratch):
    keys = ("vaswani2017attention", "DBLP:conf/icml/IoffeS15", "wang2021learning", "kipf2017semi", "ourEarlierWork")
    (scratch / "main.tex").write_text("".join(f"\\citep{{{key}}}\n" for key in keys) + "\\bibliography{refs}\n")
    (scratch / "refs.bib").touch()
    app.window.open_files([scratch / "main.tex"])
    app.settle()
    yield "manuscript", app.window
    app.click(app.window.manuscripts.pane.pick_button)
    yield "settling", app.window


def literature(app, scratch):
    window = app.window
    app.search("attention is all you need")
    yield from _snowball(app)
    namesakes = [record(f"conf/a/{number}", "A Paper", f"Wei Wang 000{number}", year=2024) for number in range(1, 7)]
    (scratch / "namesakes.xml").write_text(xml(*namesakes))
    app.add(scratch / "namesakes.xml")
    app.state.navigation.go('person:"Wei Wang"')
    app.settle()
    app.give("conflicts")
    app.push("Same Person")
    yield from _dialog(app, "namesakes")
    yield "merged", window
    app.give("person_list")
    yield from _dialog(app, "list")
    app.search("graph neural")
    app.give("reviewers")
    for text in ("Jure Leskovec, Wei Wang", "Philip S. Yu"):
        app.type(text)
        app.press("Return")
    app.type("yoshua b")
    yield "reviewers", window


def _snowball(app):
    """The figures are made up, and stored as if they had been fetched."""
    window, key, others = app.window, app.state.selection.record.key, (*app.keys[1:], "conf/a/1", "conf/a/2")
    app.click(window.snowball.fold.heading)
    window.record.ensureWidgetVisible(window.snowball.fetch_button)
    yield "not-fetched", window
    links = Links(date.today(), True, Works(others, 4), Works(others[:-2], 120))
    abstract = Abstract(date.today(), "A sentence of the abstract. " * 8, of_preprint=True)
    Folder(app.state.session.path).user.change(lambda work: work.with_fetched({key: links}, {key: abstract}))
    for _ in range(2):
        app.click(window.snowball.fold.heading)
    window.record.ensureWidgetVisible(window.snowball.abstract)
    yield "snowball", window


def checking(app, scratch):
    parts = [(SHARED / "own" / name).read_text("utf-8") for name in ("ml-paper.bib", "nlp-paper.bib")]
    (scratch / "thesis.bib").write_text("\n".join([*parts, "@article{broken, title = {Open, year = 2020}"]), "utf-8")
    app.window.references.open(scratch / "thesis.bib")
    app.settle()
    for tab in range(app.sheet.tabs.count()):
        app.sheet.tabs.setCurrentIndex(tab)
        yield f"check-{app.sheet.tabs.tabData(tab)}", app.window
    app.press("Ctrl+W")
    app.add(scratch / "thesis.bib")
    app.search("source:thesis")
    yield "own-entries", app.window


def screening(app, scratch):
    def release(*more):
        preprint = record(
            "journals/corr/abs-2401-00001", "Sheaf Diffusion for Graphs", "Al Abel", year=2024, journal="CoRR"
        )
        (scratch / "release.xml").write_text(xml(preprint, *more))
        app.add(scratch / "release.xml")

    def prepare(user_lists):
        for number, (name, colour) in enumerate((("Include", "green"), ("Exclude", "red"), ("Maybe", "orange")), 1):
            user_lists = user_lists.numbered(name, number).coloured(name, colour)
        listed = ["journals/corr/abs-2401-00001"]
        return user_lists.added("Thesis", listed).coloured("Thesis", "purple").with_search("Graphs", "graph year:2024-")

    release()
    app.window.listing.edit("Prepare", "", prepare)
    app.search("graph neural year:2018-")
    app.press("Down", "1", "2", "3", "Up", "1", "2", "Up", "Up", "Ctrl+N")
    app.type("Strong baseline, but only <b>small</b> graphs. Ask the authors for the code, and compare with section 4.")
    yield "screening", app.window
    titles = ("Sheaf Diffusion for Graphs", "Graphs Without Edges")
    release(
        *(record(f"conf/icml/Abel25-{len(title)}", title, "Al Abel", year=2025, booktitle="ICML") for title in titles)
    )
    app.state.navigation.go('person:"Al Abel" graphs')
    app.settle()
    app.give("follow")
    yield "news", app.window


def dropping(app, scratch):
    kept = record("conf/icml/Abel24", "Sheaves That Stay", "Al Abel", year=2024, booktitle="ICML")
    dropped = record("conf/icml/Bell24", "Sheaves That Were Entered Twice", "Bo Bell", year=2024, booktitle="ICML")
    (scratch / "release.xml").write_text(xml(kept, dropped))
    app.add(scratch / "release.xml")
    app.search("sheaves twice")
    app.press("Down", "Ctrl+D", "Ctrl+N")
    app.type("Cited in chapter 2.")
    (scratch / "release.xml").write_text(xml(kept))
    app.add(scratch / "release.xml")
    app.search("sheaves that")
    yield "dropped", app.window
    app.search("sheaves -list:typo")
    yield "no-such-list", app.window


SCENES = {
    scene.__name__: scene
    for scene in (first_steps, finding, people, literature, writing, checking, reviewing, screening, dropping)
}


def photograph(scene, runner, options):
    with tempfile.TemporaryDirectory() as name:
        scratch, corpus = Path(name), Folder(options.folder / "library")
        if scene is first_steps:
            changes.rebuild(Folder(scratch / "library"))
        else:
            if not corpus.manifest().sources:
                changes.add(corpus, [SHARED / "corpus", SHARED / "bibtex/venues", SHARED / "counts/citations.tsv.gz"])
            shutil.copytree(corpus.path, scratch / "library")
        app = Driver(runner, scratch / "library", scratch)
        app.window.resize(*map(int, options.size.split("x")))
        for state, widget in scene(app, scratch):
            for scheme in options.schemes:
                app.state.settings.theme = scheme
                app.settle()
                widget.grab().save(str(options.folder / f"{state}-{scheme}.png"))
        app.close()
        print(*app.faults, sep="\n", end="")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--font", type=float, default=1, help="times the usual size")
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=list(SCENES))
    parser.add_argument("--schemes", nargs="+", choices=("dark", "light"), default=("dark", "light"))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with event_loop() as runner:
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * options.font)
        QApplication.setFont(font)
        for name in options.scenes:
            photograph(SCENES[name], runner, options)


if __name__ == "__main__":
    main()
