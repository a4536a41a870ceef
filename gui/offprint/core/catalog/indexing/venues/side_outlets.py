"""Find the outlets that are side events of a conference, such as its workshops."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from offprint.core.catalog.index.names import venue_alias
from offprint.core.catalog.indexing.venues.venue_names import Cells, NamedVenue, Outlet
from offprint.core.catalog.storage.tables import Lists
from offprint.core.records.side_events import has_side_mark, is_side_event
from offprint.core.records.venues import acronym


def side_outlets(outlets: Sequence[Outlet], cells: Cells, venues: Mapping[str, NamedVenue]) -> dict[int, set[str]]:
    """The side events' outlets among those of these venues, each under an alias that only its event has."""
    by_key: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, outlet in enumerate(outlets):
        if (key := outlet.venue_keys[0]).startswith("conf/") and key in venues:
            by_key[key][outlet.name].append(place)
    found, years_of = {}, Lists.from_pairs(cells.outlets, cells.years, len(outlets))
    for key, by_name in by_key.items():
        if len(by_name) > 1 or any(has_side_mark(name, key) for name in by_name):
            years = {name: set(years_of.gather(np.array(places)).tolist()) for name, places in by_name.items()}
            for name in _side_names(key, years, venues[key].aliases):
                for place in by_name[name]:
                    found[outlets[place].number] = {venue_alias(f"{name} ({key})")}
    return found


def _side_names(key: str, years_by_name: Mapping[str, set[int]], aliases: set[str]) -> list[str]:
    """Those of the names under a conference's key that are not the conference."""
    own_names = [acronym(key)]
    own_names += [
        name for name in years_by_name if venue_alias(name) in aliases - {""} and not has_side_mark(name, key)
    ]
    own_years = {year for name in own_names for year in years_by_name.get(name, ())}
    return [
        name for name, years in years_by_name.items() if is_side_event(name, key, own_names, bool(years & own_years))
    ]


def is_joint_edition(name: str, key: str) -> bool:
    """Whether an outlet that is filed with one venue is the main event of the venue with this key too."""
    return not has_side_mark(name, key) or not is_side_event(name, key, [acronym(key)], is_held_beside=False)
