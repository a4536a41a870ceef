"""All that the user made, as one JSON file. Restoring it adds to the library, and takes nothing away."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.citations import keys
from offprint.core.citations.keys import GivenKeys
from offprint.core.errors import OffprintError
from offprint.core.library import changes
from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT
from offprint.core.library.user import corrections, lists, moves, notes, same_people, snowball
from offprint.core.library.user.corrections import Corrections
from offprint.core.library.user.lists import COLOURS, NUMBERS, RecordList, UserLists
from offprint.core.library.user.notes import Notes
from offprint.core.library.user.same_people import Pair, SamePeople
from offprint.core.library.user.snowball import Snowball
from offprint.core.records.merge import Correction
from offprint.core.records.text import clean
from offprint.core.system.files import read_at_most, write_text
from offprint.core.system.progress import Report, counted, ignore

_KIND: Literal["Offprint backup"] = "Offprint backup"


class Backup(Struct, frozen=True):
    """The file's contents. Records go by the keys that their rows had when it was written."""

    kind: Literal["Offprint backup"]
    format: int = FORMAT
    lists: dict[str, RecordList] = {}
    searches: dict[str, str] = {}  # Followed people and venues are among them.
    notes: dict[str, str] = {}
    corrections: dict[str, Correction] = {}
    keys: dict[str, dict[str, str]] = {}  # The made-up citation keys, by style and record.
    same_people: tuple[Pair, ...] = ()
    fetched: Snowball = msgspec.field(default_factory=Snowball)  # References, citing papers and abstracts.

    @property
    def summary(self) -> str:
        counts = (
            (len(self.lists), "list", "lists"),
            (len(self.searches), "saved search", "saved searches"),
            (len(self.notes), "note", "notes"),
            (len(self.corrections), "correction", "corrections"),
            (sum(map(len, self.keys.values())), "citation key", "citation keys"),
            (len(self.same_people), "merged person", "merged people"),
            (len(self.fetched.links), "paper's citations", "papers' citations"),
        )
        *others, last = [counted(*count) for count in counts if count[0]] or ["nothing"]
        return f"{', '.join(others)} and {last}" if others else last


@dataclass
class Restored:
    """What a backup held, and a sentence on each thing in it that could not be taken over as it was."""

    summary: str
    remarks: list[str] = field(default_factory=list)


def save(folder: Folder, path: Path) -> str:
    """Write a backup, and return what it holds in words. It replaces no file but an earlier backup."""
    if path.exists() and path.stat().st_size:
        try:
            _read(path)
        except OffprintError as error:
            raise OffprintError(
                f"{path} is there already, and is not a backup to replace. Choose another name."
            ) from error
    with folder.locked():
        moved, user_lists = moves.load(folder), lists.load(folder)
        given = read_versioned(folder / keys.FILE, GivenKeys).styles
        backup = Backup(
            _KIND,
            lists=user_lists.lists,
            searches=user_lists.searches,
            notes=notes.load(folder),
            corrections=corrections.load(folder).following(moved).records,
            keys={style: moved.carried(by_record) for style, by_record in given.items()},
            same_people=same_people.load(folder).pairs,
            fetched=snowball.load(folder),
        )
    write_text(path, json.dumps(msgspec.to_builtins(backup), indent=1) + "\n")
    return backup.summary


def _read(path: Path) -> tuple[Backup, str]:
    """The backup in a file, and a remark if the file is not UTF-8."""
    from offprint.core.readers.decoding import decode  # Slow to import, and the window starts without it.

    decoded = decode(read_at_most(path, limits.WHOLE_FILE_BYTES, "a backup"))
    try:
        found = json.loads(decoded.text)
        if found["kind"] == _KIND and found["format"] > FORMAT:
            raise OffprintError(f"{path} is from a newer Offprint. Upgrade Offprint to restore it.")
        backup = msgspec.convert(found, Backup)
        msgspec.json.encode(backup.corrections)  # Refuses half a surrogate pair, which no record could hold.
        return backup, decoded.remark
    except (json.JSONDecodeError, msgspec.ValidationError) as error:
        raise OffprintError(
            f"{path} is not an Offprint backup, or is damaged ({error}). Nothing was changed."
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise OffprintError(f"{path} is not an Offprint backup, or is damaged. Nothing was changed.") from error


def restore(folder: Folder, path: Path, report: Report = ignore) -> Restored:
    """Add a backup to what the library has. Restoring it a second time changes nothing."""
    backup, encoding_remark = _read(path)
    restored = Restored(backup.summary)

    def changed_files() -> dict[str, Struct]:
        restored.remarks.clear()
        moved = moves.load(folder)
        stored_lists, stored_notes, corrected = lists.stored(folder), notes.stored(folder), corrections.load(folder)
        given = read_versioned(folder / keys.FILE, GivenKeys)
        people, fetched = same_people.load(folder), read_versioned(folder / snowball.FILE, Snowball)
        all_people = SamePeople(pairs=tuple(dict.fromkeys((*people.pairs, *backup.same_people))))
        try:
            files: dict[str, tuple[Struct, Struct]] = {
                lists.FILE: (stored_lists, _with_lists(stored_lists, backup, restored.remarks)),
                notes.FILE: (stored_notes, _with_notes(stored_notes, backup, moved, restored.remarks)),
                keys.FILE: (given, _with_keys(given, backup, moved, restored.remarks)),
                corrections.FILE: (corrected, _with_corrections(corrected, backup, moved, restored.remarks)),
                same_people.FILE: (people, all_people),
                snowball.FILE: (fetched, fetched.joined(backup.fetched)),
            }
        except OffprintError as error:
            raise OffprintError(f"{path}: {error} Nothing was changed.") from error
        return {name: after for name, (before, after) in files.items() if after != before}

    changes.write_user_files(folder, changed_files, report)
    if encoding_remark:
        restored.remarks.append(f"{path}: {encoding_remark}.")
    return restored


def _with_lists(user_lists: UserLists, backup: Backup, remarks: list[str]) -> UserLists:
    for saved_name, saved in backup.lists.items():
        name = user_lists.name_for(saved_name)
        user_lists = user_lists.added(name, saved.keys)
        present = user_lists.lists[name]
        if saved.colour in COLOURS and not present.colour:
            user_lists = user_lists.coloured(name, saved.colour)
        if saved.number in NUMBERS and not present.number:
            if holder := user_lists.by_number.get(saved.number):
                remarks.append(f"“{name}” had the key {saved.number}, which stays with “{holder}”.")
            else:
                user_lists = user_lists.numbered(name, saved.number)
        if saved.file and not present.file:  # A backup must not choose files for Offprint to write in.
            remarks.append(f"“{name}” was tied to {saved.file}. Tie it again if you want that file kept up to date.")
    for saved_name, text in backup.searches.items():
        name = user_lists.name_for_search(clean(saved_name), text)
        if name != clean(saved_name) and name not in user_lists.searches:
            remarks.append(f"There is another search named “{saved_name}”, so the restored one is “{name}”.")
        user_lists = user_lists.with_search(name, text)
    return user_lists


def _with_notes(stored: Notes, backup: Backup, moved: moves.Moves, remarks: list[str]) -> Notes:
    present, changed = stored.following(moved), {}
    for key, saved in Notes(texts=backup.notes).following(moved).items():
        text = notes.merged("", present.get(key, ""), notes.checked(saved))
        if text != present.get(key, ""):
            changed[key] = text
    if joined := changed.keys() & present.keys():
        remarks.append(f"{counted(len(joined), 'note')} differed, and got the backup's lines added: {_some(joined)}.")
    return stored.with_texts(changed, moved)


def _with_corrections(stored: Corrections, backup: Backup, moved: moves.Moves, remarks: list[str]) -> Corrections:
    present, records, overruled = stored.following(moved).records, dict(stored.records), set()
    for key, saved in Corrections(records=backup.corrections).following(moved).records.items():
        saved = replace(saved, fields={name: corrections.checked(name, text) for name, text in saved.fields.items()})
        kept = present.get(key, Correction())
        joined = kept.over(saved)
        if joined != saved.over(kept):
            overruled.add(key)
        if joined != kept:
            records[key] = joined
    if overruled:
        remarks.append(f"The library corrects {_some(overruled)} in another way than the backup, and keeps its own.")
    return Corrections(records=records)


def _with_keys(given: GivenKeys, backup: Backup, moved: moves.Moves, remarks: list[str]) -> GivenKeys:
    """A key that was handed out here never comes to mean another paper."""
    styles, overruled = dict(given.styles), set()
    for style, saved in backup.keys.items():
        present = moved.carried(styles.get(style, {}))
        holders = {key.lower(): moved.current(record_key) for record_key, key in present.items()}
        added = {}
        for record_key, key in saved.items():
            row_key = moved.current(record_key)
            if present.get(row_key, key) != key or holders.get(key.lower(), row_key) != row_key:
                overruled.add(key)
            else:
                added[record_key] = key
        styles[style] = added | styles.get(style, {})
    if overruled:
        remarks.append(f"These citation keys clash with keys given here, and were left out: {_some(overruled)}.")
    return GivenKeys(styles=styles)


def _some(names: set[str]) -> str:
    """The first few, and how many more there are."""
    shown = sorted(names)[:3]
    return ", ".join(shown) + (f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else "")
