"""How often `check` misses a paper that the library holds, and how often it would change an entry into another.

Run `python -m tests.bench.checking LIBRARY [COUNT]` on a library of real records.
"""

import random
import sys
import tempfile
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from msgspec.structs import replace
from rapidfuzz import fuzz

from offprint.core.catalog.folder import Folder
from offprint.core.checking.check import check
from offprint.core.checking.outputs.fixing import fixed
from offprint.core.library import opening
from offprint.core.library.library import Library
from offprint.core.records.model import Signature
from offprint.core.records.names import split
from offprint.core.records.text import fold
from tests.damage import damaged
from tests.samples import records


class LibraryWithout(Library):
    """A library in which some records come only from the checked file, so that they are no evidence."""

    def __init__(self, folder, keys, checked):
        super().__init__(folder)
        self._hidden, self._checked = set(keys), str(checked)

    def claims(self, key):
        return [(self._checked if key in self._hidden else file, claim) for file, claim in super().claims(key)]


def papers_of(library, search=""):
    found = records(library, f"type:article|inproceedings {search}")
    return [paper for paper in found if paper.authors and not paper.is_local]


def _grouped(papers, by):
    groups = defaultdict(list)
    for paper in papers:
        groups[by(paper)].append(paper)
    return groups.values()


def _nearest_pairs(groups, count, kept):
    """One paper of each of the `count` pairs with the most alike titles. The other is added to `kept`."""
    pairs = []
    for group in groups:
        for one, other in combinations(group[:60], 2):
            if fold(one.title) != fold(other.title):
                pairs.append((fuzz.ratio(fold(one.title), fold(other.title)), one, other))
    chosen = {}
    for _, one, other in sorted(pairs, key=lambda pair: (-pair[0], pair[1].key, pair[2].key)):
        if len(chosen) < count and one.key not in kept and other.key not in chosen:
            chosen[one.key] = one
            kept.add(other.key)
    return list(chosen.values())


def _with_other_given_names(paper, given_names, chance):
    authors = []
    for name in map(split, paper.authors):
        given = chance.choice([given for given in given_names if fold(given)[:1] != fold(name.given)[:1]])
        authors.append(Signature(f"{given} {name.family}"))
    return replace(paper, authors=tuple(authors), doi="", pages="")


def _with_shorter_title(paper):
    for joint in (" with ", " for ", " via ", " using ", " in "):
        start, found, _ = paper.title.partition(joint)
        if found and len(start.split()) >= 3 and ":" not in start:
            return replace(paper, title=start, doi="", pages="")
    return None


def hard_negatives(papers, count, chance):
    """Works that the library lacks, by kind, each close to one that it holds; and the keys to hide for that."""
    kept = set()
    siblings = _nearest_pairs(_grouped(papers, lambda paper: paper.authors[0].name), count // 2, kept)
    hidden = {paper.key for paper in siblings}
    others = [paper for paper in papers if paper.key not in hidden]
    given_names = [
        split(paper.authors[0]).given for paper in chance.sample(others, 50) if split(paper.authors[0]).given
    ]
    namesakes = [_with_other_given_names(paper, given_names, chance) for paper in chance.sample(others, count // 4)]
    titles = {fold(paper.title) for paper in others}
    shortened = [short for short in map(_with_shorter_title, others) if short and fold(short.title) not in titles]
    negatives = {
        "the same author's nearest paper": siblings,
        "a namesake's paper of that title": namesakes,
        "the start of a longer title": chance.sample(shortened, count - len(siblings) - len(namesakes)),
    }
    return negatives, hidden


def checked(library, texts, path):
    path.write_text("".join(texts), "utf-8")
    return check(library, path)


def try_positives(library, papers, path, chance):
    """Check damaged entries. Returns those missed, those wrongly fixed, and those that a second fix would change."""
    review = checked(library, [damaged(paper, f"k{number}", chance) for number, paper in enumerate(papers)], path)
    pairs = list(zip(review.findings, papers, strict=True))
    missed = [finding for finding, paper in pairs if finding.match != paper.key]
    path.write_bytes(fixed(review.file, [(finding.entry, finding.fixes) for finding in review.findings]))
    unsettled = [finding for finding in check(library, path).findings if finding.fixes]
    return missed, [finding for finding in missed if finding.fixes], unsettled


def try_negatives(library, negatives, hidden, path, chance):
    """Check damaged entries for absent works. Returns those that would be changed."""
    texts = []
    for number, paper in enumerate(negatives):
        # A namesake differs in nothing but the given names, so those must be there.
        texts.append(damaged(paper, f"k{number}", chance, keep_given_names=paper.key not in hidden))
    review = checked(LibraryWithout(library.folder, hidden, path), texts, path)
    return [finding for finding in review.findings if finding.fixes]


def _report(label, findings, total):
    print(f"{label}: {len(findings)} of {total:,}", flush=True)
    for finding in findings:
        print(f"  {' '.join(finding.entry.text.split())}\n    {finding.match} {finding.remark}", file=sys.stderr)


def main(folder, count="5000", seed="1"):
    library, chance, count = opening.open_library(Folder(Path(folder))), random.Random(int(seed)), int(count)
    papers = papers_of(library)
    print(f"{library.size:,} records")
    with tempfile.TemporaryDirectory() as scratch:
        path, start = Path(scratch, "paper.bib"), time.process_time()
        missed, wrong, unsettled = try_positives(library, chance.sample(papers, count), path, chance)
        print(f"CPU time to check an entry: {(time.process_time() - start) / count / 2 * 1000:.1f} ms")
        _report("Missed", missed, count)
        _report("Wrongly fixed, with the right paper present", wrong, count)
        _report("Changed by a second fix", unsettled, count)
        negatives, hidden = hard_negatives(papers, count, chance)
        for kind, absent in negatives.items():
            _report(f"Wrongly fixed: {kind}", try_negatives(library, absent, hidden, path, chance), len(absent))


if __name__ == "__main__":
    main(*sys.argv[1:])
