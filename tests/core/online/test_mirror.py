import asyncio
import gzip
import hashlib
import json
import random

import pytest

from offprint.core.errors import OffprintError
from offprint.core.library import changes, opening
from offprint.core.online import connection, dumps, fetch, mirror, releases
from offprint.core.online.fetched import keep_record
from offprint.core.online.services import Dump
from tests.places import BASTOUL, shared
from tests.samples import keys, names, record, xml
from tests.server import ROBOT_CHECK, Reply

QUICK = connection.Patience(pause=0.001, between_answers=0, stall=1)
DUMP, ADDRESS = Dump("xml", "XML", "xml.gz", 1, 1), "/xml/dblp.xml.gz"
BODY = gzip.compress(random.Random(1).randbytes(300_000))


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(mirror, "PATIENCE", QUICK)
    monkeypatch.setattr(dumps, "PATIENCE", QUICK)


@pytest.fixture
def replay(dblp):
    dblp.hits, dblp.page = json.loads(shared("api/publ-30-hits.json").read_bytes())["result"]["hits"]["hit"], 7
    return dblp


def fetched(folder, text="graphs"):
    found = asyncio.run(fetch.fetch(folder, text))
    if found.path:
        assert not changes.add_fetched(folder, found.path, found.supersedes).failed
    return found.shortfalls, opening.open_library(folder)


@pytest.mark.parametrize(
    "trouble",
    [None, Reply(429, ROBOT_CHECK), Reply(503), "drop", "stall", Reply(200, b'{"result": {"hits": {"hit": [')],
)
def test_short_pages_and_passing_trouble_lose_nothing(replay, folder, trouble):
    replay.script = [None, trouble, None, trouble]
    shortfalls, library = fetched(folder)
    assert (shortfalls, sorted(keys(library))) == ([], sorted(hit["info"]["key"] for hit in replay.hits))


def test_it_pauses_between_requests_and_visibly_honours_retry_after(replay, folder, monkeypatch):
    waits, told, sleep = [], [], asyncio.sleep
    monkeypatch.setattr(mirror, "PATIENCE", connection.Patience())
    monkeypatch.setattr(connection.asyncio, "sleep", lambda seconds: sleep(waits.append(seconds) or 0))
    replay.script = [None, Reply(429, headers={"Retry-After": 7})]
    asyncio.run(fetch.fetch(folder, "graphs", told.append))
    assert [wait for wait in waits if wait] == [1.5, 7, 1.5, 1.5, 1.5]
    assert ["waiting 7 s" in step.stage for step in told if step.notice] == [True]


@pytest.mark.parametrize(
    ("lasting", "requests"),
    [(Reply(503), 4), (Reply(200, ROBOT_CHECK), 1), (Reply(429, headers={"Retry-After": 3600}), 1)],
)
def test_an_outage_is_never_no_results(dblp, folder, lasting, requests):
    dblp.lasting = lasting
    with pytest.raises(OffprintError, match="dblp is unavailable"):
        fetched(folder)
    assert len(dblp.requests) == requests


def test_a_partial_result_is_kept_named_as_such_and_never_replaces_a_whole_one(replay, folder):
    for script, lasting, sizes in (([None], Reply(503), [7]), ([], None, [30]), ([None], Reply(503), [7, 30])):
        replay.script, replay.lasting = script, lasting
        shortfalls, library = fetched(folder)
        assert [source.records for source in library.manifest.sources] == sizes
        assert ["Only 7 of 30 hits" in cause for cause in shortfalls] == [True] * bool(lasting)


def test_a_search_that_finds_nothing_adds_nothing(dblp, folder):
    shortfalls, library = fetched(folder, "a&b=c #d")
    assert (shortfalls, library.manifest.sources) == ([], ())
    assert "q=a%26b%3Dc+%23d&" in dblp.requests[0][0]


def test_pasted_addresses_go_only_to_dblp(dblp, folder):
    dblp.files["/pid/11/9550.xml"] = shared("xml/person/11_9550.xml").read_bytes()
    assert keys(fetched(folder, "https://dblp.org/pid/11/9550.html")[1])
    fetched(folder, "https://dblp.org/db/conf/pldi/pldi2021.html")
    assert "q=toc%3Adb%2Fconf%2Fpldi%2Fpldi2021.bht%3A" in dblp.requests[-1][0]
    with pytest.raises(OffprintError, match="not the address"):
        fetched(folder, f"{dblp.url}/elsewhere")


def test_a_cut_reply_never_replaces_a_persons_page(dblp, folder):
    dblp.files["/pid/73/4788.xml"] = shared("xml/person/73_4788.xml").read_bytes()
    whole = keys(fetched(folder, "https://dblp.org/pid/73/4788")[1])
    dblp.lasting = "cut"
    with pytest.raises(OffprintError, match="cut short"):
        fetched(folder, "https://dblp.org/pid/73/4788")
    assert (keys(opening.open_library(folder)), len(whole) > 10) == (whole, True)


def test_completing_a_record_settles_its_order(sample, dblp, folder):
    right = names(sample.get(BASTOUL))
    right[5], right[7] = right[7], right[5]
    dblp.files[f"/rec/{BASTOUL}.xml"] = xml(record(BASTOUL, "T", *right)).encode()
    found = fetched(folder, BASTOUL)[1].get(BASTOUL)
    assert (names(found), found.order) == (right, "stated")
    assert fetched(folder, "conf/x/Absent")[0] == ["dblp has no record conf/x/Absent"]


@pytest.fixture
def download(dblp, folder):
    dblp.files = {ADDRESS: BODY, f"{ADDRESS}.md5": f"{hashlib.md5(BODY).hexdigest()}  dblp.xml.gz".encode()}

    def download():
        path, checked = asyncio.run(dumps.download(asyncio.run(releases.newest_release(DUMP)), folder.downloads))
        return path.read_bytes(), checked

    return download


def test_a_download_resumes_after_breaks(dblp, download):
    dblp.script = ["drop", Reply(503), "stall", "drop", "drop", "drop"]
    assert download() == (BODY, True)
    assert dblp.requests[2][1] == f"bytes={len(BODY) // 2}-"


@pytest.mark.parametrize("now", [BODY, BODY[:2] + BODY[:1:-1]], ids=["same", "next month"])
def test_a_download_resumes_after_a_restart_but_never_splices_two_dumps(dblp, download, folder, now):
    dblp.script = ["drop", *[Reply(503)] * 3]
    with pytest.raises(OffprintError, match="unavailable"):
        download()
    assert DUMP.received_in(folder.downloads) == len(BODY) // 2
    dblp.files = {ADDRESS: now}
    assert download() == (now, False)


def test_a_whole_download_waits_for_its_checksum(dblp, download):
    dblp.script = [None, *[Reply(503)] * 4]
    with pytest.raises(OffprintError, match="unavailable"):
        download()
    assert download() == (BODY, True)


@pytest.mark.parametrize(
    ("served", "cause"),
    [(BODY[:-1] + b"!", "checksum"), (ROBOT_CHECK, "in your browser")],
    ids=["damaged", "bot check"],
)
def test_a_bad_download_leaves_the_earlier_one(dblp, download, folder, served, cause):
    download()
    dblp.files[ADDRESS] = served
    with pytest.raises(OffprintError, match=cause):
        download()
    assert ((folder / "downloads/dblp.xml.gz").read_bytes(), DUMP.received_in(folder.downloads)) == (BODY, 0)


def test_a_weak_etag_is_never_offered_as_the_version_to_resume(dblp, download, folder):
    headers = {"ETag": 'W/"1"', "Last-Modified": "Mon, 01 Jun 2026 00:00:00 GMT", "Content-Length": len(BODY)}
    dblp.script = [Reply(200, BODY[:1000], headers), *[Reply(503)] * 3]
    with pytest.raises(OffprintError, match="unavailable"):
        download()
    assert (folder.downloads / "dblp.xml.gz.version").read_text() == headers["Last-Modified"]


def test_a_record_that_is_fetched_in_another_form_replaces_its_earlier_copy(folder):
    for ending in (".xml", ".nt"):
        records = asyncio.run(keep_record(folder, BASTOUL, b"", ending))
    assert [file.suffix for file in records.iterdir()] == [".nt"]
