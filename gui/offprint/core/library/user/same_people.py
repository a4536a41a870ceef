"""The people whom the user has said to be one. The index is read through these, and never rebuilt for them."""

from collections.abc import Iterable

from msgspec import Struct

from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT

FILE = "user/people.json"


class Named(Struct, frozen=True):
    """A person, as any later release of dblp can find them: by their dblp id, or else by their full dblp name."""

    name: str
    pid: str = ""


class Pair(Struct, frozen=True):
    """Two people who are one. That one goes by the name of `main`."""

    main: Named
    other: Named


class SamePeople(Struct, frozen=True):
    """Every pair, in the order in which the user named them."""

    format: int = FORMAT
    pairs: tuple[Pair, ...] = ()


def load(folder: Folder) -> SamePeople:
    return read_versioned(folder / FILE, SamePeople)


def change(folder: Folder, added: Iterable[Pair] = (), removed: Iterable[Pair] = ()) -> None:
    """Add and remove pairs, and leave the others as they are now on disk."""
    gone = set(removed)
    with folder.locked():
        kept = [pair for pair in load(folder).pairs if pair not in gone]
        folder.write(folder / FILE, SamePeople(pairs=tuple(dict.fromkeys([*kept, *added]))))
