"""Work out, once, what ties the overlay to the base: masked rows, venues, people and preprints.

Across segments, rows are numbered base first. A person in both has the base's number.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.names import outlet_name, venue_alias
from offprint.core.index.segment import Segment
from offprint.core.indexing import preprints
from offprint.core.records.model import LOCAL
from offprint.core.storage.arrays import Array, ArrayWriter
from offprint.core.storage.tables import NO_IDS, HashIndex, Strings, hashes_of


def write_links(path: Path, base: Segment) -> None:
    """The base's own preprints, which outlive any overlay."""
    with ArrayWriter(path) as writer:
        writer.add("pairs", np.array(preprints.link(base, base), np.uint32))
        writer.finish({})


def write_joins(path: Path, segments: Sequence[Segment]) -> None:
    """`segments` is the overlay, after the base if there is one."""
    *rest, overlay = segments
    base = rest[0] if rest else None
    masked = base.keys.join(overlay.keys.hashes)[1] if base else NO_IDS
    start = base.size if base else 0
    pairs = [np.add(preprints.link(overlay, overlay), start)]
    if base and overlay.size:
        pairs.append(np.add(preprints.link(overlay, base), [[start], [0]]))
        pairs.append(np.add(preprints.link(base, overlay), [[0], [start]]))
    with ArrayWriter(path) as writer:
        writer.add("masked", masked)
        writer.add("pairs", np.concatenate(pairs, axis=1).astype(np.uint32))
        writer.add("people", _people(overlay, base) if base else np.arange(len(overlay.people), dtype=np.uint32))
        _write_venues(writer, segments, masked)
        writer.finish({})


def _people(overlay: Segment, base: Segment) -> Array:
    """The number of each of the overlay's people."""
    numbers = np.arange(len(overlay.people), dtype=np.uint32) + len(base.people)
    owners = np.repeat(np.arange(len(overlay.people)), np.diff(overlay.known_as.offsets))
    places, names = base.name_ids.join(overlay.file["name_hashes"][overlay.known_as.values])
    sole = base.bearers.lengths(names) == 1
    ours, theirs = owners[places[sole]], base.bearers.gather(names[sole])
    two_ids = ~overlay.file["by_name_only"][ours] & ~base.file["by_name_only"][theirs]
    lost_number = (overlay.file["loose"][ours] & base.file["numbered"][theirs]) | (
        overlay.file["numbered"][ours] & base.file["loose"][theirs]
    )
    alike = ~two_ids & ~lost_number
    numbers[ours[alike]] = theirs[alike]
    ours, theirs = HashIndex(base.people, np.arange(len(base.people), dtype=np.uint32)).join(overlay.people)
    numbers[ours] = theirs
    return numbers


def _write_venues(writer: ArrayWriter, segments: Sequence[Segment], masked: Array) -> None:
    outlets: list[tuple[str, list[str]]] = []
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for segment in segments:
        live = bitmaps.full(segment.size)
        if segment is not segments[-1]:
            live &= ~bitmaps.from_ids(masked, segment.size)
        counts = np.bincount(segment.cell_outlet, segment.count_cells(live), len(segment.outlets)).tolist()
        for number, count in enumerate(counts):
            name, outlet_keys = outlet_name(segment, number)
            outlets.append((name, outlet_keys))
            uses[outlet_keys[0]][name] += count
    for _, outlet_keys in outlets:
        for key in outlet_keys[1:]:
            if not uses[key].total():  # The library knows this venue only from joint events.
                uses[key][key.rpartition("/")[2].upper()] = 1

    def commonest(key: str) -> str:
        """A name that only repeats the key may be a stand-in, and yields to a stated one that spells the same."""
        stand_in = key.rpartition("/")[2].upper()
        names = {name: count for name, count in uses[key].items() if count}
        if any(name != stand_in and name.upper() == stand_in for name in names):
            names[min(name for name in names if name != stand_in and name.upper() == stand_in)] += names.pop(
                stand_in, 0
            )
        return min(names, key=lambda name: (-names[name], name), default="")

    keys = sorted(uses)
    names = {key: commonest(key) for key in keys}
    repeats = Counter(names.values())
    labels = [
        f"{name} ({'no dblp key' if key.startswith(LOCAL) else key})" if name and repeats[name] > 1 else name
        for key, name in names.items()
    ]
    numbers = {key: number for number, key in enumerate(keys)}
    aliases: list[tuple[str, int, int]] = []  # Each with an outlet and a venue that it stands for.
    joint: list[tuple[int, int]] = []
    for outlet, (name, outlet_keys) in enumerate(outlets):
        for place, key in enumerate(outlet_keys):
            spellings = {key, key.rpartition("/")[2], names[key], labels[numbers[key]]}
            if place:
                joint.append((outlet, numbers[key]))
            else:
                spellings.add(name)
            accepted = {key, *map(venue_alias, spellings)} - {""}
            aliases += [(alias, outlet, numbers[key]) for alias in accepted]
    Strings.of([key.encode() for key in keys]).lists.save(writer, "venue_keys")
    Strings.of([label.encode() for label in labels]).lists.save(writer, "venue_labels")
    writer.add("outlet_venue", np.array([numbers[outlet_keys[0]] for _, outlet_keys in outlets], np.uint32))
    writer.add("joint_outlets", np.array(joint, np.uint32))
    hashes = hashes_of(alias for alias, _, _ in aliases)
    HashIndex.of(hashes, np.array([outlet for _, outlet, _ in aliases])).save(writer, "outlet_aliases")
    HashIndex.of(hashes, np.array([venue for _, _, venue in aliases])).save(writer, "venue_aliases")
