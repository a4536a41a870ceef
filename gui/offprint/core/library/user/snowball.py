"""The references, citing papers and abstracts that the user has fetched, kept by each paper's key for offline use."""

from datetime import date
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT
from offprint.core.library.user import moves

FILE = "user/snowball.json"


class Works(Struct, frozen=True):
    """The works that a paper cites, or those that cite it."""

    keys: tuple[str, ...] = ()  # Of those that dblp has.
    outside: int = 0  # How many dblp does not have.
    cut_short: bool = False  # Whether there are more than were fetched.

    @property
    def total(self) -> int:
        return len(self.keys) + self.outside


class Links(Struct, frozen=True):
    """What dblp's endpoint said of a paper's citations, and when."""

    fetched: date
    covered: bool = True  # Whether dblp links the paper to OpenCitations at all.
    references: Works = Works()
    citing: Works = Works()


class Abstract(Struct, frozen=True):
    """A paper's abstract from doi.org. It is no part of the record, so no citation changes with it."""

    fetched: date
    text: str  # Empty if doi.org has none.
    doi: str = ""  # That gave it.
    of_preprint: bool = False  # Whether it is that of the paper's preprint.


class Snowball(Struct, frozen=True):
    """All that was fetched, by the key of each paper."""

    format: int = FORMAT
    links: dict[str, Links] = {}
    abstracts: dict[str, Abstract] = {}

    def joined(self, other: "Snowball") -> "Snowball":
        """What either holds; of two for one paper, the later. An abstract never gives way to the lack of one."""
        links, abstracts = dict(self.links), dict(self.abstracts)
        for key, offered in other.links.items():
            if key not in links or offered.fetched > links[key].fetched:
                links[key] = offered
        for key, abstract in other.abstracts.items():
            present = abstracts.get(key, abstract)
            abstracts[key] = max(present, abstract, key=lambda version: (bool(version.text), version.fetched))
        return Snowball(links=links, abstracts=abstracts)


@lru_cache(maxsize=1)
def _read(path: Path, _version: tuple[int, ...]) -> Snowball:
    return read_versioned(path, Snowball)


def load(folder: Folder) -> Snowball:
    """What was fetched, by the keys that the papers have now. The file is parsed only when it has changed."""
    path = folder / FILE
    if not path.exists():
        return Snowball()
    state, moved = path.stat(), moves.load(folder)
    stored = _read(path, (state.st_mtime_ns, state.st_ino, state.st_size))
    return Snowball(links=moved.carried(stored.links), abstracts=moved.carried(stored.abstracts))


def keep(folder: Folder, key: str, fetched: Links | Abstract) -> None:
    """Store a paper's links or its abstract, in place of the earlier ones."""
    with folder.locked():
        stored = read_versioned(folder / FILE, Snowball)
        if isinstance(fetched, Links):
            changed = Snowball(links=stored.links | {key: fetched}, abstracts=stored.abstracts)
        else:
            changed = Snowball(links=stored.links, abstracts=stored.abstracts | {key: fetched})
        folder.write(folder / FILE, changed)
