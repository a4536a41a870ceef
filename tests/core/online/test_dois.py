import json

import pytest

from offprint.core.library import opening
from tests.places import shared
from tests.samples import record, records, xml
from tests.server import Reply
from tests.services import BOT_CHECK

WATER = "10.1126/science.169.3946.635"
PREPRINT = {
    "id": "https://doi.org/10.48550/arxiv.2101.00001",
    "type": "article",
    "title": "Quiet Sums",
    "author": [{"family": "Abel", "given": "Al"}],
    "issued": {"date-parts": [[2021]]},
    "abstract": "We add quietly.",
    "DOI": "10.48550/ARXIV.2101.00001",
    "publisher": "arXiv",
    "URL": "https://arxiv.org/abs/2101.00001",
}


@pytest.fixture
def resolver(services):
    services.works[WATER] = json.loads(shared("own/crossref-reply.json").read_bytes())
    services.works["10.48550/arxiv.2101.00001"] = PREPRINT
    return services


def test_a_doi_that_dblp_lacks_comes_from_doi_org_with_its_abstract(resolver, offprint, folder):
    for spelling in (WATER, f"https://doi.org/{WATER.upper()}"):
        assert offprint("fetch", spelling).status == 0
    (work,) = offprint("cite", WATER, "--format", "jsonl").lines
    assert (work["type"], work["venue"], work["year"]) == ("article", "Science", 1970)
    assert work["abstract"].startswith("The train of thought")
    assert len(records(opening.open_library(folder))) == 1


@pytest.mark.parametrize("spelling", ["2101.00001", "arXiv:2101.00001v2", "https://arxiv.org/abs/2101.00001"])
def test_an_arxiv_number_is_fetched_as_a_preprint(resolver, offprint, spelling):
    assert (offprint("fetch", spelling).status, resolver.queries) == (0, [])
    assert offprint("cite", "2101.00001").out.startswith("@article{abel2021quiet,")
    assert offprint("cite", "2101.00001", "--format", "jsonl").lines[0]["abstract"] == "We add quietly."


def test_an_outage_of_dblp_does_not_hold_up_doi_org(resolver, offprint):
    resolver.script = [Reply(503)]
    assert offprint("fetch", WATER).status == 0
    assert [path for _, path, _ in resolver.requests] == ["/sparql", f"/doi/{WATER}", f"/agency/doi/{WATER}"]


def test_a_doi_stays_text_in_the_address_and_an_alias_still_finds_its_work(resolver, offprint):
    doi = "10.1002/(sici)1<3::aid>3.0.co;2-#?x"
    resolver.works[doi] = {"type": "book", "title": "Odd", "subtitle": ["An Alias"], "DOI": "10.1002/prime"}
    assert offprint("fetch", doi).status == 0
    assert "{Odd: An Alias}" in offprint("cite", doi).out


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(None, "knows no DOI"), (BOT_CHECK, "web page"), (Reply(503), "unavailable"), (Reply(200, b'{"ti'), "not a whole"),
     (Reply(200, b"[1]"), "not a whole"), (Reply(200, b"{}"), "no title")],
)  # fmt: skip
def test_a_bad_reply_is_named_and_adds_nothing(services, offprint, folder, reply, cause):
    if reply:
        services.works["10.1000/x"] = reply
    run = offprint("fetch", "10.1000/x")
    assert (run.status, cause in run.err, folder.manifest().sources) == (1, True, ())


def test_bib_goes_online_only_when_asked(resolver, offprint, tmp_path):
    (main := tmp_path / "main.md").write_text(f"[@{WATER}; @arXiv:2101.00001; @10.1000/absent]")
    assert ("--online" in offprint("bib", main).err, resolver.requests) == (True, [])
    run = offprint("bib", main, "--online", "--json")
    assert (run.status, [key["status"] for key in run.json]) == (1, ["added", "added", "missing"])
    assert f"@article{{{WATER}," in (tmp_path / "offprint.bib").read_text()


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (Reply(204), "no data for 10.1000/a", 1),
        (Reply(500), "10.1000/a could not", 4),
        (Reply(200, b"%PDF"), "not a whole", 4),
    ],
)
@pytest.mark.slow
def test_one_doi_without_data_does_not_stop_the_rest(resolver, offprint, tmp_path, reply, cause, requests):
    resolver.works["10.1000/a"] = reply
    (main := tmp_path / "main.md").write_text(f"[@10.1000/a; @{WATER}]")
    run = offprint("bib", main, "--online", "--json")
    assert ([key["status"] for key in run.json], cause in run.err) == (["missing", "added"], True)
    assert [path for _, path, _ in resolver.requests].count("/doi/10.1000/a") == requests


def test_an_outage_of_doi_org_ends_the_run(services, offprint, tmp_path):
    services.lasting = Reply(503)
    (main := tmp_path / "main.md").write_text("[@10.1000/a; @10.1000/b; @10.1000/c]")
    assert "2 works could not be fetched" in offprint("bib", main, "--online").err


def test_check_asks_only_about_the_identifiers_that_are_left(resolver, offprint, load, tmp_path):
    known = record("conf/x/Oak21", "Counting Lakes", "Al Oak", booktitle="XCONF", ee="https://doi.org/10.1000/known")
    load(a=xml(known, record("conf/y/Oak21", "Ranking Rivers", "Al Oak", booktitle="YCONF")))
    (path := tmp_path / "list.txt").write_text(
        "[1] A. Oak. Counting lakes. In XCONF, 2021. doi:10.1000/known\n"
        "[2] A. Oak. Ranking rivers. In YCONF, 2021. doi:10.9999/absent\n"
        "[3] A. Abel. Quiet sums. arXiv:2101.00001, 2021.\n"
        f"[4] B. Elm. A secret title. Science, 1970. doi:{WATER}\n"
    )
    offprint("check", path)
    assert resolver.requests == []
    items = offprint("check", path, "--online", "--json").json
    assert [item["status"] for item in items] == ["ok", "differs", "ok", "not-found"]
    assert "knows no DOI" in items[1]["differences"][0]["reason"]
    assert "doi.org has" in items[3]["differences"][0]["reason"]
    sent = str(resolver.requests).lower()
    assert [word for word in ("absent", "2101.00001", "secret", "rivers", "known") if word in sent] == [
        "absent",
        "2101.00001",
    ]
