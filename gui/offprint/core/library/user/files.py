"""The user's JSON files taken together: which are damaged, and how to restore them."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from offprint.core.library.folder import Folder
from offprint.core.library.json_files import damage_warning
from offprint.core.library.user import corrections, lists, moves, notes, same_people, seen, snowball

_KINDS: dict[str, type[Struct]] = {
    corrections.FILE: corrections.Corrections,
    lists.FILE: lists.UserLists,
    moves.FILE: moves.Moves,
    notes.FILE: notes.Notes,
    seen.FILE: seen.Seen,
    same_people.FILE: same_people.SamePeople,
    snowball.FILE: snowball.Snowball,
}


class _AnyFile(Struct):
    """One of the user's files, whatever it holds."""


def _files(folder: Folder) -> Iterator[tuple[Path, type[Struct]]]:
    for path in sorted((folder / "user").glob("*.json")):
        yield path, _KINDS.get(f"user/{path.name}", _AnyFile)


def warnings(folder: Folder) -> list[str]:
    """A sentence on each file that is damaged."""
    return [warning for path, kind in _files(folder) if (warning := damage_warning(path, kind))]


def restore(folder: Folder) -> None:
    """Put its last good copy in place of each damaged file that has one."""
    with folder.locked():
        for path, kind in _files(folder):
            folder.restore(path, kind)
