"""`UserWork` in an SQLite file: a table for each field, whose rows hold a key and a value as JSON.

The table `revisions` has a token for each of the others, which changes with every write to it. So a reader reads
again only what has changed.
"""

import errno
import json
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, get_origin, get_type_hints

import msgspec

from offprint.core.errors import DamagedError, NewerFormatError
from offprint.core.user.work import UserWork

FORMAT = 3  # Of a library: its manifest, its stores, this file, and its backups.
_TYPES = get_type_hints(UserWork)
_LONGEST_WAIT = 120  # Seconds, for another writer.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Stored(NamedTuple):
    """The user's work, and the revision of each table that it was read from."""

    work: UserWork
    revisions: dict[str, str]


NOTHING = Stored(UserWork(), {})


@contextmanager
def connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """A connection in one of SQLite's modes, such as `rw`. Its errors come out as DamagedError or OSError."""
    try:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        with closing(sqlite3.connect(address, _LONGEST_WAIT, isolation_level=None, uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="surrogatepass")
            yield connection
    except sqlite3.Error as error:
        code = error.sqlite_errorcode & 0xFF
        if code in _DAMAGE:
            raise DamagedError(f"{path} is damaged ({error})") from error
        is_full = code == sqlite3.SQLITE_FULL or error.sqlite_errorcode == sqlite3.SQLITE_IOERR_WRITE
        raise OSError(errno.ENOSPC if is_full else errno.EIO, str(error), str(path)) from error


def create(connection: sqlite3.Connection, work: UserWork) -> None:
    """Fill a new, empty file."""
    connection.execute("BEGIN")
    connection.execute(f"PRAGMA user_version = {FORMAT}")
    for table in (*_TYPES, "revisions"):
        connection.execute(f"CREATE TABLE {table} (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
    connection.executemany("INSERT INTO revisions VALUES (?, ?)", [(table, uuid.uuid4().hex) for table in _TYPES])
    write(connection, NOTHING, work)
    connection.execute("COMMIT")


def read(connection: sqlite3.Connection, path: Path, known: Stored = NOTHING) -> Stored:
    """What the file at `path` holds. Call within a transaction. Tables that `known` has already are not read."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise NewerFormatError(path, version)
    revisions = dict(connection.execute("SELECT key, value FROM revisions"))
    changed = {}
    try:
        for table in _TYPES:
            if revisions[table] != known.revisions.get(table):
                changed[table] = _read_table(connection, table)
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedError(f"{path} is damaged ({error})") from error
    return Stored(replace(known.work, **changed), revisions) if changed else known


def read_file(path: Path, known: Stored = NOTHING) -> Stored:
    with connected(path, "rw") as connection:  # A reader may have to roll back what a killed writer left.
        connection.execute("BEGIN")
        return read(connection, path, known)


def write(connection: sqlite3.Connection, before: Stored, work: UserWork) -> Stored:
    """Write the rows in which `work` differs from `before`. Call within a transaction."""
    revisions = dict(before.revisions)
    for table in _TYPES:
        old, new = _as_rows(getattr(before.work, table)), _as_rows(getattr(work, table))
        if old is new or old == new:
            continue
        gone = [(_encoded(key),) for key in old.keys() - new.keys()]
        connection.executemany(f"DELETE FROM {table} WHERE key = CAST(? AS TEXT)", gone)
        for key, value in new.items():
            if key not in old or old[key] != value:
                connection.execute(
                    f"INSERT INTO {table} VALUES (CAST(? AS TEXT), ?) ON CONFLICT DO UPDATE SET value = excluded.value",
                    (_encoded(key), json.dumps(msgspec.to_builtins(value))),
                )
        revisions[table] = uuid.uuid4().hex
        connection.execute("UPDATE revisions SET value = ? WHERE key = ?", (revisions[table], table))
    return Stored(work, revisions)


def _read_table(connection: sqlite3.Connection, table: str) -> Any:
    rows = dict(connection.execute(f"SELECT key, value FROM {table} ORDER BY rowid"))
    values = json.loads(f"[{','.join(rows.values())}]")
    is_mapping = get_origin(_TYPES[table]) is dict
    return msgspec.convert(dict(zip(rows, values, strict=True)) if is_mapping else values, _TYPES[table])


def _as_rows(contents: dict[str, Any] | tuple[Any, ...]) -> dict[str, Any]:
    """A field's values by key. The items of a tuple go by their place."""
    if isinstance(contents, dict):
        return contents
    return {str(place): item for place, item in enumerate(contents)}


def _encoded(key: str) -> bytes:
    """sqlite3 refuses a text with half a surrogate pair, which a search that was typed on a terminal may have."""
    return key.encode(errors="surrogatepass")
