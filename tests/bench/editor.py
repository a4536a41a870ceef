"""Report how fast the language server completes."""

import random
import time

import numpy as np

from offprint.session import Session
from tests.bench.measuring import say
from tests.editor import CURSOR, editing

OWN_ENTRIES = 60
PROSE = "A line of the manuscript, which says something about the work of others.\n" * 600


def report(library, folder, count):
    """Type an author and two title words of `count` papers, key by key, in a manuscript that has its own entries."""
    session = Session(library)
    rows = session.search("type:article|inproceedings")
    places = random.Random(1).sample(range(len(rows)), OWN_ENTRIES + count)
    own, sought = [rows[place] for place in places[:OWN_ENTRIES]], [rows[place] for place in places[OWN_ENTRIES:]]
    (folder / "refs.bib").write_text(session.cite([paper.key for paper in own]), "utf-8")
    cited = "".join(f"\\cite{{DBLP:{paper.key}}}\n" for paper in own)
    start, end = f"\\documentclass{{article}}\n{PROSE}{cited}\\cite{{", "}\n\\bibliography{refs,offprint}\n"
    main, times = folder / "main.tex", []
    main.write_text(start + end, "utf-8")
    with editing(library) as editor:
        editor.write(main, start + CURSOR + end)
        editor.marks(main)
        for paper in sought:
            family = [person.name.rstrip(" 0123456789").split()[-1] for person in paper.authors[:1]]
            words = " ".join([*family, *paper.title.replace(",", "").split()[:2]]).lower()
            for length in range(1, len(words) + 1):
                began = time.perf_counter()
                editor.write(main, start + words[:length] + CURSOR + end)
                editor.complete(main)
                times.append(1000 * (time.perf_counter() - began))
    say(f"Key press to completion list, median of {len(times):,}", float(np.median(times)), "ms")
    for share in (95, 99):
        say(f"  p{share}", float(np.percentile(times, share)), "ms")
