"""Work out which record carries on from one that has gone: an entry that was edited, or a key that dblp renamed."""

from collections.abc import Container, Iterable, Sequence
from enum import IntEnum

import numpy as np

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import title_hash
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct, hash_of
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.titles import TitleFit, is_recurring
from offprint.core.records.model import Publication
from offprint.core.records.text import fold

_MOST_CANDIDATES = 20  # A key or title that more records share tells nothing.


class Evidence(IntEnum):
    """What shows that a record carries on from a gone one. The greater is the surer."""

    NONE = 0
    COPY = 1  # It stood beside the gone one, and says the same.
    COPY_WITH_SAME_KEY = 2
    SAME_KEY_AND_PEOPLE = 3
    SAME_WORK = 4
    SAME_KEY_AND_SIMILAR_WORK = 5
    SAME_KEY_AND_WORK = 6


def candidates_in(index: Index, gone: Iterable[Publication]) -> set[str]:
    """The keys of the indexed records and entries that share a title or a DOI with a gone one."""
    found: list[RowIds] = [NO_IDS]
    for old in gone:
        for table, clue in (("titles", title_hash(fold(old.title))), ("dois", hash_of(old.doi.lower()))):
            rows = index.by_hash(table, [clue])
            if len(rows) <= _MOST_CANDIDATES:
                found.append(rows)
    return {record.key for row in index.records(distinct(np.concatenate(found))) for record in (row, *row.linked)}


def successors(
    gone: Sequence[Publication], candidates: Iterable[Publication], earlier: Container[str]
) -> dict[str, str]:
    """For each gone record that surely has one, the key of its successor. `earlier` are the keys before the change."""
    by_clue: dict[str, list[Publication]] = {}
    for candidate in candidates if gone else ():
        for clue in _clues(candidate):
            by_clue.setdefault(clue, []).append(candidate)
    found = {}
    for old in gone:
        evidence = {}
        for clue in _clues(old):
            sharing = by_clue.get(clue, [])
            for new in sharing if len(sharing) <= _MOST_CANDIDATES else ():
                evidence[new.key] = _of_edit(old, new, earlier) if old.is_local else _of_renaming(old, new)
        best = max(evidence.values(), default=Evidence.NONE)
        surest = [key for key in evidence if evidence[key] == best]
        if best and len(surest) == 1:
            found[old.key] = surest[0]
    return found


def _clues(record: Publication) -> list[str]:
    clues = {"key": record.cite_key, "doi": record.doi.lower(), "title": fold(record.title).decode()}
    return [f"{kind} {value}" for kind, value in clues.items() if value]


def _of_edit(old: Publication, new: Publication, earlier: Container[str]) -> Evidence:
    """How surely `new` is the user's entry `old`, edited."""
    if not new.is_local and not new.cite_key:  # An edit may add a `biburl`, and so give an entry dblp's key.
        return Evidence.NONE
    same = Comparison(old, new)
    same_title, similar_title = same.title is TitleFit.SAME, same.title >= TitleFit.SIMILAR
    if new.key in earlier:
        if not (same_title and same.type and old.year == new.year and same.every_person):
            return Evidence.NONE
        return Evidence.COPY_WITH_SAME_KEY if same.cite_key else Evidence.COPY
    may_share_people = same.any_person is not False
    if same.cite_key and (same_title or same.doi):
        return Evidence.SAME_KEY_AND_WORK
    if same.cite_key and may_share_people and similar_title:
        return Evidence.SAME_KEY_AND_SIMILAR_WORK
    if (same_title and may_share_people) or (same.doi and (may_share_people or similar_title)):
        return Evidence.SAME_WORK
    if same.cite_key and old.key in earlier and same.every_person and same.doi is None:
        return Evidence.SAME_KEY_AND_PEOPLE
    return Evidence.NONE


def _of_renaming(old: Publication, new: Publication) -> Evidence:
    """How surely `new` is dblp's record `old` under another key. Another version of the work is not."""
    if new.is_local:
        return Evidence.NONE
    same = Comparison(old, new)
    # The papers of a volume may share its DOI, and a journal has an editorial in every issue.
    by_doi = same.doi and same.people is not False and (same.title >= TitleFit.SIMILAR or (same.people and same.pages))
    is_placed = same.identified or (same.venue and same.people and not is_recurring(old.title))
    if by_doi or (same.same_publication and same.year and is_placed):
        return Evidence.SAME_KEY_AND_WORK if same.doi and same.same_publication else Evidence.SAME_WORK
    return Evidence.NONE
