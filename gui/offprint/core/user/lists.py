"""The user's lists of records and saved searches."""

from collections.abc import Iterable
from itertools import chain, count

from msgspec import Struct
from msgspec.structs import replace

from offprint.core.errors import OffprintError
from offprint.core.records.text import clean

STARRED = "Starred"
COLOURS = ("blue", "green", "orange", "purple", "red", "grey")
NUMBERS = range(1, 10)  # The keys that can file a paper.


class RecordList(Struct, frozen=True):
    """One list: the keys of its records, in the order that they were added."""

    keys: tuple[str, ...] = ()  # A key stays while its source is away.
    file: str = ""  # The .bib file that is kept up to date.
    colour: str = ""  # One of `COLOURS`, or none.
    number: int = 0  # The key that files a paper here, or 0.


class UserLists(Struct, frozen=True):
    """The user's lists and saved searches, each by its name. The methods return a changed copy."""

    lists: dict[str, RecordList] = {}
    searches: dict[str, str] = {}

    @property
    def keys(self) -> dict[str, tuple[str, ...]]:
        """The keys of each list's records, by the list's name."""
        return {name: record_list.keys for name, record_list in self.lists.items()}

    @property
    def all_keys(self) -> set[str]:
        """The keys that are in any list."""
        return set().union(*self.keys.values())

    @property
    def by_number(self) -> dict[int, str]:
        """The name of the list that each number key files in."""
        return {record_list.number: name for name, record_list in self.lists.items() if record_list.number}

    def names_by_key(self) -> dict[str, list[str]]:
        """For each listed record, the names of its lists in alphabetical order."""
        names: dict[str, list[str]] = {}
        for name in sorted(self.lists, key=str.casefold):
            for key in self.lists[name].keys:
                names.setdefault(key, []).append(name)
        return names

    def _get(self, name: str) -> RecordList:
        return self.lists.get(name, RecordList())

    def _with(self, name: str, record_list: RecordList) -> "UserLists":
        return replace(self, lists=self.lists | {name: record_list})

    def new_name(self, text: str) -> str:
        """`text` as the name of a new list. Searches ignore case, so names do."""
        name = clean(text)
        if not name:
            raise OffprintError("A list needs a name.")
        if name.casefold() in {other.casefold() for other in (*self.lists, STARRED)}:
            raise OffprintError(f"There is already a list named {name}.")
        return name

    def name_for(self, text: str) -> str:
        """The name of the list that `text` names in any case, or else `text` as the name of a new one."""
        existing = [name for name in (*self.lists, STARRED) if name.casefold() == clean(text).casefold()]
        return existing[0] if existing else self.new_name(text)

    def existing_name(self, text: str) -> str:
        """The name of the list that `text` names in any case. Raises OffprintError if there is none."""
        name = self.name_for(text)
        if name not in (*self.lists, STARRED):
            raise OffprintError(f"{name}: no such list")
        return name

    def added(self, name: str, keys: Iterable[str]) -> "UserLists":
        """With these keys at the end of a list, unless it has them. A list that does not exist is made."""
        record_list = self._get(name)
        new = dict.fromkeys(keys)
        for key in new.keys() & record_list.keys:
            del new[key]
        return self._with(name, replace(record_list, keys=(*record_list.keys, *new)))

    def removed(self, name: str, keys: Iterable[str]) -> "UserLists":
        """Without these keys in a list."""
        record_list, gone = self._get(name), set(keys)
        return self._with(name, replace(record_list, keys=tuple(key for key in record_list.keys if key not in gone)))

    def tied(self, name: str, file: str) -> "UserLists":
        """With a list tied to a .bib file, or untied if `file` is empty."""
        if file and any(other.file == file for other in self.deleted(name).lists.values()):
            raise OffprintError(f"{file} is already tied to another list.")
        return self._with(name, replace(self._get(name), file=file))

    def coloured(self, name: str, colour: str) -> "UserLists":
        """With a list in one of `COLOURS`, or in none if `colour` is empty."""
        return self._with(name, replace(self._get(name), colour=colour))

    def numbered(self, name: str, number: int) -> "UserLists":
        """With a number key given to a list, and taken from any other; 0 leaves the list without one."""
        changed = self
        if holder := self.by_number.get(number):
            changed = self._with(holder, replace(self._get(holder), number=0))
        return changed._with(name, replace(self._get(name), number=number))

    def renamed(self, name: str, text: str) -> "UserLists":
        rest = self.deleted(name)
        return rest._with(rest.new_name(text), self._get(name))

    def deleted(self, name: str) -> "UserLists":
        lists = dict(self.lists)
        lists.pop(name, None)
        return replace(self, lists=lists)

    def name_for_search(self, name: str, text: str) -> str:
        """`name`, with a number after it if a search other than `text` has that name."""
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(candidate for candidate in candidates if self.searches.get(candidate, text) == text)

    def with_search(self, name: str, text: str | None) -> "UserLists":
        """With a search saved under this name, or forgotten if `text` is None."""
        searches = dict(self.searches)
        searches.pop(name, None)
        if text is not None:
            searches[name] = text
        return replace(self, searches=searches)

    def reverted(self, before: "UserLists", after: "UserLists") -> "UserLists":
        """Undo the step from `before` to `after`, and leave what another window has done since."""
        reverted = self
        for name in sorted(before.lists.keys() | after.lists.keys()):
            if before.lists.get(name) != after.lists.get(name):
                reverted = reverted._list_reverted(name, before, after)
        for name in before.searches.keys() | after.searches.keys():
            if before.searches.get(name) != after.searches.get(name):
                reverted = reverted.with_search(name, before.searches.get(name))
        return reverted

    def _list_reverted(self, name: str, before: "UserLists", after: "UserLists") -> "UserLists":
        old, new = before._get(name), after._get(name)
        untouched_since = self._get(name) == new
        if untouched_since:
            return (
                self._with(name, replace(old, number=0)).numbered(name, old.number)
                if name in before.lists
                else self.deleted(name)
            )
        kept = set(new.keys)
        put_in = kept - set(old.keys)
        taken_out = [key for key in old.keys if key not in kept]
        reverted = self.removed(name, put_in).added(name, taken_out)
        if old.colour != new.colour:
            reverted = reverted.coloured(name, old.colour)
        return reverted.numbered(name, old.number) if old.number != new.number else reverted
