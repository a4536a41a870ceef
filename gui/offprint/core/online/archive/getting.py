"""Import a release of dblp while it downloads. Nothing is published until the download has been checked."""

import asyncio
import dataclasses
import io
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.errors import Interrupted
from offprint.core.formats.text.contents import Contents, unpacking
from offprint.core.library.changing import changes
from offprint.core.library.changing.outcome import Outcome
from offprint.core.online.archive import dumps
from offprint.core.online.services import Release
from offprint.core.progress import Progress, Report, ignore

_PATIENCE = 0.1  # Seconds that either thread waits before it looks whether the other has stopped.


def get(folder: Folder, release: Release, report: Report = ignore) -> tuple[Outcome, bool]:
    """Download a release, and add it in place of the earlier ones. Also returns whether its checksum was verified.

    A run that was cut off goes on from what had arrived, and reads that again from the disk.
    """
    with closing(_Download(release, folder.downloads, report)) as download:
        while True:
            try:
                outcome = changes.add_download(folder, download, download.report)
            except Interrupted as interruption:
                if interruption.__cause__:
                    raise interruption.__cause__ from None
            else:
                return outcome, download.verified()


class _Stream(io.RawIOBase):
    """Reads through a function that is given an offset and a size."""

    def __init__(self, read_at: Callable[[int, int], bytes]) -> None:
        self._read_at = read_at
        self._offset = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._offset

    def readinto(self, buffer: Any, /) -> int:
        data = self._read_at(self._offset, len(buffer))
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)


class _Download:
    """A download in a thread of its own. The thread that reads it also reports on it, so that a report can cancel."""

    def __init__(self, release: Release, downloads: Path, report: Report) -> None:
        self.path = downloads / release.file_name
        self._release = release
        self._report = report
        self._part = dumps.part_of(release, downloads)
        self._fresh_starts = 0  # Those that came before the present reading.
        self._to_be_told: deque[Progress] = deque()  # Notices, and the end. Any other step may be passed over.
        self._latest = Progress("Downloading")
        self._is_abandoned = False
        self._thread = ThreadPoolExecutor(1)
        self._outcome = self._thread.submit(lambda: asyncio.run(self._download()))

    def close(self) -> None:
        """Stop the download. What has arrived is kept."""
        self._is_abandoned = True
        self._thread.shutdown()

    async def _download(self) -> bool:
        task = asyncio.create_task(dumps.download(self._release, self._part, self._note))
        while not task.done() and not self._is_abandoned:
            await asyncio.wait([task], timeout=_PATIENCE)
        return task.done() and task.result()

    def _note(self, progress: Progress) -> None:
        self._latest = progress
        if progress.notice or progress.fraction == 1:
            self._to_be_told.append(progress)

    def report(self, importing: Progress | None = None) -> None:
        """Tell how far the download is, and after its end, how far the import is."""
        while self._to_be_told:
            self._report(self._to_be_told.popleft())
        if not self._outcome.done():
            self._report(dataclasses.replace(self._latest, notice=False))
        elif importing:
            self._report(importing)

    def contents(self) -> AbstractContextManager[Contents]:
        """The file from its start. Reading waits for what has not arrived, and ends only after the checksum."""
        self._fresh_starts = self._part.fresh_starts
        stream = io.BufferedReader(_Stream(self._read_at), limits.MEGABYTE)
        return unpacking(stream, self._release.size or self._release.dump.download_bytes)

    def _read_at(self, offset: int, size: int) -> bytes:
        while True:
            has_ended = self._outcome.done()
            data = self._part.read(offset, size, 0 if has_ended else _PATIENCE)
            self._check()
            if data or has_ended:
                return data

    def verified(self) -> bool:
        """Wait for the end of the download. Returns whether a published checksum confirmed it."""
        while not wait([self._outcome], _PATIENCE).done:
            self._check()
        self._check()
        return self._outcome.result()

    def _check(self) -> None:
        """Report, and raise Interrupted if that cancels, the download has failed, or what was read is void."""
        try:
            self.report()
            if self._outcome.done():
                self._outcome.result()
        except Exception as error:
            raise Interrupted from error
        if self._part.fresh_starts != self._fresh_starts:
            raise Interrupted
