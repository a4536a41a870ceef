"""A survey: the searches that made its pool of papers, and the three lists that hold its decisions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

DECISIONS = ("include", "exclude", "maybe")
UNDECIDED = "undecided"
DECISION_COLOURS = ("green", "red", "orange")


class SurveySearch(Struct, frozen=True):
    """A search as it was run on one day. What it found then stays, however the library changes."""

    text: str
    day: date
    sources: tuple[str, ...]  # What the library was made of, in words.
    keys: tuple[str, ...]


class Survey(Struct, frozen=True):
    """The names of its lists, in the order of `DECISIONS`, and its searches, the oldest first."""

    lists: tuple[str, str, str]
    searches: tuple[SurveySearch, ...] = ()

    def rekeyed(self, new_key: Callable[[str], str]) -> "Survey":
        """With another key for each paper that its searches found."""
        searches = [replace(search, keys=tuple(dict.fromkeys(map(new_key, search.keys)))) for search in self.searches]
        return replace(self, searches=tuple(searches))

    def with_searches(self, searches: Iterable[SurveySearch]) -> "Survey":
        """With these searches too, but for any that it has run with the same outcome."""
        kept = list(self.searches)
        for search in searches:
            if not any(other.text == search.text and set(other.keys) == set(search.keys) for other in kept):
                kept.append(search)
        return replace(self, searches=tuple(sorted(kept, key=lambda search: search.day)))

    def without_search(self, text: str) -> "Survey":
        return replace(self, searches=tuple(search for search in self.searches if search.text != text))


def list_name(survey: str, decision: str) -> str:
    """What a new survey calls a decision's list; for `UNDECIDED`, what `list:` finds its queue by."""
    return f"{survey}: {decision.title()}"


class Screening(Struct, frozen=True):
    """How far a survey is. Its papers are those that its searches found, and any others in its lists."""

    decisions: dict[str, str]  # For each paper's key, one of `DECISIONS` or `UNDECIDED`.
    conflicts: tuple[str, ...]  # In two lists, as when two records have become one. They count as undecided.

    @classmethod
    def of(cls, survey: Survey, keys_by_list: Mapping[str, Sequence[str]]) -> "Screening":
        decisions = {key: UNDECIDED for search in survey.searches for key in search.keys}
        conflicts: dict[str, str] = {}
        for decision, name in zip(DECISIONS, survey.lists, strict=True):
            for key in keys_by_list.get(name, ()):
                if decisions.get(key, UNDECIDED) != UNDECIDED:
                    conflicts[key] = UNDECIDED
                decisions[key] = decision
        return cls(decisions | conflicts, tuple(conflicts))

    def keys(self, decision: str) -> tuple[str, ...]:
        return tuple(key for key, made in self.decisions.items() if made == decision)

    def __repr__(self) -> str:
        included, excluded, maybe = (len(self.keys(decision)) for decision in DECISIONS)
        decided = f"{included + excluded + maybe:,} of {len(self.decisions):,} decided"
        return f"{decided}: {included:,} in, {excluded:,} out, {maybe:,} maybe"
