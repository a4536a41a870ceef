"""Screening by keyboard: a number key puts the selected papers in its list, and moves on.

Within a survey, 1, 2 and 3 are the keys of its lists.
"""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTableView

from offprint.core import limits
from offprint.core.progress import counted
from offprint.session.lists import NUMBERS, UserLists
from offprint.session.surveys import DECISION_COLOURS, DECISIONS, survey_asked
from offprint.ui.lists.commands import Listing
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import ask_for_text

_TAKE_OUT = 0
_USUAL_LISTS = dict(enumerate(zip(map(str.title, DECISIONS), DECISION_COLOURS, strict=True), 1))
_WHOLE_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


class Filing:
    """The number keys of the table. Each acts on the rows selected as it is pressed, however far behind the disk is."""

    def __init__(self, state: State, listing: Listing, table: QTableView) -> None:
        self._state = state
        self._listing = listing
        self._table = table
        self._filed_in: str | None = None  # The search in which a paper was last filed.
        state.search.result_changed.connect(self._keep_next_in_view)
        for number in (_TAKE_OUT, *NUMBERS):
            shortcut = QShortcut(QKeySequence(str(number)), table)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(partial(self._press, number))

    def _keep_next_in_view(self) -> None:
        """After quick keys, many rows leave a queue at once, and the table would stay scrolled past the next."""
        if self._filed_in == self._state.search.text and self._table.hasFocus():
            self._table.scrollTo(self._table.currentIndex())

    def _press(self, number: int) -> None:
        state = self._state

        async def press_when_answered() -> None:
            await state.search.settled()
            self._act(number)

        if state.search.pending:
            state.tasks.start(press_when_answered)
        else:
            self._act(number)

    def _act(self, number: int) -> None:
        state = self._state
        survey = survey_asked(state.library.lists, state.search.text)
        names = state.library.lists.while_screening(survey).by_number
        if not state.selection.spans:
            return
        if number == _TAKE_OUT and survey:
            self._take_out(list(state.library.lists.surveys[survey].lists), f"the lists of “{survey}”")
        elif number == _TAKE_OUT and names:
            self._take_out(list(names.values()), "the lists that have a number key")
        elif number in names:
            self._file(names[number])
        elif number == _TAKE_OUT:
            state.notices.tell("No list has a number key yet. Press 1 on a paper to make one.")
        else:
            self._ask_for_list(number)

    def _ask_for_list(self, number: int) -> None:
        """Give a free number key to a new or an existing list, and file the selection there."""
        state = self._state
        proposed, colour = _USUAL_LISTS.get(number, ("", ""))

        async def give_key(typed: str) -> None:
            async with state.library.turn:
                name = state.library.lists.name_for(typed)

                def edit(user_lists: UserLists) -> UserLists:
                    if name == proposed and name not in user_lists.lists:
                        user_lists = user_lists.coloured(name, colour)
                    return user_lists.numbered(name, number)

                await self._listing.make_step(f"Change the Key of {name}", f"“{name}” has the key {number}.", edit)
            self._act(number)

        ask_for_text(
            self._table.window(),
            "File Papers with One Key",
            f"The key {number} puts papers in the list:",
            proposed,
            "File",
            lambda typed: state.tasks.start(partial(give_key, typed)),
        )

    def _file(self, name: str) -> None:
        state, search_text = self._state, self._state.search.text
        read_keys = state.selection.keys_reader()
        selected, model = self._table.selectionModel().selection(), self._table.model()
        last_row = max((selected.at(number).bottom() for number in range(selected.count())), default=0)
        next_row = model.index(last_row + 1, 0)
        ends_exact_matches = next_row.isValid() and not next_row.flags() & Qt.ItemFlag.ItemIsSelectable  # The divider.

        async def go_back(key: str) -> None:
            await state.selection.settled_record()
            state.navigation.go(text=search_text, key=key)

        async def file() -> None:
            async with state.library.turn:
                keys = await read_keys()
                message = f"Added {counted(len(keys), 'paper')} to “{name}”."
                user_lists = state.library.lists
                left = [rival for rival in user_lists.rivals(name) if set(keys) & set(user_lists.keys.get(rival, ()))]
                if left:
                    message = f"Moved {counted(len(keys), 'paper')} to “{name}”, out of “{'” and “'.join(left)}”."
                elif not set(keys).difference(user_lists.keys.get(name, ())):
                    message = f"Already in “{name}”. Press {_TAKE_OUT} on a paper to take it out."
                if ends_exact_matches:
                    message += " That was the last exact match."
                self._filed_in = state.search.text
                await self._listing.make_step(
                    f"Add to {name}", message, lambda lists: lists.added(name, keys), partial(go_back, keys[0])
                )

        state.tasks.start(file)
        if next_row.isValid() and not ends_exact_matches and len(state.selection.records) <= limits.LISTED_RECORDS:
            self._table.selectionModel().setCurrentIndex(next_row, _WHOLE_ROW)
            state.selection.delay_details()

    def _take_out(self, names: list[str], in_words: str) -> None:
        state = self._state
        read_keys = state.selection.keys_reader()

        async def take_out() -> None:
            async with state.library.turn:
                keys = await read_keys()

                def edit(user_lists: UserLists) -> UserLists:
                    for name in user_lists.lists.keys() & names:
                        user_lists = user_lists.removed(name, keys)
                    return user_lists

                message = f"Took {counted(len(keys), 'paper')} out of {in_words}."
                await self._listing.make_step("Take out of the Numbered Lists", message, edit)

        state.tasks.start(take_out)
