"""Keep a list's entries up to date in Offprint's part of a .bib file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from offprint.core.citations.keys import with_letters
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError, explain
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.bib_keys import BibKeys, are_two_papers
from offprint.core.library.library import Library
from offprint.core.manuscripts.shared_files.managed_part import PARENT, ManagedEntry, ManagedPart, entries_for
from offprint.core.manuscripts.shared_files.refreshing import Refresher, is_another_paper, version_to_cite
from offprint.core.records.entry_styles import DBLP_STYLE
from offprint.core.user.lists import UserLists


def update(library: Library, keys: Sequence[str], path: Path, key_style: str = "dblp", style: str = DBLP_STYLE) -> None:
    """Write the records with these keys between the marks of a .bib file. `key_style` holds only for new entries,
    and the house `style` only for a new file.

    An entry stays while its record is missing from the library, and is left out if the user has one of that key.
    """
    part = ManagedPart(path)
    if part.is_edited:
        raise part.edited_error()
    if part.manuscripts:
        raise OffprintError(f"{path} holds what {part.manuscripts[0]} cites. Tie the list to another file.")
    if not part.has_marks:
        part.style = style
    written: dict[str, list[ManagedEntry]] = {}  # By the key of the row, which two entries may have come to share.
    for entry in part.entries:
        if entry.key and entry.role != PARENT:
            written.setdefault(library.moves.current(entry.record_key), []).append(entry)
    taken = {entry.key.lower() for entries in written.values() for entry in entries}
    keys = list(dict.fromkeys(map(library.moves.current, keys)))
    users_keys = {key.lower(): key for key in BibKeys(part.users_text).lines}

    def is_taken(key: str) -> bool:
        return key.lower() in taken or are_two_papers(key, users_keys.get(key.lower(), key))

    wanted: list[tuple[str, ManagedEntry | None]] = []  # The key of a row, and an entry that it has.
    records = []
    for key in keys:
        if row := library.get(key):
            its_entries: Sequence[ManagedEntry | None] = written.pop(key, [])
            for old in its_entries or [None]:
                if old and is_another_paper(part.stated(old.key), row):
                    written.setdefault(key, []).append(old)
                    continue
                wanted.append((key, old))
                records.append(version_to_cite(row, old) if old else row)
    refresher, write = Refresher(part, library), partial(entries_for, flavour=bibtex_writer.STANDARD)
    citing = Citing(library, records, "bibtex", key_style, options=part.options, venue_names=part.venue_names)
    for (key, old), citation in zip(wanted, citing.citations(), strict=True):
        citation_key = old.key if old else with_letters(citation.key, key, is_taken)
        taken.add(citation_key.lower())
        first, *parents = refresher.entries(citation._replace(key=citation_key), old, write)
        written.setdefault(key, []).extend([replace(first, record_key=key), *parents])
    entries = [entry for key in keys for entry in written.get(key, ()) if entry.key.lower() not in users_keys]
    part.save(part.text_with(entries, users_keys))


def update_all(library: Library, user_lists: UserLists, key_style: str, style: str = DBLP_STYLE) -> None:
    """Update the file of each list that is tied to one. A file that cannot be written does not hold up the others."""
    failures = []
    for record_list in user_lists.lists.values():
        if not record_list.file:
            continue
        try:
            update(library, record_list.keys, Path(record_list.file), key_style, style)
        except (OffprintError, OSError) as error:
            failures.append(explain(error))
    if failures:
        raise OffprintError("\n".join(failures))


def cite_keys(path: Path, record_keys: Sequence[str]) -> dict[str, str]:
    """The citation keys of these records in a tied file; empty unless it has them all."""
    written = {entry.record_key: entry.key for entry in ManagedPart(path).entries if entry.key and entry.role != PARENT}
    return {key: written[key] for key in record_keys} if written.keys() >= set(record_keys) else {}
