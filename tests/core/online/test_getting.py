"""A release is imported while it downloads."""

import gzip
import hashlib
import random
from datetime import date

import pytest

import offprint
from offprint.core.catalog.importing import importer
from offprint.core.formats.text import contents
from offprint.core.online import connection
from offprint.core.online.archive import dumps
from offprint.core.online.services import Dump, Release
from tests.samples import record, xml
from tests.server import Reply

DUMP, ADDRESS = Dump("xml", "XML", "xml.gz", 1, 1), "/dblp-2026-06-01.xml.gz"
RECORDS = 10_000

pytestmark = pytest.mark.slow


def packed(word):
    chance = random.Random(word)
    titles = [f"{word} {chance.randbytes(150).hex()}" for _ in range(RECORDS)]
    papers = [record(f"conf/x/{word}{number}", title, "Al Abel") for number, title in enumerate(titles)]
    return gzip.compress(xml(*papers).encode())


@pytest.fixture
def session(folder):
    with offprint.open(folder.path) as opened:
        yield opened


@pytest.fixture
def publish(web_server, monkeypatch):
    monkeypatch.setattr(dumps, "PATIENCE", connection.Patience(pause=0.3, between_answers=0))
    monkeypatch.setattr(importer, "LARGE_RECORDS", 100)
    for size in ("SMALL_BYTES", "CHUNK_BYTES"):
        monkeypatch.setattr(contents, size, 20_000)

    def publish(body, checked_body=None):
        web_server.files = {ADDRESS: body, f"{ADDRESS}.md5": hashlib.md5(checked_body or body).hexdigest().encode()}
        return Release(DUMP, web_server.url + ADDRESS, date(2026, 6, 1), len(body))

    return publish


def test_records_are_stored_before_the_last_byte_and_published_only_after_it(session, publish, web_server, folder):
    body = packed("Rivers")
    release, web_server.script = publish(body), ["stall"]

    def cancel_once_stored(progress):
        has_stored = any(store.stat().st_size > 50_000 for store in folder.path.glob("sources/*.store"))
        if has_stored and progress.count == len(body) // 2:
            assert not folder.manifest().sources
            raise offprint.Cancelled

    with pytest.raises(offprint.Cancelled):
        session.online.get_release(release, cancel_once_stored)
    assert (list(folder.path.glob("sources/*")), DUMP.received_in(folder.downloads)) == ([], len(body) // 2)

    outcome, verified = session.online.get_release(release)
    assert (outcome.failed, verified, len(session.search("rivers"))) == (False, True, RECORDS)
    assert web_server.requests[1] == (ADDRESS, f"bytes={len(body) // 2}-")


def test_what_was_read_is_void_if_the_file_on_the_server_changes(session, publish, web_server):
    old = packed("Rivers")
    release = publish(packed("Lakes"))
    web_server.script = [Reply(200, old[: len(old) // 2], {"Content-Length": len(old), "ETag": '"old"'})]
    outcome, _ = session.online.get_release(release)
    assert (outcome.failed, session.size, len(session.search("lakes"))) == (False, RECORDS, RECORDS)


@pytest.mark.parametrize("place", [100, 200_000, None], ids=["early damage", "later damage", "another sound file"])
def test_a_download_that_fails_its_checksum_is_neither_published_nor_kept(session, publish, folder, place):
    body = packed("Rivers")
    served = body[:place] + bytes(99) + body[place + 99 :] if place else packed("Lakes")
    with pytest.raises(offprint.OffprintError, match="checksum"):
        session.online.get_release(publish(served, body))
    assert (session.sources.all(), list(folder.downloads.glob("dblp*"))) == ([], [])
    session.online.get_release(publish(body))
    assert session.size == RECORDS
