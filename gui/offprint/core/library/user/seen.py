"""Which news the user has looked at."""

from collections.abc import Iterable

from msgspec import Struct

from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT

FILE = "user/seen.json"


class Seen(Struct, frozen=True):
    """What no longer counts as unread."""

    format: int = FORMAT
    searches: dict[str, tuple[str, ...]] = {}  # For the text of a search, the batches of new records seen in it.
    updates: tuple[str, ...] = ()  # Of listed papers, each by its `Update.name`.


def load(folder: Folder) -> Seen:
    return read_versioned(folder / FILE, Seen)


def mark(folder: Folder, searches: Iterable[str], batches: tuple[str, ...], updates: Iterable[str] = ()) -> None:
    """Note that these batches were seen in these searches, and that these updates were."""
    with folder.locked():
        seen = load(folder)
        marked = Seen(
            searches=seen.searches | dict.fromkeys(searches, batches),
            updates=tuple(dict.fromkeys((*seen.updates, *updates))),
        )
        if marked != seen:
            folder.write(folder / FILE, marked)
