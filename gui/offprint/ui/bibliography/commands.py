"""Check a bibliography."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from offprint.ui.state.commands import Command, Section
from offprint.ui.state.file_choice import ask_for_files
from offprint.ui.state.state import State
from offprint.ui.state.tasks import imported


def check(state: State, window: QWidget, path: Path) -> None:
    async def run() -> None:
        checker = await imported("offprint.core.bibliography.check")  # The BibTeX parser takes long to import.
        review = await state.tasks.in_process("Checking", checker.check_in, state.folder, path)
        from offprint.ui.bibliography.review import ReviewDialog

        ReviewDialog(window, state, review).show()

    state.tasks.start(run)


def ask_to_check(state: State, window: QWidget) -> None:
    title = "Check a Bibliography"
    ask_for_files(window, state.settings, title, lambda paths: check(state, window, paths[0]), kind="BibTeX (*.bib)")


def declare_commands(state: State, window: QWidget) -> None:
    ask = partial(ask_to_check, state, window)
    state.commands.declare(Command("check", "&Check a Bibliography…", Section.FILES, ask, "Ctrl+B", icon="checks"))
