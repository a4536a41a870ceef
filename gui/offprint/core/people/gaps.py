"""Why the library may lack some of a person's recent papers, and so some of their conflicts of interest."""

from datetime import date

import numpy as np
from msgspec import Struct

from offprint.core.library.library import Library
from offprint.core.people.identity import POOLED
from offprint.core.people.profile import Namesake, namesake
from offprint.core.progress import counted
from offprint.core.records.names import cited, homonym_number
from offprint.core.search.requests import Request

_MOST_LISTED = 50
_MOST_NAMED = 3
_STRAY_SHARE = 0.01  # A year with at most this share of the fullest year's papers is not covered.


class Gaps(Struct, frozen=True):
    """The people who may be the same as one person, and sentences that warn of them and of missing years."""

    namesakes: list[Namesake]  # The likeliest first.
    warnings: list[str]


def unlinked_namesakes(library: Library, person: int, since: int) -> list[int]:
    """The others with papers who have one of this person's names, whatever its number, case and accents.

    Those with papers of the year `since` or later come first and, among them, those whom dblp has not numbered.
    """
    people = library.people
    others: set[int] = set()
    for name in dict.fromkeys(map(cited, people.names(person))):
        others.update(people.namesakes_ignoring_accents(name).tolist())
    ranked = []
    for other in others - {person}:
        years, name = library.columns(people.papers(other))[0], people.name(other)
        if len(years):
            recent = int(np.count_nonzero(years >= since))
            ranked.append((not recent, bool(homonym_number(name)), -recent, name, other))
    return [other for *_, other in sorted(ranked)]


def missing_years(library: Library, since: int) -> list[str]:
    """A warning if the library ends before the present year. A few later papers, such as fetched ones, do not count."""
    counts = library.search(Request()).count().years
    fewest = max(counts.values(), default=0) * _STRAY_SHARE
    last_year = max((year for year, papers in counts.items() if papers > fewest), default=0)
    if not 0 < last_year < date.today().year:
        return []
    ending = f"Your library ends in {last_year}"
    if strays := sum(papers for year, papers in counts.items() if year > last_year):
        ending = f"Apart from {counted(strays, 'later paper')}, your library ends in {last_year}"
    if last_year < since:
        return [f"{ending}, before the years asked for, so it cannot show who is in conflict."]
    return [f"{ending}, so later coauthors are missing."]


def _namesake_warning(name: str, listed: list[Namesake], total: int) -> str:
    named = [f"{other.name} ({other.output})" for other in listed[:_MOST_NAMED]]
    if total > len(named):
        named.append(f"and {total - len(named):,} more")
    whose = "that is" if total == 1 else "one of them is"
    return (
        f"{name} has {counted(total, 'namesake')} in your library: {', '.join(named)}. "
        f"If {whose} the same person, conflicts are missing."
    )


def gaps(library: Library, person: int, since: int) -> Gaps:
    """What to doubt of one person's coauthors from the year `since` on, apart from the library's `missing_years`."""
    name, warnings = library.people.name(person), []
    others = unlinked_namesakes(library, person, since)
    listed = [namesake(library, other) for other in others[:_MOST_LISTED]]
    last_year = int(library.columns(library.people.papers(person, authored=True))[0].max(initial=0))
    if last_year < since:
        warnings.append(f"Your library has no paper by {name}" + (f" after {last_year}." if last_year else "."))
    if others:
        warnings.append(_namesake_warning(name, listed, len(others)))
    if library.described(person).pooled:
        warnings.append(f"{name}: {POOLED}")
    return Gaps(listed, warnings)
