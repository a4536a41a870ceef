"""Which of the index's people are one, going by the pairs that the user has named."""

from offprint.core.index.people import People
from offprint.core.library.user.same_people import Named, SamePeople


def number_of(people: People, named: Named) -> int | None:
    """The person with this dblp id, or else the only one with exactly this name; None if the library lacks them."""
    if named.pid and len(found := people.find(named.pid)) == 1:
        return int(found[0])
    found = people.find(named.name)
    if len(found) != 1 or named.name not in people.names(int(found[0])):
        return None
    person = int(found[0])
    is_a_namesake = named.pid and any(signature.pid for signature in people.signatures(person))
    return None if is_a_namesake else person


def merges(people: People, same: SamePeople) -> dict[int, int]:
    """For each person who is really another, that other. `people` must have no merges yet."""
    merged: dict[int, int] = {}
    for pair in same.pairs:
        main, other = number_of(people, pair.main), number_of(people, pair.other)
        if main is None or other is None:
            continue
        main, other = merged.get(main, main), merged.get(other, other)
        if main != other:
            merged = {person: main if target == other else target for person, target in merged.items()}
            merged[other] = main
    return merged
