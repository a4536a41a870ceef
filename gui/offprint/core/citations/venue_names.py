"""One name for a conference through all its years, from the titles of its proceedings in the library."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from offprint.core.catalog.storage.tables import hash_of
from offprint.core.formats.citation import completed
from offprint.core.library.library import Library
from offprint.core.records import venues
from offprint.core.records.event_titles import lasting_name, subject, without_place_and_date
from offprint.core.records.model import Publication
from offprint.core.records.side_events import has_side_mark, is_side_event, without_main_part
from offprint.core.records.text import words

_PART_NUMBER = re.compile(r" \([0-9]+\)$")  # As in `ECCV (12)`.
_WORKSHOP = re.compile(r"(?i)\bworkshops?\b")


class VenueName(NamedTuple):
    """What to call the event that a paper appeared in."""

    text: str
    event: str = ""  # A checksum that stands for the event in any library. Empty if the name is only a makeshift.


class _Edition(NamedTuple):
    short: str
    full: str  # Empty if the library lacks the title of the proceedings.
    is_main: bool

    @property
    def event(self) -> str:
        """What the editions of one side event have in common."""
        return f"{b''.join(words(self.short)).decode()} {subject(self.full)}"


def short_name(record: Publication) -> str:
    """The short name of a paper's own edition."""
    return without_place_and_date(_PART_NUMBER.sub("", record.venue_name))


def _commonest(names: list[str]) -> str:
    """The commonest wording of the commonest subject, which is what most libraries will agree on."""
    subjects, wordings = Counter(map(subject, names)), Counter(names)
    return min(wordings, key=lambda name: (-subjects[subject(name)], -wordings[name], len(name), name), default="")


def _with_short(full: str, short: str) -> str:
    """A full name, and in brackets the short one unless that says nothing more."""
    if set(words(short)) <= set(words(full)):
        return full
    return f"{full} ({re.sub('[()]', '', short)})"


class _Conference:
    """What one library has under a conference's key."""

    def __init__(self, library: Library, key: str) -> None:
        self._key = key
        name, papers = library.editions(key)
        self._is_main = {record.venue_name: is_main for record, is_main in papers}
        by_year = set()  # An edition counts once, however many volumes it has.
        for record, _ in papers:
            parent = library.get(record.part_of) if record.part_of else None
            by_year.add((record.year, self._edition(completed(record, parent))))
        self._editions = [edition for _, edition in by_year]
        main = [edition for edition in self._editions if edition.is_main]
        self._short = name if any(edition.short == name for edition in main) else ""
        self._short = without_main_part(self._short or _commonest([edition.short for edition in main]))
        self._full = _commonest([edition.full for edition in main if edition.full])

    def _fits_key(self, name: str) -> bool:
        return not is_side_event(name, self._key, [venues.acronym(self._key)], is_held_beside=False)

    def _edition(self, record: Publication) -> _Edition:
        key, short, title = self._key, short_name(record), record.book_title
        full = lasting_name(title, short) if title != record.venue else ""
        is_marked, by_title = has_side_mark(short, key), venues.event_in_title(title, key)
        if not is_marked and has_side_mark(by_title, key) and by_title.startswith(f"{short} "):
            return _Edition(by_title, full, is_main=False)
        is_workshop = not is_marked and _WORKSHOP.search(full)
        is_guest = is_workshop and re.search(rf"(?:\b(?:at|with)|@) ?(?:the )?{re.escape(short)}\b", title)
        if is_guest or (full and not record.given_venue_name and (is_workshop or not self._fits_key(full))):
            return _Edition("", full, is_main=False)  # The short name may be its host's, or that of a shelf of dblp's.
        # A library that has only a side event of a conference takes that for the conference. Its key does not.
        fits_key = self._fits_key(short) or (bool(full) and not is_marked and self._fits_key(full))
        return _Edition(short, full, self._is_main.get(record.venue_name, True) and fits_key)

    def _is_conference_itself(self, full: str) -> bool:
        """Whether a name says nothing that the conference's does not. A conference may have begun as a workshop."""
        is_within = set(subject(full).split()) <= set(subject(self._full).split())
        return bool(subject(full)) and is_within and ("Workshops" in full) == ("Workshops" in self._full)

    def names(self, record: Publication) -> tuple[str, str, str]:
        """What tells a paper's event from all others, its short name, and its full name or nothing."""
        edition = self._edition(record)
        is_odd_workshop = _WORKSHOP.search(edition.full) and self._full and not _WORKSHOP.search(self._full)
        if edition.is_main and is_odd_workshop and not self._is_conference_itself(edition.full):
            edition = _Edition("", edition.full, is_main=False)
        elif edition.is_main or (
            not edition.short and not is_odd_workshop and self._is_conference_itself(edition.full)
        ):
            short, full = self._short or edition.short, self._full or edition.full
            return self._key, short, full and _with_short(full, short)
        if not edition.short and not _WORKSHOP.search(edition.full):  # Another year's title may give the short name.
            named = [other for other in self._editions if other.short and other.full == edition.full]
            edition = min((other for other in named if not has_side_mark(other.short, self._key)), default=edition)
        alike = [other for other in self._editions if other.event == edition.event] or [edition]
        short, full = _commonest([other.short for other in alike]), _commonest([other.full for other in alike])
        return f"{self._key} {edition.event}", short or full, full and _with_short(full, short)


_CONFERENCES: WeakKeyDictionary[Library, dict[str, _Conference]] = WeakKeyDictionary()


class VenueNames:
    """Names the events of conference papers. `in_use` has the names that a file gives them, by `VenueName.event`."""

    def __init__(self, library: Library, is_short: bool, in_use: Mapping[str, str]) -> None:
        self._library = library
        self._is_short = is_short
        self._in_use = in_use

    def _conference(self, key: str) -> _Conference:
        conferences = _CONFERENCES.setdefault(self._library, {})
        if key not in conferences:
            conferences[key] = _Conference(self._library, key)
        return conferences[key]

    def is_main(self, record: Publication) -> bool:
        """Whether a paper is of the conference that it is filed with, and not of a side event."""
        key = record.venue_key
        return key.startswith("conf/") and self._conference(key).names(record)[0] == key

    def of(self, record: Publication) -> VenueName:
        """`record` has been completed from its proceedings."""
        if not record.venue_key.startswith("conf/"):  # Its proceedings are an issue of a journal, or a book.
            short = short_name(record)
            return VenueName(short if self._is_short else lasting_name(record.book_title, short) or short)
        event, short, full = self._conference(record.venue_key).names(record)
        checksum = f"{hash_of(event):016x}"[:8]
        name = self._in_use.get(checksum) or (short if self._is_short else full)
        return VenueName(name, checksum) if name else VenueName(short)
