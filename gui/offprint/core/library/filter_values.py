"""The values that a library offers for a filter that is being typed."""

from functools import cached_property
from typing import TYPE_CHECKING

from offprint.core.records.model import TYPES
from offprint.core.search.language.completion import Choice, listed_values
from offprint.core.search.language.query import quoted, type_names
from offprint.core.search.language.venue_choices import VenueChoices
from offprint.core.search.requests import Request
from offprint.core.search.venues.areas import fitting

if TYPE_CHECKING:
    from offprint.core.library.library import Library


class FilterValues:
    """Those of one library."""

    def __init__(self, library: "Library", venue_choices: VenueChoices) -> None:
        self._library = library
        self._venue_choices = venue_choices

    def choices(self, field: str, typed: str, limit: int) -> list[Choice]:
        """The values of a filter that fit what has been typed of one, those with most records first."""
        if field == "venue":
            return self._venue_choices.beginning(typed, limit)
        if field in ("author", "person"):
            return [
                self._person_choice(person, papers) for person, papers in self._library.people.suggest(typed, limit)
            ]
        if field == "type":
            counts = self._type_counts
            kinds = sorted(type_names(typed) & counts.keys(), key=lambda kind: (-counts[kind], kind))
            return [Choice(kind, TYPES[kind], counts[kind]) for kind in kinds[:limit]]
        if field == "area":
            own = self._library.folder.user.read().areas
            sizes = self._library.search(Request(areas=own)).count().areas
            choices = [
                Choice(area.name, area.name, sizes.get(area.name, 0), area.label) for area in fitting(typed, own)
            ]
            return sorted(choices, key=lambda choice: -choice.records)[:limit]
        keys = self._library.lists().keys if field == "list" else {}
        sources = [source.name for source in self._library.manifest.sound_sources]
        choices = []
        for value, label in listed_values(field, typed, list(keys), sources):
            found = self._library.search(Request(f"{field}:{quoted(value)}", lists=keys)).rows
            choices.append(Choice(value, label, len(found), value if field == "source" and value != label else ""))
        return sorted(choices, key=lambda choice: -choice.records)[:limit]

    @cached_property
    def _type_counts(self) -> dict[str, int]:
        return self._library.search(Request()).count().types

    def _person_choice(self, person: int, papers: int) -> Choice:
        description = self._library.described(person)
        detail = "several people of this name" if description.pooled else next(iter(description.affiliations), "")
        return Choice(self._library.handle(person), self._library.people.name(person), papers, detail)
