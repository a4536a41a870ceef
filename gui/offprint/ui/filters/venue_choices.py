"""The venues of a result as choices to tick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from offprint.session.searches import Events
from offprint.ui.widgets.views.choice_list import Choice


class VenueChoices(Sequence[Choice]):
    """The venues with most matches first. Of up to tens of thousands, only the choices that are drawn are made."""

    def __init__(self, venues: Events, counts: NDArray[np.int64], ticked: set[int], sought: str, in_view: int) -> None:
        """`counts` is by venue number. With `sought`, only the venues whose names hold it are listed.

        A ticked venue that is not among the first `in_view` moves to the top.
        """
        self._venues = venues
        self._counts = counts
        self._ticked = ticked
        order = np.flatnonzero((counts > 0) & self._venues.containing(sought))
        order = order[np.argsort(-counts[order], kind="stable")]
        wanted = ticked | set(self._venues.named(sought.strip()).tolist())
        raised = sorted(wanted - set(order[:in_view].tolist()))
        self._order = np.concatenate([raised, order[~np.isin(order, raised)]]) if raised else order

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, place: int) -> Choice:  # type: ignore[override]
        number = int(self._order[place])
        return Choice(self._venues.label(number), int(self._counts[number]), number in self._ticked, number)
