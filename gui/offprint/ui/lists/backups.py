"""The commands that save all that the user made as one file, and restore it."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from offprint.ui.state.commands import Command, Section
from offprint.ui.state.controls.file_choice import ask_for_files, ask_where_to_save
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.document import Document


def declare_commands(state: State, window: QWidget) -> None:
    async def save(path: Path) -> None:
        async with state.library.turn:
            summary = await state.tasks.write(state.session.backup, path)
        state.notices.tell(f"Saved {summary} in {path.name}.")

    async def restore(path: Path) -> None:
        async with state.library.turn:
            summary, remarks = await state.library.change("Restoring", state.session.restore, path)
        message = f"Restored {summary}."
        state.notices.tell(message)
        if remarks:
            dialog, document = Dialog(window, "Restored"), Document("What differed")
            document.setPlainText("\n\n".join([message, *remarks]))
            dialog.arrange((document, 1), lines=16)
            dialog.open()

    def ask_to_save() -> None:
        name = f"offprint-{date.today()}.json"
        ask_where_to_save(window, state.settings, "Back Up", name, lambda path: state.tasks.start(partial(save, path)))

    def ask_to_restore() -> None:
        def chosen(paths: list[Path]) -> None:
            state.tasks.start(partial(restore, paths[0]))

        ask_for_files(window, state.settings, "Restore a Backup", chosen, kind="Offprint backup (*.json *.sqlite)")

    state.commands.declare(
        Command("backup", "Bac&k Up Your Lists and Notes…", Section.EXPORT, ask_to_save),
        Command("restore", "Restore a Back&up…", Section.EXPORT, ask_to_restore),
    )
