"""How often the finder puts the right paper first, and is rightly sure, on real records and seeded queries.

Papers and pasted references are divided into two halves by a hash. The finder is tuned on one and judged on the other.
"""

import csv
import random
import sqlite3
import string
import textwrap
from collections import Counter
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

from offprint.core.records.names import cited, split
from offprint.core.records.text import fold, words
from offprint.core.search.ranking import lexicon
from offprint.core.search.requests import RELEVANCE, Request
from tests.places import SHARED

HALVES = ("tuning", "held-out")
SMALL_WORDS = {word.decode() for word in lexicon.SMALL_WORDS}


class Query(NamedTuple):
    text: str
    title: bytes  # Of the paper that it means, as `work` gives it.

    def without_paper(self, record):
        """A view of the library from which the paper that is meant has been taken out."""
        return None if work(record) == self.title else record


def work(record):
    """What a paper has in common with its preprint and its other versions."""
    return b"".join(words(record.title))


def in_half(text, half):
    return HALVES[crc32(text.encode()) % 2] == half


def sample(library, half, count):
    """Random papers of one half that have authors, a year and a title of three telling words or more."""
    rows = library.search(Request("type:article|inproceedings")).rows
    papers = []
    for place in random.Random(1).sample(range(len(rows)), min(3 * count, len(rows))):
        (paper,) = rows.page(place, place + 1)
        if in_half(paper.key, half) and paper.authors and paper.year and len(telling_words(paper)) >= 3:
            papers.append(paper)
    return papers[:count]


def pasted(library, half):
    """The real references of one half whose paper the library has."""
    with (SHARED / "references" / "pasted.tsv").open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    queries = []
    for line in lines:
        papers = library.get_all((line["keys"] or "").replace(",", " ").split())
        if papers and in_half(line["reference"], half):
            queries.append(Query(line["reference"], work(papers[0])))
    return queries


def telling_words(paper):
    return [word for word in fold(paper.title).decode().split() if word not in SMALL_WORDS and len(word) > 1]


def family(author):
    return fold(split(author).last).decode()


def some_words(paper, count, chance):
    """Random words of the title, in its order."""
    telling = telling_words(paper)
    return " ".join(telling[place] for place in sorted(chance.sample(range(len(telling)), count)))


def with_typo(paper, chance):
    """The title with a letter dropped, added, changed or swapped in one of its longer words."""
    title_words = paper.title.split()
    long_places = [place for place, word in enumerate(title_words) if len(word) >= 5 and word.isalpha()]
    place = chance.choice(long_places or range(len(title_words)))
    word, letter = title_words[place], chance.choice(string.ascii_lowercase)
    cut = chance.randrange(max(len(word) - 1, 1))
    head, tail = word[:cut], word[cut:]
    endings = [tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[:1] + tail[2:]]
    title_words[place] = head + chance.choice(endings)
    return " ".join(title_words)


def styled_reference(paper, chance):
    """A reference in one of six common styles; one in three is wrapped and has ligatures, as if from a PDF."""
    names = [split(author) for author in paper.authors]
    initials = [" ".join(f"{given[0]}." for given in name.given.split()) for name in names]
    forwards = [f"{given} {name.family}" for given, name in zip(initials, names, strict=True)]
    backwards = [f"{name.family}, {given}" for given, name in zip(initials, names, strict=True)]
    bare = [f"{name.family} {given.replace('. ', '').rstrip('.')}" for given, name in zip(initials, names, strict=True)]
    whole = [cited(author.name) for author in paper.authors]
    title, year, pages = paper.title, paper.year, paper.pages.replace("-", "–")
    venue = chance.choice([paper.venue_name, paper.book_title.partition(",")[0] or paper.venue_name])
    et_al = ", et al" if len(names) > 1 else ""
    text = chance.choice(
        [
            f"{', '.join(backwards)} ({year}). {title.capitalize()}. In {venue} (pp. {pages}).",
            f"{', '.join(forwards)}, “{title},” in Proc. {venue}, {year}, pp. {pages}.",
            f"{', '.join(whole)}. {year}. {title}. In {venue}. {pages}.",
            f'{names[0].family}, {names[0].given}{et_al}. "{title}." {venue} ({year}).',
            f"{', '.join(backwards)}: {title}. In: {venue}, pp. {pages} ({year})",
            f"{', '.join(bare[:6])}. {title}. {venue}. {year};{pages}.",
        ]
    )
    return as_from_pdf(text) if chance.random() < 1 / 3 else text


def as_from_pdf(text):
    """The text in narrow lines, with long words hyphenated at their ends and with ligatures."""
    lines = textwrap.wrap(text, 50)
    for place in range(len(lines) - 1):
        word, _, rest = lines[place + 1].partition(" ")
        if len(word) > 7 and word.isalpha():
            lines[place : place + 2] = f"{lines[place]} {word[:4]}-", f"{word[4:]} {rest}".rstrip()
    return "\n".join(lines).replace("fi", "ﬁ").replace("fl", "ﬂ")


KINDS = {
    "a reference in a style": styled_reference,
    "the exact title": lambda paper, _: paper.title,
    "the title with a typo": with_typo,
    "author year word": lambda paper, _: f"{family(paper.authors[0])} {paper.year} {telling_words(paper)[0]}",
    "a citation key": lambda paper, _: (
        f"{family(paper.authors[0]).replace(' ', '')}{paper.year}{telling_words(paper)[0]}"
    ),
    "an author and two words": lambda paper, chance: f"{family(paper.authors[0])} {some_words(paper, 2, chance)}",
    "three title words": lambda paper, chance: some_words(paper, 3, chance),
}


AMBIGUOUS_KINDS = ("author year word", "an author and two words", "three title words")


def generated(papers, kind):
    chance = random.Random(1)
    return [Query(KINDS[kind](paper, chance), work(paper)) for paper in papers]


def finder(library):
    """A function from a text to the works of the first five rows that the search box shows."""
    return lambda text: list(map(work, library.find(Request(text, RELEVANCE)).rows.page(0, 5)))


class Bm25:
    """SQLite's FTS5 over titles, authors, venues and years, asked for any telling word and ordered by BM25."""

    def __init__(self, records):
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE papers USING fts5(title, authors, venue, year)")
        self._works = []
        for record in records:
            authors = " ".join(cited(author.name) for author in record.creators)
            texts = [fold(text).decode() for text in (record.title, authors, record.venue_name, str(record.year))]
            self._database.execute("INSERT INTO papers VALUES (?, ?, ?, ?)", texts)
            self._works.append(work(record))

    def __call__(self, text):
        any_word = " OR ".join(f'"{word.decode()}"' for word in words(text) if word.decode() not in SMALL_WORDS)
        best = self._database.execute("SELECT rowid FROM papers(?) ORDER BY rank LIMIT 5", [any_word])
        return [self._works[rowid - 1] for (rowid,) in best]

    def close(self):
        self._database.close()


def ranking_shares(search, queries):
    """The percentages of the queries whose paper is first, and among the first five."""
    first = among_five = 0
    for query in queries:
        works = search(query.text)
        first += query.title in works[:1]
        among_five += query.title in works
    return 100 * first / len(queries), 100 * among_five / len(queries)


def _chance_of(text, kind, paper):
    """How likely a query of one of the `AMBIGUOUS_KINDS` is to be this text, if it is made from this paper."""
    telling = telling_words(paper)
    if not paper.authors or len(telling) < 3:
        return 0
    if kind != "three title words":
        name = family(paper.authors[0]) + " "
        if not text.startswith(name):
            return 0
        text = text.removeprefix(name)
    if kind == "author year word":
        return float(text == f"{paper.year} {telling[0]}")
    choices = list(combinations(telling, len(text.split())))
    return choices.count(tuple(text.split())) / len(choices)


def best_possible(library, kind, queries):
    """The percentage first for a ranker that knows how the queries were made. The others fit several papers."""
    first = 0
    for query in queries:
        matches = library.search(Request(query.text, RELEVANCE)).rows.page(0, 300)
        chances = {work(paper): _chance_of(query.text, kind, paper) for paper in matches}
        highest = max(chances.values(), default=0)
        likeliest = [title for title, chance in chances.items() if chance == highest]
        first += (query.title in likeliest) / max(len(likeliest), 1)
    return 100 * first / len(queries)


def certainty_counts(library, queries):
    """How many references are `right`ly and `wrong`ly found, and how many are found when their paper is `absent`."""
    counts = Counter()
    for query in queries:
        if record := library.resolve(query.text).record:
            counts["right" if work(record) == query.title else "wrong"] += 1
        counts["absent"] += library.resolve(query.text, query.without_paper).verdict == "found"
    return counts
