import asyncio
import json
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import httpx
import pytest

from offprint import bundled
from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.inspection import sparql
from offprint.core.inspection.resources import facts_of
from offprint.core.inspection.serialise import serialise
from offprint.core.online import endpoints
from offprint.core.online.connection import Patience
from offprint.core.search.engine import Request
from tests.samples import keys, record, xml
from tests.server import ROBOT_CHECK, Reply

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # rdflib calls pyparsing by its old names.
EXAMPLES = [path.read_text() for path in sorted((bundled.RESOURCES / "sparql").glob("*.rq"))]


def run(library, text, within=""):
    return sparql.run(library, text, Request(within))


def test_a_query_covers_the_search_and_keeps_literals_as_read(sample):
    text = 'SELECT ?year { ?paper dcterms:issued ?year, "2021"^^xsd:gYear }'
    assert sparql.export(run(sample, text), "csv") == "year\n2021\n2021\n"
    (row,) = json.loads(sparql.export(run(sample, text, "venue:pldi"), "json"))["results"]["bindings"]
    assert row["year"] == {"type": "literal", "value": "2021", "datatype": "http://www.w3.org/2001/XMLSchema#gYear"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("INSERT DATA { <a:a> <a:b> <a:c> }", "Updates are refused"),
        ("LOAD <URL>", "Updates are refused"),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "FROM is refused"),
        ("SELECT * FROM NAMED <URL> { ?s ?p ?o }", "FROM is refused"),
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        (
            "ASK { ?s ?p ?o FILTER NOT EXISTS { { SELECT * { service silent <URL> { ?a ?b ?c } } } } }",
            "SERVICE is refused",
        ),
        ("SELECT *\nWHERE { ?s ?p ?o } LIMIT x", "line 2, column 20"),
        ("SELECT * { ?s nope:p ?o }", "nope"),
    ],
)
def test_what_cannot_run_locally_is_refused_with_its_cause(sample, dblp, text, cause):
    with pytest.raises(OffprintError, match=cause):
        run(sample, text.replace("URL", dblp.url))
    assert dblp.requests == []


@pytest.mark.parametrize("datatype", ["", "^^xsd:string"])
def test_a_string_matches_with_or_without_its_datatype(sample, datatype):
    assert run(sample, f'ASK {{ ?s swrc:pages "37-54"{datatype} }}').verdict is True


def test_keywords_in_a_string_are_only_text(sample):
    assert run(sample, 'ASK { ?s dc:title ?t FILTER (?t != "SERVICE FROM") }').verdict is True


def test_it_never_answers_from_a_part(sample, monkeypatch):
    monkeypatch.setattr(limits, "SPARQL_RECORDS", 4)
    monkeypatch.setattr(limits, "SPARQL_ROWS", 4)
    with pytest.raises(sparql.TooManyRecords, match="endpoint"):
        run(sample, "ASK {}")
    with pytest.raises(OffprintError, match="more than 4 rows"):
        run(sample, "SELECT * { ?s ?p ?o }", "venue:sc")


@pytest.fixture
def oxigraph(sample):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([Path(sys.executable).with_name("oxigraph"), "serve", "--bind", address]) as server:
        try:
            triples = [
                fact.triple for n, key in enumerate(keys(sample)) for fact in facts_of(sample.statements(key), f"r{n}")
            ]
            with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
                time.sleep(0.1)
                headers = {"Content-Type": "application/n-triples"}
                client.post(
                    f"http://{address}/store?default", content=serialise(triples, "nt"), headers=headers
                ).raise_for_status()
            yield f"http://{address}/query"
        finally:
            server.kill()


def test_local_and_remote_answers_agree(sample, oxigraph):
    others = [
        "ASK { ?s dc:title ?t }",
        "CONSTRUCT WHERE { ?s dc:title ?t }",
        "SELECT ?s ?n { ?s dc:title ?t OPTIONAL { ?s dblp:numberOfCreators ?n } }",
    ]
    for text in EXAMPLES + others:
        local, remote = run(sample, text), asyncio.run(endpoints.ask(oxigraph, text))
        assert (local.columns, Counter(local.rows)) == (remote.columns, Counter(remote.rows)), text
        assert local.rows
    with pytest.raises(OffprintError, match=r"HTTP 400.*error at 2:"):
        asyncio.run(endpoints.ask(oxigraph, "SELECT * { ?s dc:title ?t }\n LIMIT x"))


@pytest.mark.parametrize(
    ("turn", "cause"),
    [("stall", "within 1 s"), ("drop", "unavailable"),
     (Reply(200, ROBOT_CHECK, {"Content-Type": "text/html"}), "a web page"),
     (Reply(200, b" " * 2_000), "larger than"), (Reply(400, b'{"exception": "out of memory"}'), "400: out of memory")],
)  # fmt: skip
def test_an_endpoints_failures_are_named(dblp, monkeypatch, turn, cause):
    monkeypatch.setattr(limits, "REPLY_BYTES", 1_000)
    dblp.script, dblp.files = [turn], {"/": b'{"boolean": true}'}
    monkeypatch.setattr(endpoints, "OTHER_PATIENCE", Patience(deadline=1 if turn == "stall" else 60, attempts=1))
    with pytest.raises(OffprintError, match=cause):
        asyncio.run(endpoints.ask(dblp.url, "ASK {}"))


def test_the_blank_nodes_of_two_records_are_never_one(load):
    library = load(a=xml(record("conf/x/A", "T", "Al Abel"), record("conf/x/B", "T", "Bo Moss")))
    assert len(run(library, "SELECT * { ?paper dblp:hasSignature [ dblp:signatureDblpName ?name ] }").rows) == 2
