"""Carry the user's work over a change of sources: link entries, follow changed keys, and keep what was dropped."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from offprint.core.catalog import migration
from offprint.core.catalog.overlays import Stack
from offprint.core.catalog.source_stores import SourceStores
from offprint.core.catalog.storage.tables import is_among, sorted_hashes
from offprint.core.errors import DamagedError
from offprint.core.library.changing.linking import entries_near, links_of, worth_asking
from offprint.core.library.changing.successors import candidates_in, successors
from offprint.core.progress import Report
from offprint.core.records.model import LOCAL, Origin, Publication
from offprint.core.user.moves import Moves
from offprint.core.user.work import UserWork

_MOST_FOLLOWED = 20_000  # If more records go at once, only those that the user has marked are followed.


@dataclass(frozen=True)
class SourceChange:
    """The sources before and after a change, and the records of the small ones that it touches."""

    before: SourceStores
    after: SourceStores
    old_records: Sequence[Publication]  # As they are indexed. There are none if the overlays are built anew.
    new_records: Sequence[Publication]
    is_indexed: bool  # Whether the index, and so the links, are those of `before`.
    is_replacement: bool  # Whether a source takes the place of another.


def carried_over(work: UserWork, change: SourceChange, stack: Stack, report: Report) -> UserWork:
    """The work, with where its keys lead and which of its records have departed once the change is made."""
    marked = work.marked_keys
    gone = _gone(work, change, marked)
    present = change.after.holding({*marked, *work.moved, *work.moved.values()})
    candidates = {record.key: record for record in change.new_records}
    if stack.index:
        indexed = sorted_hashes(candidates_in(stack.index, gone) - candidates.keys())
        candidates |= {record.key: record for record in change.after.records(indexed)}
    earlier = change.before.holding({*candidates, *(record.key for record in gone)}) if gone else set()
    followed = successors(gone, candidates.values(), earlier)
    followed |= migration.successors_of_path_keys(marked - present - followed.keys() - work.moved.keys(), change.after)
    moves = Moves(work.moves.after(present, followed) | _links(work, present, change, stack, report))

    awaited = {key for start in marked for key in moves.trail(start)}
    departed = {}
    for record in gone:
        if record.key not in followed and (record.key in awaited or moves.current(record.key) in awaited):
            was_dropped = change.is_replacement and record.key in earlier and record.origin > Origin.BIBTEX
            is_dropped = (record.dropped or was_dropped) and not record.is_local and record.key not in moves.moved
            departed[record.key] = msgspec.structs.replace(record, entry=None, dropped=is_dropped)
    return replace(work, moved=moves.moved, departed=departed)


def _gone(work: UserWork, change: SourceChange, marked: set[str]) -> list[Publication]:
    """The records that the change takes away, and those that had departed before and are not back."""
    hashes = change.before.lacking_in(change.after)
    if len(hashes) > _MOST_FOLLOWED:
        hashes = hashes[is_among(hashes, sorted_hashes(key for start in marked for key in work.moves.trail(start)))]
    back = change.after.holding(work.departed)
    gone = {key: record for key, record in work.departed.items() if key not in back}
    with suppress(DamagedError):  # A large store may be replaced because it is damaged.
        gone |= {record.key: record for record in change.before.records(hashes)}
    return list(gone.values())


def _links(work: UserWork, present: set[str], change: SourceChange, stack: Stack, report: Report) -> dict[str, str]:
    """The key of dblp's record for each entry that is one."""
    old = {record.key: record for record in change.old_records}
    new = {record.key: record for record in change.new_records}
    coming = [record for record in change.new_records if record != old.get(record.key)]
    going = [record for record in change.old_records if record != new.get(record.key)]
    entries = {record.key: record for record in coming if record.is_local}
    of_dblp = [record for record in (*coming, *going) if not record.is_local]
    dblp_keys = {record.key for record in of_dblp}

    links = {}
    if change.is_indexed and stack.index:
        links = {key: target for key, target in work.moved.items() if key in present and key.startswith(LOCAL)}
        unsettled = sorted_hashes(key for key, target in links.items() if target in dblp_keys)
        for entry in (*change.after.records(unsettled), *entries_near(of_dblp, stack.index, change.after)):
            entries[entry.key] = entry
    links = {key: target for key, target in links.items() if key not in entries}
    arriving = [record for record in coming if not record.is_local]
    if asked := worth_asking(list(entries.values()), stack, arriving):
        links |= links_of(asked, stack.trial_index(arriving, sorted_hashes(dblp_keys)), change.after, report)
    return links
