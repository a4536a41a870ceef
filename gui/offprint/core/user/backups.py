"""The user's work as one JSON file, which any library can restore."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.text.decoding import decode
from offprint.core.progress import counted
from offprint.core.records.merge import Correction
from offprint.core.records.model import Publication
from offprint.core.system.files import read_at_most, write_text
from offprint.core.user import tables
from offprint.core.user.fetched import Abstract, Links
from offprint.core.user.lists import RecordList
from offprint.core.user.same_people import Pair
from offprint.core.user.surveys import Survey
from offprint.core.user.work import UserWork

_KIND: Literal["Offprint backup"] = "Offprint backup"


class _Fetched(Struct, frozen=True):
    links: dict[str, Links] = {}
    abstracts: dict[str, Abstract] = {}


class _Backup(Struct, frozen=True):
    """The file's contents. Records go by the keys that their rows had when it was written."""

    kind: Literal["Offprint backup"]
    format: int = tables.FORMAT
    lists: dict[str, RecordList] = {}
    searches: dict[str, str] = {}
    notes: dict[str, str] = {}
    corrections: dict[str, Correction] = {}
    keys: dict[str, dict[str, str]] = {}
    same_people: tuple[Pair, ...] = ()
    fetched: _Fetched = msgspec.field(default_factory=_Fetched)
    dropped: dict[str, Publication] = {}
    areas: dict[str, tuple[str, ...]] = {}
    surveys: dict[str, Survey] = {}

    @classmethod
    def of(cls, work: UserWork) -> "_Backup":
        return cls(
            _KIND,
            lists=work.current_lists.lists,
            searches=work.searches,
            notes=work.current_notes,
            corrections=work.current_corrections,
            keys={style: work.current_cite_keys(style) for style in work.cite_keys},
            same_people=work.same_people,
            fetched=_Fetched(work.current_links, work.current_abstracts),
            dropped=work.dropped,
            areas=work.areas,
            surveys=work.current_surveys,
        )

    def as_work(self) -> UserWork:
        work = UserWork(self.lists, self.searches, self.notes, self.corrections, self.keys, self.same_people)
        work = replace(work, areas=self.areas, surveys=self.surveys)
        return replace(work, links=self.fetched.links, abstracts=self.fetched.abstracts, departed=self.dropped)


def summary(work: UserWork) -> str:
    """What there is, such as `2 lists and 1 note`."""
    counts = (
        (len(work.lists), "list", "lists"),
        (len(work.surveys), "survey", "surveys"),
        (len(work.searches), "saved search", "saved searches"),
        (len(work.areas), "area", "areas"),
        (len(work.notes), "note", "notes"),
        (len(work.corrections), "correction", "corrections"),
        (sum(map(len, work.cite_keys.values())), "citation key", "citation keys"),
        (len(work.same_people), "merged person", "merged people"),
        (len(work.links), "paper's citations", "papers' citations"),
    )
    *others, last = [counted(*count) for count in counts if count[0]] or ["nothing"]
    return f"{', '.join(others)} and {last}" if others else last


def write(work: UserWork, path: Path) -> str:
    """Write a backup, and return what it holds in words. It replaces no file but an earlier backup."""
    if path.exists() and path.stat().st_size:
        try:
            _read_json(path)
        except OffprintError as error:
            raise OffprintError(
                f"{path} is there already, and is not a backup to replace. Choose another name."
            ) from error
    backup = _Backup.of(work)
    write_text(path, json.dumps(msgspec.to_builtins(backup), indent=1) + "\n")
    return summary(backup.as_work())


def read(path: Path, update_search: Callable[[str], str]) -> tuple[UserWork, str]:
    """The work in a backup or in a copy of a library's database, and a remark if the file is not UTF-8.

    `update_search` rewrites the saved searches of an earlier format.
    """
    if path.suffix.lower() == ".sqlite":
        return _Backup.of(tables.read_file(path).work).as_work(), ""
    backup, remark = _read_json(path)
    work = backup.as_work()
    return work.with_searches_rewritten(update_search) if backup.format < tables.FORMAT else work, remark


def _read_json(path: Path) -> tuple[_Backup, str]:
    decoded = decode(read_at_most(path, limits.WHOLE_FILE_BYTES, "a backup"))
    try:
        found = json.loads(decoded.text)
        if found["kind"] == _KIND and found["format"] > tables.FORMAT:
            raise OffprintError(f"{path} is from a newer Offprint. Upgrade Offprint to restore it.")
        backup = msgspec.convert(found, _Backup)
        msgspec.json.encode((backup.corrections, backup.surveys, backup.dropped))  # Refuses half a surrogate pair.
        return backup, decoded.remark
    except (json.JSONDecodeError, msgspec.ValidationError) as error:
        raise OffprintError(
            f"{path} is not an Offprint backup, or is damaged ({error}). Nothing was changed."
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise OffprintError(f"{path} is not an Offprint backup, or is damaged. Nothing was changed.") from error
