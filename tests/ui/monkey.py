"""A user who acts at random in the window, and remembers what must not be lost."""

import json
from collections import Counter
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QToolButton,
    QWidget,
)

from offprint.ui.state.commands import Command
from offprint.ui.widgets.document import Document
from tests.citation_graph import LIBRARY, PAPER
from tests.samples import record, xml

WORDS = ["tensor", "graph", "sparse", "sums", "gpu", "<b>", "möller", "kernel"]
TYPED = [
    *("t", "gr", " s", " venue:v1", " year:202", " -gpu", '"', "|", "(", ")", " OR ", " list:starred", " type:pre"),
    *("al n", " is:", " is:new", " note:*", "grpah", "<i>&", "\\", "%s{", "2021"),
]
SEARCHES = ["", "", "", "", "seeds", "graph", "list:starred", "10.1000/seed", "source:own.bib", "tensr kernel 2020"]
KEYS = """Down Down Down Down Up Up PgDown PgUp End Home Shift+Down Shift+Up Backspace Backspace Del Esc Esc Ctrl+A Tab
    Tab Shift+Tab Space Return Left Right Left Right 0 1 2 a e s Ctrl+Backspace Ctrl+Return Ctrl+X Ctrl+Z"""
USERS_LINE = "% Typed by the user\n"


def dump(chance):
    def one():
        venue = chance.choice(["conf/v1", "conf/v2", "journals/v3", "journals/corr"])
        people = [f"Al N{chance.randrange(20)}x" for _ in range(chance.randint(0, 5))]
        title = " ".join(chance.choices(WORDS, k=chance.randint(1, 3)))
        return record(f"{venue}/K{chance.randrange(50)}", title, *people, year=chance.choice([None, 2019, 2020, 2021]))

    return xml(*(one() for _ in range(40)))


FILES = {
    "cited.xml": LIBRARY,
    "own.bib": "@inproceedings{quiet, title={Quiet sums of large numbers}, author={Marr, Di}, year=2020}\n"
    "@misc{again, title={Quiet Sums of Large Numbers}, author={D. Marr}, year=2021}\n"
    "@book{mine, title={Graph Notes}, author={Al N1x}, year=1999}\n@article{broken, title={\n",
    "own.ris": "TY  - JOUR\nTI  - Sparse Rivers\nAU  - Oak, Ed\nPY  - 2020\nER  - \n",
    "own.json": json.dumps([{"id": "a", "type": "book", "title": "Tensor Gardens", "author": [{"family": "Elm"}]}]),
    "main.tex": f"\\cite{{DBLP:{PAPER},marr2021quiet,n1x2020graph,nobody}}\n\\bibliography{{own,offprint}}\n",
    "paper.md": "As shown [@abel2021seeds; @unknown].\n",
    "list.txt": "[1] Di Marr. Quiet Sums of Large Numbers. 2021.\n[2] Al N1x. Graph kernel. 2020.\n[3] Nobody. None.\n",
}
# The files that are offered to a dialog whose title has this word.
OFFERED = {
    "Check": ["own.bib", "own.bib", "own.bib", "list.txt"],
    "Manuscript": ["main.tex", "main.tex", "paper.md", "own.ris"],
    "References": ["list.txt", "paper.md"],
    "Restore": ["backup.json", "backup.json", "own.json"],
    "Folder": ["dumps"],
    "": ["dumps/0.xml", "dumps/1.xml", "cited.xml", "own.bib", "own.ris", "own.json", "list.txt"],
}


class Monkey:
    """Chooses each action. It names files only in `scratch`, and never types an endpoint's address."""

    def __init__(self, chance, session, scratch):
        self.chance, self.session, self.scratch = chance, session, scratch
        self.reached = Counter()  # Commands, and kinds of dialog and sheet.
        self.actions = self.key_events = 0
        self._notes, self._kept_list, self._kept_keys, self._tied = {}, "Kept", [], []
        (scratch / "dumps").mkdir(parents=True)
        (scratch / "saved").mkdir()
        for name, text in (FILES | {"dumps/0.xml": dump(chance), "dumps/1.xml": dump(chance)}).items():
            (scratch / name).write_text(text, "utf-8")
        session.lists.edit(lambda before: before.numbered("In", 1).numbered("Out", 2))
        session.backup(scratch / "backup.json")
        self._in_window = {
            self._press: 70,
            self._type: 4,
            self._shortcut: 6,
            self._command: 4,
            self._click: 12,
            self._follow_link: 4,
            self._search: 3,
            self._menu: 1.5,
            self._right_click: 0.5,
            self._write_note: 1.5,
            self._write_elsewhere: 0.5,
            self._paste: 0.2,
            self._drop: 0.15,
            self._new_release: 0.05,
        }
        self._in_dialog = {self._press: 8, self._type: 3, self._click: 4, self._accept: 3, self._reject: 2}

    def take_over(self, app):
        self.app, self.window, self.state = app, app.window, app.state
        self.window.resize(900, 520)
        self.window.sparql.target.lineEdit().setReadOnly(True)
        self.state.notices.told.connect(self._hear)
        for entry in self.state.commands.declared:
            self.reached[entry.name] += 0
            action = self.state.commands[entry.name]
            given = (
                action.triggered if isinstance(entry, Command) else self.state.commands.submenus[entry.name].aboutToShow
            )
            given.connect(partial(self._count, entry.name))
        self._closer = QTimer(self.window, interval=50)  # A button's menu holds the key press until it closes.
        self._closer.timeout.connect(self._close_menu)
        self._closer.start()

    def _count(self, name, *_):
        self.reached[name] += 1

    def _close_menu(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def act(self, most):
        """Do a few things, faster than the window can follow."""
        for _ in range(min(self.chance.choice([1, 1, 2, 4, 8, 12]), most)):
            if self.window.isVisible():
                self.actions += 1
                self._act_once()

    def _act_once(self):
        shown = self.dialog or self.app.sheet
        self.reached[type(shown).__name__] += 1
        if isinstance(shown, QFileDialog):
            self._choose_file(shown)
        else:
            weights = self._in_dialog if self.dialog else self._in_window
            self.chance.choices(list(weights), list(weights.values()))[0]()

    # Keys

    def _send(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        top, note = self.dialog or self.window, self.window.note
        if isinstance(top, QFileDialog):
            return
        target, before, paper = top.focusWidget() or top, note.toPlainText(), self.state.selection.record
        QTest.keyClick(target, key, modifiers)
        self.key_events += 1
        if target is note and paper and paper == self.state.selection.record and note.toPlainText() != before:
            self._expect_note(paper.key, note.toPlainText())

    def _send_keys(self, keys):
        combination = QKeySequence(keys)[0]
        self._send(combination.key(), combination.keyboardModifiers())

    def _press(self):
        self._send_keys(self.chance.choice(KEYS.split()))

    def _type(self):
        if not self.dialog and self.chance.random() < 0.5:
            self.window.search.setFocus()
        for letter in self.chance.choice(TYPED):
            self._send(letter)

    def _some_command(self, keyed=False):
        commands = [entry for entry in self.state.commands.declared if isinstance(entry, Command)]
        usable = [one for one in commands if self.state.commands[one.name].isEnabled() and (one.keys or not keyed)]
        return self.chance.choices(usable, [0.1 if one.name == "quit" else 1 for one in usable])[0]

    def _shortcut(self):
        self._send_keys(self._some_command(keyed=True).keys)

    def _command(self):
        self.state.commands[self._some_command().name].trigger()

    def _search(self):
        self.state.navigation.go(text=self.chance.choice(SEARCHES))
        self.window.table.enter()

    def _write_note(self):
        if self.window.note.isVisible():
            self.window.note.setFocus()
            for letter in f" w{self.chance.randrange(99)}":
                self._send(letter)
        else:
            self._send_keys("Ctrl+N")

    # The mouse

    def _some(self, kinds):
        top = self.dialog or self.window
        found = [widget for kind in kinds for widget in top.findChildren(kind) if widget.isVisible()]
        return self.chance.choice(found or [top])

    def _point_in(self, widget):
        width, height = max(widget.width(), 1), max(min(widget.height(), 120), 1)
        return QPoint(self.chance.randrange(width), self.chance.randrange(height))

    def _click(self):
        views = [QAbstractItemView]
        widget = self._some(self.chance.choice([views, views, [QAbstractButton], [QTabBar, QComboBox], [QWidget]]))
        if isinstance(widget, QToolButton) and widget.menu():
            self._pick_from(widget.menu())
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.chance.randrange(max(widget.count(), 1)))
        else:
            widget = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            click = self.chance.choice([QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick])
            click(widget, Qt.MouseButton.LeftButton, pos=self._point_in(widget))

    def _right_click(self):
        if isinstance(view := self._some([QAbstractItemView]), QAbstractItemView):
            point = self._point_in(view.viewport())
            QApplication.sendEvent(view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self._pick_from(menu)
            self._close_menu()

    def _follow_link(self):
        document = self._some([Document])
        if isinstance(document, Document) and (addresses := list(self.app.links(document).values())):
            document.anchorClicked.emit(QUrl(self.chance.choice(addresses)))

    def _pick_from(self, menu):
        menu.aboutToShow.emit()
        if actions := [action for action in menu.actions() if action.isEnabled() and not action.isSeparator()]:
            action = self.chance.choice(actions)
            if inner := QMenu.menuInAction(action):
                self._pick_from(inner)
            else:
                action.trigger()

    def _menu(self):
        self._pick_from(self.chance.choice(list(self.state.commands.submenus.values())))

    def _paste(self):
        QApplication.clipboard().setText(self.chance.choice([FILES["list.txt"], FILES["own.bib"], "Roots", "\n\n"]))
        self._send_keys("Ctrl+V")

    def _drop(self):
        self.window.open_files([self.scratch / self.chance.choice(sorted(FILES))])

    # Dialogs

    def _accept(self):
        button = getattr(self.dialog, "go", None)
        if button:
            button.click()
        else:
            self._send_keys("Return")

    def _reject(self):
        self.dialog.reject()

    def _choose_file(self, dialog):
        title = dialog.windowTitle()
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.scratch / "saved" / f"{self.actions}.{dialog.defaultSuffix() or 'txt'}"
            if "Tie" in title:
                path.write_text(USERS_LINE)
                self._tied.append(path)
        else:
            path = self.scratch / self.chance.choice(next(names for word, names in OFFERED.items() if word in title))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        QDialog.accept(dialog)

    # Other programs

    def _new_release(self):
        path = self.scratch / "dumps" / f"{self.chance.randrange(2)}.xml"
        path.write_text(dump(self.chance), "utf-8")
        self.window.adding.add([path])

    def _write_elsewhere(self):
        """As a second window would, on a paper that this one cannot show."""
        key = f"conf/away/K{self.actions}"
        self.session.lists.edit(lambda before: before.added(self._kept_list, [key]))
        self._kept_keys.append(key)
        self.session.save_note(key, "From elsewhere")
        self._expect_note(key, "From elsewhere")

    # What must not be lost

    def _hear(self, notice):
        if notice.text.startswith(("Deleted the list", "Renamed")) and f"“{self._kept_list}”" in notice.text:
            self._kept_list, self._kept_keys = f"Kept {self.actions}", []

    def _expect_note(self, key, text):
        current = self.session.work().moves.current
        self._notes = {other: kept for other, kept in self._notes.items() if current(other) != current(key)}
        self._notes[key] = text

    def assert_nothing_is_lost(self):
        current, stored = self.session.work().moves.current, self.session.work().current_notes
        for key, text in self._notes.items():
            assert set(text.split()) <= set(stored.get(current(key), "").split()), key
        assert set(self._kept_keys) <= set(self.session.lists.all().keys.get(self._kept_list, ()))
        assert {name: (self.scratch / name).read_text("utf-8") for name in FILES} == FILES
        assert all(path.read_text("utf-8").startswith(USERS_LINE) for path in self._tied)
