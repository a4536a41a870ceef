"""Write the table of a library's venues. A new segment changes only the venues that it has or masks rows of."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import outlet_name, venue_alias
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.index.venues import Venues
from offprint.core.catalog.indexing.venues.side_outlets import is_joint_edition, side_outlets
from offprint.core.catalog.indexing.venues.venue_names import Cells, Outlet, name_venues
from offprint.core.catalog.storage.arrays import Array, ArrayWriter, RowIds
from offprint.core.catalog.storage.tables import HashIndex, Strings, distinct, hashes_of


def write_venues(
    writer: ArrayWriter, below: Index | None, segment: Segment, newly_masked: RowIds, masked: RowIds
) -> None:
    """Write the arrays that `Venues` reads, for `segment` on top of an index. `masked` includes `newly_masked`."""
    first_outlet = below.outlet_starts[-1] if below else 0
    added = [Outlet(*outlet_name(segment, number), first_outlet + number) for number in range(len(segment.outlets))]
    touched = {key for outlet in added for key in outlet.venue_keys}
    for lower, numbers_there in _outlets_of_rows(below, newly_masked) if below else ():
        for number in numbers_there.tolist():
            touched.update(outlet_name(lower, number)[1])
    outlets, cells = _live_cells(below, touched, masked, segment, added)
    named = name_venues(outlets, cells, touched)

    earlier = below.venues if below else None
    numbers, renumbered = _write_names(writer, earlier, {key: venue.name for key, venue in named.items()}, touched)

    of_outlet = np.array([numbers[outlet.venue_keys[0]] for outlet in added], np.uint32)
    joint = []
    for outlet in added:
        joint += [(outlet.number, numbers[key], is_joint_edition(outlet.name, key)) for key in outlet.venue_keys[1:]]
    joint_outlets = np.array(joint, np.uint32).reshape(-1, 3)
    side = _by_alias(side_outlets(outlets, cells, named))
    by_alias = _by_alias({numbers[key]: venue.aliases for key, venue in named.items()})
    by_name = _by_alias({outlet.number: {venue_alias(outlet.name)} for outlet in added})
    if earlier:
        of_outlet = np.concatenate([renumbered[earlier.of_outlet], of_outlet])
        joint_venues = renumbered[earlier.joint_venues]
        earlier_joint = np.column_stack([earlier.joint_outlets, joint_venues, earlier.is_joint_edition])
        joint_outlets = np.concatenate([earlier_joint, joint_outlets])
        bearers = renumbered[earlier.by_alias.ids]
        renamed = [numbers[key] for key in named]
        is_kept = ~np.isin(bearers, renamed)
        by_alias = by_alias.merged(HashIndex(earlier.by_alias.hashes[is_kept], bearers[is_kept]))
        by_name = by_name.merged(earlier.outlets_by_name)
        is_kept = ~np.isin(of_outlet[earlier.side_outlets.ids], renamed)
        side = side.merged(HashIndex(earlier.side_outlets.hashes[is_kept], earlier.side_outlets.ids[is_kept]))

    writer.add("outlet_venue", of_outlet)
    writer.add("joint_outlets", joint_outlets)
    by_alias.save(writer, "venue_aliases")
    by_name.save(writer, "outlet_names")
    side.save(writer, "side_outlets")


def _write_names(
    writer: ArrayWriter, earlier: Venues | None, names: dict[str, str], keys_in_use: set[str]
) -> tuple[dict[str, int], Array]:
    """Write the earlier venues' keys and names with these. Returns the keys' numbers, and the earlier ones'."""
    if earlier:
        numbers = {key: number for key in keys_in_use if (number := earlier.number(key)) is not None}
        if all(key in numbers and earlier.names[numbers[key]] == name.encode() for key, name in names.items()):
            earlier.keys.lists.save(writer, "venue_keys")
            earlier.names.lists.save(writer, "venue_names")
            writer.add("venue_shares_name", earlier.shares_name)
            return numbers, np.arange(len(earlier), dtype=np.uint32)
    earlier_keys = earlier.keys.decoded() if earlier else []
    names = dict(zip(earlier_keys, earlier.names.decoded() if earlier else [], strict=True)) | names
    keys = sorted(names)
    numbers = {key: number for number, key in enumerate(keys)}
    bearers_of_name = Counter(names.values())
    Strings.of([key.encode() for key in keys]).lists.save(writer, "venue_keys")
    Strings.of([names[key].encode() for key in keys]).lists.save(writer, "venue_names")
    writer.add("venue_shares_name", np.array([bearers_of_name[names[key]] > 1 for key in keys], bool))
    return numbers, np.array([numbers[key] for key in earlier_keys], np.uint32)


def _by_alias(aliases_by_number: Mapping[int, set[str]]) -> HashIndex:
    """Each number, under each of its aliases."""
    aliases, numbers = [], []
    for number, alias_set in aliases_by_number.items():
        for alias in alias_set - {""}:
            aliases.append(alias)
            numbers.append(number)
    return HashIndex.of(hashes_of(aliases), np.array(numbers))


def _outlets_of_rows(index: Index, rows: RowIds) -> Iterator[tuple[Segment, Array]]:
    for number, _, ids in index.split(rows):
        segment = index.segments[number]
        yield segment, distinct(segment.cell_outlet[segment.cells_of(ids)])


def _live_cells(
    below: Index | None, venue_keys: set[str], masked: RowIds, segment: Segment, added: list[Outlet]
) -> tuple[list[Outlet], Cells]:
    """The outlets of the new segment and of these venues below it, and their cells that have live rows."""
    outlets = list(added)
    columns = [np.array([segment.cell_outlet, segment.cell_year, segment.cell_type, segment.cell_sizes])]
    if below:
        known = [number for number in map(below.venues.number, venue_keys) if number is not None]
        wanted = below.venues.outlets_of(np.array(known, np.uint32))
        for lower, first_row, first_outlet in zip(below.segments, below.starts, below.outlet_starts, strict=False):
            own = wanted[(wanted >= first_outlet) & (wanted < first_outlet + len(lower.outlets))] - first_outlet
            cells = np.flatnonzero(lower.cells_in(own))
            starts, ends = lower.cell_edges[cells] + first_row, lower.cell_edges[cells + 1] + first_row
            sizes = ends - starts - (masked.searchsorted(ends) - masked.searchsorted(starts))
            places = len(outlets) + own.searchsorted(lower.cell_outlet[cells])
            columns.append(np.array([places, lower.cell_year[cells], lower.cell_type[cells], sizes])[:, sizes > 0])
            outlets += [Outlet(*outlet_name(lower, number), first_outlet + number) for number in own.tolist()]
    return outlets, Cells(*np.concatenate(columns, axis=1).astype(np.int64))
