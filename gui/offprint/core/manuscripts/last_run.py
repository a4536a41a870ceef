"""Keep the report of a manuscript's last run in the user's cache, so that a run with nothing changed does no work."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from xxhash import xxh3_128_hexdigest

from offprint.core.catalog.folder import Folder
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.report import ManuscriptReport
from offprint.core.progress import Report, ignore
from offprint.core.system.files import replacing
from offprint.core.system.user_folders import cache_folder
from offprint.core.system.watching import stamp_of
from offprint.version import __version__


class _Kept(msgspec.Struct):
    circumstances: str
    contents: list[str]  # The digest of each file that the report rests on.
    report: ManuscriptReport
    matches: dict[str, str]


def _digest(path: Path) -> str:
    """Of a file's contents, since two quick saves may leave the same date and size. Empty if it is no file."""
    return xxh3_128_hexdigest(path.read_bytes()) if os.path.isfile(path) else ""


class LastRun:
    """The kept report of one job. Make it before the library is opened, so that it never vouches for an older one."""

    def __init__(self, folder: Folder, job: BibJob) -> None:
        name = xxh3_128_hexdigest(os.fsencode(job.main.absolute()))
        self._path = cache_folder() / "manuscripts" / name
        library = [_digest(path) for path in (folder.manifest_path, folder.user.path)]
        surroundings = [Path.cwd(), os.environ.get("TEXINPUTS"), os.environ.get("BIBINPUTS")]
        program = [__version__, stamp_of(Path(__file__))]
        self._circumstances = ascii([job, folder.path, library, surroundings, program])
        self._kept = self._read()
        # The records of the user's entries. They take long to find, and outlast an edit of the manuscript.
        self.matches = self._kept.matches if self._kept else {}

    def _read(self) -> _Kept | None:
        """What was kept, if the job and the library are as they were."""
        try:
            kept = msgspec.msgpack.decode(self._path.read_bytes(), type=_Kept, dec_hook=lambda _, text: Path(text))
        except (OSError, msgspec.DecodeError):
            return None
        return kept if kept.circumstances == self._circumstances else None

    def report(self) -> ManuscriptReport | None:
        """The report, if the job, the library and every file are as they were."""
        if not (kept := self._kept):
            return None
        try:
            stamps = {path: stamp_of(path) for path in kept.report.stamps}
            is_current = kept.contents == list(map(_digest, stamps))
        except OSError:
            return None
        return replace(kept.report, stamps=stamps) if is_current else None

    def keep(self, report: ManuscriptReport) -> None:
        """`report` is what another run would give now. If it cannot be kept, that run only takes longer."""
        with suppress(OSError, UnicodeError):
            kept = _Kept(self._circumstances, list(map(_digest, report.stamps)), report, self.matches)
            if not report.is_stale():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(self._path) as stream:
                    stream.write(msgspec.msgpack.encode(kept, enc_hook=str))


def supply_from(folder: Folder, job: BibJob, report: Report = ignore) -> ManuscriptReport:
    """`supply` for a command or another process. The library is opened only if something has changed."""
    last_run = LastRun(folder, job)
    if unchanged := last_run.report():
        return unchanged
    from offprint.core.library import opening  # These take longer to import than all the above takes to run.
    from offprint.core.manuscripts.supply import supply

    result = supply(opening.open_library(folder), job, report, last_run.matches)
    last_run.keep(result if job.dry_run else replace(result, changed=False, revised=()))
    return result
