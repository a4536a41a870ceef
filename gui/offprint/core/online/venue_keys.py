"""The keys under which dblp files the venue that a user names. A key often keeps a name that the venue has lost."""

from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from offprint.core.records.model import LOCAL
from offprint.core.records.text import fold
from offprint.core.records.venues import SERIALS

# Common names that are not their venue's key, for a library that does not hold the venue yet.
_WELL_KNOWN = {
    "3dv": "conf/3dim",
    "acm mm": "conf/mm",
    "arxiv": "journals/corr",
    "ase": "conf/kbse",
    "atc": "conf/usenix",
    "icaps": "conf/aips",
    "ipdps": "conf/ipps",
    "itcs": "conf/innovations",
    "neurips": "conf/nips",
    "s p": "conf/sp",
    "sigkdd": "conf/kdd",
    "socg": "conf/compgeom",
    "tnnls": "journals/tnn",
    "tpami": "journals/pami",
    "ubicomp": "conf/huc",
    "usenix atc": "conf/usenix",
    "usenix security": "conf/uss",
}


def venue_keys(folder: Folder, name: str) -> list[str]:
    """The keys of the venues that have this name or key, or that hold a workshop of this name.

    A name that is neither in the library nor well known is taken for a key, or for the acronym in one.
    """
    venues = opening.open_library(folder).venues
    numbers = venues.named(name).tolist() or venues.of_outlet[venues.outlets(name)].tolist()
    keys = [key for key in map(venues.key, numbers) if key and not key.startswith(LOCAL)]
    if well_known := _WELL_KNOWN.get(fold(name).decode()):
        keys.append(well_known)
    if keys:
        return keys
    return [name] if "/" in name else [kind + name.lower() for kind in SERIALS]
