"""Drive the real window with keys and clicks. Tests, the soak, the benchmark and the screenshots share this."""

import asyncio
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QSettings, Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QPushButton

from offprint.session import Session
from offprint.ui.shell.application import open_window
from offprint.ui.state.event_loop import new_loop
from offprint.ui.widgets.document import Document


@contextmanager
def event_loop():
    application = QApplication.instance() or QApplication(["offprint"])
    application.setQuitOnLastWindowClosed(False)
    application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with asyncio.Runner(loop_factory=lambda: new_loop(application)) as runner:
        yield runner
    application.clipboard().clear()


class Driver:
    def __init__(self, runner, library, scratch):
        self.runner = runner
        self.faults, self.notices = [], []
        runner.get_loop().set_exception_handler(lambda _, facts: self.faults.append(facts))
        store = QSettings(str(scratch / "settings.ini"), QSettings.Format.IniFormat)
        self.window = open_window(Session(library), store, scratch / "offprint.log")
        self.state = self.window.state
        self.state.notices.told.connect(self.notices.append)
        self.state.tasks.failed.connect(self._note)
        self.activate()
        self.settle()

    def _note(self, error):
        if "unexpected" in self.notices[-1].text:
            self.faults.append(error)

    def activate(self, widget=None):
        widget = widget or self.window
        widget.activateWindow()
        self.wait_for(widget.isActiveWindow)

    def close(self):
        self.window.close()
        self.settle()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    async def idle(self):
        for _ in range(2):  # A repaint may ask for more rows.
            await asyncio.sleep(0.001)
            while self.state.tasks.running:
                await asyncio.wait(self.state.tasks.running)

    def run(self, work, seconds=300):
        """qasync's `run_until_complete` handles events once more after the loop has stopped, which breaks tasks."""
        loop = self.runner.get_loop()
        task = loop.create_task(asyncio.wait_for(work, seconds))
        task.add_done_callback(lambda _: loop.stop())
        loop.run_forever()
        return task.result()

    def do(self, act):
        """Act from within the running loop, as a real event would, and wait for nothing."""
        self.runner.get_loop().call_soon(act)
        self.run(asyncio.sleep(0))

    def settle(self):
        self.run(self.idle())

    def reload(self):
        self.do(self.state.library.open)
        self.settle()

    def wait_for(self, condition, seconds=60):
        async def wait():
            while not condition():
                await asyncio.sleep(0.005)

        self.run(wait(), seconds)

    @property
    def focus(self):
        return QApplication.focusWidget() or self.window.focusWidget()

    def type(self, text, settle=True):
        QTest.keyClicks(self.focus, text)
        if settle:
            self.settle()

    def press(self, *keys, settle=True):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focus, combination.key(), combination.keyboardModifiers())
            if settle:
                self.settle()

    def search(self, text):
        self.activate()
        self.press("Ctrl+F", "Backspace", settle=False)
        self.type(text)

    def click(self, widget, point=None, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, modifiers, point or widget.rect().center())
        self.settle()

    def click_cell(self, view, row, column=0, modifiers=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center(), modifiers)

    def documents(self, pane):
        return (
            [pane]
            if isinstance(pane, Document)
            else [part for part in pane.findChildren(Document) if part.isVisibleTo(pane)]
        )

    def text(self, pane):
        """All that the documents of a pane say."""
        return "\n".join(document.toPlainText() for document in self.documents(pane))

    def links(self, document):
        found, block = {}, document.document().begin()
        while block.isValid():
            for piece in block.textFormats():
                if href := piece.format.anchorHref():
                    found.setdefault(block.text()[piece.start : piece.start + piece.length], href)
            block = block.next()
        return found

    def follow(self, pane, text):
        """Click the pane's first link that holds this text."""
        for document in self.documents(pane):
            for label, href in self.links(document).items():
                if text in label:
                    document.anchorClicked.emit(QUrl(href))
                    self.settle()
                    return
        raise LookupError(text)

    def give(self, command):
        self.state.commands[command].trigger()
        self.settle()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    @property
    def sheet(self):
        return self.window.sheets.currentWidget()

    def pick(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if text in action.text().replace("&", "")).trigger()
        self.settle()

    def dialog(self, kind=QDialog):
        """The newest open one, made active."""
        dialog = [shown for shown in self.window.findChildren(kind) if shown.isVisible()][-1]
        self.activate(dialog)
        return dialog

    def push(self, text):
        """A button of the open dialog."""
        self.click(next(one for one in self.dialog().findChildren(QPushButton) if text in one.text().replace("&", "")))

    def answer(self, text=None):
        """Fill in the open dialog's text box or file name, and accept it."""
        dialog = self.dialog()
        if text is not None:
            if isinstance(dialog, QFileDialog):
                box = dialog.findChild(QLineEdit, "fileNameEdit")
            else:
                box = dialog.findChild(QLineEdit)
            box.setText(str(text))
        dialog.accept()
        self.activate()
        self.settle()

    def add(self, *paths):
        self.window.adding.add(paths)
        self.settle()

    @property
    def keys(self):
        return [record.key for record in self.state.search.found.result.rows]

    @property
    def selected(self):
        rows = self.state.search.found.result.rows
        return [record.key for span in self.window.table.spans() for record in rows.between(*span)]

    @property
    def clipboard(self):
        return QApplication.clipboard().text()

    @property
    def told(self):
        return self.notices[-1].text
