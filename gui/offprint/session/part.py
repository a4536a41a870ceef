"""What all parts of a session share: the library's folder, and the state of it that is open."""

from collections.abc import Container, Sequence
from os import PathLike
from typing import TYPE_CHECKING, TypeVar

from offprint.core.catalog.folder import Folder
from offprint.core.errors import OffprintError
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication
from offprint.core.user.tables import FORMAT

if TYPE_CHECKING:
    from offprint.core.library.library import Library

Item = TypeVar("Item")
AnyPath = str | PathLike[str]
Key = str | Publication  # A key, a DOI, a URL of either, or the record itself.


class Access:
    """The way to one library. Sent to another process, it opens the library there anew."""

    def __init__(self, folder: Folder, pinned: "Library | None" = None) -> None:
        """With a `pinned` state of the library, all reading is from that."""
        self.folder = folder
        self.migration_warnings: list[str] = []
        self._pinned = pinned
        self._latest: tuple[object, Library] | None = None

    def __reduce__(self) -> tuple[type["Access"], tuple[Folder]]:
        return Access, (self.folder,)

    def prepared_folder(self, progress: Report = ignore) -> Folder:
        """The folder, once a new library has been started or an old one migrated."""
        manifest = self.folder.manifest()
        if manifest.format < FORMAT or not manifest.indexed:
            from offprint.core.library import opening

            self.migration_warnings += opening.prepare(self.folder, progress)
        return self.folder

    def library(self, progress: Report = ignore) -> "Library":
        """The library as it is now. It is opened again only if it has changed."""
        if self._pinned:
            return self._pinned
        stamps = self.folder.stamps()
        if self._latest and (self._latest[0] == stamps or self._latest[1].is_current()):
            library = self._latest[1]
        else:
            from offprint.core.library import opening

            library = opening.open_library(self.prepared_folder(progress), progress)
        self._latest = stamps, library
        return library


class SessionPart:
    """A session, or one of its nouns, such as `session.people`."""

    def __init__(self, access: Access) -> None:
        self._access = access

    def __reduce__(self) -> tuple[type["SessionPart"], tuple[Access]]:
        return type(self), (self._access,)

    @property
    def _folder(self) -> Folder:
        return self._access.prepared_folder()

    @property
    def _library(self) -> "Library":
        return self._access.library()

    def _named(self, key: Key) -> Publication:
        """What to cite for a key, DOI or URL. Raises OffprintError if it names no record, or several."""
        text = _as_text(key)
        found = self._library.named(text)
        if len(found) > 1:
            raise OffprintError(f"{text}: this names several records: {', '.join(record.key for record in found[:10])}")
        if not found:
            raise OffprintError(f"{text}: no such record in the library")
        return found[0]

    def _row_key(self, key: Key, away: Container[str] = ()) -> str:
        """The key of the row that a key, DOI or URL names. One of `away` will do even while its source is gone."""
        moves = self._library.moves
        current = moves.current(_as_text(key))
        return current if current in away else moves.current(self._named(key).key)


def _as_text(key: Key) -> str:
    return key.key if isinstance(key, Publication) else key.strip()


def listed(items: Sequence[Item]) -> Sequence[Item]:
    """The same items. A single text, which Python would take letter by letter, is refused."""
    if isinstance(items, str):
        raise TypeError(f"Give a list, such as [{items!r}].")
    return items
