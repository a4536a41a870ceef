"""The commands on surveys, and the dialogs that start one and report on it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QMenu, QWidget

from offprint.core.progress import counted
from offprint.core.records.text import clean
from offprint.session.lists import UserLists
from offprint.session.search_text import parse
from offprint.session.surveys import SurveySearch, queue_of, survey_asked
from offprint.ui.lists.commands import Listing
from offprint.ui.state.commands import Command, Section, Submenu
from offprint.ui.state.controls.file_choice import ask_where_to_save
from offprint.ui.state.state import State
from offprint.ui.widgets.controls import button, text_box
from offprint.ui.widgets.dialogs import Dialog, ask_for_text
from offprint.ui.widgets.document import Document
from offprint.ui.widgets.labels import label, literal
from offprint.ui.widgets.menus import entry

_WHAT_A_SEARCH_ADDS = "Its exact matches of today become papers to screen."


class Surveying:
    """Each change to a survey can be undone. `enter_table` gives the table the focus."""

    def __init__(self, state: State, listing: Listing, window: QWidget, enter_table: Callable[[], object]) -> None:
        self._state = state
        self._listing = listing
        self._window = window
        self._enter_table = enter_table
        state.commands.declare(
            Command("new_survey", "New Survey…", Section.IN_PLACE, self.ask_to_make),
            Submenu("surveys", "Survey", Section.IN_PLACE, self._fill_all),
        )

    def open(self, name: str) -> None:
        """Go to a survey's undecided papers, ready for the number keys."""
        self._state.navigation.go(text=queue_of(name))
        self._enter_table()

    def _present_search(self) -> str:
        """The search in the box, unless it is within a survey."""
        text = self._state.search.text
        return "" if survey_asked(self._state.library.lists, text) else text

    async def _run(self, text: str) -> SurveySearch:
        return await self._state.tasks.read(self._state.session.surveys.run_search, text, False)

    def ask_to_make(self, search: str | None = None) -> None:
        """Ask for a name and a first search, which by default is the present one."""
        state, dialog = self._state, Dialog(self._window, "New Survey")
        name_box, search_box = text_box("Name"), text_box("First search")
        search_box.setText(self._present_search() if search is None else search)
        plain = state.library.lists.plain_decisions
        adopt = QCheckBox(f"&Take over the decisions in my lists: {', '.join(plain)}", dialog)
        adopt.setVisible(bool(plain))
        refusal = label(muted=True, wrap=True)
        parts = (label("Name:"), name_box, label(f"First search. {_WHAT_A_SEARCH_ADDS}", wrap=True), search_box)
        dialog.arrange(*parts, adopt, refusal, verb="Start Screening")

        def follow_name() -> None:
            is_taken = bool(state.library.lists.find_survey(name_box.text()))
            refusal.setText("There is already a survey of this name." if is_taken else "")
            dialog.go.setEnabled(bool(clean(name_box.text())) and not is_taken)

        async def make(name: str, text: str, adopts: bool) -> None:
            found = [await self._run(text)] if parse(text) else []
            papers = counted(len(found[0].keys) if found else 0, "exact match", "exact matches")
            async with state.library.turn:
                await self._listing.make_step(
                    f"Make {name}",
                    f"Made the survey “{name}”, with {papers}.",
                    lambda user_lists: user_lists.with_new_survey(name, found, adopts),
                    partial(self._go_to, text),
                )
            self.open(name)

        follow_name()
        name_box.textChanged.connect(follow_name)
        dialog.accepted.connect(
            lambda: state.tasks.start(partial(make, clean(name_box.text()), search_box.text(), adopt.isChecked()))
        )
        dialog.open()
        name_box.setFocus()

    async def _go_to(self, text: str) -> None:
        self._state.navigation.go(text=text)

    def ask_to_add_search(self, name: str) -> None:
        state = self._state

        async def add(text: str) -> None:
            found = await self._run(text)
            async with state.library.turn:
                known = state.library.work.screenings.get(name)
                new = set(found.keys).difference(known.decisions if known else ())
                await self._listing.make_step(
                    f"Add a Search to {name}",
                    f"The search found {counted(len(found.keys), 'paper')}: {len(new):,} new to “{name}”.",
                    lambda user_lists: user_lists.with_survey_searches(name, [found]),
                )
            self.open(name)

        ask_for_text(
            self._window,
            "Add a Search",
            f"A search for “{name}”. {_WHAT_A_SEARCH_ADDS}",
            self._present_search(),
            "Add",
            lambda text: state.tasks.start(partial(add, text)),
        )

    def _ask_to_rename(self, name: str) -> None:
        state = self._state

        async def rename(text: str) -> None:
            async with state.library.turn:
                await self._listing.make_step(
                    f"Rename {name}",
                    f"Renamed “{name}” to “{clean(text)}”.",
                    lambda user_lists: user_lists.with_survey_renamed(name, text),
                    partial(self._go_to, queue_of(name)),
                )
            self.open(clean(text))

        ask_for_text(
            self._window,
            "Rename the Survey",
            "Name:",
            name,
            "Rename",
            lambda text: state.tasks.start(partial(rename, text)),
        )

    def show_report(self, name: str) -> None:
        """Show the summary for a methods section, and offer to save it or the table of decisions."""
        state, surveys = self._state, self._state.session.surveys

        async def save(path: Path, notes: bool) -> None:
            async with state.library.turn:
                await state.tasks.write(surveys.export, name, path, notes)
            state.notices.tell(f"Saved {path.name}.")

        async def show() -> None:
            async with state.library.turn:
                text = await state.tasks.read(lambda: surveys.report(name).summary())
            dialog, summary = Dialog(self._window, "Export the Survey"), Document("Summary")
            summary.setPlainText(text)
            notes = QCheckBox("Put my &notes in the table of decisions")

            def ask_where(ending: str) -> None:
                def chosen(path: Path) -> None:
                    state.tasks.start(partial(save, path, notes.isChecked()))

                ask_where_to_save(dialog, state.settings, "Export the Survey", f"{name}.{ending}", chosen)

            for title, ending in (("Save the &Summary…", "txt"), ("Save the &Decisions…", "csv")):
                saving = button(title, partial(ask_where, ending), primary=ending == "csv")
                dialog.buttons.addButton(saving, QDialogButtonBox.ButtonRole.ActionRole)
            dialog.arrange((summary, 1), notes, characters=80, lines=28)
            dialog.open()

        state.tasks.start(show)

    def fill_menu(self, name: str, menu: QMenu) -> None:
        shown, edit = literal(name), self._listing.edit

        def remove(text: str) -> None:
            message = "Removed the search. Its papers that have a decision stay."
            edit("Remove the Search", message, lambda user_lists: user_lists.without_survey_search(name, text))

        def forget(user_lists: UserLists) -> UserLists:
            return user_lists.with_survey(name, None)

        entry(menu, f"Screen {shown}", partial(self.open, name))
        entry(menu, f"Add a Search to {shown}…", partial(self.ask_to_add_search, name))
        entry(menu, f"Export {shown}…", partial(self.show_report, name))
        entry(menu, f"Rename {shown}…", partial(self._ask_to_rename, name))
        menu.addSeparator()
        for text in dict.fromkeys(search.text for search in self._state.library.lists.surveys[name].searches):
            entry(menu, f"Remove from {shown} the Search {literal(text)}", partial(remove, text))
        message = f"Deleted the survey “{name}”. Its three lists stay."
        entry(menu, f"Delete the Survey {shown}", partial(edit, f"Delete {name}", message, forget))

    def _fill_all(self, menu: QMenu) -> None:
        for name in sorted(self._state.library.lists.surveys):
            self.fill_menu(name, menu)
