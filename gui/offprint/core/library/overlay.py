"""Build the overlay: link the user's entries to dblp, follow those that changed, and apply the corrections."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from offprint.core.errors import DamagedError
from offprint.core.library import linking
from offprint.core.library.folder import Folder, Job
from offprint.core.library.importing import following, indexer
from offprint.core.library.importing.indexer import OverlaySources
from offprint.core.library.library import Library, overlay_inputs
from offprint.core.library.linking import Links, Unanswered
from offprint.core.library.manifest import INDEX_VERSION, Manifest, Part
from offprint.core.library.user import lists, notes
from offprint.core.library.user.corrections import Corrections
from offprint.core.library.user.moves import Moves
from offprint.core.readers.batch import local_key
from offprint.core.records.merge import Correction, correct, with_entries
from offprint.core.records.model import LOCAL, Publication
from offprint.core.records.order_evidence import improve_guesses
from offprint.core.storage.store import Store
from offprint.core.system.progress import Report, ignore

_ASKED_WITH_LOCK = 10  # Each question takes some 20 ms, and meanwhile no star or note can be saved.


def build(
    folder: Folder,
    job: Job,
    before: Manifest,
    after: Manifest,
    corrected: Corrections,
    moves: Moves,
    answered: Mapping[str, str],
    report: Report,
) -> tuple[Part, Moves] | Unanswered:
    """The overlay for the sources and base of `after`, and where keys lead once it takes the place of `before`.

    If many entries are still to be linked, their questions instead. Call again with their answers in `answered`.
    """
    sources = OverlaySources(folder, after.sound_sources)
    records = sources.small_records()
    entries = [record for record in records if record.is_local]
    links = _links(folder, job, before, after, sources, records, answered)
    if isinstance(links, Unanswered):
        return links
    marked = {*corrected.records, *lists.stored(folder).all_keys, *notes.stored(folder).texts}
    heirs = [record for record in records if record.is_local or record.cite_key]  # An edit may add a `biburl`.
    moves = _moves(moves, sources, heirs, _entries_before(folder, before, after, entries), links.targets, marked)

    corrections = corrected.following(moves).records
    records += sources.large_records({*corrections, *links.targets.values()}, besides=records)
    rows = _rows(improve_guesses(records), links.targets, corrections)
    inputs = overlay_inputs(after, corrected, moves)
    part = indexer.write_overlay(job, sources, after.base, rows, inputs, report)
    if entries:
        part = replace(part, links=job.new_file("index", "links"))
        links.write(folder / part.links)
    return part, moves


def _rows(
    records: list[Publication], targets: Mapping[str, str], corrections: Mapping[str, Correction]
) -> list[Publication]:
    """One corrected row for each record, but for a linked entry, which becomes part of its dblp record's."""
    linked: dict[str, list[Publication]] = {}
    rows = []
    for record in records:
        row_key = targets.get(record.key, record.key)
        if row_key in corrections:
            record = correct(record, corrections[row_key])
        if record.key in targets:
            linked.setdefault(row_key, []).append(record)
        else:
            rows.append(record)
    return [with_entries(row, linked[row.key]) if row.key in linked else row for row in rows]


def _links(
    folder: Folder,
    job: Job,
    before: Manifest,
    after: Manifest,
    sources: OverlaySources,
    records: list[Publication],
    answered: Mapping[str, str],
) -> Links | Unanswered:
    """Which entries among `records` are dblp's records, going by the old overlay's answers where they still hold."""
    known = Links()
    if before.overlay and before.overlay.links and before.overlay.version == INDEX_VERSION:
        with suppress(DamagedError, FileNotFoundError):
            known = Links.read(folder / before.overlay.links)
    stores = tuple(source.store for source in after.sound_sources)
    if known.stores == stores:
        return known
    entries = {record.key: record for record in records if record.is_local}
    from_dblp = [record for record in records if not record.is_local]
    base = " ".join(after.base.inputs) if after.base else ""
    asked = linking.questions(list(entries.values()), from_dblp, base)
    earlier = {**known.answers, **answered}
    answers = {question: earlier[question] for question in asked.values() if question in earlier}
    if new := {question: entries[key] for key, question in asked.items() if question not in answers}:
        overlay = indexer.write_overlay(job, sources, after.base, from_dblp, (), ignore)
        unanswered = Unanswered(new, Library(folder, replace(after, overlay=overlay)))
        if len(new) > _ASKED_WITH_LOCK:
            return unanswered
        answers |= unanswered.answers(ignore)
    return Links(stores, {key: answers[question] for key, question in asked.items() if answers[question]}, answers)


def _entries_before(folder: Folder, before: Manifest, after: Manifest, now: list[Publication]) -> list[Publication]:
    """The user's entries as they were before the change: as the old overlay has them, or else the old stores."""
    if before.sources == after.sources:
        return now
    if before.format > 1 and before.overlay and not before.overlay.links:  # It had none.
        return []
    if before.overlay:
        with suppress(DamagedError, FileNotFoundError):
            return _entries_in(Store(folder / before.overlay.merged))
    entries = []
    for source in before.sound_sources:
        with suppress(DamagedError, FileNotFoundError):
            entries += [] if source.large else _entries_in(Store(folder / source.store))
    return entries


def _entries_in(store: Store) -> list[Publication]:
    entries: list[Publication] = []
    for record in store.records(range(len(store.kinds))):
        entries += [record] if record.is_local else record.linked
    return entries


def _moves(
    moves: Moves,
    sources: OverlaySources,
    entries: list[Publication],
    earlier: Sequence[Publication],
    targets: Mapping[str, str],
    marked: set[str],
) -> Moves:
    """Where keys lead now that `entries` stand in place of `earlier`. `marked` are those that the user's files name."""
    known = {entry.key: entry for entry in (*moves.departed, *earlier)}
    present = sources.holding({*known, *marked, *moves.moved, *moves.moved.values()})
    gone = [entry for entry in known.values() if entry.key not in present]
    followed = following.successors(gone, entries, {entry.key for entry in earlier})
    lost = set()
    for key in {*known, *marked} - present - followed.keys():
        has_successor = moves.moved.get(key, "").startswith(LOCAL)
        if key.startswith(LOCAL) and not has_successor:
            lost.add(key)
    if lost:  # In format 1, a key was made of the file's path and the entry's key there.
        for file, entry in sources.entries_with_files():
            if (key := local_key(file, entry.cite_key)) in lost:
                followed.setdefault(key, entry.key)
    moves = Moves(moved=following.updated(moves, present, targets, followed))
    unfollowed = [entry for entry in gone if entry.key not in followed]
    return replace(moves, departed=following.still_awaited(unfollowed, moves, marked))
