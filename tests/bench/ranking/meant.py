"""How often `find` puts first the paper that someone means: asked from memory, or by a sentence that cites it.

python -m tests.bench.ranking.meant FOLDER [--half tuning|report] [--misses]

The libraries are built in FOLDER once. The queries in queries/ are model-written; the real sentences are read from
papers at each run, with pdftotext.
"""

import argparse
import csv
import gzip
import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

import offprint
from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from offprint.core.records.text import words
from tests.bench.measuring import say
from tests.bench.ranking.quality import work
from tests.places import SHARED

HALVES = ("tuning", "report")
CORPUS = [SHARED / "corpus", SHARED / "bibtex/venues"]
COUNTS = SHARED / "counts/citations.tsv.gz"
WRITTEN = Path(__file__).parent / "queries"

_SENTENCE_END = re.compile(r"(?<!\bal\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.?!])\s+(?=[A-Z])")
_REFERENCES = re.compile(r"(?ms)^\f?References$.*?(?=^\f?(?:A|Appendix\b.*?)$|\Z)")
_CITATION = re.compile(r"(?<=[\[,] )[0-9]+(?=\])|(?<=\[)[0-9]+(?=[\],])|\b(?:19|20)[0-9]{2}[a-z]?(?=[);,])")


class Query(NamedTuple):
    text: str
    key: str
    kind: str


def half_of(key):
    return HALVES[crc32(key.encode()) % 2]


def rows_of(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def written(path):
    return [Query(row["query"], row["key"], row.get("kind", "")) for row in rows_of(path)]


def cited_papers(session, bbl):
    """For each reference that the library has: a pattern for its mark in the text, and its key."""
    items = re.split(r"\\bibitem", bbl.read_text(encoding="utf-8"))[1:]
    for number, item in enumerate(items, 1):
        label, reference = re.match(r"(?s)(?:\[(.*?)\])?\{[^}]*\}(.*)", item).groups()
        plain = " ".join(re.sub(r"\\[a-z]+|[{}]", "", reference).replace("~", " ").split())
        resolved = session.resolve(plain)
        candidates = [paper for each in resolved for paper in each.resolution.candidates]
        record = next((paper for paper in candidates if work(paper) in b"".join(words(plain))), None)
        if not record:
            continue
        label = " ".join(re.sub(r"\\natexlab|[{}]", "", label or "").replace("~", " ").split())
        marks = [rf"\[{number}\]"]
        if author_year := re.match(r"(.+?)\(([0-9]{4}[a-z]?)\)", label):
            names, year = re.escape(author_year[1]).replace(r"\ and\ ", " (?:and|&) "), author_year[2]
            marks += [rf"\({names},? {year}\)", rf"(?<={re.escape(author_year[1])} )\({year}\)"]
        yield re.compile("|".join(marks)), record.key


def real_sentences(session):
    """The sentences of real papers that cite just one paper, which the library has, without the citation's mark."""
    queries = []
    for bbl in sorted(SHARED.glob("papers/*.bbl")):
        text = subprocess.check_output(["pdftotext", bbl.with_suffix(".pdf"), "-"], encoding="utf-8")
        sentences = _SENTENCE_END.split(" ".join(_REFERENCES.sub("", text).split()))
        citing_one = [each for each in sentences if len(_CITATION.findall(each)) == 1 and len(each) < 400]
        for mark, key in cited_papers(session, bbl):
            for sentence in filter(mark.search, citing_one):
                queries.append(Query(" ".join(mark.sub("", sentence).split()), key, ""))
    return queries


def whole_library(folder):
    """The real corpus, without counts."""
    session = offprint.open(folder / "whole")
    if not session.size:
        session.add(CORPUS)
    return session


def counted_library(folder):
    """Just the papers that have a count, so that every rival has one too, and their counts."""
    session = offprint.open(folder / "counted")
    if not session.size:
        keys = {row["key"] for row in rows_of(COUNTS)}
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "counted.bib").open("w", encoding="utf-8") as file:
            for path in sorted(path for part in CORPUS for path in part.glob("*.bib.gz")):
                for entry in re.split(r"(?m)^(?=@)", gzip.decompress(path.read_bytes()).decode()):
                    if entry.partition("DBLP:")[2].partition(",")[0] in keys:
                        file.write(entry)
        session.add([folder / "counted.bib", COUNTS])
    for cause in session.add([COUNTS]).refused:
        print(f"Going on without counts: {cause}")
    return session


def place_of(session, query):
    """Where the paper or another version of it stands among the first ten, from 1; None if it is not there."""
    paper = session.record(query.key)
    versions = {work(each) for each in [paper, *session.versions(paper)]}
    for place, record in enumerate(session.find(query.text)[:10], 1):
        if work(record) in versions:
            return place
    return None


def report(session, half, misses=False):
    """Print the figures of each set, on the queries whose paper is in that half."""
    held = {record.key for record in session.search()}
    sets = {
        "From memory": written(WRITTEN / "from-memory.tsv"),
        "From memory, the earlier set": written(SHARED / "counts/from-memory.tsv"),
        "Written sentences": written(WRITTEN / "sentences.tsv"),
        "Real sentences": real_sentences(session),
    }
    for name, queries in sets.items():
        places = {each: place_of(session, each) for each in queries if each.key in held and half_of(each.key) == half}
        groups = {name: list(places.values())} if places else {}
        for query, place in places.items():
            if query.kind:
                groups.setdefault(f"  {query.kind}", []).append(place)
        for label, group in groups.items():
            in_ten = 100 * sum(map(bool, group)) / len(group)
            say(f"{label} ({len(group)}): first; in ten", 100 * group.count(1) / len(group), f"% {in_ten:6.2f} %")
        for query, place in places.items():
            if misses and place != 1:
                print(f"    {place or '-':>2}  {query.text}  ->  {session.record(query.key).title}")


def report_estimates(folder):
    """Print how well the importance that a library estimates by itself follows the real counts."""
    index = opening.open_library(Folder(folder))._index
    estimates, counts = [], []
    for row in rows_of(COUNTS):
        for number, _, ids in index.split(index.by_keys([row["key"]])):
            estimates += index.importance[number].of_row[ids].tolist()
            counts += [int(row["citations"])] * len(ids)
    ranks = [np.sort(values).searchsorted(values) for values in (estimates, counts)]
    say("Rank correlation of estimated importance with citations", np.corrcoef(ranks)[0, 1], "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES, default="tuning")
    parser.add_argument("--misses", action="store_true", help="list the queries whose paper is not first")
    options = parser.parse_args()
    for library in (counted_library, whole_library):
        with library(options.folder) as session:
            print(f"\nThe {session.path.name} library, {session.size:,} records; the {options.half} half")
            report(session, options.half, options.misses)
    report_estimates(session.path)


if __name__ == "__main__":
    main()
