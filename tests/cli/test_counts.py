"""Citation counts: from a file and from Semantic Scholar, and what they show and must not change."""

import json
import os
import signal
import subprocess
import sys
import time
from datetime import date, timedelta
from functools import partial

import pytest

from offprint.core.errors import Cancelled
from offprint.core.records.merge import Correction
from tests.counted import ABSTRACT, COUNTS, GAN, OBSCURE, PREPRINT, RESNET, TABLE, WIDGETS, release
from tests.samples import xml
from tests.server import Reply
from tests.services import BOT_CHECK, LAST_MONTH, THROTTLED, running_services

FETCHED = COUNTS | {PREPRINT: COUNTS[RESNET]}
IMPORTED = FETCHED | {WIDGETS: 0}
DOWN = Reply(503)


@pytest.fixture(autouse=True)
def add(offprint, tmp_path):
    """Imports a text as a file. The library starts with the papers."""

    def add(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return offprint("import", tmp_path / name)

    add("dblp.xml", release())
    return add


@pytest.fixture
def scholar(services):
    services.counts, services.abstracts, services.page_size = dict(COUNTS), {RESNET: ABSTRACT}, 1
    return services


def lines(offprint, *arguments):
    return offprint(*arguments, "--format", "jsonl").lines


def keys(offprint, *arguments):
    return [line["key"] for line in lines(offprint, "search", *arguments)]


def counts(offprint):
    return {line["key"]: line["citations"] for line in lines(offprint, "search") if line["citations"] is not None}


def count_sources(offprint):
    sources = offprint("sources", "--json").json
    return {os.path.basename(source["name"]): source["counts"] for source in sources if source["counts"]}


def page(*papers, **fields):
    return Reply(200, json.dumps({"total": len(papers), "token": None, "data": papers} | fields).encode())


def paper(count, **ids):
    return {"externalIds": ids or {"DBLP": GAN}, "citationCount": count}


# From a file


def test_a_files_counts_show_with_their_source_until_it_is_removed(offprint, add):
    assert "3 citation counts and 1 abstract from A Survey, 1 March 2026" in add("counts.tsv", TABLE).out
    assert counts(offprint) == IMPORTED
    for key in (RESNET, PREPRINT):
        (line,) = lines(offprint, "cite", key)
        assert (line["abstract"], line["citations_from"]) == (ABSTRACT, "A Survey, 1 March 2026")
    assert offprint("remove", "counts.tsv").status == 0
    assert counts(offprint) == {}
    assert "offprint get counts" in offprint("search", "cited:100-").err


def test_sorting_leaves_unknown_counts_last_and_no_filter_finds_them(offprint, add):
    add("counts.tsv", TABLE)
    assert keys(offprint, "--sort", "citations")[2:] == [GAN, WIDGETS, OBSCURE]
    assert keys(offprint, "year:2016-", "--sort", "citations", "--reverse") == [WIDGETS, RESNET, OBSCURE]
    assert set(keys(offprint, "cited:60000-")) == {RESNET, PREPRINT, GAN}
    assert keys(offprint, "cited:0") == keys(offprint, "cited:<10") == [WIDGETS]


def test_the_filter_is_completed(session, add):
    add("counts.tsv", TABLE)
    assert [(one.text, one.records) for one in session.searches.suggest("cited:1000", 10, 8)] == [
        ("cited:1000- ", 3),
        ("cited:10000- ", 3),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"key,citations\n{GAN},6e+04\n",
        f"key,citations\r\n{GAN},60000\r\n",
        f"Citations;Key\n\n60.000;DBLP:{GAN}\n;\n",
        f'My counts\n\n"KEY","CITATIONS"\n"{GAN}","60,000"',
        f"key\tcitations\n{GAN}\t60000.0\n{OBSCURE}\tNA\n".encode("utf-16"),
    ],
)
def test_a_table_is_read_however_it_was_saved(offprint, add, text):
    assert add("counts.csv", text).status == 0
    assert counts(offprint) == {GAN: 60_000}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{GAN}\t-3", "“-3”"),
        (f"{GAN}\tmany", "“many”"),
        (f"{GAN}\t1.5", "“1.5”"),
        (GAN, "columns"),
        (f"{GAN}\t1.234e0", "“1.234e0”"),
        ("A\t3", "“A”"),
    ],
)
def test_a_wrong_line_is_named_and_changes_nothing(offprint, add, line, cause):
    add("counts.tsv", TABLE)
    done = add("counts.tsv", f"key\tcitations\n{RESNET}\t1\n{line}\n")
    assert (done.status, "line 3" in done.err, cause in done.err) == (1, True, True)
    assert counts(offprint) == IMPORTED


@pytest.mark.parametrize("large", [False, True])
def test_counts_outlast_a_new_release_that_renames_a_key(offprint, add, monkeypatch, large):
    if large:
        monkeypatch.setattr("offprint.core.catalog.importing.importer.LARGE_RECORDS", 2)
        add("dblp.xml", release())
    add("counts.tsv", TABLE)
    for new_key in ("conf/abc/LeeW23", "conf/abc/LeeW23a"):
        add("dblp.xml", release(new_key))
        assert counts(offprint) == {new_key if key == WIDGETS else key: count for key, count in IMPORTED.items()}


def test_a_paper_that_is_added_later_has_its_preprints_count(offprint, add, monkeypatch):
    monkeypatch.setattr("offprint.core.catalog.importing.importer.LARGE_RECORDS", 2)
    (paper_line,) = [line for line in release().splitlines() if RESNET in line]
    add("dblp.xml", release().replace(paper_line, ""))
    add("counts.tsv", "key\tcitations\n1512.03385\t70\n")
    add("new.xml", xml(paper_line))
    assert counts(offprint) == {PREPRINT: 70, RESNET: 70}


def test_no_citation_or_written_file_changes_with_counts(offprint, add, tmp_path):
    (tmp_path / "main.tex").write_text(rf"\cite{{DBLP:{RESNET}}}\bibliography{{offprint}}")

    def written():
        formats = ("bibtex", "biblatex", "ris", "csl-json", "csv", "markdown", "nt", "apa")
        cited = [offprint("cite", RESNET, "--format", name, "--private").out for name in formats]
        assert offprint("bib", tmp_path / "main.tex").status == 0
        return cited, (tmp_path / "offprint.bib").read_text(), offprint("check", tmp_path / "offprint.bib").out

    before = written()
    add("counts.tsv", TABLE)
    assert written() == before


def test_a_corrected_linked_or_dropped_paper_has_a_count_only_while_its_source_does(offprint, session, add, tmp_path):
    add("counts.tsv", TABLE)
    add("mine.bib", "@inproceedings{he, title={Deep Residual Learning for Image Recognition}, year=2016, "
        "author={Kaiming He and Xiangyu Zhang}, booktitle={CVPR}}")  # fmt: skip
    session.correct(GAN, Correction({"pages": "1-9"}))
    session.add_to_list("Starred", [WIDGETS])
    add("dblp.xml", release().replace(next(line for line in release().splitlines() if WIDGETS in line), ""))
    assert keys(offprint, "is:dropped") == [WIDGETS]
    assert counts(offprint) == IMPORTED
    offprint("remove", "counts.tsv")
    assert counts(offprint) == {}
    assert session.record(GAN).pages == "1-9"


@pytest.mark.parametrize(("text", "key", "reason"), [("gan", GAN, "initials"), ("resnet", RESNET, "abstract")])
def test_find_says_why_a_paper_matches(offprint, add, text, key, reason):
    add("counts.tsv", TABLE)
    assert {line["key"]: line["matched_by"] for line in lines(offprint, "find", text)}[key] == reason
    done = offprint("find", text)
    assert f"{key} matches by {reason}" in done.err
    assert {line.count("\t") for line in done.out.splitlines()} == {5}
    assert lines(offprint, "find", "sparse widgets")[0]["matched_by"] is None


# From Semantic Scholar


def test_counts_are_fetched_with_the_abstracts_of_the_most_cited(offprint, scholar):
    scholar.counts |= {"10.1000/THIRD": 11}
    done = offprint("get", "counts")
    assert (done.status, "4 citation counts and 1 abstract from Semantic Scholar" in done.out) == (0, True)
    assert counts(offprint) == FETCHED | {OBSCURE: 11}
    assert ["abstract" in path for _, path, _ in scholar.requests] == [True, True, True, False]
    assert lines(offprint, "cite", RESNET)[0]["abstract"] == ABSTRACT
    assert count_sources(offprint) == {"semantic-scholar.tsv": 4}
    offprint("remove", "semantic-scholar.tsv")
    assert counts(offprint) == {}


def test_a_refresh_replaces_the_counts(offprint, scholar):
    offprint("get", "counts")
    scholar.counts = {GAN: 70_000, WIDGETS: 15}
    assert offprint("get", "counts").status == 0
    assert counts(offprint) == scholar.counts


def test_fetching_stops_at_the_most_papers(offprint, scholar, monkeypatch):
    monkeypatch.setattr("offprint.core.online.counts.MOST_COUNTS", 2)
    assert offprint("get", "counts").status == 0
    assert count_sources(offprint) == {"semantic-scholar.tsv": 2}


def test_papers_that_cannot_be_used_are_passed_over(offprint, scholar):
    odd = [paper(None), paper(5, DOI="none\tat all"), paper(5, CorpusId=1), {"externalIds": None, "citationCount": 5}]
    scholar.script = [page(*odd, paper(7, ArXiv="1512.03385") | {"abstract": '"A\tb\n\ud800\x00'}, paper(6), paper(2))]
    assert offprint("get", "counts").status == 0
    assert counts(offprint) == {RESNET: 7, PREPRINT: 7, GAN: 6}


def test_a_busy_server_is_waited_out(offprint, scholar):
    scholar.script = [None, *[THROTTLED] * 20, DOWN, Reply(429, b'{"message": "Too Many Requests"}')]
    done = offprint("get", "counts")
    assert (done.status, "Semantic Scholar is busy" in done.err, counts(offprint)) == (0, True, FETCHED)


def test_a_wait_is_as_long_as_asked_and_can_be_cancelled(offprint, session, scholar):
    def cancel_when_waiting(progress):
        if "waiting 300 s" in progress.stage:
            raise Cancelled

    scholar.counts |= {"10.1000/third": 11}
    scholar.script = [None, None, None, Reply(429, headers={"Retry-After": 300})]
    with pytest.raises(Cancelled):
        session.online.get_counts(cancel_when_waiting)
    assert counts(offprint) == FETCHED


@pytest.mark.parametrize("mishap", ["", "expired token", "torn line", "lost place"])
def test_a_run_that_is_cut_off_is_in_use_and_is_carried_on(offprint, folder, scholar, mishap):
    scholar.script, scholar.lasting = [None, None], DOWN
    done = offprint("get", "counts")
    assert (done.status, "2 counts arrived" in done.err) == (1, True)
    assert counts(offprint).keys() == {RESNET, PREPRINT, GAN}
    scholar.lasting, asked = None, len(scholar.requests)
    if mishap == "expired token":
        scholar.tokens.clear()
    elif mishap == "torn line":
        with (folder.downloads / "semantic-scholar_partial.tsv").open("a") as file:
            file.write(f"{WIDGETS}\t1")
    elif mishap == "lost place":
        (folder.downloads / "semantic-scholar_partial.json").write_text("{")
    assert offprint("get", "counts").status == 0
    assert (counts(offprint), count_sources(offprint)) == (FETCHED, {"semantic-scholar.tsv": 3})
    assert len(scholar.requests) - asked == {"expired token": 4, "lost place": 3}.get(mishap, 1)


def test_a_refresh_that_is_cut_off_loses_no_count(offprint, scholar):
    offprint("get", "counts")
    scholar.counts[RESNET] += 1
    scholar.script, scholar.lasting = [None], DOWN
    assert offprint("get", "counts").status == 1
    assert counts(offprint) == FETCHED | {RESNET: 200_001, PREPRINT: 200_001}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(("name", "kept"), [("SIGINT", 3), ("SIGKILL", 2)])
def test_a_run_that_is_stopped_keeps_its_counts(offprint, scholar, name, kept):
    scholar.counts |= {"10.1000/third": 11}
    scholar.script = [None, None, None, "stall"]
    command = [sys.executable, "-m", "offprint", "get", "counts"]
    heed_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A job in the background ignores them.
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=heed_interrupts) as run:
        while len(scholar.requests) < 4 and run.poll() is None:
            time.sleep(0.02)
        assert "Another window or command" in offprint("get", "counts").err
        run.send_signal(getattr(signal, name))
    assert count_sources(offprint) == {"semantic-scholar_partial.tsv": kept}
    assert offprint("get", "counts").status == 0
    assert (len(scholar.requests), count_sources(offprint)) == (5, {"semantic-scholar.tsv": 4})


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (BOT_CHECK, "a web page"),
        (Reply(200, b'{"data": [{"citationCount": 1'), "not citation counts"),
        (Reply(200, b"[]"), "not citation counts"),
        (Reply(200, b'{"message": "no"}'), "not citation counts"),
        (Reply(200, b"[" * 100_000), "not citation counts"),
        (page(paper(5), token=7), "not citation counts"),
        (page(paper(5), paper(-1)), "citationCount"),
        (page(paper("many")), "citationCount"),
        (page(paper(10**12)), "citationCount"),
        (page({"externalIds": [], "citationCount": 5}), "externalIds"),
        (page(), "no citation counts"),
        (page(token="again"), "again and again"),
        (page(total=5000), "after 0 of 5,000"),
        (Reply(200, b" " * 300_000), "larger than"),
        (Reply(403), "refused"),
        (THROTTLED, "429"),
    ],
)
def test_a_bad_reply_is_explained_and_changes_nothing(offprint, scholar, monkeypatch, reply, cause):
    monkeypatch.setattr("offprint.core.limits.REPLY_BYTES", 200_000)
    scholar.page_size = 10
    offprint("get", "counts")
    scholar.lasting = reply
    done = offprint("get", "counts")
    assert (done.status, cause in done.err, "No counts were added" in done.err) == (1, True, True), done.err
    assert (counts(offprint), count_sources(offprint)) == (FETCHED, {"semantic-scholar.tsv": 3})


@pytest.mark.parametrize(
    "script",
    [
        [page(paper(50), token="a"), page(paper(40, DBLP=WIDGETS), token="a")],
        [page(paper(50), token="a"), page(paper(50), token="b")],
        [page(paper(50), total=5000)],
    ],
)
def test_a_list_that_loops_or_ends_early_does_not_replace_the_counts(offprint, scholar, script):
    offprint("get", "counts")
    scholar.script = script
    assert offprint("get", "counts").status == 1
    assert counts(offprint).keys() == FETCHED.keys()


def test_the_users_key_goes_to_no_other_server(offprint, scholar, monkeypatch):
    monkeypatch.setenv("OFFPRINT_SCHOLAR_KEY", "secret")
    with running_services() as other:
        other.lasting = page(paper(50))
        scholar.script = [Reply(302, headers={"Location": "/moved"}), Reply(302, headers={"Location": other.url})]
        assert offprint("get", "counts").status == 0
    assert (scholar.keys_sent, other.keys_sent) == (["secret", "secret"], [None])


def test_get_mentions_counts_and_a_new_release_keeps_them(offprint, scholar):
    offprint("remove", "dblp.xml")
    scholar.publish(release(), (LAST_MONTH - timedelta(days=31)).replace(day=1))
    assert "offprint get counts" in offprint("get").err
    asked = len(scholar.requests)
    assert "would fetch" in offprint("get", "counts", "--check").out
    assert len(scholar.requests) == asked
    offprint("get", "counts")
    scholar.publish(release(), date.today().replace(day=1))
    done = offprint("get")
    assert ("Added" in done.out, "get counts" in done.err) == (True, False)
    assert counts(offprint) == FETCHED
