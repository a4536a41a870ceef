"""Find the people with most papers among some rows, without counting everyone's."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.people import People
from offprint.core.catalog.storage.arrays import Array, PersonIds
from offprint.core.catalog.storage.tables import largest

_PROLIFIC = 500  # The people who are counted first when the rows are many.
_FEW_ROWS = 50_000  # The signatures of this many rows are simply all counted.
_SIGNATURES_A_ROW = 4  # About; it only weighs one way of counting against the other.


class AuthorCount(NamedTuple):
    """A person, and how many of some papers are theirs."""

    name: str
    handle: str  # What follows `person:` in a search for them.
    papers: int
    pooled: bool  # Whether this is dblp's page for several people of one name.


class AuthorCounter:
    """Counts papers by person. The work is done in NumPy, in steps that leave Python's lock to other threads."""

    def __init__(self, people: People) -> None:
        self._people = people

    def top(self, rows: RowSet, limit: int) -> list[tuple[int, int]]:
        """The `limit` people with most papers among the live `rows`, and how many. The more prolific wins a tie."""
        if limit <= 0:
            return []
        candidates = self._candidates(rows, limit)
        counts = self._people.papers_among(candidates, rows)
        best = np.lexsort((-self._totals[candidates], -counts))[:limit]
        best = best[counts[best] > 0]
        return list(zip(candidates[best].tolist(), counts[best].tolist(), strict=True))

    def _candidates(self, rows: RowSet, limit: int) -> PersonIds:
        """Some people among whom the top ones must be."""
        size = sum(map(bitmaps.count, rows))
        if size > _FEW_ROWS:
            # Nobody with fewer papers in all than the last of the top has among these rows can be in it.
            rivals = np.flatnonzero(self._totals >= self._least_needed(self._prolific, rows, limit))
            if self._totals[rivals].sum() < size * _SIGNATURES_A_ROW:
                return rivals
        signers, signatures = self._people.signature_counts(rows)
        # A paper that lists a person twice counts once, so signatures are only an upper bound too.
        return signers[signatures >= self._least_needed(signers[largest(signatures, limit)], rows, limit)]

    def _least_needed(self, people: PersonIds, rows: RowSet, limit: int) -> int:
        """A number of papers among `rows` that `limit` of these people reach; 1 if there is no such number."""
        if len(people) < limit:
            return 1
        return max(int(np.sort(self._people.papers_among(people, rows))[-limit]), 1)

    @cached_property
    def _totals(self) -> Array:
        return self._people.paper_totals()

    @cached_property
    def _prolific(self) -> PersonIds:
        return largest(self._totals, _PROLIFIC)
