"""Time the pages of venues and editions."""

import numpy as np

from offprint.core.search.requests import Request
from tests.bench.measuring import median_seconds, say, timed


def report(library):
    say("Tell conferences from their side events, once after opening", timed(len, library.events) * 1_000, "ms")
    sizes = library.search(Request()).count().venues
    by_size = np.argsort(-sizes)[: np.count_nonzero(sizes)].tolist()
    conference = next(number for number in by_size if library.events.key(number).startswith("conf/"))
    chosen = {"largest venue": by_size[0], "largest conference": conference, "median venue": by_size[len(by_size) // 2]}
    for kind, number in chosen.items():
        value = library.events.search_value(number)
        years = library.venue_page(value).years
        for what, year in (("The page of the", None), ("  of the largest edition of the", max(years, key=years.get))):
            papers = years[year] if year else sizes[number]
            say(f"{what} {kind}, {papers:,} papers", median_seconds(library.venue_page, value, year) * 1_000, "ms")
