import asyncio
import gzip
import hashlib
import random
from datetime import date

import pytest

from offprint.core.errors import OffprintError
from offprint.core.online import connection
from offprint.core.online.archive import dumps
from offprint.core.online.services import Dump, Release
from tests.server import ROBOT_CHECK, Reply

DUMP, NAME = Dump("xml", "XML", "xml.gz", 1, 1), "dblp-2026-06-01.xml.gz"
ADDRESS = f"/{NAME}"
BODY = gzip.compress(random.Random(1).randbytes(300_000))


@pytest.fixture
def download(web_server, folder, monkeypatch):
    monkeypatch.setattr(dumps, "PATIENCE", connection.Patience(pause=0.001, between_answers=0, stall=1))
    web_server.files = {ADDRESS: BODY, f"{ADDRESS}.md5": f"{hashlib.md5(BODY).hexdigest()}  {NAME}".encode()}
    release = Release(DUMP, web_server.url + ADDRESS, date(2026, 6, 1))

    def download():
        checked = asyncio.run(dumps.download(release, dumps.part_of(release, folder.downloads)))
        return (folder.downloads / NAME).read_bytes(), checked

    return download


def test_a_download_resumes_after_breaks(web_server, download):
    web_server.script = ["drop", Reply(503), "stall", "drop", "drop", "drop"]
    assert download() == (BODY, True)
    assert web_server.requests[2][1] == f"bytes={len(BODY) // 2}-"


@pytest.mark.parametrize("now", [BODY, BODY[:2] + BODY[:1:-1]], ids=["same", "changed"])
def test_a_download_resumes_after_a_restart_but_never_splices_two_dumps(web_server, download, folder, now):
    web_server.script = ["drop", *[Reply(503)] * 3]
    with pytest.raises(OffprintError, match="unavailable"):
        download()
    assert DUMP.received_in(folder.downloads) == len(BODY) // 2
    web_server.files = {ADDRESS: now}
    assert download() == (now, False)


def test_a_whole_download_waits_for_its_checksum(web_server, download):
    web_server.script = [None, *[Reply(503)] * 4]
    with pytest.raises(OffprintError, match="unavailable"):
        download()
    assert download() == (BODY, True)


@pytest.mark.parametrize(
    ("served", "cause"),
    [(BODY[:-1] + b"!", "checksum"), (ROBOT_CHECK, "in your browser")],
    ids=["damaged", "bot check"],
)
def test_a_bad_download_leaves_the_earlier_one(web_server, download, folder, served, cause):
    download()
    web_server.files = {ADDRESS: served, f"{ADDRESS}.md5": b"0" * 32}
    with pytest.raises(OffprintError, match=cause):
        download()
    assert ((folder.downloads / NAME).read_bytes(), DUMP.received_in(folder.downloads)) == (BODY, 0)


def test_a_weak_etag_is_never_offered_as_the_version_to_resume(web_server, download, folder):
    headers = {"ETag": 'W/"1"', "Last-Modified": "Mon, 01 Jun 2026 00:00:00 GMT", "Content-Length": len(BODY)}
    web_server.script = [Reply(200, BODY[:1000], headers), *[Reply(503)] * 3]
    with pytest.raises(OffprintError, match="unavailable"):
        download()
    assert (folder.downloads / f"{NAME}.version").read_text() == headers["Last-Modified"]
