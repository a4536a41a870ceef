"""The user's lists and saved searches, the files that lists are tied to, and what is new in them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library import news
from offprint.core.library.news import NEW, PUBLISHED, WITHDRAWN, Update, UpdateFinder, unread_updates, updates_in_words
from offprint.core.records.entry_styles import DBLP_STYLE
from offprint.core.search.requests import Request
from offprint.core.user.lists import COLOURS, NUMBERS, STARRED, RecordList, UserLists
from offprint.core.user.notes import merged_edits
from offprint.core.user.work import UserWork
from offprint.session.part import Key, SessionPart, listed

__all__ = [
    "COLOURS", "NEW", "NUMBERS", "PUBLISHED", "STARRED", "WITHDRAWN", "Lists", "RecordList", "Update", "UserLists",
    "UserWork", "merged_edits", "unread_updates", "updates_in_words",
]  # fmt: skip


class Lists(SessionPart):
    """`session.lists`"""

    _update_finder: UpdateFinder | None = None

    def all(self) -> UserLists:
        """Every list and saved search, with the keys that their records have now."""
        return self._folder.user.read().current_lists

    def keys(self, name: str) -> tuple[str, ...]:
        """The keys of a list's records, in the order that they were added."""
        user_lists = self.all()
        return user_lists.keys.get(user_lists.existing_name(name), ())

    def change(
        self,
        name: str,
        add: Sequence[Key] = (),
        remove: Sequence[Key] = (),
        colour: str | None = None,
        number: int | None = None,
    ) -> str:
        """Change a list, or make it, and return its name. Every key is looked up first: a wrong one changes nothing."""
        if len(add) > limits.LISTED_RECORDS:
            raise OffprintError(f"At most {limits.LISTED_RECORDS:,} records can be put in a list at once.")
        if colour not in (None, "", *COLOURS) or number not in (None, 0, *NUMBERS):
            raise OffprintError(f"A list's colour is one of {', '.join(COLOURS)}, and its number one of 1 to 9.")
        before = self.all()
        name = before.name_for(name) if add or colour is not None or number else before.existing_name(name)
        members = set(before.keys.get(name, ()))
        added = [self._row_key(key, members) for key in listed(add)]
        removed = [self._row_key(key, members) for key in listed(remove)]

        def edit(user_lists: UserLists) -> UserLists:
            user_lists = user_lists.added(name, added).removed(name, removed)
            if number is not None:
                user_lists = user_lists.numbered(name, number)
            return user_lists if colour is None else user_lists.coloured(name, colour)

        self.edit(edit)
        return name

    def edit(self, edit: Callable[[UserLists], UserLists]) -> tuple[UserWork, UserWork]:
        """Apply `edit` to the lists as they are now, in one step. Returns the user's work before and after."""
        return self._folder.user.change(lambda work: work.with_lists(edit(work.current_lists)))

    # Tied files

    def update_tied_files(self, user_lists: UserLists, key_style: str, entries: str = DBLP_STYLE) -> None:
        """Bring the .bib file of each tied list up to date. `entries` is the house style of a file that is new."""
        from offprint.core.manuscripts.shared_files import tied_files

        tied_files.update_all(self._library, user_lists, key_style, entries)

    def cite_keys(self, tied_file: Path, keys: Sequence[str]) -> dict[str, str]:
        """The citation keys of these records in a tied file; empty unless it has them all."""
        from offprint.core.manuscripts.shared_files import tied_files

        return tied_files.cite_keys(tied_file, keys)

    # News

    @property
    def has_arrivals(self) -> bool:
        """Whether some source brought new records when it was last replaced."""
        return bool(self._library.arrivals.batches)

    def count_new(self) -> int:
        """How many records `is:new` finds."""
        return len(self._library.search(Request(NEW))) if self.has_arrivals else 0

    def count_unread(self, request: Request, work: UserWork) -> int:
        """How many new records a search matches, of those that came since it was last marked as read."""
        return news.unread_count(self._library, request, work)

    def updates(self, user_lists: UserLists) -> list[Update]:
        """The listed papers that are withdrawn, and the listed preprints that have been published."""
        library = self._library
        if not self._update_finder or self._update_finder.library is not library:
            self._update_finder = UpdateFinder(library)
        return self._update_finder.updates(user_lists)

    def mark_read(self, searches: Sequence[str], updates: Sequence[Update]) -> UserWork:
        """Count the new records of these searches, and these updates, as read."""
        batches, names = self._library.arrivals.batches, [update.name for update in updates]
        return self._folder.user.change(lambda work: work.with_seen(searches, batches, names))[1]
