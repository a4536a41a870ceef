"""The venues of a result as choices to tick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from offprint.session.searches import Events
from offprint.ui.widgets.views.choice_list import Choice

_MOST_BESIDE = 2
_MOST_RAISED = 200


class VenueChoices(Sequence[Choice]):
    """The venues with most matches first. Of up to tens of thousands, only those in view and one more are listed."""

    def __init__(self, venues: Events, counts: NDArray[np.int64], ticked: set[int], sought: str, in_view: int) -> None:
        """`counts` is by venue number. With `sought`, only the venues whose names hold it are listed.

        A ticked venue that is not among the first `in_view` moves to the top. Its largest side events follow it.
        """
        self._venues = venues
        self._counts = counts
        self._ticked = ticked
        listed = np.flatnonzero((counts > 0) & self._venues.containing(sought))
        largest_counts = np.sort(counts[listed])[-in_view - 1 :]  # One more than are in view shows that there are more.
        least = largest_counts.min(initial=counts.max(initial=0))
        order = self._largest_first(listed[counts[listed] >= least])
        wanted = ticked | set(venues.named(sought.strip()).tolist())
        wanted = {number for number in wanted if counts[number] or venues.host(number) not in wanted - {number}}
        first: list[int] = order[:in_view].tolist()
        in_reach = self._with_side_events(first, listed)
        if not wanted <= set(in_reach[:in_view]) or not set(in_reach[in_view:]) <= set(first):
            first = sorted(wanted, key=lambda number: -counts[number])[:_MOST_RAISED] + first
        first = self._with_side_events(first, listed)
        self._order = list(dict.fromkeys(first + order[: in_view + 1].tolist()))

    def _largest_first(self, numbers: NDArray[np.intp]) -> NDArray[np.intp]:
        return numbers[np.argsort(-self._counts[numbers], kind="stable")]

    def _with_side_events(self, numbers: list[int], listed: NDArray[np.intp]) -> list[int]:
        """The same, with the largest of the `listed` side events of a sole ticked venue after it."""
        hosts = set(map(self._venues.host, self._ticked))
        if len(hosts) == 1 and (host := hosts.pop()) in numbers:
            beside = self._largest_first(listed[np.isin(listed, self._venues.beside(host))])[:_MOST_BESIDE].tolist()
            place = numbers.index(host) + 1
            numbers = [*(number for number in numbers[:place] if number not in beside), *beside, *numbers[place:]]
        return list(dict.fromkeys(numbers))

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, place: int) -> Choice:  # type: ignore[override]
        number = self._order[place]
        return Choice(self._venues.label(number), int(self._counts[number]), number in self._ticked, number)
