"""Check a bibliography."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from offprint.ui.state.commands import Command, Section
from offprint.ui.state.controls.file_choice import ask_for_files
from offprint.ui.state.state import State


def check(state: State, path: Path) -> None:
    """Check a .bib file against the library, and show what was found."""

    async def run() -> None:
        await state.library.opened()
        review = await state.tasks.in_process("Checking", state.session.check, path)
        from offprint.ui.bibliography.sheet import CheckSheet

        state.navigation.open_sheet(CheckSheet(state, review))

    state.tasks.start(run)


def ask_to_check(state: State, window: QWidget) -> None:
    title = "Check a Bibliography"
    ask_for_files(window, state.settings, title, lambda paths: check(state, paths[0]), kind="BibTeX (*.bib)")


def declare_commands(state: State, window: QWidget) -> None:
    ask = partial(ask_to_check, state, window)
    state.commands.declare(Command("check", "&Check a Bibliography…", Section.FILES, ask, "Ctrl+B", icon="checks"))
