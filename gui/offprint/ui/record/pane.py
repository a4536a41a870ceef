"""The selected record, set like the first page of a paper."""

from functools import partial

from PySide6.QtWidgets import QWidget

from offprint.session.citations import Details
from offprint.session.lists import STARRED
from offprint.session.search_text import lists_asked
from offprint.ui.record.preview import Preview
from offprint.ui.record.similar import SimilarSection
from offprint.ui.record.text import RecordText
from offprint.ui.state.controls.fold import Fold
from offprint.ui.state.controls.format_choice import options_of
from offprint.ui.state.state import State
from offprint.ui.widgets import icons, theme
from offprint.ui.widgets.controls import button, tool
from offprint.ui.widgets.document import Document, paragraphs, toned
from offprint.ui.widgets.layouts import ScrollingPage, column, holder, row


class RecordPane(ScrollingPage):
    """Title, authors and venue; then buttons to cite it, a preview, and the other fields folded away."""

    def __init__(self, state: State, note: QWidget, snowball: QWidget) -> None:
        """`note` is the box for the user's note, and `snowball` shows the paper's references and citations."""
        super().__init__("Record")
        self._state = state
        self._details: Details | None = None
        self._shown_lists: list[str] = []
        self._lists_asked: list[str] = []
        self.head, self.particulars = Document("Title and authors", grows=True), Document("Details", grows=True)
        self.preview, self.entries = Preview(), Document("Your own entry", grows=True)
        self.fold = Fold("Details", self.particulars, state.settings)
        self.similar = SimilarSection(state)
        give = state.commands.runner
        self.copy_button = button("Copy", give("copy"), primary=True)
        cite_button, open_button = button("\\cite", give("copy_cite")), button("Open", give("open_link"))
        self.copy_button.setToolTip("Copy the citation shown below (Ctrl+C)")
        cite_button.setToolTip("Copy the command that cites it (Ctrl+K)")
        open_button.setToolTip("Open the paper's page in the browser (F3)")
        self.star_button = tool("Star or unstar", give("star"), "star")
        correct_button = tool("Correct the record", give("correct"), "pencil-simple")
        buttons = row(
            self.copy_button, cite_button, open_button, None, self.star_button, correct_button, gap=theme.TINY
        )
        self._body = holder(
            column(buttons, self.preview, note, self.entries, self.similar, self.fold, snowball, gap=theme.MEDIUM)
        )
        self.fill(column(self.head, self._body, None, margin=theme.LARGE, gap=theme.MEDIUM))
        self.setFocusProxy(self.head)
        for signal in (state.selection.record_changed, state.library.changed):
            signal.connect(self.reload)
        state.library.lists_changed.connect(lambda: state.tasks.restart((self, "lists"), self._follow_lists))
        state.settings.changed.connect(self._follow_setting)
        state.search.result_changed.connect(self._follow_place)
        self.fold.toggled.connect(self._show)
        self._show()

    def _follow_setting(self, name: str) -> None:
        if name in ("copy_format", "key_style", "entries", "short_venues", "raw_links"):
            self.reload()

    def _follow_place(self) -> None:
        """In a list that is tied to a file, the citation has that file's key."""
        asked = lists_asked(self._state.search.text)
        if asked != self._lists_asked and any(listed.file for listed in self._state.library.lists.lists.values()):
            self.reload()
        self._lists_asked = asked

    def _list_names(self) -> list[str]:
        key = self._details.record.key if self._details else ""
        return [name for name, keys in self._state.library.lists.keys.items() if key in keys]

    async def _follow_lists(self) -> None:
        await self._state.selection.settled_record()  # Filing moves on, and the paper that it left need not be redrawn.
        if self._list_names() != self._shown_lists:
            self._show()

    def reload(self) -> None:
        state = self._state

        async def load() -> None:
            library, record, settings = state.library.current, state.selection.record, state.settings
            details = None
            if library and record:
                options = options_of(settings, keys=await state.cite_keys([record], False))
                details = await state.tasks.read(
                    library.citations.details, record, settings.copy_format, settings.key_style, options
                )
            if not details or not self._details or details.record.key != self._details.record.key:
                self.verticalScrollBar().setValue(0)
            self._details = details
            self._show()

        state.tasks.restart(self, load)

    def _show(self, everyone: bool = False) -> None:
        details, self._shown_lists = self._details, self._list_names()
        self._body.setVisible(details is not None)
        if not details:
            self.head.show_page(
                paragraphs(toned("No paper selected", "heading"), toned("Choose one in the table.", "muted"))
            )
            return
        text = RecordText(self._state, details, None if everyone else partial(self._show, everyone=True))
        self.head.show_page(text.head(), text.page)
        self.particulars.show_page(text.particulars() if self.fold.is_open else "", text.page)
        self.entries.show_page(text.own_entries(), text.page)
        self.entries.setVisible(bool(details.entries))
        self.preview.show_citation(details)
        is_starred = STARRED in self._shown_lists
        icons.set_icon(self.star_button, "star-fill" if is_starred else "star", "star" if is_starred else "text")
