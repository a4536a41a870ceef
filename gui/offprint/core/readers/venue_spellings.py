"""Let the entries of one file tell each other how their venue is written."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from offprint.core.records.model import Claim, Publication
from offprint.core.records.venues import SERIALS, stand_in_name


def with_shared_spellings(claims: list[Claim]) -> list[Claim]:
    """The claims, with a `venue_spelling` for those whose book title has no short name while others of the venue do.

    The key's acronym in capitals stays where some entry writes just that, since a venue may have been renamed.
    """
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    nameless = []
    for place, claim in enumerate(claims):
        if isinstance(claim, Publication) and claim.key.startswith(SERIALS):
            if name := claim.given_venue_name:
                spellings[claim.venue_key][name] += 1
            else:
                nameless.append((place, claim))
    shared = list(claims)
    for place, record in nameless:
        names = spellings[record.venue_key]
        if names and stand_in_name(record.venue_key) not in names:
            commonest = min(names, key=lambda name: (-names[name], name))
            shared[place] = replace(record, venue_spelling=commonest)
    return shared
