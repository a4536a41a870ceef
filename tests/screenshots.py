"""Photograph the window's states on the real files.

    xvfb-run -s "-screen 0 2600x1800x24" .venv/bin/python -m tests.screenshots FOLDER

`docs/window.png` and `docs/author.png` are `record-light.png` and `author-dark.png`.
"""

import sys
import tempfile
from pathlib import Path

from offprint import bundled
from offprint.core.library import changes
from offprint.core.library.folder import Folder
from offprint.ui.bibliography.commands import check
from tests.places import SHARED
from tests.ui.driver import Driver, event_loop


def _crowded(path):
    authors = " and ".join(f"Given{number} Family{number}" for number in range(300))
    title = "On <b>Very</b> Long Titles & 中文: " + "a further qualification of the claim, " * 14
    path.write_text(f"@article{{crowd, title={{{title}}}, author={{{authors}}}, journal={{J. Crowds}}, year=2024}}")
    return path


def states(app, scratch):
    """Yields each state's name, with the widget to photograph."""
    window = app.window

    def dialog(name):
        yield name, app.dialog()
        app.dialog().reject()
        app.activate()

    yield "empty", window
    app.add(bundled.DATA)
    app.search("bastoul")
    app.follow(window.record, "Trace the names")
    yield "repair", window
    app.press("F2")
    yield from dialog("correction")
    app.follow(window.record, "Adilla")
    yield "one-paper-author", window
    app.add(SHARED / "xml/person", SHARED / "rdf", SHARED / "bibtex/systems", _crowded(scratch / "crowd.bib"))
    app.search("sparse matri year:2012-")
    app.press("Down", "Down")
    yield "record", window
    persons = app.state.library.current.people
    prolific = persons.name(max(range(persons.size), key=lambda person: len(persons.papers(person))))
    app.state.navigation.go("person", prolific, f'person:"{prolific}"')
    app.settle()
    yield "author", window
    window.author.ensureWidgetVisible(window.author.map)
    yield "map", window
    app.follow(window.author.top, "Conflicts")
    app.dialog().years.setValue(8)
    app.settle()
    yield from dialog("conflicts")
    app.follow(window.author.top, "Path")
    app.dialog().find_box.setText("wei")
    app.settle()
    yield from dialog("path")
    app.state.navigation.go("venue", "conf/pldi", "venue:pldi")
    app.press("Ctrl+4", "Ctrl+Return")
    yield "venue-and-sparql", window
    app.search("given299")
    app.press("Down", "Ctrl+D", "Ctrl+5")
    yield "crowded", window
    app.pick(app.state.commands.submenus["copy_as"], "Other Style")
    app.dialog().find_box.setText("nature")
    app.settle()
    yield from dialog("styles")
    check(app.state, window, SHARED / "bibtex/hand-kept/polyhedral.bib")
    app.settle()
    yield from dialog("check")
    for name in ("get_dump", "preferences", "export", "search_help", "shortcuts", "about"):
        window.state.commands[name].trigger()
        app.settle()
        yield from dialog(name)
    (scratch / "dblp.rdf.gz").write_text("<html><body>Are you a robot?</body></html>")
    app.add(scratch / "dblp.rdf.gz")
    app.search("nothing like this")
    yield "failure", window


def main(out, width=1280, height=720):
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name, event_loop() as runner:
        scratch = Path(name)
        changes.rebuild(Folder(scratch / "library"))
        app = Driver(runner, scratch / "library", scratch)
        app.window.resize(int(width), int(height))
        for state, widget in states(app, scratch):
            for scheme in ("dark", "light"):
                app.state.settings.theme = scheme
                app.settle()
                widget.grab().save(str(out / f"{state}-{scheme}.png"))
        app.close()
        print(*app.faults, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
