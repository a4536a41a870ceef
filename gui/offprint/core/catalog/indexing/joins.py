"""Work out, once, what ties a segment to those below it: masked rows, venues, people and preprints."""

from pathlib import Path

import numpy as np

from offprint.core.catalog.index.importance import write_importance
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.indexing import preprints
from offprint.core.catalog.indexing.estimates import estimated_importance
from offprint.core.catalog.indexing.venues.venue_table import write_venues
from offprint.core.catalog.storage.arrays import Array, ArrayWriter, PersonIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct, is_among


def write_joins(path: Path, below: Index | None, segment: Segment, covered: Array) -> None:
    """Write the file that puts `segment` on top of an index. It replaces the rows whose keys' hashes are `covered`."""
    segments, starts = (below.segments, below.starts) if below else ([], [0])
    newly_masked = below.by_hash("keys", covered) if below else NO_IDS
    masked = distinct(np.concatenate([below.masked if below else NO_IDS, newly_masked])).astype(np.uint32)
    pairs = [_preprint_pairs(segment, starts[-1], segment, starts[-1])]
    for lower, start in zip(segments, starts, strict=False):
        pairs.append(_preprint_pairs(segment, starts[-1], lower, start))
        pairs.append(_preprint_pairs(lower, start, segment, starts[-1]))
    with ArrayWriter(path) as writer:
        writer.add("covered", covered)
        writer.add("masked", masked)
        writer.add("pairs", np.concatenate(pairs, axis=1).astype(np.uint32))
        write_importance(writer, segment, _importance(segment, below, pairs[0] - starts[-1]))
        writer.add("people", _people(segment, below) if below else NO_IDS)
        write_venues(writer, below, segment, newly_masked, masked)
        writer.finish({})


def _importance(segment: Segment, below: Index | None, pairs: Array) -> Array:
    """A row is estimated as highly as its preprint, and as the row that it replaces was among many more papers."""
    importance = estimated_importance(segment)
    for lower, joins in zip(below.segments, below.joins, strict=True) if below else ():
        here, there = segment.keys.paired_with(lower.keys)
        importance[here] = np.maximum(importance[here], joins["importance"][there])
    preprints, papers = pairs
    importance[preprints] = importance[papers] = np.maximum(importance[preprints], importance[papers])
    return importance


def _preprint_pairs(drafts: Segment, drafts_start: int, papers: Segment, papers_start: int) -> Array:
    """Two lines of rows: preprints of `drafts`, and under each its published version in `papers`."""
    draft_ids, paper_ids = preprints.link(drafts, papers)
    return np.array([draft_ids + drafts_start, paper_ids + papers_start])


def _people(segment: Segment, below: Index) -> PersonIds:
    """The library's number for each of a segment's people: that of the same person below it, or a new one."""
    first_new = sum(len(lower.people) for lower in below.segments)
    numbers = np.arange(len(segment.people), dtype=np.uint32) + first_new
    for find_same in (_same_by_name, _same_by_key):  # A later answer overrules an earlier one.
        for level in reversed(range(len(below.segments))):
            here, there = find_same(segment, below.segments[level])
            numbers[here] = below.joins[level]["people"][there] if level else there
    return numbers


def _same_by_name(upper: Segment, lower: Segment) -> tuple[PersonIds, PersonIds]:
    """People of `upper`, and beside each the only person in `lower` who bears one of their names."""
    name_bearers = np.repeat(np.arange(len(upper.people)), np.diff(upper.known_as.offsets))
    places, lower_names = lower.name_ids.join(upper.file["name_hashes"][upper.known_as.values])
    sole = lower.bearers.lengths(lower_names) == 1
    here, there = name_bearers[places[sole]], lower.bearers.gather(lower_names[sole])
    both_have_ids = ~upper.file["by_name_only"][here] & ~lower.file["by_name_only"][there]
    upper_lost_number = upper.file["loose"][here] & lower.file["numbered"][there]
    lower_lost_number = upper.file["numbered"][here] & lower.file["loose"][there]
    same = ~(both_have_ids | upper_lost_number | lower_lost_number)
    return here[same], there[same]


def _same_by_key(upper: Segment, lower: Segment) -> tuple[PersonIds, PersonIds]:
    """People of `upper`, and beside each the person in `lower` who has the same key."""
    here = np.flatnonzero(is_among(upper.people, lower.people))
    return here, lower.people.searchsorted(upper.people[here])
