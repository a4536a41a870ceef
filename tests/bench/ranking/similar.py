"""Given three papers that an author grouped, how many of the group's others `like:` has in its first hundred.

python -m tests.bench.ranking.similar FOLDER

The real corpus is imported into FOLDER once. Every second group is for tuning, and the others are held out.
"""

import argparse
import random
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from statistics import mean

from offprint.core.records.text import SMALL_WORDS, words
from tests.bench.measuring import say
from tests.bench.ranking.meant import rows_of, whole_library
from tests.bench.ranking.quality import work
from tests.places import SHARED

GIVEN, FIRST, DRAWS = 3, 100, 20


def trials(session):
    """For each group, some random choices of three papers, each with the works of the group's others."""
    for row in rows_of(SHARED / "references/groups.tsv"):
        papers, chance = [session.record(key) for key in row["keys"].split()], random.Random(row["heading"])
        draws = [chance.sample(papers, GIVEN) for _ in range(DRAWS)]
        yield [(given, set(map(work, papers)) - set(map(work, given))) for given in draws]


def share_found(similar, group):
    """The mean percentage of a group's other works among the first hundred, which leave out the given ones."""
    shares = []
    for given, others in group:
        seen = set(map(work, given))
        found = [each for each in dict.fromkeys(similar(given)) if each not in seen]
        shares.append(100 * len(others.intersection(found[:FIRST])) / len(others))
    return mean(shares)


def like(session):
    return lambda given: map(work, session.search("like:" + "|".join(paper.key for paper in given))[: FIRST + 20])


class Bm25:
    """SQLite's FTS5 over stemmed titles and whole names, in several ways of asking it for three papers."""

    def __init__(self, records):
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE papers USING fts5(title, authors, tokenize=porter)")
        self._works = []
        for record in records:
            self._database.execute("INSERT INTO papers VALUES (?, ?)", [" ".join(each) for each in self._terms(record)])
            self._works.append(work(record))

    @staticmethod
    def _terms(paper):
        title = [word.decode() for word in words(paper.title) if word not in SMALL_WORDS]
        return title, [b"".join(words(author.name)).decode() for author in paper.creators]

    def _ask(self, papers, names=0.0, repeats=True):
        terms = Counter(term for paper in papers for part in self._terms(paper)[: 2 if names else 1] for term in part)
        any_term = " OR ".join(f'"{term}"' for term in (terms.elements() if repeats else terms))
        statement = "SELECT rowid FROM papers(?) ORDER BY bm25(papers, 1, ?) LIMIT ?"
        return [self._works[row - 1] for (row,) in self._database.execute(statement, [any_term, names, 2 * FIRST])]

    def _in_turns(self, papers):
        return [each for turn in zip_longest(*(self._ask([paper]) for paper in papers)) for each in turn if each]

    def forms(self):
        return {
            "the titles joined": self._ask,
            "each word once": lambda given: self._ask(given, repeats=False),
            "each title in turn": self._in_turns,
            "titles and names": lambda given: self._ask(given, names=1.0),
            "titles and names, at a fifth": lambda given: self._ask(given, names=0.2),
        }

    def close(self):
        self._database.close()


def report(session):
    groups = list(trials(session))
    with closing(Bm25(session.search())) as bm25:
        rivals = {f"BM25, {name}": form for name, form in bm25.forms().items()}
        for name, similar in {"Offprint": like(session), **rivals}.items():
            shares = [share_found(similar, group) for group in groups]
            halves = f"% (tuning {mean(shares[::2]):.1f} %, held out {mean(shares[1::2]):.1f} %)"
            say(f"{name}, of a group in the first hundred", mean(shares), halves)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    with whole_library(parser.parse_args().folder) as session:
        report(session)


if __name__ == "__main__":
    main()
