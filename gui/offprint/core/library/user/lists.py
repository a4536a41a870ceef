"""The user's lists of records and saved searches."""

from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from offprint.core.errors import OffprintError
from offprint.core.library.folder import FORMAT, Folder, read_versioned
from offprint.core.records.text import clean

FILE = "user/lists.json"
STARRED = "Starred"


class RecordList(Struct, frozen=True):
    keys: tuple[str, ...] = ()  # A key stays while its source is away.
    file: str = ""  # The .bib file that is kept up to date.


class UserLists(Struct, frozen=True):
    """Its methods return a changed copy."""

    format: int = FORMAT
    lists: dict[str, RecordList] = {}
    searches: dict[str, str] = {}

    @property
    def keys(self) -> dict[str, tuple[str, ...]]:
        return {name: own.keys for name, own in self.lists.items()}

    def _with(self, name: str, own: RecordList) -> "UserLists":
        return replace(self, lists=self.lists | {name: own})

    def new_name(self, text: str) -> str:
        """`text` as the name of a new list. Searches ignore case, so names do."""
        name = clean(text)
        if not name:
            raise OffprintError("A list needs a name.")
        if name.casefold() in {other.casefold() for other in (*self.lists, STARRED)}:
            raise OffprintError(f"There is already a list named {name}.")
        return name

    def added(self, name: str, keys: Iterable[str]) -> "UserLists":
        own = self.lists.get(name, RecordList())
        return self._with(name, replace(own, keys=tuple(dict.fromkeys((*own.keys, *keys)))))

    def removed(self, name: str, keys: Iterable[str]) -> "UserLists":
        own, gone = self.lists.get(name, RecordList()), set(keys)
        return self._with(name, replace(own, keys=tuple(key for key in own.keys if key not in gone)))

    def tied(self, name: str, file: str) -> "UserLists":
        if file and any(own.file == file for other, own in self.lists.items() if other != name):
            raise OffprintError(f"{file} is already tied to another list.")
        return self._with(name, replace(self.lists.get(name, RecordList()), file=file))

    def renamed(self, name: str, text: str) -> "UserLists":
        rest = self.deleted(name)
        return rest._with(rest.new_name(text), self.lists.get(name, RecordList()))

    def deleted(self, name: str) -> "UserLists":
        return replace(self, lists={other: own for other, own in self.lists.items() if other != name})

    def with_search(self, name: str, text: str | None) -> "UserLists":
        """None forgets the search."""
        others = {other: own for other, own in self.searches.items() if other != name}
        return replace(self, searches=others if text is None else others | {name: text})

    def reverted(self, before: "UserLists", after: "UserLists") -> "UserLists":
        """Undo the step from `before` to `after`, and leave what another window has done since."""
        shelf = self
        for name in before.lists.keys() | after.lists.keys():
            old, new, now = (own.lists.get(name, RecordList()) for own in (before, after, self))
            if before.lists.get(name) == after.lists.get(name):
                continue
            if now == new:
                shelf = shelf._with(name, old) if name in before.lists else shelf.deleted(name)
            else:
                kept = set(new.keys)
                shelf = shelf.removed(name, kept - set(old.keys)).added(
                    name, (key for key in old.keys if key not in kept)
                )
        for name in before.searches.keys() | after.searches.keys():
            if before.searches.get(name) != after.searches.get(name):
                shelf = shelf.with_search(name, before.searches.get(name))
        return shelf


def load(folder: Folder) -> UserLists:
    return read_versioned(folder / FILE, UserLists)


def change(folder: Folder, edit: Callable[[UserLists], UserLists]) -> tuple[UserLists, UserLists]:
    """Apply `edit` to the shelf as it is now on disk. Returns it before and after."""
    with folder.locked():
        before = load(folder)
        after = edit(before)
        folder.write(folder / FILE, after)
    return before, after
