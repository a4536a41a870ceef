"""The files in which the library keeps what was fetched from dblp."""

import asyncio
from pathlib import Path

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.online.services import Fetched
from offprint.core.online.wanted import Kind, Wanted
from offprint.core.records.text import fold
from offprint.core.system.files import replacing


def _stem(text: str) -> str:
    """A file name that is safe everywhere, recalls the text, and differs for texts that fold alike."""
    return f"{fold(text)[:50].decode().replace(' ', '-')}-{hash_of(text) >> 40:06x}"


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        stream.write(data)


async def keep_result(folder: Folder, wanted: Wanted, data: bytes, shortfall: str = "") -> Fetched:
    """Save a person's, venue's or search's records. A part gets a name of its own, so it never replaces a whole."""
    prefix = "person" if wanted.kind is Kind.PERSON else "search"
    stem = f"{prefix}-{_stem(wanted.as_search)}"
    online = folder / "online"
    path = online / (f"{stem}-partial.nt" if shortfall else f"{stem}.nt")
    await asyncio.to_thread(_write, path, data)
    if shortfall:
        return Fetched(path, shortfalls=[shortfall])
    return Fetched(path, await asyncio.to_thread(sorted, online.glob(f"{stem}*")))


async def keep_record(folder: Folder, key: str, data: bytes) -> Path:
    """Save a single record in place of its earlier copy. Returns the folder of all such, which is one source."""
    path = folder / "online" / "records" / f"{_stem(key)}.nt"
    await asyncio.to_thread(_write, path, data)
    await asyncio.to_thread(path.with_suffix(".xml").unlink, missing_ok=True)  # An older library may hold it so.
    return path.parent


async def keep_work(folder: Folder, doi: str, data: bytes) -> Path:
    """Save a work from doi.org in place of its earlier copy. Returns the folder of all such, which is one source."""
    works = folder / "online" / "dois"
    await asyncio.to_thread(_write, works / f"{_stem(doi.lower())}.json", data)
    return works
