"""What is asked of the search engine, and what it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import overload

from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.core.search import facets
from offprint.core.search.language import query
from offprint.core.search.matches import KeysByList, UserData
from offprint.core.search.rows import Ranges, Rows
from offprint.core.search.venues.areas import OwnAreas, all_areas, no_such_area
from offprint.core.user.surveys import UNDECIDED, list_name

RELEVANCE, CITATIONS = "relevance", "citations"
_SHOWN = 10  # Records, where a result is printed.


@dataclass(frozen=True)
class Request:
    """A search as typed, and how to list its matches."""

    text: str = ""
    order: str = ""  # One of `orders.ORDERS`, `RELEVANCE`, `CITATIONS`, or empty for the default.
    reverse: bool = False
    fold_preprints: bool = False  # Leave out a preprint whose published version also matches.
    lists: KeysByList = field(default_factory=dict)  # The keys behind `list:NAME`.
    literal: bool = False  # Under `RELEVANCE`, still take a bare year, venue name or citation key only as a word.
    notes: Mapping[str, str] = field(default_factory=dict)  # The texts behind `note:`, by key. Never changed in place.
    marked: tuple[str, ...] = ()  # The keys of the papers that the user has starred, listed, noted or cited.
    cite_keys: Mapping[str, str] = field(default_factory=dict)  # For each citation key handed out, its record's key.
    areas: OwnAreas = field(default_factory=dict)

    def unknown_lists(self, ruled_out: bool = False) -> list[str]:
        """The names that the text seeks, or else rules out, after `list:` and that no list has."""
        terms = query.sought_terms(query.parse(self.text), ruled_out) if "list:" in self.text.lower() else ()
        names = dict.fromkeys(term.list_name for term in terms if term.list_name)
        known = {name.casefold() for name in self.lists} if names else ()
        return [name for name in names if name.casefold() not in known]

    def unknown_areas(self) -> str:
        """A sentence on the names after `area:` that no area has, with those that there are; else empty."""
        clauses = query.parse(self.text) if "area:" in self.text.lower() else []
        terms = [*query.sought_terms(clauses), *query.sought_terms(clauses, negated=True)]
        names = dict.fromkeys(term.value for term in terms if term.field == "area")
        unknown = [name for name in names if name.casefold() not in all_areas(self.areas)]
        return no_such_area(unknown, self.areas) if unknown else ""

    @property
    def is_queue(self) -> bool:
        """Whether it asks for what is left to screen: it rules out a list, or is within a survey's undecided papers.

        Such a search has exact matches only, so that it ends.
        """
        if "list:" not in self.text.lower():
            return False
        rules_out = any(term.field == "list" for term in query.sought_terms(query.parse(self.text), negated=True))
        ending = list_name("", UNDECIDED).casefold()
        return rules_out or any(name.endswith(ending) for name in query.lists_asked(self.text))

    def __repr__(self) -> str:
        return f"<Request {self.text!r}>"

    @property
    def user_data(self) -> UserData:
        return UserData(self.lists, self.notes, self.areas)


class MatchedBy(StrEnum):
    """Why a row stands in a result, though its title and people do not show the typed words."""

    INITIALS = "initials"
    ABSTRACT = "abstract"
    NOTE = "note"
    CITE_KEY = "citation key"
    SOME_WORDS = "some words"

    @property
    def label(self) -> str:
        """Such as `by initials`."""
        return f"by {self}"


@dataclass(frozen=True)
class Result:
    """The answer to a request. It can be read like a list of records, which are loaded as they are asked for."""

    request: Request
    rows: Rows  # The exact matches, and then any close ones.
    count: Callable[[], facets.Counts]  # Not every caller needs these, and they can be made beside the first page.
    exact: int  # How many of the rows are exact matches.
    corrected: tuple[str, ...] = ()  # The words that close matches have in place of typos.
    matched_by: Mapping[str, MatchedBy] = field(default_factory=dict)  # By key, where a row does not show it.

    def __repr__(self) -> str:
        close = f", {len(self) - self.exact:,} of them only close" if self.exact < len(self) else ""
        lines = [f"{counted(len(self), 'record')} for {self.request.text!r}{close}", *map(repr, self[:_SHOWN])]
        return "\n".join([*lines, "…"] if len(self) > _SHOWN else lines)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Publication]:
        return iter(self.rows)

    @overload
    def __getitem__(self, place: int) -> Publication: ...
    @overload
    def __getitem__(self, place: slice) -> list[Publication]: ...
    def __getitem__(self, place: int | slice) -> Publication | list[Publication]:
        places = range(len(self))[place]
        if isinstance(places, int):
            return self.rows.page(places, places + 1)[0]
        return self.rows.page(places.start, places.stop) if places.step == 1 else [self[each] for each in places]

    def first(self, most: int) -> Ranges:
        """The first records, without loading them."""
        return Ranges(self.rows, [(0, min(most, len(self)))])


def no_such_list(names: Sequence[str]) -> str:
    return f"There is no list named {' or '.join(f'“{name}”' for name in names)}."
