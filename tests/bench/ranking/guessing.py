"""How often a real key such as `he2016deep` is taken for another paper, and how often for its own."""

import re
from random import Random
from typing import NamedTuple

from anyascii import anyascii

from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.bib_file import BibFile
from offprint.core.formats.bibtex.bib_keys import BibKeys
from offprint.core.matching.references import Reference
from offprint.core.records.names import split
from offprint.core.search.engine import Request
from tests.bench.measuring import say
from tests.bench.ranking.quality import work
from tests.places import SHARED

_SAMPLED_PAPERS = 1_000
_NAME_YEAR_WORD = re.compile(r"[A-Za-z-]+[0-9]{4}-?[A-Za-z][A-Za-z0-9]+")
# The commonest of the words that Better BibTeX and Zotero leave out.
_LEFT_OUT = re.compile(
    "a|about|across|after|against|among|an|and|as|at|before|between|beyond|but|by|do|during|for|from|in|into|is|like|"
    "near|of|off|on|or|over|per|the|through|to|toward|towards|under|up|versus|via|vs|with|within|without"
)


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


def made_keys(paper):
    """The paper's key in each shape."""
    name = re.sub(r"[^A-Za-z-]", "", anyascii(split(paper.creators[0]).last))
    title = re.sub(r"[^A-Za-z0-9 ]", "", anyascii(paper.title).replace("/", " ")).split()
    telling = [word for word in title if not _LEFT_OUT.fullmatch(word.lower())] or ["untitled"]
    opening = "".join(word[0].upper() + word[1:] for word in telling[:3])
    return {
        "he2016deep": f"{name}{paper.year}{telling[0]}".lower(),
        "heDeepResidualLearning2016": f"{name.lower()}{opening}{paper.year}",
        "he_deep_2016": f"{name}_{telling[0]}_{paper.year}".lower(),
        "HeZRS16": paper.key.rpartition("/")[2],
        "He2016": f"{name}{paper.year}",
    }


def report_shapes(library, papers):
    """How often keys of each shape that are made from these papers get their own paper, and how often another."""
    tallies = {}
    for paper in papers:
        for shape, key in made_keys(paper).items():
            held = library.resolve_key(key)
            hidden = library.resolve_key(key, lambda other, paper=paper: None if work(other) == work(paper) else other)
            is_right = bool(held.record) and work(held.record) == work(paper)
            is_offered = work(paper) in map(work, held.candidates)
            is_wrong = bool(hidden.record) or (bool(held.record) and not is_right)
            tallies.setdefault(shape, []).append((is_right, is_offered, is_wrong))
    for shape, tally in tallies.items():
        right, offered, wrong = (100 * sum(column) / len(tally) for column in zip(*tally, strict=True))
        say(f"Keys like {shape} ({len(tally)}) supplied", right, "%")
        say("  among the candidates", offered, "%")
        say("  another paper, with their own held or hidden", wrong, "%")


def report(library):
    counts = guesses(library)
    say(f"Real keys ({counts.keys}) supplied, of the {counts.held} held", 100 * counts.right / counts.held, "%")
    say("  another paper, of those supplied", 100 * counts.wrong / (counts.right + counts.wrong), "%")
    everything = library.search(Request(""))
    sample = [everything[place] for place in Random(1).sample(range(len(everything)), _SAMPLED_PAPERS)]
    report_shapes(library, [paper for paper in sample if paper.creators and paper.year])
