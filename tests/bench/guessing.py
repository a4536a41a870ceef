"""How often a real key such as `he2016deep` is taken for another paper, and how often for its own."""

import re
from typing import NamedTuple

from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.bib_keys import BibKeys
from offprint.core.matching.references import Reference
from tests.bench.measuring import say
from tests.bench.quality import work
from tests.places import SHARED

_NAME_YEAR_WORD = re.compile(r"[A-Za-z-]+[0-9]{4}-?[A-Za-z][A-Za-z0-9]+")


class Guesses(NamedTuple):
    keys: int
    held: int  # Keys whose paper the library has.
    right: int
    wrong: int  # Supplied with another paper, whether or not the library has the right one.


def real_keys():
    """Each key of that form in people's own .bib files, with what its entry says."""
    papers = {}
    for path in sorted([*SHARED.glob("own/*.bib"), *SHARED.glob("bibtex/hand-kept/*.bib")]):
        for key, entry in BibKeys(BibFile.read(path).text).entries.items():
            if _NAME_YEAR_WORD.fullmatch(key) and (paper := bibtex_reader.record_of(entry, path.name)):
                papers[key, work(paper)] = key, paper
    return list(papers.values())


def guesses(library):
    keys = real_keys()
    held = right = wrong = 0
    for key, paper in keys:
        meant, supplied = library.resolve(Reference.of(paper)).record, library.resolve_key(key).record
        is_right = bool(supplied) and work(supplied) == work(meant or paper)
        held += bool(meant) or is_right
        right += is_right
        wrong += bool(supplied) and not is_right
    return Guesses(len(keys), held, right, wrong)


def report(library):
    counts = guesses(library)
    say(f"Real keys ({counts.keys}) supplied, of the {counts.held} held", 100 * counts.right / counts.held, "%")
    say("  another paper, of those supplied", 100 * counts.wrong / (counts.right + counts.wrong), "%")
