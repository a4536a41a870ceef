"""What the search box shows: exact matches best first, and then close ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.search.ranking import best_matches
from offprint.core.search.requests import RELEVANCE, Request
from tests.samples import keys, record, xml

ATTENTION = "Attention is All you Need"
BATCH = "Batch Normalization: Accelerating Deep Network Training"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A base segment, and an overlay that holds the last three records."""
    papers = [
        record("conf/nips/Vaswani", ATTENTION, "Ashish Vaswani", "Noam Shazeer", year=2017, booktitle="NIPS"),
        record("conf/x/Oak", f"{ATTENTION} in Speech Separation", "Al Oak", year=2021),
        record("conf/x/Elm", "Channel Attention is All you Need", "Bo Elm", "Ashish Vaswani", year=2017),
        record(
            "journals/corr/Vaswani", ATTENTION, "Ashish Vaswani", "Noam Shazeer", year=2017, volume="abs/1706.03762"
        ),
        record("conf/icml/Ioffe", BATCH, "Sergey Ioffe", year=2015, booktitle="ICML"),
        record("journals/corr/Kingma", "Adam", "D. Kingma", year=2015, journal="CoRR", volume="abs/1412.6980"),
        record("conf/x/Linked", "Eve", "D. Kingma", ee="http://arxiv.org/abs/1611.01505"),
        record("conf/x/He", "Residual Learning", "Kai He", "Bo Elm", year=2016),
        record("conf/x/Hedonic", "Hedonic Heuristics", "Al Oak", "Kai He", year=2016),
        record("conf/x/Help", "He Helps", "Hedy Hess", year=2016),
        record("conf/x/Pre1", "Pre-Training in Formation", "Cy Ash"),
        record("conf/x/Plus", "k-means++: Careful Seeding", "Di Fir", year=2007),
        record("conf/x/Means", "k-means", "Di Fir"),
        record("conf/x/Sharp", "Pointers of Programs in C#", "Di Fir", year=2001),
        record("conf/x/Cpp", "Pointers of Programs in C++", "Di Fir", year=2002),
        record("conf/x/C", "Pointers in C", "Di Fir"),
        *(record(f"conf/y/{n}", "Graph " + "very " * n + "Networks", "Ed Pine", year=2000 + n) for n in range(20)),
        record("conf/x/Pre2", "Pretraining on Information", "Cy Ash"),
        record("conf/iclr/Kipf", "Semi-Supervised Graph Classification", "Thomas Kipf", "Max Welling", year=2017),
        record("conf/x/Welling", "Sampling", "Max Welling", "Thomas Kipf", year=2017),
    ]
    scratch = tmp_path_factory.mktemp("finding")
    folder = Folder(scratch / "library")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importer, "LARGE_RECORDS", 10)
        for name, part in (("base", papers[:-3]), ("overlay", papers[-3:])):
            (scratch / name).write_text(xml(*part))
            changes.add(folder, [scratch / name])
    return opening.open_library(folder)


def found(library, text, **options):
    return [paper.key for paper in library.find(Request(text, RELEVANCE, **options)).rows]


@pytest.mark.parametrize(
    ("text", "key", "is_exact"),
    [
        ("attention is all you need", "conf/nips/Vaswani", True),
        ("attention is all y", "conf/nips/Vaswani", True),
        ('"attention is all you need"', "conf/nips/Vaswani", True),
        ("ioffe batch normalization 2015", "conf/icml/Ioffe", True),
        ("vaswani2017attention", "conf/nips/Vaswani", True),
        ("Kipf et al. 2017", "conf/iclr/Kipf", True),
        ("(Welling & Kipf, 2017)", "conf/x/Welling", True),
        ("1412.6980", "journals/corr/Kingma", True),
        ("https://arxiv.org/abs/1412.6980v9", "journals/corr/Kingma", True),
        ("arXiv:1611.01505", "conf/x/Linked", True),
        ("10.48550/arXiv.1412.6980", "journals/corr/Kingma", True),
        ("k-means++", "conf/x/Plus", True),
        ("c++", "conf/x/Cpp", True),
        ("pointers c#", "conf/x/Sharp", True),
        ("pointers c", "conf/x/C", True),
        ("semisupervised", "conf/iclr/Kipf", True),
        ("CoRR preprint arXiv:1412.6980", "journals/corr/Kingma", False),
        ("kipf2016semi", "conf/iclr/Kipf", False),
        ("attention is all we need", "conf/nips/Vaswani", False),
        ("batch nromalization", "conf/icml/Ioffe", False),
        ("vasvani attention", "conf/nips/Vaswani", False),
        ("batchnormalization deep", "conf/icml/Ioffe", False),
        (
            'Ioffe, S. (2015). "Batch normali-\nzation: accelerating deep network training" -In | ICML',
            "conf/icml/Ioffe",
            False,
        ),
        ("S. Oak. A title that is quite wrong, in press. 2014. arXiv:1412.6980", "journals/corr/Kingma", False),
    ],
)
def test_the_paper_that_is_meant_is_first(library, text, key, is_exact):
    result = library.find(Request(text, RELEVANCE))
    assert (result.rows.page(0, 1)[0].key, result.exact > 0) == (key, is_exact)


@pytest.mark.parametrize("text", ["pre-training", "pretraining", "title:pretraining"])
def test_either_hyphenation_finds_both(library, text):
    assert sorted(keys(library, text)) == ["conf/x/Pre1", "conf/x/Pre2"]


def test_words_that_merely_stand_side_by_side_are_not_one_word(library):
    assert keys(library, "information") == keys(library, '"pretraining"') == ["conf/x/Pre2"]


def test_titles_with_a_typed_sign_come_first_in_the_default_order_too(library):
    assert keys(library, "k-means++") == ["conf/x/Plus", "conf/x/Means"]


def test_with_no_words_the_newest_is_first(library):
    assert found(library, "year:2000-2020") == keys(library, "year:2000-2020")


def test_for_a_name_alone_the_newest_is_first(library):
    assert found(library, "ed pine") == keys(library, "ed pine")


@pytest.mark.parametrize("all_scored", [400, 1])
def test_a_full_name_puts_that_persons_papers_before_those_with_its_halves(load, monkeypatch, all_scored):
    monkeypatch.setattr(best_matches, "_ALL_SCORED", all_scored)
    papers = [
        record("conf/x/Halves", "Video Copies", "Al Wang", "Wei Oak", year=2024),
        record("conf/x/Title", "Weights", "Bo Wang", year=2023),
        record("conf/x/Longer", "Sheaves", "Weijie Wang", year=2022),
        record("conf/x/First", "Face Aging", "Wei Wang", year=2016),
        record("conf/x/Numbered", "Partial Labels", "Cy Ash", "Wei Wang 0002", year=2015),
    ]
    assert found(load(papers=xml(*papers)), "wei wang")[:2] == ["conf/x/First", "conf/x/Numbered"]


def test_a_literal_request_takes_a_year_only_as_a_word(library):
    assert keys(library, "ioffe 2015", order=RELEVANCE, literal=True) == keys(library, "ioffe 2015") == []


def test_every_match_of_a_large_result_is_reachable_once_in_both_directions(library, monkeypatch):
    monkeypatch.setattr(best_matches, "_ALL_SCORED", 3)
    monkeypatch.setattr(best_matches, "_SHORTEST", 3)
    monkeypatch.setattr(best_matches, "_BEGINNING", 1)
    monkeypatch.setattr(best_matches, "_IMPORTANT", 1)
    ranked = found(library, "graph net")
    assert ranked[:3] == ["conf/y/0", "conf/y/1", "conf/y/2"]
    assert found(library, "graph net", literal=True)[4:6] in (["conf/y/19", "conf/y/18"], ["conf/y/18", "conf/y/17"])
    assert sorted(ranked) == sorted(keys(library, "graph net"))
    assert found(library, "graph net", reverse=True) == ranked[::-1]
    assert library.search(Request("graph net", RELEVANCE)).rows.places([ranked[9], ranked[1]]) == [1, 9]


def test_many_exact_matches_get_no_close_ones(library):
    result = library.search(Request("graph networks", RELEVANCE))
    assert library.with_close_matches(result) is result


def test_close_matches_follow_the_exact_ones_which_alone_are_counted(library):
    result = library.find(Request("channel attention", RELEVANCE))
    listed = [paper.key for paper in result.rows]
    assert (result.exact, listed[0], len(listed), len(set(listed))) == (1, "conf/x/Elm", 4, 4)
    assert result.count().years == {2017: 1}
    assert result.rows.places([listed[2]]) == [2]
    assert library.with_close_matches(result) is result


def test_close_matches_are_counted_when_there_are_no_others_and_corrections_are_named(library):
    result = library.find(Request("atention", RELEVANCE))
    assert (result.exact, result.corrected, result.count().years) == (0, ("attention",), {2017: 3, 2021: 1})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("atention year:2021", ["conf/x/Oak"]),
        ("atention -vaswani", ["conf/x/Oak"]),
        ('atention "channel attention"', ["conf/x/Elm"]),
        ('Vaswani et al. 2017 "attention is all we need"', []),
        ("Oak, attention speech separation 2021 -speech", []),
        (
            'Ioffe, S. (2015). "Batch normalisation, accelerating deep network training." venue:icml',
            ["conf/icml/Ioffe"],
        ),
        ('Ioffe, S. (2015). "Batch normalisation, accelerating deep network training." year:2021', []),
        ('"atention"', []),
        ("atention$", []),
        ("zzzzqq", []),
    ],
)
def test_filters_quotes_minus_and_dollar_are_never_loosened(library, text, expected):
    assert found(library, text) == expected


def test_folding_preprints_holds_for_close_matches(library):
    assert "journals/corr/Vaswani" in set(found(library, "atention")) - set(
        found(library, "atention", fold_preprints=True)
    )


@given(st.lists(st.sampled_from([*'"|-$:(),.+\n é', " OR ", "year:", "2017", "graph", "atention", "et al", "x" * 40])))
@pytest.mark.slow
def test_no_text_fails_or_lists_a_record_twice(library, pieces):
    listed = found(library, "".join(pieces))
    assert len(listed) == len(set(listed))


@pytest.mark.parametrize("text", ["He et al., 2016", "(He et al. 2016)", "he et. al 2016"])
def test_the_word_before_et_al_is_the_first_authors_whole_name(library, text):
    result = library.search(Request(text, RELEVANCE))
    assert [paper.key for paper in result.rows] == ["conf/x/He", "conf/x/Hedonic"]
