import asyncio
import itertools
import socket
import ssl
import threading
from datetime import date, timedelta
from functools import partial

import pytest
import trustme

from offprint.cli import terminal
from offprint.core.online import connection
from offprint.core.online.archive import dumps, releases
from offprint.core.online.services import XML
from offprint.core.progress import Narrator, Progress
from tests.places import not_on_windows
from tests.samples import D, ntriples, record, xml
from tests.server import Reply
from tests.services import BOT_CHECK, LAST_MONTH, Services

EARLIER = (LAST_MONTH - timedelta(days=5)).replace(day=1)


def dump(*titles):
    return xml(*(record(f"conf/x/{title}", title, "Al Abel") for title in titles))


def titles(offprint):
    return sorted(line["title"] for line in offprint("search", "--format", "jsonl").lines)


@pytest.mark.slow
def test_the_newest_release_takes_the_place_of_the_last(services, offprint, folder):
    services.publish(dump("Old", "Kept"), EARLIER)
    assert (offprint("get").status, titles(offprint)) == (0, ["Kept", "Old"])
    path = services.publish(dump("Kept", "New"))
    services.files[path.replace("-03.xml", "-07.xml")] = BOT_CHECK
    assert f"would download dblp's release of {LAST_MONTH}" in offprint("get", "--check").out
    done = offprint("get")
    assert (done.status, titles(offprint)) == (0, ["Kept", "New"])
    assert f"release of {LAST_MONTH}; its checksum matches" in done.out
    assert [file.name for file in folder.downloads.glob("dblp*")] == [f"dblp-{LAST_MONTH}.xml.gz"]
    assert f"{(date.today() - LAST_MONTH).days} days old" in offprint("sources").out
    assert [source["release"] for source in offprint("sources", "--json").json] == [str(LAST_MONTH)]

    services.requests.clear()
    assert "has dblp's newest release" in offprint("get").out
    assert {method for method, _, _ in services.requests} == {"HEAD"}
    services.publish(ntriples("conf/x/R", "Triples", "Al Abel"), kind="rdf")
    assert (offprint("get", "rdf").status, titles(offprint)) == (0, ["Triples"])


@pytest.mark.slow
def test_a_cut_download_resumes_and_a_slow_one_has_no_deadline(services, offprint, monkeypatch):
    path = services.publish(dump("A"))
    monkeypatch.setattr(dumps, "PATIENCE", connection.Patience(pause=0, between_answers=0, deadline=0.4))
    services.script = ["cut", "drip"]
    assert (offprint("get").status, titles(offprint)) == (0, ["A"])
    assert ("GET", path, f"bytes={len(services.files[path]) // 2}-") in services.requests


@pytest.mark.parametrize("checksum", [Reply(403), Reply(404), BOT_CHECK])
@pytest.mark.slow
def test_a_release_without_its_checksum_is_added_as_unverified(services, offprint, checksum):
    services.files[f"{services.publish(dump('A'))}.md5"] = checksum
    done = offprint("get")
    assert (done.status, titles(offprint), "unverified" in done.out) == (0, ["A"], True)
    assert "unverified" in offprint("sources").out


@pytest.mark.parametrize("fault", ["checksum", "packing", "document", "no records", "bot check", "outage"])
@pytest.mark.slow
def test_a_bad_release_never_replaces_a_good_one(services, offprint, folder, fault):
    services.publish(dump("Good"), EARLIER)
    offprint("get")
    text = dump(*(f"Bad{number}" for number in range(5_000)))
    path = services.publish({"document": text[: text.rindex("<inproc")], "no records": xml()}.get(fault, text))
    if fault in ("checksum", "packing"):
        services.files[path] = services.files[path][:-2_000]
    if fault == "packing":
        del services.files[f"{path}.md5"]
    services.lasting = {"bot check": BOT_CHECK, "outage": Reply(503)}.get(fault)
    assert (offprint("get").status, titles(offprint)) == (1, ["Good"])
    assert (folder.downloads / f"dblp-{EARLIER}.xml.gz").exists()


def test_dates_go_back_over_the_turn_of_the_year():
    days = list(releases._possible_dates(date(2027, 1, 2)))
    assert days[:4] == [date(2027, 1, 2), date(2027, 1, 1), date(2026, 12, 10), date(2026, 12, 9)]


@not_on_windows("Windows keeps its certificates in a store that SSL_CERT_FILE does not name")
@pytest.mark.slow
def test_the_systems_certificates_are_trusted(services, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (folder := tmp_path / "certificates").mkdir()
    authority.cert_pem.write_to_path(folder / "inspector.pem")
    with Services() as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.publish(dump("A"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OFFPRINT_DUMPS_URL", f"https://127.0.0.1:{server.server_port}/archive")
        try:
            with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
                asyncio.run(releases.newest_release(XML))
            monkeypatch.setenv("SSL_CERT_FILE", str(folder / "inspector.pem"))  # OpenSSL's name for the system's store.
            assert asyncio.run(releases.newest_release(XML)).date == LAST_MONTH
        finally:
            server.shutdown()


def test_a_socks_proxy_is_used_and_an_unknown_one_is_named(services, offprint, monkeypatch):
    services.publish(dump("A"))
    for name in ("no_proxy", "http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)

    def relay(listener):
        """Agrees to each SOCKS 5 request, and lets the stand-in answer what follows."""
        while True:
            try:
                client, address = listener.accept()
            except OSError:
                return
            for answer in (b"\x05\x00", b"\x05\x00\x00\x01\x7f\x00\x00\x01\x00\x00"):
                client.recv(100)
                client.sendall(answer)
            relayed.append(address)
            services.process_request(client, address)

    relayed = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, args=(listener,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        assert (offprint("get").status, len(relayed)) == (0, len(services.requests))
    monkeypatch.setenv("ALL_PROXY", "socks4://127.0.0.1:1")
    assert "ALL_PROXY" in offprint("get").err


@pytest.mark.parametrize("paragraph_end", ["", "\n"], ids=["any layout", "as in the dump"])
@pytest.mark.slow
def test_a_papers_year_in_rdf_is_that_of_its_event(services, offprint, paragraph_end):
    paper = "<https://dblp.org/rec/conf/x/A>"
    services.publish(
        f"{paper} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{D}Inproceedings> .\n"
        f'{paper} <{D}title> "Late." .\n{paper} <{D}yearOfPublication> "2022" .\n'
        f'{paper} <{D}yearOfEvent> "2021" .\n{paragraph_end}',
        kind="rdf",
    )
    offprint("get", "rdf")
    assert [line["year"] for line in offprint("search", "--format", "jsonl").lines] == [2021]


@pytest.mark.parametrize("kind", ["xml", "rdf"])
@pytest.mark.slow
def test_a_record_with_no_title_is_a_remark(services, offprint, kind):
    untitled = ntriples("conf/x/U", "", "Al Abel").replace('"."', '""')
    texts = {"xml": xml(record("conf/x/A", "A"), record("conf/x/U", "")), "rdf": ntriples("conf/x/A", "A") + untitled}
    services.publish(texts[kind], kind=kind)
    done = offprint("get", kind)
    assert (done.status, titles(offprint), "conf/x/U has no title" in done.err) == (0, ["A"], True)


@pytest.mark.parametrize("kind", ["xml", "rdf"])
@pytest.mark.slow
def test_dblps_fillers_are_no_papers(services, offprint, kind):
    as_xml, as_rdf = [], []
    for key, title in (("journals/x/A", "A"), ("dblpnote/error", "(error)"), ("dblpnote/ellipsis", "")):
        as_xml.append(f'<article mdate="2017-06-08" key="{key}"><title>{title}</title></article>\n')
        subject = f"<https://dblp.org/rec/{key}>"
        as_rdf.append(
            f"{subject} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{D}Article> .\n"
            f'{subject} <{D}title> "{title}" .\n{subject} <{D}yearOfPublication> "2000" .\n\n'
        )
    for count in (2, 3):  # Without the untitled one, the readers for ordinary records take the file.
        services.publish(
            xml(*as_xml[:count]) if kind == "xml" else "".join(as_rdf[:count]), LAST_MONTH.replace(day=count), kind
        )
        done = offprint("get", kind)
        assert (done.status, titles(offprint), "warning" in done.err) == (0, ["A"], False)


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [(Reply(403), "HTTP 403", 1), (Reply(401), "HTTP 401", 1), (BOT_CHECK, "bot check", 21)],
)
def test_an_archive_that_refuses_is_not_asked_for_every_day(services, offprint, reply, cause, requests):
    services.lasting = reply
    done = offprint("get")
    assert (done.status, cause in done.err, "browser" in done.err, len(services.requests)) == (1, True, True, requests)


@pytest.mark.slow
def test_get_tells_the_size_and_the_time_before_and_during_the_download(services, offprint, monkeypatch):
    path = services.publish(dump("A"))
    packed, services.files[path] = services.files[path], bytes(30_000_000)
    assert "30 MB, which takes 2 min if the archive sends 250 KB/s" in offprint("get", "--check").out
    services.files[path], services.script = packed, ["drip"]
    monkeypatch.setattr(terminal, "_FIRST_LINE_SECONDS", 0)
    monkeypatch.setattr(terminal, "Narrator", partial(Narrator, itertools.count().__next__))
    monkeypatch.setattr(terminal, "_LINE_SECONDS", 0)
    told = offprint("get").err
    assert ("KB, which takes" in told, "KB/s · 0 s left" in told) == (True, True)


def test_a_resumed_download_is_timed_by_what_arrives_now():
    now = 0
    narrator = Narrator(lambda: now)
    narrator.line(Progress("Downloading", 0.1, 110_000_000, total_bytes=1_100_000_000))
    now = 440
    line = narrator.line(Progress("Downloading", 0.2, 220_000_000, total_bytes=1_100_000_000))
    assert line == "Downloading · 20% · 220 MB of 1.1 GB · 250 KB/s · 59 min left"
