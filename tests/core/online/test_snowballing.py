from dataclasses import replace
from datetime import date

import pytest

from offprint.core import limits
from offprint.core.user.fetched import Abstract, Links
from offprint.core.user.work import UserWork
from tests.citation_graph import CITER, HELD, LACKING, LIBRARY, PAPER, UNLINKED, serve_citations
from tests.samples import record, xml
from tests.server import Reply
from tests.services import BOT_CHECK


@pytest.fixture
def online(services, load):
    load(a=LIBRARY)
    return serve_citations(services)


def listed(run):
    return [line.split("\t")[-1] for line in run.out.splitlines()]


def test_links_are_fetched_on_request_in_one_query_and_kept_with_their_date(online, offprint):
    run = offprint("snowball", PAPER)
    assert (run.status, "--online" in run.err, online.requests) == (1, True, [])
    run = offprint("snowball", PAPER, "--online")
    assert (run.status, listed(run), len(online.queries)) == (0, [HELD], 1)
    assert "3 references: 1 in your library, 1 more in dblp, 1 outside dblp" in run.err
    assert "OpenCitations" in run.err and "incomplete" in run.err
    online.requests.clear()
    assert listed(offprint("snowball", "10.1000/seed", "--citing")) == [CITER]
    assert listed(offprint("search", f'list:"References of {PAPER}"')) == [HELD]
    kept = offprint("snowball", PAPER, "--json").json
    assert kept["references"] == {"keys": [HELD, LACKING], "lacking": [LACKING], "outside_dblp": 1, "cut_short": False}
    assert (kept["fetched"], online.requests) == (str(date.today()), [])


def test_what_the_library_lacks_can_be_added(online, offprint):
    run = offprint("snowball", PAPER, "--online", "--add")
    assert (run.status, sorted(listed(run))) == (0, [HELD, LACKING])
    assert "2 in your library, 1 outside dblp" in run.err


@pytest.mark.slow
def test_an_abstract_shows_in_jsonl_and_changes_no_citation_or_source(online, offprint, folder):
    def cited():
        return [offprint("cite", PAPER, "--format", name).out for name in ("bibtex", "ris", "csl-json", "csv", "apa")]

    before = cited(), folder.manifest()
    offprint("snowball", PAPER, "--online")
    assert offprint("cite", PAPER, "--format", "jsonl").lines[0]["abstract"] == "Seeds grow if x < y."
    assert (cited(), folder.manifest()) == before


@pytest.mark.slow
def test_an_entry_that_is_linked_later_keeps_what_was_fetched_for_it(services, load, offprint):
    serve_citations(services)
    load(b="@inproceedings{mine, title={Seeds}, author={Al Abel}, year=2021, doi={10.1000/seed}}")
    offprint("snowball", "mine", "--online")
    load(a=LIBRARY)
    for name in ("mine", PAPER):
        assert listed(offprint("snowball", name)) == [HELD]
        assert offprint("cite", name, "--format", "jsonl").lines[0]["abstract"] == "Seeds grow if x < y."


def test_a_backup_carries_what_was_fetched_and_never_replaces_something_later(online, offprint, folder, tmp_path):
    offprint("snowball", PAPER, "--online")
    fetched = folder.user.read()
    assert offprint("backup", tmp_path / "mine.json").status == 0
    folder.user.change(lambda _: UserWork())
    assert (offprint("restore", tmp_path / "mine.json").status, folder.user.read()) == (0, fetched)
    later = Links(date.max)
    folder.user.change(lambda work: replace(work, links={PAPER: later}, abstracts={PAPER: Abstract(date.max, "")}))
    offprint("restore", tmp_path / "mine.json")
    assert folder.user.read() == replace(fetched, links={PAPER: later})


def test_a_paper_without_citation_data_says_so_and_takes_its_preprints_abstract(online, offprint, folder):
    run = offprint("snowball", UNLINKED, "--online")
    assert (run.status, "no citation data" in run.err, "0 references" in run.err) == (1, True, False)
    abstract = folder.user.read().abstracts[UNLINKED]
    assert (abstract.text, abstract.of_preprint) == ("We add quietly.", True)


def test_an_own_entry_is_asked_for_by_its_doi_and_keeps_its_own_abstract(online, offprint, load):
    load(a=xml(record(HELD, "Roots", "Bo Moss")), b="@misc{mine, title={Mine}, doi={10.1000/seed}, abstract={Typed}}")
    kept = offprint("snowball", "mine", "--online", "--json").json
    assert (kept["citing"]["keys"], kept["abstract"], len(online.requests)) == ([CITER], "Typed", 1)


@pytest.mark.slow
def test_an_answer_cut_by_the_server_is_completed_and_one_past_the_limit_says_so(online, offprint, monkeypatch):
    online.most_rows = 2
    whole = offprint("snowball", PAPER, "--online", "--json").json
    assert (whole["references"]["keys"], whole["citing"]["outside_dblp"]) == ([HELD, LACKING], 1)
    online.most_rows = None
    for limit, title in ((5, "2 citing papers"), (4, "Over 1 citing paper")):
        monkeypatch.setattr(limits, "FETCHED_LINKS", limit)
        run = offprint("snowball", PAPER, "--online", "--citing")
        assert (listed(run), f"offprint: {title}:" in run.err) == ([CITER], True)


@pytest.mark.parametrize("trouble", [Reply(503), BOT_CHECK, "cut"])
@pytest.mark.slow
def test_a_failure_is_told_and_leaves_what_was_kept(online, offprint, folder, trouble):
    offprint("snowball", PAPER, "--online")
    before = folder.user.read()
    online.lasting = trouble
    run = offprint("snowball", PAPER, "--online")
    assert (run.status, listed(run), folder.user.read()) == (1, [HELD], before)
    assert run.err.count("could not be fetched") == 2


def test_the_abstract_comes_though_dblp_is_down(online, offprint):
    online.script = [Reply(503)] * 4
    assert "unavailable" in offprint("snowball", PAPER, "--online").err
    assert offprint("cite", PAPER, "--format", "jsonl").lines[0]["abstract"]
