"""Work out which of the user's entries carries on from one that a change of sources took away."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from itertools import takewhile

from rapidfuzz import fuzz

from offprint.core.library.user.moves import Moves
from offprint.core.records.model import Publication
from offprint.core.records.names import short_name
from offprint.core.records.text import fold

_MOST_CANDIDATES = 20  # A key or title that more entries share tells nothing.
_SIMILAR_TITLES = 80  # Out of 100.


def sketch(entry: Publication) -> Publication:
    """Just enough of an entry to know it again."""
    return Publication(
        entry.key,
        type=entry.type,
        title=entry.title,
        authors=entry.creators,
        year=entry.year,
        doi=entry.doi,
        cite_key=entry.cite_key,
    )


def successors(gone: Iterable[Publication], entries: Sequence[Publication], earlier: Container[str]) -> dict[str, str]:
    """For each gone entry that surely has one, the key of its successor among `entries`.

    `earlier` holds the keys of the entries that were there before the change.
    """
    by_clue: dict[str, list[Publication]] = {}
    for entry in entries:
        for clue in _clues(entry):
            by_clue.setdefault(clue, []).append(entry)
    found = {}
    for old in gone:
        likeness = {}
        for clue in _clues(old):
            candidates = by_clue.get(clue, [])
            for entry in candidates if len(candidates) <= _MOST_CANDIDATES else ():
                if entry.key not in earlier:
                    likeness[entry.key] = _likeness(old, entry, just_left=old.key in earlier)
                elif _is_copy(old, entry):
                    likeness[entry.key] = 2 if old.cite_key == entry.cite_key else 1
        best = max(likeness.values(), default=0)
        likest = [key for key in likeness if likeness[key] == best]
        if best and len(likest) == 1:
            found[old.key] = likest[0]
    return found


def _clues(entry: Publication) -> list[str]:
    clues = {"key": entry.cite_key, "doi": entry.doi.lower(), "title": fold(entry.title).decode()}
    return [f"{kind} {value}" for kind, value in clues.items() if value]


def _people(entry: Publication) -> set[bytes]:
    return {short_name(person.name) for person in entry.creators}


def _is_copy(old: Publication, entry: Publication) -> bool:
    """Whether an entry that stood beside the old one is the very same work, and not another version of it."""
    same_title = fold(old.title) == fold(entry.title)
    return same_title and (old.type, old.year, _people(old)) == (entry.type, entry.year, _people(entry))


def _likeness(old: Publication, new: Publication, just_left: bool) -> int:
    """How surely a new entry is the old one, edited: 0 for not at all, and more than any copy for the others."""
    same_key = bool(old.cite_key) and old.cite_key == new.cite_key
    same_doi = bool(old.doi) and old.doi.lower() == new.doi.lower()
    same_title = fold(old.title) == fold(new.title)
    similar_title = fuzz.token_set_ratio(fold(old.title), fold(new.title)) >= _SIMILAR_TITLES
    old_people, new_people = _people(old), _people(new)
    share_people = bool(old_people & new_people) or not (old_people and new_people)
    if same_key and (same_title or same_doi):
        return 6
    if same_key and share_people and similar_title:
        return 5
    if (same_title and share_people) or (same_doi and (share_people or similar_title)):
        return 4
    other_doi = bool(old.doi and new.doi)
    return 3 if same_key and just_left and old_people == new_people and not other_doi else 0


def updated(
    moves: Moves, present: Container[str], links: Mapping[str, str], followed: Mapping[str, str]
) -> dict[str, str]:
    """Where each key leads after a change. `links` lead from entries to dblp's records, `followed` from gone entries.

    Of the keys that a source holds, only that of a linked entry leads elsewhere. If a key is present and the one that
    it led to is not, the way is turned round: so a star on a linked row goes to the entry when dblp is removed.
    """
    moved = {key: target for key, target in moves.moved.items() if key not in present}
    for key in sorted(moves.moved):
        if key in present or key in followed:
            for target in takewhile(lambda target: target not in present, moves.trail(key)[1:]):
                moved[target] = followed.get(key, key)
    return moved | dict(followed) | dict(links)


def still_awaited(gone: Iterable[Publication], moves: Moves, marked: Collection[str]) -> tuple[Publication, ...]:
    """Sketches of the gone entries that a key in `marked` leads to or through."""
    wanted = {key for start in marked for key in moves.trail(start)}
    return tuple(sketch(entry) for entry in gone if entry.key in wanted or moves.current(entry.key) in wanted)
