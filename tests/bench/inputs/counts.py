"""Made-up citation counts and abstracts for a generated library."""

import random

from offprint.core.search.requests import Request

COUNTED_SHARE = 8  # One record in so many has a count: a million of all dblp.
ABSTRACT_SHARE = 40  # And one of those in so many an abstract.
_TITLES_IN_AN_ABSTRACT = 16
_RUN = 50  # Neighbouring rows are read together, which is far quicker.


def write(library, path, seed):
    """Write a table in which the counts fall off as real ones do, and an abstract is some titles run together."""
    rows, chance = library.search(Request()).rows, random.Random(seed)
    papers = []
    for start in range(0, len(rows), _RUN * COUNTED_SHARE):
        papers += [(paper.key, paper.title) for paper in rows.page(start, min(start + _RUN, len(rows)))]
    chance.shuffle(papers)
    with path.open("w", encoding="utf-8") as file:
        file.write("key\tcitations\tabstract\n")
        for place, (key, title) in enumerate(papers):
            abstract = ""
            if place < len(papers) // ABSTRACT_SHARE:
                others = [other for _, other in chance.choices(papers, k=_TITLES_IN_AN_ABSTRACT)]
                abstract = " ".join([title, *others]).replace('"', "")
            file.write(f"{key}\t{int(200_000 / (place + 1) ** 0.7)}\t{abstract}\n")
