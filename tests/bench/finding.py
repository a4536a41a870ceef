"""Report the finder's speed and quality."""

import io
import time
from contextlib import closing

import numpy as np

from offprint.core.checking.check import check
from offprint.core.search.requests import RELEVANCE, Request
from tests.bench import baselines
from tests.bench.measuring import say
from tests.bench.ranking import quality

REFERENCE = "a reference in a style"
LONG_KINDS = (REFERENCE, "the exact title", "the title with a typo")  # BM25 is slow on these, so fewer are ranked.


def processor_milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def _say_spread(name, times):
    say(f"{name}, median", float(np.median(times)), "ms")
    say(f"{name}, p99", float(np.percentile(times, 99)), "ms")


def report_speed(library, count):
    """Processor time for typing the queries of `count` / 50 papers, finding `count` / 10, and resolving `count`."""
    papers = quality.sample(library, "held-out", count)

    def press(text):
        library.search(Request(text, RELEVANCE)).rows.page(0, baselines.PAGE_ROWS)

    def like(given, narrowed):
        lists = {"given": [paper.key for paper in given]}
        library.search(Request(f"like:list:given {narrowed}", RELEVANCE, lists=lists)).rows.page(0, baselines.PAGE_ROWS)

    keys = []
    for kind in ("the exact title", "author year word", "an author and two words"):
        for query in quality.generated(papers[: count // 50 + 1], kind):
            keys += [processor_milliseconds(press, query.text[:end]) for end in range(1, min(len(query.text), 40) + 1)]
    _say_spread("Key to a ranked page of rows", keys)

    find = quality.finder(library)
    for kind in ("the title with a typo", "an author and two words", REFERENCE):
        queries = quality.generated(papers[: count // 10 + 1], kind)
        _say_spread(
            f"Exact and close matches of {kind}", [processor_milliseconds(find, query.text) for query in queries]
        )

    lines = [query.text for query in quality.generated(papers[:60], REFERENCE)]
    lines[::3] = [f"A. Nobody. {' '.join(paper.title.split()[::-1])}. In ICML, 2020." for paper in papers[:60:3]][
        : len(lines[::3])
    ]
    listed = "\n".join(f"[{number}] {' '.join(line.split())}" for number, line in enumerate(lines, 1)).encode()
    _say_spread(
        f"Check a list of {len(lines)} references, a third of them absent",
        [processor_milliseconds(lambda data: check(library, io.BytesIO(data)), listed) for _ in range(3)],
    )

    titles = [paper.title.lower() for paper in papers[: count // 10 + 3]]
    sentences = [
        f"Unlike {one}, they study {two} with {three}"
        for one, two, three in zip(titles, titles[1:], titles[2:], strict=False)
    ]
    _say_spread("A sentence of three titles", [processor_milliseconds(find, sentence) for sentence in sentences])

    for seeds in (1, 3, 60):
        lists = [papers[start : start + seeds] for start in range(0, len(papers), max(seeds, len(papers) // 20))]
        for narrowed in ("", "year:2015-"):
            times = [processor_milliseconds(like, given, narrowed) for given in lists]
            _say_spread(f"Papers like {seeds} {narrowed}".strip(), times)

    references = quality.generated(papers, REFERENCE)
    present = sum(processor_milliseconds(library.resolve, query.text) for query in references)
    say(f"Resolve {len(references):,} references", present / 1000, "s")
    absent = sum(processor_milliseconds(library.resolve, query.text, query.without_paper) for query in references)
    say("  with each one's paper taken out", absent / 1000, "s")


def report_quality(library, half, count):
    """The shares of right answers for the pasted references of one half, and for queries made from `count` papers."""
    papers = quality.sample(library, half, count)
    queries_by_kind = {"a real pasted reference": quality.pasted(library, half)}
    queries_by_kind |= {kind: quality.generated(papers, kind) for kind in quality.KINDS}
    with closing(quality.Bm25(library.search(Request()).rows)) as bm25:
        for kind, queries in queries_by_kind.items():
            if kind in LONG_KINDS:
                queries = queries[: count // 5]
            for name, search in (("Offprint", quality.finder(library)), (f"{baselines.FTS5}, BM25", bm25)):
                first, among_five = quality.ranking_shares(search, queries)
                say(f"{name}, {kind} ({len(queries)}), first", first, "%")
                say("  among the first five", among_five, "%")
            if kind in quality.AMBIGUOUS_KINDS:
                say("  first, at best", quality.best_possible(library, kind, queries), "%")
    for kind in ("a real pasted reference", REFERENCE):
        queries = queries_by_kind[kind]
        counts = quality.certainty_counts(library, queries)
        say(f"Found, {kind} ({len(queries)})", 100 * counts["right"] / len(queries), "%")
        say("  another paper found", counts["wrong"], "times")
        say("  another paper found when the right one is taken out", counts["absent"], "times")
