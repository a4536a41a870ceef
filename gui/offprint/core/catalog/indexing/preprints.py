"""Link preprints to their published versions, by title and authors together."""

from collections.abc import Callable
from functools import cache

import numpy as np

from offprint.core.catalog.index.orders import type_rank
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Marks, RowIds
from offprint.core.records.names import short_name

_PUBLISHED = [type_rank(kind) for kind in ("article", "inproceedings", "incollection")]
_MOST_NAMESAKES = 40  # A title that more records share, such as "Editorial", identifies nothing.
_YEARS_EARLY = 3  # Authors also post a paper after it has appeared.


def _titled(segment: Segment, kinds: list[int]) -> Marks:
    """Marks the entries of the title index whose rows are of these types."""
    return np.repeat(np.isin(segment.cell_type, kinds), np.diff(segment.cell_edges))[segment.titles.ids]


def _authors(segment: Segment) -> Callable[[int], set[bytes]]:
    """A function that gives the short names of a row's authors."""

    @cache
    def name(person: int) -> bytes:
        return short_name(segment.names[segment.main_name[person]].decode())

    return lambda row: set(map(name, segment.signers[row].tolist()))


def link(drafts: Segment, papers: Segment) -> tuple[RowIds, RowIds]:
    """Rows of preprints in `drafts`, and beside each a row of `papers` that is the same work."""
    if drafts.size <= papers.size:
        chosen = _titled(drafts, [type_rank("preprint")])
        draft_rows, paper_rows = _same_titles(drafts, chosen, papers)
    else:
        paper_rows, draft_rows = _same_titles(papers, _titled(papers, _PUBLISHED), drafts)
    draft_cells, paper_cells = drafts.cells_of(draft_rows), papers.cells_of(paper_rows)
    keep = (
        (drafts.cell_type[draft_cells] == type_rank("preprint"))
        & np.isin(papers.cell_type[paper_cells], _PUBLISHED)
        & (papers.cell_year[paper_cells] >= drafts.cell_year[draft_cells] - _YEARS_EARLY)
    )
    draft_rows, paper_rows = draft_rows[keep], paper_rows[keep]
    of_draft, of_paper = _authors(drafts), _authors(papers)
    same = []
    for draft, paper in zip(draft_rows.tolist(), paper_rows.tolist(), strict=True):
        has_same_signers = drafts is papers and _signed_alike(drafts, draft, paper)
        same.append(has_same_signers or same_authors(of_draft(draft), of_paper(paper)))
    return draft_rows[same], paper_rows[same]


def _signed_alike(segment: Segment, first_row: int, second_row: int) -> bool:
    """Whether the very same people signed both rows, which is quicker to see than whether their names are alike."""
    signers = segment.signers[first_row].tolist()
    return len(signers) > 0 and signers == segment.signers[second_row].tolist()


def _same_titles(segment: Segment, chosen: Marks, other: Segment) -> tuple[RowIds, RowIds]:
    """The rows of the chosen entries of the title index, and beside each a row of `other` with that title."""
    hashes, rows = segment.titles.hashes[chosen], segment.titles.ids[chosen]
    few = (
        other.titles.hashes.searchsorted(hashes, "right") - other.titles.hashes.searchsorted(hashes) <= _MOST_NAMESAKES
    )
    places, matches = other.titles.join(hashes[few])
    return rows[few][places], matches


def same_authors(first: set[bytes], second: set[bytes]) -> bool:
    """Whether most of the shorter list, and a third of the longer, are shared."""
    shared = len(first & second)
    return 2 * shared > min(len(first), len(second)) and 3 * shared >= max(len(first), len(second))
