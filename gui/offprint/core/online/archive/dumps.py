"""Download a dump of all of dblp. What has arrived is kept, so a later try goes on from there."""

import asyncio
import hashlib
import re
import shutil
from pathlib import Path

import httpx

from offprint.core.errors import OffprintError
from offprint.core.online.archive.growing_file import GrowingFile
from offprint.core.online.connection import Connection, Patience, Refused, connect
from offprint.core.online.services import Release
from offprint.core.progress import Progress, Report, ignore
from offprint.core.system.files import file_lock

PATIENCE = Patience(stall=30, between_answers=0)
_GZIP = b"\x1f\x8b"
_CONTENT_RANGE = re.compile(r"bytes (?:(?P<start>[0-9]+)-[0-9]+|\*)/(?P<total>[0-9]+)")


def _version_of(response: httpx.Response) -> str:
    """What `If-Range` can name this state of the file by: a strong ETag, else its date."""
    tag: str = response.headers.get("ETag", "")
    is_strong = tag and not tag.startswith("W/")
    return tag if is_strong else response.headers.get("Last-Modified", "")


class _Transfer:
    """One file on its way into `part`, over as many requests as that takes."""

    def __init__(self, connection: Connection, release: Release, part: GrowingFile) -> None:
        self._connection = connection
        self._release = release
        self._part = part
        self._version = part.path.with_suffix(".version")  # Of the server's file: two states are never spliced.

    def headers(self) -> dict[str, str]:
        """The headers that ask for what has not yet arrived."""
        asked = {"Accept-Encoding": "identity"}
        if self._version.exists() and self._part.size:
            asked["Range"] = f"bytes={self._part.size}-"
            if version := self._version.read_text():
                asked["If-Range"] = version
        return asked

    def discard(self) -> None:
        self._part.discard()
        self._version.unlink(missing_ok=True)

    def keep_as(self, path: Path) -> None:
        self._part.move_to(path)
        self._version.unlink(missing_ok=True)

    async def read(self, response: httpx.Response) -> None:
        """Append what the reply holds. Raises a request error, to be asked again, unless the file is then whole."""
        self._connection.lift_deadline()
        received_before = self._part.size
        if response.status_code == httpx.codes.OK:
            size, total = 0, int(response.headers.get("Content-Length", self._release.size))
        else:
            span = _CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
            if not span or int(span["start"] or span["total"]) != received_before:
                self.discard()
                raise httpx.RemoteProtocolError("the download could not be resumed")
            if not span["start"]:  # The server has nothing past what we hold.
                return
            size, total = received_before, int(span["total"])
        version = _version_of(response)
        expected = total or self._release.dump.download_bytes
        async for piece in response.aiter_raw():
            if not size and not _GZIP.startswith(piece[:2]):
                raise OffprintError(
                    "dblp answered with a web page, probably a bot check. "
                    f"Download {self._release.url} in your browser, and add that file to the library."
                )
            await asyncio.to_thread(self._write, piece, size, version)
            size += len(piece)
            if size > received_before:
                self._connection.failures = 0
            self._connection.report(Progress("Downloading", min(size / expected, 1), size, total_bytes=expected))
        if size < max(total, 1):
            raise httpx.RemoteProtocolError("the download broke off")

    def _write(self, piece: bytes, offset: int, version: str) -> None:
        self._part.write(piece, offset)
        if not offset:
            self._version.write_text(version)


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


async def _published_checksum(connection: Connection, url: str) -> str:
    """The MD5 that stands beside the file; empty if the server has none or withholds it."""
    try:
        body = await connection.request(url + ".md5", connection.body_of)
    except Refused:
        return ""
    found = re.search(rb"(?:\A|=)\s*([0-9a-fA-F]{32})\b", body[:1000])
    return found[1].decode().lower() if found else ""


def _make_room(release: Release, part: Path) -> None:
    """Delete what is left of unfinished downloads of other months, and refuse a download that cannot fit."""
    dump = release.dump
    for other in part.parent.glob(f"dblp*.{dump.ending}.part"):
        if other != part:
            other.unlink()
            other.with_suffix(".version").unlink(missing_ok=True)
    share = release.size / dump.download_bytes if release.size else 1
    needed = dump.disk_bytes * share - dump.received_in(part.parent)
    free = shutil.disk_usage(part.parent).free
    if needed > free:
        raise OffprintError(f"This needs about {needed / 1e9:.1f} GB of disk; {free / 1e9:.1f} GB are free.")


def part_of(release: Release, downloads: Path) -> GrowingFile:
    """The file that a release arrives in."""
    return GrowingFile(downloads / f"{release.file_name}.part")


async def download(release: Release, part: GrowingFile, report: Report = ignore) -> bool:
    """Fill `part`, and give it the release's name. Returns whether a published checksum confirmed it.

    An earlier copy stays until this one is whole.
    """
    path = part.path.with_name(release.file_name)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = file_lock(path.with_name("download.lock"), seconds=0)
    try:
        lock.acquire()
    except TimeoutError as error:
        raise OffprintError("Another window or command is downloading dblp.") from error
    try:
        await asyncio.to_thread(_make_room, release, part.path)
        async with connect(report, PATIENCE) as connection:
            if path.exists():  # It was downloaded, but adding it was cancelled.
                checksum = await _published_checksum(connection, release.url)
                if checksum and checksum == await asyncio.to_thread(_md5, path):
                    part.continue_at(path)
                    return True
            transfer = _Transfer(connection, release, part)
            await connection.request(release.url, transfer.read, transfer.headers)
            report(Progress("Checking the download"))
            checksum = await _published_checksum(connection, release.url)
        if checksum and checksum != await asyncio.to_thread(_md5, part.path):
            transfer.discard()
            raise OffprintError("The download does not match dblp's checksum, so it was discarded. Try again.")
        await asyncio.to_thread(transfer.keep_as, path)
        return bool(checksum)
    finally:
        lock.release()
