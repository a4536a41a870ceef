"""Which of the index's people are one, going by the pairs that the user has named."""

from collections.abc import Iterable

from offprint.core.catalog.index.people import People
from offprint.core.user.same_people import Named, Pair


def _number_of(people: People, named: Named) -> int | None:
    """The person with this dblp id, or else the only one with exactly this name; None if the library lacks them."""
    if named.pid and len(found := people.find(named.pid)) == 1:
        return int(found[0])
    found = people.find(named.name)
    if len(found) != 1 or named.name not in people.names(int(found[0])):
        return None
    person = int(found[0])
    is_a_namesake = named.pid and any(signature.pid for signature in people.signatures(person))
    return None if is_a_namesake else person


class Merges:
    """The user's pairs as numbers of people. A pair of which the library lacks either person has no effect."""

    def __init__(self, unmerged: People, pairs: Iterable[Pair]) -> None:
        self.targets: dict[int, int] = {}  # For each person who is really another, that other.
        self._mains: dict[Pair, int] = {}
        for pair in pairs:
            main, other = _number_of(unmerged, pair.main), _number_of(unmerged, pair.other)
            if main is not None and other is not None:
                self._mains[pair] = main
                self._merge(self._target(main), self._target(other))

    def _target(self, person: int) -> int:
        return self.targets.get(person, person)

    def _merge(self, main: int, other: int) -> None:
        if main != other:
            self.targets = {person: main if target == other else target for person, target in self.targets.items()}
            self.targets[other] = main

    def pairs_within(self, person: int) -> list[Pair]:
        """The pairs that make up this person."""
        return [pair for pair, main in self._mains.items() if self._target(main) == person]
