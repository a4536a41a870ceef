"""Say that two people are one, and find what to take back when they are not."""

from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.people.identity import find_person
from offprint.core.records.identifiers import person_id
from offprint.core.user.same_people import Pair


def pair_of(library: Library, main: str, other: str) -> Pair:
    """What to store so that the people with these names or ids become one, who goes by the name of `main`."""
    main_person, other_person = find_person(library, main), find_person(library, other)
    if main_person == other_person:
        raise OffprintError(f"{main} and {other} are already one person.")
    return Pair(library.lasting_name(main_person), library.lasting_name(other_person))


def pairs_naming(library: Library, person: int, other: str) -> list[Pair]:
    """The stored pairs to remove, so that the one with the name or id `other` is no longer part of this person."""
    pid, pairs = person_id(other) or other, []
    for pair in library.merges.pairs_within(person):
        if any(named.pid == pid or named.name.casefold() == other.casefold() for named in (pair.main, pair.other)):
            pairs.append(pair)
    if not pairs:
        message = f"You have not said that {other} is {library.people.name(person)}."
        if names := [pair.other.name for pair in library.merges.pairs_within(person)]:
            message += f" You have said so of {', '.join(names)}."
        raise OffprintError(message)
    return pairs
