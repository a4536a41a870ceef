"""Which record an entry is taken for, and when that is in doubt."""

import pickle
import random

import pytest

from offprint.core.citations.output import Citing
from tests.bench import checking
from tests.core.checking.papers import PREPRINT, RIGHT, TITLE, all_fixed
from tests.samples import records

FIR_TREES, DEEP = "journals/corr/abs-1901-00004", "conf/kdd/Fir18"


def entry(title, author, rest="booktitle={XCONF}, year=2021", kind="inproceedings"):
    return f"@{kind}{{a, title={{{title}}}, author={{{author}}}, {rest}}}"


@pytest.mark.parametrize(
    ("text", "status", "match"),
    [
        (f"@inproceedings{{a, {RIGHT}}}", "ok", "conf/x/AbelM21"),
        (f"@inproceedings{{a, {RIGHT.replace('Sparse', 'Sprase')}}}", "differs", "conf/x/AbelM21"),
        (f"@article{{a, {RIGHT}}}", "differs", "conf/x/AbelM21"),
        ("@misc{a, doi={10.1000/X}}", "differs", "conf/x/AbelM21"),
        ("@misc{DBLP:conf/x/Zorn19, title={Sums of squares}}", "differs", "conf/x/Zorn19"),
        (entry("Twice Sold Tales", "Di Marr", "pages={21--29}, year=2018"), "differs", "conf/y/Marr18"),
        (PREPRINT, "published", "conf/x/AbelM21"),
        (PREPRINT.replace("article", "inproceedings").replace("journal", "booktitle"), "published", "conf/x/AbelM21"),
        (r"@misc{a, note={\href{https://arxiv.org/abs/2001.00001}{Online}}}", "published", "conf/x/AbelM21"),
        (entry("Nets for fish", "Fir, Ed", "journal={NeurIPS}, year=2014", "article"), "ok", "conf/nips/Fir14"),
        (entry("Fir trees", "Ed Fir and Flo Gum", "eprint={1901.00004}, year=2019", "misc"), "ok", FIR_TREES),
        (entry("All you need is gossip", "Flo Gum"), "differs", "conf/x/Gum21"),
        (entry("Kernels galore", "Smola, Alexander and others"), "ok", "conf/x/Smola21"),
        (entry("Kernels galore", "A. Smola and A. Abel and B. Möss"), "ok", "conf/x/Smola21"),
        (entry("Twice told tales", "Marr, D.", "booktitle={YCONF}, year=2018"), "ok", "conf/y/Marr18"),
        (entry("Twice told tales", "Marr, D.", "pages={21--29}, year=2018"), "differs", "conf/y/Marr18"),
        (entry("Kernels galore", "A. Smola and others", "booktitle=undefined, year=2021"), "ok", "conf/x/Smola21"),
    ],
)
def test_a_sure_entry_has_its_status_and_is_ok_once_fixed(review, text, status, match):
    found = review(text)
    assert [(finding.status, finding.match) for finding in found.findings] == [(status, match)]
    again = review(all_fixed(found))
    assert [(finding.status, finding.match, finding.fixes) for finding in again.findings] == [("ok", match, [])]


@pytest.mark.slow
def test_thousands_of_names_run_together_are_no_author(review):
    (finding,) = review(entry("Kernels galore", "Smola, R " * 5_000)).findings
    assert (finding.status, finding.fixes) == ("differs", [])


@pytest.mark.parametrize(
    ("title", "rest", "kind", "status"),
    [
        ("Matching Brooks", "journal={Journal of the ACM}, year=2021", "article", "ok"),
        ("Matching Brooks", "journal={J. ACM}, year=2021, volume=59, pages={400--420}", "article", "differs"),
        ("Matching Brooks", "year=2021, note={Talk at Valley College}", "misc", "ambiguous"),
        ("Editorial", "journal={J. ACM}, year=2021, volume=58, number=7", "article", "ambiguous"),
        ("Editorial", "journal={J. ACM}, year=2022", "article", "ambiguous"),
    ],
)
def test_another_piece_with_the_title_and_a_journal_in_full_stay_as_typed(review, title, rest, kind, status):
    found = review(text := entry(title, "Eva Yew", rest, kind))
    assert (found.findings[0].status, all_fixed(found)) == (status, text.encode())


# Each of these is one step past what is sure, so loosening any rule lets a fix change one of them.
@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        (entry("Twice told tales", "Marr", "year=2018"), "ambiguous", "equally well"),
        (entry("Told again", "Di Marr", "year=2016"), "ambiguous", "more than once"),
        (entry("Deep Counting (Extended Abstract)", "Ed Fir", "year=2019"), "ambiguous", "full paper"),
        (entry("Deep Counting", "Ed Fir", "pages={70--79}, year=2018"), "differs", "other pages"),
        (entry("Deep Counting", "Ed Fir", "url={https://x.org/code}", "misc"), "ambiguous", "kind of work"),
        (entry(TITLE, "Al Abel and Bo Möss", "note={arXiv:2001.00001}", "software"), "ambiguous", "kind of work"),
        (entry("Deep Counting", "Ed Fir", "booktitle={KDD 2017}, pages={70--79}"), "differs", "other pages"),
        (entry("Unsupervised Ranking of Rivers", "Ed Fir"), "ambiguous", "Supervised Ranking"),
        (entry("Supervised Ranking of Rivers and Lakes", "Ed Fir"), "ambiguous", "Supervised Ranking"),
        (entry("Twice Sold Tales", "Di Marr", "booktitle={YCONF}, year=2018"), "ambiguous", "Twice Told"),
        (entry("Sparse Graph Learning", "Sam Lo"), "ambiguous", "Layered Priors"),
        (entry("Sparse Graph Learning", "Yuna Lo", "journal={arXiv}, year=2018", "article"), "not-found", ""),
        (entry("Supervised Ranking of Rivers", "Una Fir"), "differs", "Una Fir"),
        (entry(TITLE, "Ed Else"), "differs", "authors"),
        (entry("Sums of Squares, Part II", "Cy Zorn", "year=2019"), "not-found", "Part I"),
        (
            entry("Lilac: End-to-end audio transformers with masked sound-token modeling", "Al Abel and Bo Möss"),
            "ambiguous|not-found",
            "",
        ),
        (entry("Deep Counting", "Ed Fir", "booktitle={KDD}, year=2020"), "differs", "2018"),
        (entry("Deep Counting", "Ed Fir", "journal={Data Letters}, year=2018", "article"), "differs", "there too"),
        (entry("Deep Counting", "Ed Fir", "booktitle={Data Days}, year=2019"), "differs", "venue"),
        (entry("Deep Counting", "Ed Fir", "booktitle={Data Days}, year=2018"), "differs", "venue"),
        (entry("Deep Counting", "Ed Fir", "booktitle={Data Days}"), "differs", "venue"),
        (entry("Matching Brooks", "Eva Yew", "journal={Data Letters}, year=2021", "article"), "differs", "venue"),
        (entry("Deep Counting", "Ed Fir", "booktitle={KDD Workshop on Sums}, year=2017"), "differs", "workshop"),
        *(
            (entry("Deep Counting", "Ed Fir", "year=2019", kind), "ambiguous", "kind of work")
            for kind in ("phdthesis", "mastersthesis", "book", "techreport", "software", "online", "manual")
        ),
        (entry("Sums of Cubes", "Al Abel and Bo Möss", "doi={10.1000/x}, year=2021"), "ambiguous", "10.1000/x"),
        (entry("Something Else", "Ed Else", "doi={10.1000/x}"), "not-found", "10.1000/x"),
        (entry("Kernels Galore", "A. Smola and others", "doi={10.1000/x}"), "differs", "10.1000/x"),
        (entry("Counting Sheep Quickly", "Cy Zorn", "eprint={2003.00003}", "misc"), "differs", "2003.00003"),
        (entry("Counting Sheep Quickly", "Cy Zorn"), "not-found", "only its preprint"),
    ],
)
def test_an_entry_in_doubt_is_untouched_and_has_the_reason(review, text, status, reason):
    found = review(text)
    (finding,) = found.findings
    assert (bool(finding.match), all_fixed(found).decode()) == (status == "differs", text)
    assert finding.status in status.split("|")
    assert reason in " ".join([finding.remark, *(change.caution for change in finding.differences + finding.errors)])
    assert bool(finding.candidates) == (finding.status == "ambiguous")


def test_two_works_without_a_record_are_duplicates_only_if_title_author_and_year_agree(review):
    texts = [entry("Unknown", "Al Oak"), entry("UNKNOWN", "Oak, A."), entry("Unknown", "Bo Elm")]
    found = review("\n".join(text.replace("{a,", f"{{k{number},") for number, text in enumerate(texts))).findings
    assert [finding.status for finding in found] == ["not-found", "duplicate", "not-found"]


def test_choosing_a_candidate_gives_its_differences_even_in_another_process(review):
    (finding,) = pickle.loads(pickle.dumps(review(entry("Twice told tales", "Di Marr", "year=2018")))).findings
    (candidate,) = [candidate for candidate in finding.candidates if candidate.record.key == "conf/y/Marr18"]
    chosen = finding.choose(candidate)
    assert (chosen.status, chosen.match) == ("differs", "conf/y/Marr18")
    shown = [(change.kind, change.ours, change.optional) for change in chosen.differences]
    assert shown == [("Venue", "YCONF", False), ("Volume and pages", "21–29", True)]


def test_the_titles_arxiv_number_is_offered_for_a_wrong_one(review):
    (finding,) = review(entry("Counting Sheep Quickly", "Cy Zorn", "eprint={2003.00003}, year=2020", "misc")).findings
    changes = finding.left_to_user
    assert [(change.field, change.theirs, change.ours) for change in changes] == [
        ("eprint", "2003.00003", "2002.00002")
    ]


def test_a_difference_marks_the_words_that_differ(review):
    (change,) = review(entry("Kernels Galroe", "A. Smola and others")).findings[0].differences
    assert change.words == ([("Kernels ", False), ("Galroe", True)], [("Kernels ", False), ("Galore", True)])


def test_syntax_errors_come_with_their_lines(review):
    found = review(f"@inproceedings{{a, {RIGHT}}}\n\n@misc{{b, title={{T}} year=1}}")
    assert [(problem.line, problem.warning) for problem in found.problems] == [(3, False)]
    assert found.summary == "1 ok, 1 unreadable"


def test_the_checked_file_is_no_evidence_for_itself(review, load, papers, tmp_path):
    text = "@misc{mine, title={Only Here}, author={Al Abel}}\n"
    text += "@inproceedings{DBLP:conf/x/Zorn19, title={Sums of Squares, Part I}, booktitle={KDD}}\n"
    text += f"@inproceedings{{b, {RIGHT}}}"
    review(text)
    found = review(text, load(papers.folder.path.with_name("papers.xml"), tmp_path / "mine.bib")).findings
    assert [finding.status for finding in found] == ["not-found", "differs", "ok"]
    assert "booktitle" in {change.field for change in found[1].fixes}


@pytest.mark.parametrize("style", ["bibtex", "biblatex"])
def test_our_own_entries_are_ok(real, review, style):
    chosen = random.Random(1).sample(records(real, "-type:preprint"), 200)
    found = review("".join(Citing(real, chosen, style)), real).findings
    assert [(finding.status, finding.match) for finding in found] == [("ok", paper.key) for paper in chosen]


def test_damaged_real_entries_find_their_paper_and_absent_ones_change_nothing(real, tmp_path):
    chance, path = random.Random(2), tmp_path / "mine.bib"
    papers = checking.papers_of(real, "year:2015-2018")
    missed, wrong, unsettled = checking.try_positives(real, chance.sample(papers, 400), path, chance)
    assert (wrong, unsettled) == ([], [])
    assert len(missed) <= 6
    negatives, hidden = checking.hard_negatives(papers, 400, chance)
    for absent in negatives.values():
        assert checking.try_negatives(real, absent, hidden, path, chance) == []


def test_an_entry_for_a_full_paper_never_becomes_its_abstract(review):
    (finding,) = review(entry("Rumours in Rings", "Flo Gum", "booktitle={XCONF}, year=2021")).findings
    assert (finding.status, finding.fixes, "full paper" in finding.remark) == ("ambiguous", [], True)
