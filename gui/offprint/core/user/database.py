"""The file that holds the user's work, and its dated backups, which stand in for it if it is lost."""

import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path

from offprint.core.errors import DamagedError
from offprint.core.system.files import draft_of, file_lock, retry_if_locked
from offprint.core.user import tables
from offprint.core.user.work import UserWork

Edit = Callable[[UserWork], UserWork]

_KEPT_BACKUPS = 30
_SECONDS_BETWEEN_BACKUPS = 60
_DRAFT_SECONDS = 3_600  # An older draft is no longer being written: its writer was killed.


class UserDatabase:
    """Any number of threads and processes may read and change it at once. Reading never writes."""

    def __init__(self, library: Path) -> None:
        self.path = library / "user.sqlite"
        self.backups = library / "backups"
        self.last_warning = ""  # It stays when the file has been mended.
        self._known = self._known_backup = tables.NOTHING
        self._next_backup = 0.0
        self._backup_is_behind = False

    def read(self) -> UserWork:
        """The work as it is now; if the file is missing or damaged, as the last backup has it."""
        work, warning = self._read_or_recover()
        self.last_warning = warning or self.last_warning
        return work

    def warning(self) -> str:
        """A sentence on what is used in place of the file; empty if nothing is wrong."""
        return self._read_or_recover()[1]

    def change(self, edit: Edit) -> tuple[UserWork, UserWork]:
        """Apply `edit` to the work as it is now, in one transaction. Returns the work before and after."""
        if not self.path.exists():
            self.mend()
        try:
            before, after = self._change(edit)
        except DamagedError:
            self.mend()
            before, after = self._change(edit)
        if time.monotonic() >= self._next_backup:
            self.back_up()
        return before, after

    def mend(self) -> None:
        """Make the file if it is missing or damaged, from the last backup if there is one."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with file_lock(self.path.with_suffix(".lock")):
            if not self._is_sound():
                self.start_anew(self.read())

    def start_anew(self, work: UserWork) -> None:
        """Put a new file with this work in place. Any that is there is kept among the backups."""
        if self.path.exists() and self.path.stat().st_size:
            self.backups.mkdir(exist_ok=True)
            shutil.copy(self.path, self.backups / f"replaced-{date.today()}-{uuid.uuid4().hex[:8]}.sqlite")
        self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)  # It would undo the wrong file.
        _write_whole(self.path, lambda draft: _create(draft, work))
        self._backup_is_behind = work != UserWork()

    def back_up(self) -> None:
        """Bring today's backup up to date with this object's changes. If the disk is full, a later call does."""
        if not self._backup_is_behind:
            return
        self._backup_is_behind = False
        try:
            self.backups.mkdir(exist_ok=True)
            _write_whole(self.backups / f"user-{date.today()}.sqlite", self._copy_to)
            for old in self._dated_backups()[_KEPT_BACKUPS:]:
                old.unlink(missing_ok=True)
            self._clear_drafts()
        except (OSError, DamagedError):
            self._backup_is_behind = True
        self._next_backup = time.monotonic() + _SECONDS_BETWEEN_BACKUPS

    def _clear_drafts(self) -> None:
        for folder in (self.path.parent, self.backups):
            for draft in folder.glob(".user*.sqlite.*.draft*"):
                with suppress(OSError):
                    if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                        draft.unlink()

    def _copy_to(self, draft: Path) -> None:
        with tables.connected(self.path, "rw") as original, tables.connected(draft, "rwc") as copy:
            original.backup(copy)
            copy.execute("BEGIN")
            tables.read(copy, draft, self._known)  # A file that was emptied meanwhile must not replace a backup.

    def _change(self, edit: Edit) -> tuple[UserWork, UserWork]:
        with tables.connected(self.path, "rw") as connection:
            connection.execute("BEGIN IMMEDIATE")
            before = tables.read(connection, self.path, self._known)
            after = tables.write(connection, before, edit(before.work))
            connection.execute("COMMIT")
        self._known = after
        self._backup_is_behind |= after.revisions != before.revisions
        return before.work, after.work

    def _is_sound(self) -> bool:
        if not self.path.exists():
            return False
        try:
            tables.read_file(self.path)
            with tables.connected(self.path, "rw") as connection:
                return bool(connection.execute("PRAGMA integrity_check").fetchone() == ("ok",))
        except DamagedError:
            return False

    def _dated_backups(self) -> list[Path]:
        """The newest first."""
        return sorted(self.backups.glob("user-????-??-??.sqlite"), reverse=True)

    def _read_or_recover(self) -> tuple[UserWork, str]:
        """The work, and a warning unless it is the file's own or the library has never had any."""
        is_there = self.path.exists()
        if is_there:
            with suppress(DamagedError):
                known = self._known = tables.read_file(self.path, self._known)
                return known.work, ""
        fault = f"{self.path} is {'damaged' if is_there else 'missing'}"
        for backup in self._dated_backups():
            with suppress(DamagedError):
                known = self._known_backup = tables.read_file(backup, self._known_backup)
                return known.work, f"{fault}, so your work was restored from {backup}."
        if is_there:
            return UserWork(), f"{fault} and has no backup, so it counts as empty. Restore a copy if you have one."
        return tables.NOTHING.work, ""


def _create(path: Path, work: UserWork) -> None:
    with tables.connected(path, "rwc") as connection:
        tables.create(connection, work)


def _write_whole(path: Path, write: Callable[[Path], None]) -> None:
    """Let `write` make a database under another name, which then takes the place of `path`."""
    draft = draft_of(path)
    try:
        write(draft)
        retry_if_locked(lambda: draft.replace(path.resolve()))
    finally:
        draft.unlink(missing_ok=True)
