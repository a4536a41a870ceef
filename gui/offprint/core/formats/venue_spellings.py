"""Let the entries of one file tell each other how their venue is written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeGuard

from msgspec.structs import replace

from offprint.core.records.model import Claim, Publication
from offprint.core.records.venues import SERIALS, stand_in_name

NameCounts = Counter[tuple[str, str]]  # By a venue's key and the short name that a record gives it, which may be empty.


def with_shared_spellings(claims: list[Claim]) -> list[Claim]:
    """The claims, with a `venue_spelling` for those whose book title has no short name while others of the venue do."""
    return with_spellings(claims, shared_spellings(name_counts(claims)))


def name_counts(claims: Iterable[Claim]) -> NameCounts:
    """How many of the claims give each venue each name."""
    return Counter((claim.venue_key, claim.given_venue_name) for claim in claims if _is_in_serial(claim))


def shared_spellings(counts: NameCounts) -> dict[str, str]:
    """The commonest name of each venue that some record leaves nameless, by its key.

    The key's acronym in capitals stays where some entry writes just that, since a venue may have been renamed.
    """
    names: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for (venue_key, name), count in counts.items():
        if name and counts[venue_key, ""] and not counts[venue_key, stand_in_name(venue_key)]:
            names[venue_key].append((-count, name))
    return {venue_key: min(ranked)[1] for venue_key, ranked in names.items()}


def with_spellings(claims: list[Claim], spellings: Mapping[str, str]) -> list[Claim]:
    """The claims, with their venue's spelling for those that give it no name."""
    spelled = list(claims)
    if spellings:
        for place, claim in enumerate(claims):
            if _is_in_serial(claim) and claim.venue_key in spellings and not claim.given_venue_name:
                spelled[place] = replace(claim, venue_spelling=spellings[claim.venue_key])
    return spelled


def _is_in_serial(claim: Claim) -> TypeGuard[Publication]:
    return isinstance(claim, Publication) and claim.key.startswith(SERIALS)
