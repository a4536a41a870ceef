"""For a reference that fits no record: what was looked for, and whether the library could be expected to have it."""

import re
from functools import cache
from statistics import median

from offprint.core.checking.findings import HELD, NOT_HELD, OUTSIDE
from offprint.core.formats.citation import completed
from offprint.core.library.library import Library
from offprint.core.matching import pages
from offprint.core.matching.references import Reference
from offprint.core.matching.venues import possible_acronyms
from offprint.core.progress import counted
from offprint.core.records.model import LOCAL, Publication
from offprint.core.search.requests import Request, Result

ALL_OF_DBLP = 3_000_000  # Records. No part of dblp that people fetch is as large.
_SAMPLED = 24
_FEWEST_PAPERS = 10
_FEWEST_WITHOUT_PAGES = 100
_PAGES_COVERED = 0.75
_MOST_VENUES_TRIED = 8
_OTHER_FIELDS = re.compile(
    r"(?i)^(?:nature|science|cell|jama|pnas|bmj)$|\b(?:lancet|national academy|phys(?:ics|ical)? rev|annals of (?:math"
    r"|stat)|psycholog|sociolog|econometrica|astrophys|chemistry|medicine|neuroscience|philosoph|law review|ecolog)"
)
_KINDS = {"book": "books", "phdthesis": "theses", "mastersthesis": "theses", "techreport": "reports"}


class Volumes:
    """Tells which volumes one library holds."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._papers = cache(self._search)
        self._venue_named = cache(self._find_venue)
        self._is_held = cache(self._holds)

    def scope(self, typed: Publication) -> tuple[str, str]:
        """`HELD`, `NOT_HELD` or `OUTSIDE`, and a sentence that says so."""
        name = Reference.of(typed).venue
        if typed.type in _KINDS:
            return NOT_HELD, f"No record fits, and dblp lists only some {_KINDS[typed.type]}."
        if typed.type == "data" or (typed.type == "misc" and not name and (typed.url or typed.extra("howpublished"))):
            return OUTSIDE, "It seems to be a web page, software or data, which dblp does not list."
        if typed.type == "preprint":
            return NOT_HELD, "No record fits, and the library may lack preprints."
        if not name:
            return NOT_HELD, "No record fits, and no venue was read in the reference."
        number = self._venue_named(name, typed.year)
        if number is None and _OTHER_FIELDS.search(name):
            return OUTSIDE, f"“{name}” seems to be of a field that dblp does not cover."
        if number is None:
            return NOT_HELD, f"No record fits, and the library knows no venue by the name “{name}”."
        key, label = self._library.venues.key(number), self._library.venues.label(number)
        if not typed.year:
            return NOT_HELD, f"No record fits, and no year of {label} was read in the reference."
        count, volume = len(self._papers(key, typed.year)), f"{label} {typed.year}"
        if self._is_held(key, typed.year):
            return HELD, f"It was not found among the {counted(count, 'paper')} of {volume} in the library."
        if count:
            return NOT_HELD, f"No record fits, and the library has only {counted(count, 'paper')} of {volume}."
        return NOT_HELD, f"No record fits, and the library does not hold {volume}."

    def has_doi_like(self, doi: str, record: Publication) -> bool:
        """Whether other papers of a record's venue have a DOI with this prefix."""
        prefix = doi.partition("/")[0] + "/"
        papers = [*self._sample(record.venue_key, record.year), *self._sample(record.venue_key, None)]
        return any(paper.doi.startswith(prefix) for paper in papers)

    def _search(self, venue_key: str, year: int | None) -> Result:
        in_year = f" year:{year}" if year else ""
        return self._library.search(Request(f'venue:"{venue_key}" type:article|inproceedings{in_year}'))

    def _sample(self, venue_key: str, year: int | None, size: int = _SAMPLED) -> list[Publication]:
        papers = self._papers(venue_key, year)
        return papers[:: max(len(papers) // size, 1)]

    def _find_venue(self, name: str, year: int | None) -> int | None:
        """The venue of some paper that would rightly be cited by this name."""
        library, venues = self._library, self._library.venues
        numbers = [number for text in (name, *possible_acronyms(name)) for number in venues.named(text).tolist()]
        numbers = [number for number in dict.fromkeys(numbers) if not venues.key(number).startswith(LOCAL)]
        for number in numbers[:_MOST_VENUES_TRIED]:
            for paper in self._sample(venues.key(number), year, 4) or self._sample(venues.key(number), None, 4):
                if library.is_venue_of(name, completed(paper, library.get(paper.part_of) if paper.part_of else None)):
                    return int(number)
        return None

    def _holds(self, venue_key: str, year: int) -> bool:
        """Whether a year's papers fill its pages or, if those do not tell, are many, also beside the years around."""
        count = len(self._papers(venue_key, year))
        if count < _FEWEST_PAPERS:
            return False
        if self._library.size >= ALL_OF_DBLP:  # A year is whole once the next has begun, or if it is one meeting.
            return venue_key.startswith("conf/") or len(self._papers(venue_key, year + 1)) > 0
        sample = self._sample(venue_key, year)
        spans = [(paper.pages.partition("-")[0], pages.count(paper.pages)) for paper in sample]
        numbered = [(int(first), length) for first, length in spans if length and first.isdecimal() and first != "1"]
        if 2 * len(numbered) > len(sample):
            filled = count * median(length for _, length in numbered)
            return filled >= _PAGES_COVERED * max(first for first, _ in numbered)
        around = max(len(self._papers(venue_key, other)) for other in (year - 1, year + 1))
        return count >= max(_FEWEST_WITHOUT_PAGES, around // 3)
