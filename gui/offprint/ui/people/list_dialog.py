"""Copy or save a person's publication list."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget

from offprint.core.progress import counted
from offprint.core.records.names import cited
from offprint.core.records.text import fold
from offprint.session.people import BY_TYPE, BY_YEAR, MARKUPS, Identity, Layout, search_for
from offprint.session.system import write_text
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.controls.format_choice import format_choice
from offprint.ui.state.state import State
from offprint.ui.widgets.controls import button
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.labels import label, named
from offprint.ui.widgets.layouts import row


async def _export(state: State, handle: str, layout: Layout, path: Path | None = None) -> None:
    """Write the list to `path`, or else put it on the clipboard."""
    written = await state.tasks.in_process("Writing the list", state.session.people.publication_list, handle, layout)
    papers = counted(written.papers, "paper")
    if path:
        await state.tasks.write(write_text, path, written.text)
        done = f"Saved {papers} in {path.name}."
    else:
        copied = QMimeData()
        copied.setText(written.text)
        if layout.markup == "html":
            copied.setHtml(written.text)
        QGuiApplication.clipboard().setMimeData(copied)
        done = f"Copied {papers} as {MARKUPS[layout.markup].label}."
    state.notices.tell(" ".join([done, *written.warnings]), "warning" if written.warnings else "done")


class ListDialog(Dialog):
    """Offers the list as a document with headings, or as plain citations, which `copy_citations` copies."""

    def __init__(
        self, parent: QWidget, state: State, copy_citations: Callable[[str, str], object], who: Identity
    ) -> None:
        super().__init__(parent, f"Publications of {cited(who.name)}")
        self._parent, self._state, self._copy_citations, self._who = parent, state, copy_citations, who
        self.formats = format_choice(state.settings, state.settings.reference_style)
        for place, (name, markup) in enumerate(MARKUPS.items()):
            if (plain := self.formats.findData(name)) >= 0:
                self.formats.removeItem(plain)
            self.formats.insertItem(place, markup.label, name)
        self.formats.insertSeparator(len(MARKUPS))
        self.formats.setCurrentIndex(0)
        self.grouping = named(QComboBox(), "Headings")
        self.grouping.addItem("Grouped by year", BY_YEAR)
        self.grouping.addItem("Grouped by type", BY_TYPE)
        self.save_button = button("&Save…", self._save)
        self.buttons.addButton(self.save_button, QDialogButtonBox.ButtonRole.ActionRole)
        about = "The newest papers come first. HTML, Markdown and LaTeX have headings, and the author's name in bold."
        if state.settings.fold_preprints:
            about += " Preprints that have been published are left out, as in the table."
        self.arrange(label(about, wrap=True), row((self.formats, 1), (self.grouping, 1)), verb="Copy", characters=55)
        self.formats.currentIndexChanged.connect(self._follow_format)
        self.accepted.connect(self._copy)

    def _follow_format(self) -> None:
        for widget in (self.grouping, self.save_button):
            widget.setEnabled(self.formats.currentData() in MARKUPS)

    def _layout(self) -> Layout:
        return Layout(self.formats.currentData(), self.grouping.currentData(), self._state.settings.fold_preprints)

    def _copy(self) -> None:
        if self.formats.currentData() in MARKUPS:
            self._state.tasks.restart("copy", partial(_export, self._state, self._who.handle, self._layout()))
        else:
            self._copy_citations(search_for(self._who.handle), self.formats.currentData())

    def _save(self) -> None:
        state, layout = self._state, self._layout()
        export = partial(_export, state, self._who.handle, layout)
        name = f"{fold(cited(self._who.name)).decode().replace(' ', '-')}.{MARKUPS[layout.markup].ending}"
        self.reject()
        ask_where_to_save(
            self._parent, state.settings, "Save the List", name, lambda path: state.tasks.start(partial(export, path))
        )
