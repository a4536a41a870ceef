"""The pages of venues and editions, and the areas that venues are grouped in."""

from collections.abc import Sequence
from dataclasses import replace

from offprint.core.errors import OffprintError
from offprint.core.records.venues import SERIALS
from offprint.core.search.venues.areas import Area, all_areas, no_such_area, with_area
from offprint.core.search.venues.page import (
    Asked,
    Link,
    VenuePage,
    edition_in_words,
    search_for_venue,
    venue_asked,
    years_asked,
)
from offprint.core.user.work import UserWork
from offprint.session.part import SessionPart, listed

__all__ = [
    "Area", "Asked", "Link", "VenuePage", "Venues", "all_areas", "edition_in_words", "search_for_venue", "venue_asked",
    "years_asked",
]  # fmt: skip


class Venues(SessionPart):
    """`session.venues`"""

    def page(self, name: str, year: int | None = None, until: int | None = None) -> VenuePage:
        """The page of a venue, an edition or a span of them. Raises OffprintError unless the name means one venue."""
        return self._library.venue_page(name, int(year) if year else None, int(until) if until else None)

    def missing_edition(self, text: str) -> str:
        """A sentence, if a search is for an edition that the library lacks of a venue that it has; else empty."""
        return self._library.missing_edition(text)

    def areas(self) -> list[Area]:
        """Every area, the user's own among them, by name."""
        return [area for _, area in sorted(all_areas(self._folder.user.read().areas).items())]

    def area(self, name: str) -> Area:
        """The area of this name, in any case. Raises OffprintError if there is none."""
        own = self._folder.user.read().areas
        if area := all_areas(own).get(name.casefold()):
            return area
        raise OffprintError(no_such_area([name], own))

    def change_area(self, name: str, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        """Change an area, or make it. A venue is what would follow `venue:`, and a wrong one changes nothing."""
        for venue in listed(add):
            if not venue.startswith(SERIALS) and not len(self._library.events.outlets(venue)):
                raise OffprintError(f"{venue}: no such venue in the library. Give its key, such as conf/osdi.")
        area = Area(name, name) if add and not remove else self.area(name)
        own = {venue.casefold() for venue in area.own}
        for venue in listed(remove):
            if venue.casefold() not in own:
                raise OffprintError(f"{venue}: not among the venues that you put in {area.name}")
        gone = {venue.casefold() for venue in remove}

        def edit(work: UserWork) -> UserWork:
            present = all_areas(work.areas).get(name.strip().casefold(), area).own
            kept = [venue for venue in (*present, *add) if venue.casefold() not in gone]
            return replace(work, areas=with_area(work.areas, name, kept))

        self._folder.user.change(edit)

    def set_area(self, name: str, venues: Sequence[str]) -> tuple[UserWork, UserWork]:
        """Make these the user's venues in an area; none deletes them. Returns the user's work before and after."""
        return self._folder.user.change(lambda work: replace(work, areas=with_area(work.areas, name, listed(venues))))
