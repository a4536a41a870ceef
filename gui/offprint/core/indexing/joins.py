"""Work out, once, what ties the overlay to the base: masked rows, venues, people and preprints.

Across segments, rows are numbered base first. A person in both has the base's number.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from offprint.core.index.segment import Segment
from offprint.core.indexing import preprints
from offprint.core.indexing.venue_names import write_venues
from offprint.core.storage.arrays import Array, ArrayWriter, PersonIds
from offprint.core.storage.tables import NO_IDS, HashIndex


def write_links(path: Path, base: Segment) -> None:
    """Write the links between the base's preprints and its papers, which outlive any overlay."""
    with ArrayWriter(path) as writer:
        writer.add("pairs", _preprint_pairs(base, 0, base, 0).astype(np.uint32))
        writer.finish({})


def write_joins(path: Path, segments: Sequence[Segment]) -> None:
    """Write the file that ties `segments` together: the overlay, after the base if there is one."""
    overlay = segments[-1]
    base = segments[0] if len(segments) > 1 else None
    masked = base.keys.ids_under(overlay.keys.hashes) if base else NO_IDS
    overlay_start = base.size if base else 0
    pairs = [_preprint_pairs(overlay, overlay_start, overlay, overlay_start)]
    if base and overlay.size:
        pairs.append(_preprint_pairs(overlay, overlay_start, base, 0))
        pairs.append(_preprint_pairs(base, 0, overlay, overlay_start))
    with ArrayWriter(path) as writer:
        writer.add("masked", masked)
        writer.add("pairs", np.concatenate(pairs, axis=1).astype(np.uint32))
        writer.add("people", _people(overlay, base) if base else np.arange(len(overlay.people), dtype=np.uint32))
        write_venues(writer, segments, masked)
        writer.finish({})


def _preprint_pairs(drafts: Segment, drafts_start: int, papers: Segment, papers_start: int) -> Array:
    """Two lines of rows: preprints of `drafts`, and under each its published version in `papers`."""
    draft_ids, paper_ids = preprints.link(drafts, papers)
    return np.array([draft_ids + drafts_start, paper_ids + papers_start])


def _people(overlay: Segment, base: Segment) -> PersonIds:
    """The library's number for each of the overlay's people: that of the same person in the base, or a new one."""
    numbers = np.arange(len(overlay.people), dtype=np.uint32) + len(base.people)

    # The same person by name, where just one of the base's people bears it.
    name_bearers = np.repeat(np.arange(len(overlay.people)), np.diff(overlay.known_as.offsets))
    places, base_names = base.name_ids.join(overlay.file["name_hashes"][overlay.known_as.values])
    sole = base.bearers.lengths(base_names) == 1
    in_overlay, in_base = name_bearers[places[sole]], base.bearers.gather(base_names[sole])
    both_have_ids = ~overlay.file["by_name_only"][in_overlay] & ~base.file["by_name_only"][in_base]
    overlay_lost_number = overlay.file["loose"][in_overlay] & base.file["numbered"][in_base]
    base_lost_number = overlay.file["numbered"][in_overlay] & base.file["loose"][in_base]
    same = ~(both_have_ids | overlay_lost_number | base_lost_number)
    numbers[in_overlay[same]] = in_base[same]

    # The same person by key, which counts for more.
    base_people = HashIndex(base.people, np.arange(len(base.people), dtype=np.uint32))
    in_overlay, in_base = base_people.join(overlay.people)
    numbers[in_overlay] = in_base
    return numbers
