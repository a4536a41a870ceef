"""Each shape of citation key finds its paper, and `offprint bib` takes only those that leave no doubt."""

import json

import pytest

from tests.samples import record, xml

RESIDUAL, IDENTITY, RIVAL = "conf/cvpr/HeskZRS16", "conf/eccv/HeskZRS16", "conf/x/AshH16"
KITES, GRAPHS, PREPRINT = "conf/x/Ash0B98", "conf/x/Moor17", "journals/corr/abs-1901-01234"


@pytest.fixture(autouse=True)
def papers(load):
    load(
        papers=xml(
            record(RESIDUAL, "Deep Residual Learning for Image Recognition", "Kai Hesk", year=2016, booktitle="CVPR"),
            record(IDENTITY, "Identity Mappings in Deep Residual Networks", "Kai Hesk", year=2016, booktitle="ECCV"),
            record(RIVAL, "Heat in 2016", "Al Ash", year=2016, booktitle="X"),
            record(KITES, "Kites without an Anchor in Inland Storms", "Al Ash", year=1998, booktitle="X"),
            record(GRAPHS, "Semi-Supervised Multi-Task GraphNet Training", "Oege de Moor", year=2017, booktitle="X"),
            record(PREPRINT, "Lamps", "Bo Liu", year=2019, journal="CoRR", volume="abs/1901.01234"),
        )
    )


@pytest.fixture
def cite(offprint, tmp_path):
    def cite(key):
        (tmp_path / "main.tex").write_text(rf"\cite{{{key}}}")
        return offprint("bib", tmp_path / "main.tex", "--json").json[0]

    return cite


SURE = [
    ("heskDeepResidualLearning2016", RESIDUAL),
    ("heskIdentityMappingsDeep2016a", IDENTITY),
    ("ashKitesAnchorInland1998", KITES),
    ("demoorSemiSupervisedMultiTaskGraphNet2017", GRAPHS),
    ("ash_kites_1998", KITES),
    ("1901.01234v2", PREPRINT),
]
UNSURE = [
    ("HeskZRS16", {RESIDUAL, IDENTITY}),
    ("Hesk2016", {RESIDUAL, IDENTITY}),
    ("Hesk16", {RESIDUAL, IDENTITY}),
    ("Ash0B98", {KITES}),
    ("Ash1998", {KITES}),
    ("Ash98", {KITES}),
]


@pytest.mark.parametrize(("key", "paper"), SURE)
def test_a_telling_key_is_supplied(cite, key, paper):
    assert cite(key)["match"] == paper


@pytest.mark.parametrize(("key", "meant"), [*UNSURE, ("deMoor2017", {GRAPHS}), ("ashKitesAnchorInland1999", {KITES})])
def test_a_key_without_title_words_or_of_another_year_gives_only_candidates(cite, key, meant):
    report = cite(key)
    assert (report["status"], set(report["candidates"])) == ("ambiguous", meant)


@pytest.mark.parametrize("key", ["heskDeepResidualNetworks2016", "HeskZR16", "Hesk2006", "ResNet50", "1901.01235"])
def test_a_key_that_fits_only_in_part_is_missing(cite, key):
    assert cite(key)["status"] == "missing"


@pytest.mark.parametrize(("key", "meant"), [*((key, {paper}) for key, paper in SURE), *UNSURE])
def test_find_puts_the_papers_of_a_key_first(offprint, key, meant):
    lines = offprint("find", key, "--format", "jsonl", "--limit", str(len(meant))).out.splitlines()
    assert {json.loads(line)["key"] for line in lines} == meant
