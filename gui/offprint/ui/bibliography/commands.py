"""Check a bibliography."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from offprint.ui.state.state import Session
from offprint.ui.state.tasks import imported
from offprint.ui.widgets.dialogs import ask_for_files


def check(session: Session, window: QWidget, path: Path) -> None:
    async def run() -> None:
        checker = await imported("offprint.core.bibliography.check")  # The BibTeX parser takes long to import.
        review = await session.tasks.in_process("Checking", checker.check_in, session.folder, path)
        from offprint.ui.bibliography.review import ReviewDialog

        ReviewDialog(window, session, review).show()

    session.tasks.start(run)


def ask_to_check(session: Session, window: QWidget) -> None:
    title = "Check a Bibliography"
    ask_for_files(
        window, session.settings, title, lambda paths: check(session, window, paths[0]), kind="BibTeX (*.bib)"
    )
