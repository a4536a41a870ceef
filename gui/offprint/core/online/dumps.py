"""Download a dump of all of dblp. What has arrived is kept, so a later try goes on from there."""

import asyncio
import hashlib
import re
import shutil
from pathlib import Path

import httpx
from filelock import FileLock, Timeout

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.online.connection import Connection, NotFound, Patience, body_of, connect, dblp_url
from offprint.core.online.offers import Dump
from offprint.core.progress import Progress, Report, ignore

_GZIP = b"\x1f\x8b"
_PATIENCE = Patience(stall=30)


class _Transfer:
    def __init__(self, connection: Connection, url: str, part: Path) -> None:
        self._connection = connection
        self._url = url
        self._part = part
        self._version = part.with_suffix(".version")  # Of the server's file, so that two months are never spliced.

    def headers(self) -> dict[str, str]:
        asked = {"Accept-Encoding": "identity"}
        if self._part.exists() and self._version.exists() and (size := self._part.stat().st_size):
            asked["Range"] = f"bytes={size}-"
            if version := self._version.read_text():
                asked["If-Range"] = version
        return asked

    def discard(self) -> None:
        self._part.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)

    async def read(self, response: httpx.Response) -> None:
        have = self._part.stat().st_size if self._part.exists() else 0
        span = re.fullmatch(r"bytes (?:([0-9]+)-[0-9]+|\*)/([0-9]+)", response.headers.get("Content-Range", ""))
        if response.status_code != httpx.codes.OK:
            if not span or int(span[1] or span[2]) != have:
                self.discard()
                raise httpx.RemoteProtocolError("the download could not be resumed")
            if not span[1]:
                return
        start = 0 if response.status_code == httpx.codes.OK else have
        total = int(span[2]) if span else int(response.headers.get("Content-Length", 0))
        tag = response.headers.get("ETag", "W/")
        version = response.headers.get("Last-Modified", "") if tag.startswith("W/") else tag
        size = start
        async for piece in response.aiter_raw():
            if not size and not _GZIP.startswith(piece[:2]):
                raise OffprintError(
                    "dblp answered with a web page, probably a bot check. "
                    f"Download {self._url} in your browser, and drop the file on this window."
                )
            await asyncio.to_thread(self._write, piece, size, version)
            size += len(piece)
            if size > have:
                self._connection.failures = 0
            fraction = size / total if total else None
            self._connection.report(Progress("Downloading", fraction, size // limits.MEGABYTE, "MB"))
        if size < max(total, 1):
            raise httpx.RemoteProtocolError("the download broke off")

    def _write(self, piece: bytes, offset: int, version: str) -> None:
        with self._part.open("ab" if offset else "wb") as file:
            file.write(piece)
        if not offset:
            self._version.write_text(version)


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


async def _published_checksum(connection: Connection, url: str) -> str:
    try:
        found = re.match(rb"\s*([0-9a-fA-F]{32})\b", await connection.get(url + ".md5", body_of))
    except NotFound:
        return ""
    return found[1].decode().lower() if found else ""


async def download(
    dump: Dump, folder: Path, report: Report = ignore, patience: Patience = _PATIENCE
) -> tuple[Path, bool]:
    """The file, and whether a published checksum confirmed it. An earlier copy stays until this one is whole."""
    url, part = dblp_url() + dump.address, dump.part_in(folder)
    part.parent.mkdir(parents=True, exist_ok=True)
    needed, free = dump.disk_bytes - dump.received_in(folder), shutil.disk_usage(part.parent).free
    if needed > free:
        raise OffprintError(f"This needs about {needed / 1e9:.1f} GB of disk; {free / 1e9:.1f} GB are free.")
    try:
        with FileLock(part.with_suffix(".lock"), timeout=0):
            async with connect(report, patience) as connection:
                transfer = _Transfer(connection, url, part)
                await connection.get(url, transfer.read, transfer.headers)
                report(Progress("Checking the download"))
                checksum = await _published_checksum(connection, url)
            if checksum and checksum != await asyncio.to_thread(_md5, part):
                transfer.discard()
                raise OffprintError("The download does not match dblp's checksum, so it was discarded. Try again.")
            path = await asyncio.to_thread(part.replace, part.with_suffix(""))
            transfer.discard()
            return path, bool(checksum)
    except Timeout as error:
        raise OffprintError("Another window is downloading this file.") from error
