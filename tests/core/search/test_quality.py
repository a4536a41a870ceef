"""A small seeded version of the benchmark's measure of quality, on some 55,000 real records."""

import pytest

from tests.bench.ranking import quality


@pytest.fixture(scope="module")
def papers(real):
    return quality.sample(real, "held-out", 50)


@pytest.mark.parametrize("kind", quality.KINDS)
def test_real_papers_are_found_first(real, papers, kind):
    first, among_five = quality.ranking_shares(quality.finder(real), quality.generated(papers, kind))
    assert first >= (85 if kind in ("three title words", "an author and two words") else 94)  # Several papers fit.
    assert among_five >= 98


def test_real_references_are_found_and_never_mistaken(real, papers):
    queries = quality.generated(papers, "a reference in a style") + quality.pasted(real, "held-out")
    counts = quality.certainty_counts(real, queries)
    assert counts["right"] >= 0.95 * len(queries)
    assert counts["wrong"] == counts["absent"] == 0
