"""Keep each manuscript's bibliography in step with it while the window is open."""

import asyncio
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from offprint.core.errors import OffprintError, explain
from offprint.session.manuscripts import BibJob, ManuscriptReport
from offprint.session.system import stamp_of
from offprint.ui.state.state import State


class Follower(QObject):
    """Supplies a manuscript when it is added, when one of its files is saved, and when the library changes."""

    changed = Signal()

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self.reports: dict[Path, ManuscriptReport] = {}
        self.failures: dict[Path, str] = {}  # Why a manuscript could not be supplied.
        self._files: dict[Path, list[Path]] = {}  # Of each manuscript, when it was last supplied.
        self._state = state
        self._turn = asyncio.Lock()  # Two manuscripts may share one .bib file.
        state.library.changed.connect(self.supply_all)
        state.settings.changed.connect(self._follow_setting)

    @property
    def paths(self) -> list[Path]:
        """The main file of each manuscript."""
        return list(map(Path, self._state.settings.manuscripts))

    @property
    def current(self) -> Path | None:
        """The manuscript that is being written, whose syntax and keys Ctrl+K uses."""
        path = Path(self._state.settings.current_manuscript)
        return path if path in self.paths else None

    def names(self) -> dict[Path, str]:
        """What each manuscript is called in the sidebar and after `list:`. Folders tell apart those of one name."""
        taken = Counter(
            name.casefold() for name in [*self._state.library.lists.lists, *(path.name for path in self.paths)]
        )
        names: dict[Path, str] = {}
        for path in self.paths:
            for name in (path.name, f"{path.parent.name}/{path.name}", str(path)):
                if taken[name.casefold()] <= 1 and name not in names.values():
                    break
            names[path] = name
        return names

    def cited_keys(self, path: Path) -> tuple[str, ...]:
        """The keys of the records that a manuscript cites."""
        report = self.reports.get(path)
        return report.cited_records if report else ()

    def _follow_setting(self, name: str) -> None:
        if name in ("manuscripts", "current_manuscript"):
            self.changed.emit()

    def supply_all(self) -> None:
        for path in self.paths:
            self.supply(path)

    def supply(
        self,
        path: Path,
        choices: dict[str, str] | None = None,
        short_venues: bool | None = None,
        entries: str | None = None,
    ) -> None:
        """`choices` gives the record that the user picked for some citation keys. The .bib remembers each option."""
        job = BibJob(path, choices=choices or {}, short_venues=short_venues, entries=entries)
        self._state.tasks.start(partial(self._supply, job))

    async def _supply(self, job: BibJob) -> None:
        path, state = job.main, self._state
        async with self._turn:
            await state.search.settled()
            if path not in self.paths or not state.library.current:
                return
            state.tasks.stop_watching((self, path))
            files = self._files.get(path, [path])
            stamps = await state.tasks.read(lambda: {file: stamp_of(file) for file in files})
            job = replace(job, short_venues_if_new=state.settings.short_venues, match_unused=True)
            try:
                report = await state.tasks.in_process(f"Reading {path.name}", state.session.manuscripts.supply, job)
            except (OffprintError, OSError) as error:
                self.reports.pop(path, None)
                self.failures[path] = explain(error)
            else:
                self.failures.pop(path, None)
                self.reports[path] = report
                stamps, self._files[path] = report.stamps, list(report.stamps)
                if report.changed:
                    revised = f" dblp has changed {', '.join(report.revised[:5])}." if report.revised else ""
                    state.notices.tell(f"Brought {report.output.name} up to date with {path.name}.{revised}")
            finally:  # Also after a failure or Cancel, the next saving counts.
                state.tasks.watch((self, path), stamps, partial(self.supply, path))
        self.changed.emit()

    async def settled(self) -> None:
        """Returns when no manuscript is being read."""
        async with self._turn:
            pass
